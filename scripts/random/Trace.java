import java.io.IOException;
import java.util.Arrays;
import java.util.Random;

/** What random programs call. Each overload records its own name, so a wrong choice shows. */
public final class Trace {
    private static final int LIMIT = 20_000_000;
    private static final StringBuffer text = new StringBuffer();
    private static final Random random = new Random();

    public enum Color { RED, GREEN, BLUE, BLACK }

    public static final class Resource implements AutoCloseable {
        private final int number;

        public Resource(int number) {
            this.number = record("open", number);
            mayThrow();
        }

        @Override
        public void close() {
            record("close", number);
            mayThrow();
        }
    }

    private Trace() {}

    public static boolean of(boolean value) { return record("boolean", value); }
    public static byte of(byte value) { return record("byte", value); }
    public static short of(short value) { return record("short", value); }
    public static char of(char value) { return record("char", value); }
    public static int of(int value) { return record("int", value); }
    public static long of(long value) { return record("long", value); }
    public static float of(float value) { return record("float", value); }
    public static double of(double value) { return record("double", value); }
    public static Boolean of(Boolean value) { return record("Boolean", value); }
    public static Byte of(Byte value) { return record("Byte", value); }
    public static Short of(Short value) { return record("Short", value); }
    public static Character of(Character value) { return record("Character", value); }
    public static Integer of(Integer value) { return record("Integer", value); }
    public static Long of(Long value) { return record("Long", value); }
    public static Float of(Float value) { return record("Float", value); }
    public static Double of(Double value) { return record("Double", value); }
    public static String of(String value) { return record("String", value); }
    public static Object of(Object value) { return record("Object", value); }

    public static void all(int first, int second) {
        record("int, int", new Object[] {first, second});
    }

    public static void all(long first, double second) {
        record("long, double", new Object[] {first, second});
    }

    public static void all(String first, Object second) {
        record("String, Object", new Object[] {first, second});
    }

    public static void all(Object... values) {
        record("Object...", values);
    }

    public static int sum(int... values) {
        return Arrays.stream(record("int...", values)).sum();
    }

    public static <T> T same(T value) {
        record("same", null);
        return value;
    }

    public static boolean flip() {
        return record("flip", random.nextBoolean());
    }

    public static int below(int bound) {
        return record("below", random.nextInt(bound));
    }

    public static String word() {
        // The first two have the same hash code.
        return new String[] {"Aa", "BB", "", "one", "two"}[below(5)];
    }

    public static Color color() {
        return Color.values()[below(Color.values().length)];
    }

    public static RuntimeException failure() {
        return switch (below(4)) {
            case 0 -> new ArithmeticException();
            case 1 -> new IllegalArgumentException();
            case 2 -> new NumberFormatException();
            default -> new IllegalStateException();
        };
    }

    public static void mayThrow() {
        switch (below(24)) {
            case 0, 1, 2, 3 -> throw failure();
            case 4 -> throw new AssertionError();
            default -> { }
        }
    }

    public static void mayThrowChecked() throws IOException {
        if (below(4) == 0) {
            throw new IOException();
        }
    }

    public static void holds(Object lock) {
        record("holds", Thread.holdsLock(lock));
    }

    static void start() {
        text.setLength(0);
        random.setSeed(1);
    }

    static boolean isFull() {
        return text.length() > LIMIT;
    }

    static String text() {
        return text.toString();
    }

    static <T> T record(String event, T value) {
        if (!isFull()) {
            text.append(event).append(' ').append(describe(value)).append('\n');
        }
        return value;
    }

    private static String describe(Object value) {
        if (value == null) {
            return "null";
        } else if (value instanceof Object[] values) {
            return Arrays.stream(values).map(Trace::describe).toList().toString();
        } else if (value.getClass().isArray()) {
            return value.getClass().getSimpleName()
                    + printable(Arrays.deepToString(new Object[] {value}));
        } else if (value instanceof Throwable thrown) {
            // Not the message: the JVM's own ones name local variables.
            return thrown.getClass().getName() + describe(thrown.getSuppressed());
        }
        return value.getClass().getSimpleName() + ":" + printable(value.toString());
    }

    private static String printable(String raw) {
        var result = new StringBuilder();
        for (char unit : raw.toCharArray()) {
            if (unit >= ' ' && unit <= '~' && unit != '\\') {
                result.append(unit);
            } else {
                result.append("\\{").append(Integer.toHexString(unit)).append('}');
            }
        }
        return result.toString();
    }
}
