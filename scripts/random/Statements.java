import java.util.ArrayList;
import java.util.List;

/**
 * Random statements. Every loop either counts to a small number or uses up the field `fuel`, and
 * nothing is recursive, so they end.
 */
final class Statements {
    private record FunctionType(String name, String method, Type parameter, Type result) {}

    private static final int DEEPEST = 4;
    private static final List<FunctionType> FUNCTION_TYPES = List.of(
            new FunctionType("IntUnaryOperator", "applyAsInt", Type.INT, Type.INT),
            new FunctionType("LongToDoubleFunction", "applyAsDouble", Type.LONG, Type.DOUBLE),
            new FunctionType("Predicate<Object>", "test", Type.OBJECT, Type.BOOLEAN),
            new FunctionType("ToLongFunction<Character>", "applyAsLong", Type.BOXED_CHAR,
                    Type.LONG),
            new FunctionType("DoubleFunction<String>", "apply", Type.DOUBLE, Type.STRING),
            new FunctionType("Function<String, Integer>", "apply", Type.STRING, Type.BOXED_INT));
    /** Subclasses come first, so that any selection in this order is legal. */
    private static final List<String> CAUGHT = List.of("ArithmeticException",
            "NullPointerException | IndexOutOfBoundsException", "IllegalArgumentException",
            "IllegalStateException | AssertionError", "RuntimeException", "Exception", "Throwable");

    private final Dice dice;
    private final Fields fields;
    private int names;
    private int budget;

    Statements(Dice dice, Fields fields) {
        this.dice = dice;
        this.fields = fields;
    }

    /** The body of a method, with about this many statements. */
    Fragment body(Scope scope, int size) {
        budget = size;
        Fragment code = Fragment.EMPTY;
        while (budget > 0 && code.completes()) {
            code = code.then(statement(scope, 0));
        }
        return returning(code, scope);
    }

    Scope.Variable variable(Type type) {
        var use = dice.percent(70) ? Scope.Use.ASSIGNABLE : Scope.Use.EFFECTIVELY_FINAL;
        return new Scope.Variable(name("value"), type, use);
    }

    private Fragment returning(Fragment code, Scope scope) {
        return code.completes() ? code.then(traceVariables(scope)).then(exit(scope)) : code;
    }

    private Fragment block(Scope outer, int depth) {
        Scope scope = outer.nested();
        Fragment code = Fragment.EMPTY;
        int count = dice.percent(5) ? 0 : dice.between(1, budget > 0 ? 3 : 1);
        for (int made = 0; made < count && code.completes(); made++) {
            code = code.then(statement(scope, depth + 1));
        }
        return code.completes() && dice.percent(18) ? code.then(jump(scope)) : code;
    }

    private Fragment statement(Scope scope, int depth) {
        budget--;
        if (budget < 0 || depth >= DEEPEST || dice.percent(42)) {
            return simple(scope);
        }
        return switch (dice.below(20)) {
            case 0, 1, 2, 3 -> branch(scope, depth);
            case 4, 5, 6, 7, 8 -> loop(scope, depth);
            case 9, 10 -> selection(scope, depth);
            case 11, 12, 13, 14, 15 -> attempt(scope, depth);
            case 16 -> labelledBlock(scope, depth);
            case 17 -> locked(scope, depth);
            default -> function(scope, depth);
        };
    }

    private Fragment simple(Scope scope) {
        Expressions values = in(scope);
        return switch (dice.below(14)) {
            case 0, 1, 2 -> declaration(scope);
            case 3, 4, 5, 6 -> Fragment.line(values.update(typeInUse(scope), dice.below(3)) + ";");
            case 7 -> traceVariables(scope);
            case 8 -> Fragment.line("Trace.all("
                    + String.join(", ", dice.several(0, 3, () -> values.of(Type.any(dice), 1)))
                    + ");");
            case 9 -> Fragment.line("Trace.mayThrow();");
            case 10, 11 -> jump(scope).inBraces("if (" + values.condition() + ")").completing(true);
            default -> Fragment.line("Trace.of(" + values.of(typeInUse(scope)) + ");");
        };
    }

