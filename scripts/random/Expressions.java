import java.util.List;
import java.util.stream.Collectors;

/**
 * Random expressions. Each has exactly the type asked for, and is in parentheses if it needs them
 * as an operand. No result depends on the identity of an object, which compilers may change.
 */
final class Expressions {
    private final Dice dice;
    private final Fields fields;
    private final Scope scope;

    Expressions(Dice dice, Fields fields, Scope scope) {
        this.dice = dice;
        this.fields = fields;
        this.scope = scope;
    }

    String of(Type type) {
        return of(type, dice.between(1, 2));
    }

    /** Random data makes most conditions one-sided, so many get a part that goes both ways. */
    String condition() {
        return switch (dice.below(5)) {
            case 0 -> "Trace.flip()";
            case 1 -> binary("Trace.flip()", dice.pick("&&", "||", "^"), of(Type.BOOLEAN));
            case 2 -> binary(of(Type.BOOLEAN), dice.pick("&&", "||", "=="), "Trace.flip()");
            default -> test(dice.between(1, 2));
        };
    }

    String of(Type type, int depth) {
        if (depth <= 0) {
            return leaf(type);
        }
        int inner = depth - 1;
        if (dice.release > 8 && dice.percent(12)) {
            return new NewerForms(dice, fields, scope).of(type, inner);
        }
        return switch (dice.below(12)) {
            case 0 -> leaf(type);
            case 1 -> "Trace.of(" + of(type, inner) + ")";
            case 2, 3 -> "(" + update(type, inner) + ")";
            case 4 -> conditional(of(type, inner), of(type, inner), inner);
            case 5 -> callReturning(type, inner);
            default -> operation(type, inner);
        };
    }

    /** A value that converts to the type without a cast. */
    String assignableTo(Type type, int depth) {
        if (dice.percent(70) || type == Type.STRING) {
            return of(type, depth);
        } else if (type == Type.OBJECT) {
            return of(Type.any(dice), depth);
        } else if (!type.isPrimitive()) {
            return of(type.unboxed, depth);
        }
        return widens(type) ? operand(type.andNarrower(), depth) : of(type.boxed(), depth);
    }

    /** An assignment, increment or decrement, without parentheses so that it can be a statement. */
    String update(Type type, int depth) {
        String place = place(type, depth);
        if (dice.percent(30) || type == Type.OBJECT) {
            return place + " = " + assignableTo(type, depth);
        } else if (type == Type.STRING) {
            return place + " += " + shortText(depth);
        } else if (type.unboxed == Type.BOOLEAN) {
            return place + dice.pick(" &= ", " |= ", " ^= ") + of(Type.BOOLEAN, depth);
        } else if (dice.percent(40) || !type.isPrimitive() && !widens(type.unboxed)) {
            return dice.pick("%s++", "%s--", "++%s", "--%s").formatted(place);
        } else if (Type.INTEGRAL.contains(type) && dice.percent(40)) {
            return place + dice.pick(" &= ", " |= ", " ^= ", " <<= ", " >>= ", " >>>= ")
                    + operand(Type.INTEGRAL, depth);
        }
        List<Type> operands = type.isPrimitive() ? Type.NUMERIC : type.unboxed.andNarrower();
        return place + " " + arithmeticOperator() + "= " + operand(operands, depth);
    }

    String call(Scope.Method method, int depth) {
        return method.parameters().stream().map(type -> assignableTo(type, depth))
                .collect(Collectors.joining(", ", method.name() + "(", ")"));
    }

    private String callReturning(Type type, int depth) {
        var methods = scope.methods.stream().filter(method -> method.result() == type).toList();
        return methods.isEmpty() ? operation(type, depth) : call(dice.pick(methods), depth);
    }

    private String leaf(Type type) {
        var variables = scope.variables.stream().filter(local -> local.type() == type).toList();
        if (!variables.isEmpty() && dice.percent(70)) {
            return dice.pick(variables).name();
        } else if (!type.isPrimitive() && dice.percent(6)) {
            return "((" + type + ") null)";
        } else if (type == Type.BOOLEAN && dice.percent(70)) {
            return "Trace.flip()";
        }
        return dice.percent(20) ? place(type, 0) : dice.pick(type.literals);
    }

    private String place(Type type, int depth) {
        var variables = scope.variables.stream()
                .filter(local -> local.type() == type && local.use() == Scope.Use.ASSIGNABLE)
                .toList();
        if (!variables.isEmpty() && dice.percent(70)) {
            return dice.pick(variables).name();
        }
        Fields.Field field = fields.of(type, dice.percent(45));
        String access = (field.isStatic() ? "" : receiver()) + field.name();
        return field.isArray() ? access + "[" + index(depth) + "]" : access;
    }

    private String receiver() {
        return switch (dice.below(12)) {
            case 0 -> "(Trace.below(6) > 0 ? self : null).";
            case 1, 2 -> "Trace.same(self).";
            default -> scope.isStatic ? "self." : "";
        };
    }

    private String index(int depth) {
        return switch (dice.below(8)) {
            case 0 -> "Trace.below(" + (Fields.ARRAY_LENGTH + 1) + ")";
            case 1, 2, 3, 4 -> of(Type.INT, depth) + " & " + (Fields.ARRAY_LENGTH - 1);
            default -> String.valueOf(dice.below(Fields.ARRAY_LENGTH));
        };
    }

