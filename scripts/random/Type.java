import java.util.List;

/** The types of the expressions in a source program. */
enum Type {
    BOOLEAN("boolean", "true", "false"),
    BYTE("byte", "((byte) 0)", "((byte) 3)", "((byte) -1)", "((byte) 127)", "((byte) -128)"),
    SHORT("short", "((short) 1)", "((short) -7)", "((short) 300)", "((short) 32767)"),
    CHAR("char", "'a'", "'b'", "'0'", "'\\0'", "'\\''", "'\\n'", "'\\u0001'", "'\\uffff'"),
    INT("int", "0", "1", "1", "2", "3", "5", "(-1)", "33", "97", "128", "(-129)", "65536",
            "16777217", "Integer.MAX_VALUE", "Integer.MIN_VALUE"),
    LONG("long", "0L", "1L", "(-1L)", "7L", "65L", "4294967297L", "9007199254740993L",
            "Long.MAX_VALUE", "Long.MIN_VALUE"),
    FLOAT("float", "0f", "(-0f)", "1f", "2f", "0.1f", "(-2.5f)", "3e10f", "Float.NaN",
            "Float.NaN", "Float.MIN_VALUE", "Float.POSITIVE_INFINITY"),
    DOUBLE("double", "0d", "(-0d)", "1d", "0.1", "(-7.75)", "1e300", "Double.NaN", "Double.NaN",
            "Double.MIN_VALUE", "Double.NEGATIVE_INFINITY"),
    STRING("String", "\"\"", "\"Aa\"", "\"BB\"", "\"one\"", "\"1\"", "\"\\\"\\\\\\n\"",
            "\"\\1\\2\""),
    OBJECT("Object", "((Object) \"two\")", "((Object) 4)", "((Object) Trace.Color.RED)"),
    BOXED_BOOLEAN("Boolean", BOOLEAN),
    BOXED_BYTE("Byte", BYTE),
    BOXED_SHORT("Short", SHORT),
    BOXED_CHAR("Character", CHAR),
    BOXED_INT("Integer", INT),
    BOXED_LONG("Long", LONG),
    BOXED_FLOAT("Float", FLOAT),
    BOXED_DOUBLE("Double", DOUBLE);

    static final List<Type> ALL = List.of(values());
    static final List<Type> INTEGRAL = List.of(BYTE, SHORT, CHAR, INT, LONG);
    static final List<Type> NUMERIC = List.of(BYTE, SHORT, CHAR, INT, LONG, FLOAT, DOUBLE);
    private static final List<Type> COMMON = List.of(INT, INT, INT, BOOLEAN, STRING);

    final List<String> literals;
    final Type unboxed;
    private final String spelling;

    Type(String spelling, String... literals) {
        this.spelling = spelling;
        this.literals = List.of(literals);
        this.unboxed = this;
    }

    Type(String spelling, Type unboxed) {
        this.spelling = spelling;
        this.literals = unboxed.literals.stream().map(text -> "((" + spelling + ") " + text + ")")
                .toList();
        this.unboxed = unboxed;
    }

    static Type any(Dice dice) {
        return dice.pick(dice.pick(List.of(COMMON, NUMERIC, ALL)));
    }

    boolean isPrimitive() {
        return this == BOOLEAN || NUMERIC.contains(this);
    }

    Type boxed() {
        return valueOf("BOXED_" + name());
    }

    /** The numeric types that arithmetic with this one promotes to this one. */
    List<Type> andNarrower() {
        return NUMERIC.subList(0, NUMERIC.indexOf(this) + 1);
    }

    @Override
    public String toString() {
        return spelling;
    }
}