    private Type typeInUse(Scope scope) {
        return dice.percent(70) && !scope.variables.isEmpty()
                ? dice.pick(scope.variables).type() : Type.any(dice);
    }

    private Fragment traceVariables(Scope scope) {
        List<String> visible = scope.variables.stream().map(Scope.Variable::name).toList();
        return Fragment.line("Trace.all(" + String.join(", ", visible) + ");");
    }

    private Fragment declaration(Scope scope) {
        Scope.Variable variable = variable(Type.any(dice));
        Fragment code = Fragment.line(variable.type() + " " + variable.name() + ";");
        int form = dice.below(8);
        if (form == 0) {
            code = code.then(assignment(scope, variable)
                    .inBraces("if (" + in(scope).condition() + ")")
                    .or(assignment(scope, variable).inBraces("else")));
        } else if (form == 1 && variable.use() == Scope.Use.ASSIGNABLE) {
            code = code.then(assignment(scope, variable).inBraces("try")
                    .or(assignment(scope, variable)
                            .inBraces("catch (RuntimeException " + name("thrown") + ")")));
        } else {
            code = Fragment.line(variable.type() + " " + assignment(scope, variable).text().trim());
        }
        scope.variables.add(variable);
        return code;
    }

    private Fragment assignment(Scope scope, Scope.Variable variable) {
        String value = in(scope).assignableTo(variable.type(), dice.below(3));
        return Fragment.line(variable.name() + " = " + value + ";");
    }

    private Fragment jump(Scope scope) {
        if (!scope.jumps.isEmpty() && dice.percent(75)) {
            Scope.Jump jump = dice.pick(scope.jumps);
            return Fragment.abrupt(jump.text() + ";", jump.meaning());
        }
        return dice.percent(65) ? exit(scope) : Fragment.abrupt(
                dice.pick("throw Trace.failure();", "throw new IllegalStateException();"));
    }

    private Fragment exit(Scope scope) {
        String value = in(scope).assignableTo(scope.result, dice.below(3));
        return Fragment.abrupt("return " + value + ";");
    }

    private Fragment branch(Scope scope, int depth) {
        Fragment code = block(scope, depth).inBraces("if (" + in(scope).condition() + ")");
        if (dice.percent(15)) {
            code = code.or(block(scope, depth).inBraces("else if (" + in(scope).condition() + ")"));
        }
        return code.or(dice.percent(50) ? block(scope, depth).inBraces("else") : Fragment.EMPTY);
    }

    private Fragment labelledBlock(Scope scope, int depth) {
        String label = name("block");
        Scope inner = scope.nested();
        inner.jumps.add(new Scope.Jump("break " + label, "break " + label));
        return block(inner, depth).inBraces(label + ":").endOf(label);
    }

    private Fragment loop(Scope scope, int depth) {
        String label = name("loop");
        boolean isLabelled = dice.percent(60);
        String start = isLabelled ? label + ": " : "";
        Scope inner =
                scope.withJump("break", label, isLabelled).withJump("continue", label, isLabelled);
        return switch (dice.below(6)) {
            case 0 -> block(inner, depth).inBraces(start + "while (" + fuelled(scope) + ")")
                    .completing(true);
            case 1 -> {
                Fragment body = block(inner, depth);
                boolean isTested = body.completes() || body.jumps().contains("continue " + label);
                String condition = fuelled(scope);
                // Against JLS 14.22, javac takes a loop to complete if a condition that is never
                // reached has a switch expression, and then asks for a return statement after it.
                if (!isTested && condition.contains("switch")) {
                    condition = "fuel-- > 0";
                }
                yield body.inBraces(start + "do", " while (" + condition + ");")
                        .completing(isTested).endOf(label);
            }
            case 2 -> {
                Fragment leave = dice.percent(70)
                        ? Fragment.abrupt("break;", "break " + label) : exit(scope);
                yield leave.inBraces("if (fuel-- <= 0)").completing(true).then(block(inner, depth))
                        .inBraces(start + dice.pick("while (true)", "for (;;)"))
                        .completing(false).endOf(label);
            }
            case 3 -> forEach(inner, start, depth);
            default -> countedLoop(inner, start, depth);
        };
    }

