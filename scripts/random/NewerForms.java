import java.util.ArrayList;
import java.util.List;

/** Random switch expressions and patterns, as far as the release has them. */
final class NewerForms {
    /** What the program must declare for the record patterns. */
    static final String RECORD = "record Two(Object left, Integer right) {}";

    /** Narrower patterns come first, so that any selection in this order is legal. */
    private static final List<String> PATTERNS = List.of("Two(String %s, Integer %<sb)",
            "Two(Two(Object %s, var %<sb), Integer %<sc)", "Two(Integer %s, var %<sb)",
            "Two(var %s, Integer %<sb)", "String %s", "Integer %s", "Number %s");

    private final Dice dice;
    private final Fields fields;
    private final Scope scope;

    NewerForms(Dice dice, Fields fields, Scope scope) {
        this.dice = dice;
        this.fields = fields;
        this.scope = scope;
    }

    String of(Type type, int depth) {
        return switch (dice.below(dice.release < 21 ? 4 : 6)) {
            case 0 -> constants(type, depth, "Trace.below(5)", "0", "1, 3", "default");
            case 1 -> constants(type, depth, "Trace.word()", "\"Aa\"", "\"BB\", \"\"", "default");
            case 2 -> constants(type, depth, "Trace.color()", "RED, BLUE", "GREEN", "BLACK");
            case 3 -> test(type, depth);
            default -> patterns(type, depth);
        };
    }

    private String constants(Type type, int depth, String selector, String... labels) {
        var text = new StringBuilder("(switch (" + selector + ") { ");
        for (String label : dice.shuffled(List.of(labels))) {
            text.append(label.equals("default") ? label : "case " + label)
                    .append(rule(type, depth, scope));
        }
        return text + "})";
    }

    private String test(Type type, int depth) {
        String name = dice.newName();
        String pattern = dice.pick(PATTERNS.subList(dice.release < 21 ? 4 : 0, PATTERNS.size()));
        Scope inner = binding(scope, pattern, name);
        return "(%s instanceof %s%s ? %s : %s)".formatted(subject(depth), pattern.formatted(name),
                dice.percent(50) ? " && " + in(inner).of(Type.BOOLEAN, depth) : "",
                in(inner).of(type, depth), in(scope).of(type, depth));
    }

    private String patterns(Type type, int depth) {
        List<String> cases = new ArrayList<>();
        if (dice.percent(70)) {
            cases.add("case null" + rule(type, depth, scope));
        }
        for (String pattern : PATTERNS) {
            if (dice.percent(45)) {
                String name = dice.newName();
                // A guard may not assign, and may read only what is effectively final.
                Scope guarded = binding(scope.captured(type), pattern, name);
                String guard = " when Trace.flip() ^ " + in(guarded).of(Type.BOOLEAN, 0);
                cases.add("case " + pattern.formatted(name) + (dice.percent(50) ? guard : "")
                        + rule(type, depth, binding(scope, pattern, name)));
            }
        }
        cases.add(dice.pick("default", "case Object " + dice.newName()) + rule(type, depth, scope));
        return "(switch (" + subject(depth) + ") { " + String.join("", cases) + "})";
    }

    private String subject(int depth) {
        String value = in(scope).of(Type.OBJECT, depth);
        for (int level = dice.release < 21 ? 0 : dice.below(3); level > 0; level--) {
            value = "((Object) new Two(" + value + ", " + in(scope).of(Type.BOXED_INT, 0) + "))";
        }
        return value;
    }

    private static Scope binding(Scope outer, String pattern, String name) {
        Type type = pattern.contains("String %s") ? Type.STRING
                : pattern.contains("Integer %s") ? Type.BOXED_INT : Type.OBJECT;
        return pattern.startsWith("Number") || pattern.startsWith("Two(var") ? outer
                : outer.with(new Scope.Variable(name, type, Scope.Use.EFFECTIVELY_FINAL));
    }

    private String rule(Type type, int depth, Scope inner) {
        String value = in(inner).of(type, depth);
        // javac would take `yield (...)` with a comma inside for a call.
        String yielded = "Trace.of(" + value + ")";
        return " -> " + switch (dice.below(8)) {
            case 0 -> "{ Trace.mayThrow(); yield " + yielded + "; } ";
            case 1 -> "{ if (Trace.flip()) throw Trace.failure(); yield " + yielded + "; } ";
            case 2 -> "{ for (; fuel-- > 0;) if (Trace.flip()) yield " + yielded + "; yield "
                    + in(inner).of(type, 0) + "; } ";
            default -> value + "; ";
        };
    }

    private Expressions in(Scope inner) {
        return new Expressions(dice, fields, inner);
    }
}
