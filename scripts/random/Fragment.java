import java.util.HashSet;
import java.util.Set;

/**
 * Source text, with the facts that the reachability rules of JLS 14.22 need: whether it can
 * complete normally, and which jumps leave it.
 */
record Fragment(String text, boolean completes, Set<String> jumps) {
    static final Fragment EMPTY = new Fragment("", true, Set.of());

    static Fragment line(String text) {
        return new Fragment(text + "\n", true, Set.of());
    }

    static Fragment abrupt(String text, String... jumps) {
        return new Fragment(text + "\n", false, Set.of(jumps));
    }

    Fragment then(Fragment next) {
        return join(next, completes && next.completes);
    }

    /** Appends an alternative, such as an `else` or a `catch`. */
    Fragment or(Fragment other) {
        return join(other, completes || other.completes);
    }

    Fragment completing(boolean canComplete) {
        return new Fragment(text, canComplete, jumps);
    }

    /** Makes the statement that a `break` with this label leaves. */
    Fragment endOf(String label) {
        return completing(completes || jumps.contains("break " + label));
    }

    Fragment withoutJumps() {
        return new Fragment(text, completes, Set.of());
    }

    Fragment indented() {
        return new Fragment(text.indent(4), completes, jumps);
    }

    Fragment inBraces(String head) {
        return inBraces(head, "");
    }

    Fragment inBraces(String head, String tail) {
        return line(head + " {").then(indented()).then(line("}" + tail));
    }

    private Fragment join(Fragment next, boolean canComplete) {
        Set<String> both = new HashSet<>(jumps);
        both.addAll(next.jumps);
        return new Fragment(text + next.text, canComplete, both);
    }
}
