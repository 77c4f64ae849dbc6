import java.util.List;

/** The types that the verifier tells apart in a flow program. */
enum Value {
    INT("I", 0, 1, 2, 3, -1, 100, 70000, Integer.MIN_VALUE),
    LONG("J", 0L, 1L, -3L, 1L << 40, Long.MAX_VALUE),
    FLOAT("F", 0f, -0f, 1.5f, -3e10f, Float.NaN),
    DOUBLE("D", 0d, -0d, 2.25, 1e300, Double.NaN),
    STRING("Ljava/lang/String;", "", "one", "three"),
    ARRAY("Ljava/lang/Object;"),
    THROWABLE("Ljava/lang/Object;"),
    OBJECT("Ljava/lang/Object;");

    /** In the order of the typed variants of an instruction, such as iadd, ladd, fadd, dadd. */
    static final List<Value> NUMERIC = List.of(INT, LONG, FLOAT, DOUBLE);
    static final List<Value> REFERENCES = List.of(STRING, ARRAY, THROWABLE, OBJECT);

    /** The descriptor of the parameter of the `Trace.of` that takes this. */
    final String traced;
    final List<Object> constants;

    Value(String traced, Object... constants) {
        this.traced = traced;
        this.constants = List.of(constants);
    }

    static Value any(Dice dice) {
        return dice.percent(35) ? INT : dice.pick(dice.percent(65) ? NUMERIC : REFERENCES);
    }

    int words() {
        return this == LONG || this == DOUBLE ? 2 : 1;
    }

    /** How far this type's load or store opcode is from that of int. */
    int variant() {
        return NUMERIC.contains(this) ? NUMERIC.indexOf(this) : NUMERIC.size();
    }

    boolean accepts(Value other) {
        return this == other || this == OBJECT && other != null && REFERENCES.contains(other);
    }
}
