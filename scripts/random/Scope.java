import java.util.ArrayList;
import java.util.List;

/** What the code at one place in a source program may use, and where it may jump. */
final class Scope {
    /** A counter is changed only by its loop, so that the loop ends. */
    enum Use { ASSIGNABLE, COUNTER, EFFECTIVELY_FINAL }

    record Variable(String name, Type type, Use use) {}

    record Method(String name, List<Type> parameters, Type result) {}

    /** A jump as it can be written here, and its meaning: the same jump with a label. */
    record Jump(String text, String meaning) {}

    final List<Variable> variables = new ArrayList<>();
    final List<Method> methods = new ArrayList<>();
    final List<Jump> jumps = new ArrayList<>();
    final Type result;
    final boolean isStatic;

    Scope(Type result, boolean isStatic) {
        this.result = result;
        this.isStatic = isStatic;
    }

    Scope nested() {
        var inner = new Scope(result, isStatic);
        inner.variables.addAll(variables);
        inner.methods.addAll(methods);
        inner.jumps.addAll(jumps);
        return inner;
    }

    Scope with(Variable variable) {
        Scope inner = nested();
        inner.variables.add(variable);
        return inner;
    }

    /** The scope inside a statement that `break` or `continue` can refer to. */
    Scope withJump(String keyword, String label, boolean isLabelWritten) {
        Scope inner = nested();
        String meaning = keyword + " " + label;
        inner.jumps.removeIf(jump -> jump.text().equals(keyword));
        inner.jumps.add(new Jump(keyword, meaning));
        if (isLabelWritten) {
            inner.jumps.add(new Jump(meaning, meaning));
        }
        return inner;
    }

    /** The scope inside a lambda, or inside a method of a local or anonymous class. */
    Scope captured(Type innerResult) {
        var inner = new Scope(innerResult, isStatic);
        inner.variables.addAll(variables);
        inner.variables.removeIf(variable -> variable.use() != Use.EFFECTIVELY_FINAL);
        inner.methods.addAll(methods);
        return inner;
    }
}
