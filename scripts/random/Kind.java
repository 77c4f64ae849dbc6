import java.util.List;
import java.util.Locale;

/** The ways to get class files from a seed. */
enum Kind {
    // Release 8 has StringBuilder and accessors where 17 has invokedynamic and nestmates.
    JAVAC("-g:none", "--release", "8"),
    JAVAC_G("-g", "--release", "17"),
    // These have the forms of the JDK that runs this program, with and without debug tables.
    NEWER("-g:none"),
    NEWER_G("-g"),
    ECJ("-g:none", "-8"),
    ECJ_G("-g", "-17", "-preserveAllLocals"),
    FLOW;

    final List<String> options;

    Kind(String... options) {
        this.options = List.of(options);
    }

    static Kind named(String name) {
        for (Kind kind : values()) {
            if (kind.toString().equals(name)) {
                return kind;
            }
        }
        throw new IllegalArgumentException("unknown kind or option: " + name);
    }

    /** The Java release whose forms its programs have. */
    int release() {
        return this == NEWER || this == NEWER_G ? Runtime.version().feature() : 8;
    }

    boolean usesEcj() {
        return this == ECJ || this == ECJ_G;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