    private String operation(Type type, int depth) {
        return switch (type) {
            case BOOLEAN -> test(depth);
            case BYTE, SHORT, CHAR -> cast(type, of(dice.pick(Type.NUMERIC), depth));
            case INT -> dice.percent(20) ? intFromCall(depth) : arithmetic(type, depth);
            case LONG, FLOAT, DOUBLE -> arithmetic(type, depth);
            case STRING -> concatenation(depth);
            case OBJECT -> cast(type, of(Type.any(dice), depth));
            default -> cast(type, dice.percent(90) ? of(type.unboxed, depth) : object(type, depth));
        };
    }

    /** Usually an instance of the expected type, so that most casts to it succeed. */
    private String object(Type expected, int depth) {
        return dice.percent(70) ? cast(Type.OBJECT, of(expected, depth)) : of(Type.OBJECT, depth);
    }

    private String intFromCall(int depth) {
        return switch (dice.below(4)) {
            case 0 -> of(Type.STRING, depth) + dice.pick(".length()", ".hashCode()");
            case 1 -> "Trace.sum("
                    + String.join(", ", dice.several(0, 3, () -> of(Type.INT, depth))) + ")";
            case 2 -> "(new int[] {%s, %s})[Trace.below(2)]"
                    .formatted(of(Type.INT, depth), of(Type.INT, depth));
            default -> "Trace.below(5)";
        };
    }

    private String arithmetic(Type type, int depth) {
        boolean isIntegral = Type.INTEGRAL.contains(type);
        int choice = dice.below(10);
        if (choice < 2) {
            return cast(type, of(dice.pick(Type.NUMERIC), depth));
        }
        String first = of(type, depth);
        if (choice == 2) {
            return "(" + (isIntegral ? dice.pick("-", "~") : "-") + first + ")";
        } else if (choice == 3 && isIntegral) {
            return binary(first, dice.pick("<<", ">>", ">>>"), operand(Type.INTEGRAL, depth));
        } else if (choice == 4) {
            // With a narrower operand, an int constant would give the result that narrower type.
            Type other = type == Type.INT ? type : dice.pick(type.andNarrower());
            return conditional(first, of(other.boxed(), depth), depth);
        }
        String operator =
                isIntegral && dice.percent(25) ? dice.pick("&", "|", "^") : arithmeticOperator();
        String second = operand(type.andNarrower(), depth);
        return dice.percent(50) ? binary(first, operator, second) : binary(second, operator, first);
    }

    private String test(int depth) {
        return switch (dice.below(10)) {
            case 0, 1, 2 -> binary(of(Type.BOOLEAN, depth),
                    dice.pick("&&", "&&", "||", "||", "&", "|", "^", "==", "!="),
                    assignableTo(Type.BOOLEAN, depth));
            case 3 -> "(!" + test(depth - 1) + ")";
            case 4 -> binary(of(Type.OBJECT, depth), "instanceof",
                    dice.pick("String", "Number", "Integer"));
            case 5 -> binary(nullable(depth), dice.pick("==", "!="), "null");
            default -> binary(of(dice.pick(Type.NUMERIC), depth),
                    dice.pick("<", "<=", ">", ">=", "==", "!="), operand(Type.NUMERIC, depth));
        };
    }

    /** Never a boxing cast: ecj cannot compile the comparison of one with null. */
    private String nullable(int depth) {
        Type type = dice.pick(List.of(Type.STRING, Type.OBJECT, Type.BOXED_INT));
        return type == Type.STRING ? of(type, depth) : place(type, depth);
    }

    /** Only one operand can be long, or a loop could double the length in each round. */
    private String concatenation(int depth) {
        String text = of(Type.STRING, depth);
        return switch (dice.below(5)) {
            case 0 -> binary(shortText(depth), "+", text);
            case 1 -> binary(text + " + " + shortText(depth), "+", shortText(depth));
            case 2 -> binary(shortText(depth) + " + \"\"", "+", of(Type.OBJECT, depth));
            case 3 -> cast(Type.STRING, object(Type.STRING, depth));
            default -> binary(text, "+", shortText(depth));
        };
    }

    private String shortText(int depth) {
        Type type = Type.any(dice);
        if (type != Type.STRING && type != Type.OBJECT) {
            return of(type, depth);
        }
        String literal = dice.pick(type.literals);
        return dice.percent(30) ? binary(place(type, 0), "=", literal) : literal;
    }

    private String operand(List<Type> types, int depth) {
        Type type = types.contains(Type.INT) && dice.percent(30) ? Type.INT : dice.pick(types);
        return of(dice.percent(10) ? type.boxed() : type, depth);
    }

    private String conditional(String ifTrue, String ifFalse, int depth) {
        return "(" + of(Type.BOOLEAN, depth) + " ? " + ifTrue + " : " + ifFalse + ")";
    }

    private String arithmeticOperator() {
        return dice.pick("+", "+", "+", "-", "-", "*", "*", "/", "%");
    }

    private static boolean widens(Type type) {
        return Type.NUMERIC.indexOf(type) >= Type.NUMERIC.indexOf(Type.INT);
    }

    private static String cast(Type type, String value) {
        return "((" + type + ") " + value + ")";
    }

    private static String binary(String left, String operator, String right) {
        return "(" + left + " " + operator + " " + right + ")";
    }
}
