package judge;

/** What became of one source file. Failures are grouped by cause; line 0 means the whole file. */
record Verdict(String cause, long line, String message) {
    static final Verdict OK = new Verdict("ok", 0, "");

    Verdict {
        // A verdict is one row of a tab-separated table.
        cause = cause.strip().replaceAll("\\s+", " ");
        message = message.strip().replaceAll("\\s+", " ");
    }

    boolean passed() {
        return equals(OK);
    }
}
