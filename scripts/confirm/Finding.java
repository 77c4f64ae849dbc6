/** A line of `jarfs check`. The class is an internal name, and the line is 0 if it is unknown. */
record Finding(String error, String symbol, String className, String file, int line) {
    static Finding of(String text) {
        String[] columns = text.split("\t");
        String path = columns[2];
        int file = path.lastIndexOf('/');
        String className = path.substring(path.indexOf('/') + 1, file);
        String line = columns[3].equals("-") ? "0" : columns[3].replaceAll(".*:", "");
        return new Finding(
                columns[0], columns[1], className, path.substring(file + 1), Integer.parseInt(line));
    }

    boolean isAboutMember() {
        return symbol.contains(":");
    }

    String owner() {
        String name = symbol.split(":")[0];
        return isAboutMember() ? name.substring(0, name.lastIndexOf('.')) : name;
    }

    /** The name of the member, or else that of the class. */
    String name() {
        return isAboutMember() ? symbol.split(":")[0].substring(owner().length() + 1) : symbol;
    }

    String descriptor() {
        return symbol.substring(symbol.indexOf(':') + 1);
    }

    /** Whether the JVM threw this very error, about this symbol. */
    boolean is(Throwable thrown) {
        if (thrown == null || !thrown.getClass().getSimpleName().equals(error)) {
            return false;
        }
        String message = String.valueOf(thrown.getMessage()).replace('/', '.');
        // Where a class has become an interface, or the reverse, the message names no member.
        return message.contains(name()) || message.startsWith("Found ") && message.contains(owner());
    }
}
