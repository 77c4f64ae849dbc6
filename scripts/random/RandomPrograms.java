import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The command line of `scripts/random-programs`, which puts a scratch directory first. */
final class RandomPrograms {
    private record Selection(Kind kind, long first, long count) {}

    private static final int BATCH_SIZE = 500;
    private static final int FAILURES_SHOWN = 10;
    private static final int LONGEST_CAUSE = 300;

    private final Path scratch;
    private final List<Selection> selections = new ArrayList<>();
    private Path keep;

    private RandomPrograms(Iterator<String> arguments) {
        scratch = Path.of(arguments.next()).toAbsolutePath();
        List<String> words = new ArrayList<>();
        long first = 1;
        long count = 100;
        while (arguments.hasNext()) {
            String argument = arguments.next();
            switch (argument) {
                case "--first" -> first = Long.parseLong(value(argument, arguments));
                case "--count" -> count = Long.parseLong(value(argument, arguments));
                case "--keep" -> keep = Path.of(value(argument, arguments)).toAbsolutePath();
                default -> words.add(argument);
            }
        }
        if (first < 0 || count < 1) {
            throw new IllegalArgumentException("--first must be 0 or more, and --count 1 or more");
        }
        if (words.isEmpty()) {
            List.of(Kind.values()).forEach(kind -> words.add(kind.toString()));
        }
        for (String word : words) {
            String[] parts = word.split(":", 2);
            Kind kind = Kind.named(parts[0]);
            selections.add(parts.length == 1 ? new Selection(kind, first, count)
                    : new Selection(kind, Long.parseUnsignedLong(parts[1]), 1));
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        try {
            var programs = new RandomPrograms(List.of(arguments).iterator());
            boolean passed = true;
            for (Selection selection : programs.selections) {
                passed &= programs.test(selection.kind(), selection.first(), selection.count());
            }
            System.exit(passed ? 0 : 1);
        } catch (IllegalArgumentException misuse) {
            System.err.println(misuse.getMessage());
            System.err.println("Usage: scripts/random-programs [--first SEED] [--count N]"
                    + " [--keep DIR] [KIND[:SEED]...], with KIND among "
                    + List.of(Kind.values()));
            System.exit(2);
        } catch (IOException failure) {
            System.err.println(failure);
            System.exit(2);
        }
    }

    private static String value(String option, Iterator<String> arguments) {
        if (!arguments.hasNext()) {
            throw new IllegalArgumentException(option + " needs a value");
        }
        return arguments.next();
    }

    private boolean test(Kind kind, long first, long count)
            throws IOException, InterruptedException {
        Path root = (keep == null ? scratch : keep).resolve(kind.toString());
        SortedMap<Long, String> failures = new TreeMap<>();
        for (long start = first; start < first + count; start += BATCH_SIZE) {
            var batch = new Batch(kind, start, Math.min(BATCH_SIZE, first + count - start),
                    root.resolve(Long.toString(start)), scratch.resolve("tools"));
            failures.putAll(batch.test(System.getenv("JARFS")));
            if (keep == null) {
                batch.delete();
            }
        }
        System.out.printf(
                "%s: %d of %d programs behave the same%n", kind, count - failures.size(), count);
        failures.entrySet().stream().limit(FAILURES_SHOWN).forEach(failure -> System.out.printf(
                "  seed %d: %." + LONGEST_CAUSE + "s%n", failure.getKey(), failure.getValue()));
        return failures.isEmpty();
    }
}
