import java.util.List;
import java.util.stream.Collectors;

/** A random class whose `public static int run(int)` ends and records a trace. */
final class SourceProgram {
    private final Dice dice;
    private final Fields fields;
    private final Statements statements;

    SourceProgram(long seed, int release) {
        dice = new Dice(seed, release);
        fields = new Fields(dice);
        statements = new Statements(dice, fields);
    }

    String text(String name) {
        Scope.Method helper = signature("helper");
        Scope.Method main = signature("work");
        boolean hasHelper = dice.percent(35);
        boolean isStatic = dice.percent(40);
        Fragment methods = hasHelper ? method(helper, isStatic, List.of(), 2) : Fragment.EMPTY;
        methods = methods.then(method(main, isStatic, hasHelper ? List.of(helper) : List.of(), 8));
        // This can add fields, so it comes before their declarations are written.
        Fragment run = run(name, main, isStatic, hasHelper ? List.of(helper) : List.of());

        Fragment members = Fragment.line("static " + name + " self;")
                .then(Fragment.line("static int fuel;"));
        if (dice.release >= 21) {
            members = members.then(Fragment.line(NewerForms.RECORD));
        }
        for (String declaration : fields.declarations()) {
            members = members.then(Fragment.line(declaration));
        }
        return "import java.util.function.*;\n\n"
                + members.then(methods).then(run).inBraces("public class " + name).text();
    }

    private Scope.Method signature(String name) {
        return new Scope.Method(name, dice.several(2, 4, () -> Type.any(dice)), Type.any(dice));
    }

    private Fragment method(
            Scope.Method method, boolean isStatic, List<Scope.Method> callees, int size) {
        var scope = new Scope(method.result(), isStatic);
        scope.methods.addAll(callees);
        method.parameters().forEach(type -> scope.variables.add(statements.variable(type)));
        String parameters = scope.variables.stream()
                .map(variable -> variable.type() + " " + variable.name())
                .collect(Collectors.joining(", "));
        return statements.body(scope, size).inBraces("private %s%s %s(%s)"
                .formatted(isStatic ? "static " : "", method.result(), method.name(), parameters));
    }

    private Fragment run(
            String name, Scope.Method main, boolean isStatic, List<Scope.Method> helpers) {
        Fragment calls = Fragment.EMPTY;
        for (Scope.Method helper : helpers) {
            calls = calls.then(Fragment.line("if (input > 99) " + tracedCall(helper, isStatic)));
        }
        calls = calls.then(Fragment.line(tracedCall(main, isStatic)));
        String state = String.join(", ", fields.accessesFromStaticCode());
        return Fragment.line("self = new " + name + "();")
                .then(Fragment.line("fuel = 12;"))
                .then(calls.inBraces("try"))
                .then(Fragment.line("Trace.all(fuel" + (state.isEmpty() ? "" : ", ") + state + ");")
                        .inBraces("finally"))
                .then(Fragment.line("return fuel;"))
                .inBraces("public static int run(int input)");
    }

    private String tracedCall(Scope.Method method, boolean isStatic) {
        String arguments = method.parameters().stream().map(this::argument)
                .collect(Collectors.joining(", "));
        return "Trace.of(" + (isStatic ? "" : "self.") + method.name() + "(" + arguments + "));";
    }

    private String argument(Type type) {
        if (Type.NUMERIC.contains(type.unboxed) && dice.percent(60)) {
            return "(" + type.unboxed + ") input";
        }
        return "Trace.flip() ? " + dice.pick(type.literals) + " : " + dice.pick(type.literals);
    }
}