    private String fuelled(Scope scope) {
        return dice.pick("fuel-- > 0 && %s", "%s && --fuel > 0", "fuel-- > 0 & %s")
                .formatted(in(scope).condition());
    }

    private Fragment forEach(Scope scope, String start, int depth) {
        Scope.Variable element = variable(Type.any(dice));
        Type type = element.type();
        String values = String.join(", ", dice.several(1, 3, () -> in(scope).of(type, 0)));
        String source = type.isPrimitive() || dice.percent(30)
                ? "new " + type + "[] {" + values + "}"
                : "java.util.Arrays.<" + type + ">asList(" + values + ")";
        return block(scope.with(element), depth)
                .inBraces("%sfor (%s %s : %s)".formatted(start, type, element.name(), source))
                .completing(true);
    }

    private Fragment countedLoop(Scope scope, String start, int depth) {
        Type type = dice.percent(70) ? Type.INT : dice.pick(Type.NUMERIC);
        var counter = new Scope.Variable(name("index"), type, Scope.Use.COUNTER);
        Scope inner = scope.with(counter);
        String head = dice.pick("%1$s = 0; %1$s < 3; %1$s++", "%1$s = 2; %1$s > 0; --%1$s",
                "%1$s = 1; %1$s <= 4; %1$s += 2").formatted(counter.name());
        String update = dice.percent(25) ? ", " + in(inner).update(typeInUse(scope), 1) : "";
        return block(inner, depth).inBraces(start + "for (" + type + " " + head + update + ")")
                .completing(true);
    }

    private Fragment selection(Scope scope, int depth) {
        String number =
                dice.percent(60) ? "Trace.below(5)" : "(" + in(scope).of(Type.INT) + " & 3)";
        return switch (dice.below(5)) {
            case 0 -> cases(scope, depth, number, "0", "1", "2", "3", "4");
            case 1 -> cases(scope, depth, number + " * 500 - 500", "-500", "0", "500", "1000", "7");
            case 2 -> cases(scope, depth, "(char) ('a' + " + number + ")", "'a'", "'b'", "'c'",
                    "'d'", "'z'");
            case 3 -> cases(scope, depth,
                    dice.percent(75) ? "Trace.word()" : in(scope).of(Type.STRING),
                    "\"Aa\"", "\"BB\"", "\"\"", "\"one\"");
            default -> cases(scope, depth, "Trace.color()", "RED", "GREEN", "BLUE", "BLACK");
        };
    }

    private Fragment cases(Scope scope, int depth, String selector, String... constants) {
        String label = name("choice");
        boolean isLabelled = dice.percent(30);
        boolean hasDefault = dice.percent(65);
        Scope inner = scope.withJump("break", label, isLabelled);
        List<String> heads = new ArrayList<>();
        dice.shuffled(List.of(constants)).subList(0, dice.between(1, 4))
                .forEach(constant -> heads.add("case " + constant + ":"));
        if (hasDefault) {
            heads.add(dice.below(heads.size() + 1), "default:");
        }
        Fragment code = Fragment.EMPTY;
        for (String head : heads) {
            Fragment group = dice.percent(20) ? Fragment.EMPTY : block(inner, depth);
            if (group.completes() && dice.percent(50)) {
                group = group.then(Fragment.abrupt("break;", "break " + label));
            }
            code = code.completing(true).then(Fragment.line(head)).then(group.indented());
        }
        return code.completing(code.completes() || !hasDefault)
                .inBraces((isLabelled ? label + ": " : "") + "switch (" + selector + ")")
                .endOf(label);
    }

