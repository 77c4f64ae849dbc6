package judge;

import java.util.Locale;

/** How many things passed, out of how many. */
record Share(int passed, int all) {
    static final Share NONE = new Share(0, 0);

    static Share ofOne(boolean passed) {
        return new Share(passed ? 1 : 0, 1);
    }

    Share plus(Share other) {
        return new Share(passed + other.passed, all + other.all);
    }

    @Override
    public String toString() {
        String counts = passed + "/" + all;
        return all == 0 ? counts
                : String.format(Locale.ROOT, "%s %.1f%%", counts, 100.0 * passed / all);
    }
}