    private Fragment attempt(Scope scope, int depth) {
        boolean hasResources = dice.percent(25);
        boolean throwsChecked = dice.percent(15);
        List<String> caught = new ArrayList<>(CAUGHT);
        caught.removeIf(type -> dice.percent(83));
        Fragment body = dice.percent(50) ? Fragment.line("Trace.mayThrow();") : Fragment.EMPTY;
        if (throwsChecked) {
            body = Fragment.line("Trace.mayThrowChecked();");
            caught.add(0, "java.io.IOException");
        }
        String head = hasResources
                ? "try (" + String.join("; ", dice.several(1, 2, () -> resource(scope))) + ")"
                : "try";
        Fragment code = body.then(block(scope, depth)).inBraces(head);
        for (String type : caught) {
            code = code.or(handler(scope, depth, type));
        }
        if (dice.percent(35) || caught.isEmpty() && !hasResources) {
            Fragment cleanup = block(scope, depth).inBraces("finally");
            code = (cleanup.completes() ? code : code.withoutJumps()).then(cleanup);
        }
        return code;
    }

    private String resource(Scope scope) {
        return "Trace.Resource " + name("resource") + " = "
                + dice.pick("", "", "Trace.flip() ? null : ")
                + "new Trace.Resource(" + in(scope).of(Type.INT, 0) + ")";
    }

    private Fragment handler(Scope scope, int depth, String type) {
        String name = name("thrown");
        Fragment code =
                dice.percent(60) ? Fragment.line("Trace.of(" + name + ");") : Fragment.EMPTY;
        code = code.then(block(scope, depth));
        if (code.completes() && CAUGHT.contains(type) && dice.percent(15)) {
            code = code.then(Fragment.abrupt("throw " + name + ";"));
        }
        return code.inBraces("catch (" + type + " " + name + ")");
    }

    private Fragment locked(Scope scope, int depth) {
        String lock = dice.pick("self", "Trace.same(self)", "Trace.below(6) > 0 ? self : null");
        Fragment check = Fragment.line("Trace.holds(self);");
        Fragment code = check.then(block(scope, depth)).inBraces("synchronized (" + lock + ")");
        return code.completes() ? code.then(check) : code;
    }

    /** Declares a lambda, or an instance of an anonymous or local class, and calls it. */
    private Fragment function(Scope scope, int depth) {
        FunctionType type = dice.pick(FUNCTION_TYPES);
        String name = name("function");
        Scope.Variable parameter = variable(type.parameter());
        Scope inner = scope.captured(type.result()).with(parameter);
        String start = type.name() + " " + name + " = ";
        String arrow = start + parameter.name() + " ->";
        Fragment code = switch (dice.below(4)) {
            case 0 -> Fragment.line(arrow + " " + in(inner).of(type.result()) + ";");
            case 1 -> returning(block(inner, depth), inner).inBraces(arrow, ";");
            case 2 -> members(scope, inner, type, parameter, depth)
                    .inBraces(start + "new " + type.name() + "()", ";");
            default -> {
                String local = name("Local");
                yield members(scope, inner, type, parameter, depth)
                        .inBraces("class " + local + " implements " + type.name())
                        .then(Fragment.line(start + "new " + local + "();"));
            }
        };
        var method = new Scope.Method(
                name + "." + type.method(), List.of(type.parameter()), type.result());
        scope.methods.add(method);
        return code.completing(true)
                .then(Fragment.line("Trace.of(" + in(scope).call(method, 1) + ");"));
    }

    private Fragment members(
            Scope outer, Scope inner, FunctionType type, Scope.Variable parameter, int depth) {
        Fragment code = Fragment.EMPTY;
        if (dice.percent(40)) {
            var field = new Scope.Variable(name("state"), Type.any(dice), Scope.Use.ASSIGNABLE);
            String value = in(outer.captured(field.type())).of(field.type(), 1);
            code = Fragment.line(field.type() + " " + field.name() + " = " + value + ";");
            inner.variables.add(field);
        }
        return code.then(returning(block(inner, depth), inner).inBraces("public %s %s(%s %s)"
                .formatted(type.result(), type.method(), parameter.type(), parameter.name())));
    }

    private Expressions in(Scope scope) {
        return new Expressions(dice, fields, scope);
    }

    private String name(String prefix) {
        return prefix + names++;
    }
}
