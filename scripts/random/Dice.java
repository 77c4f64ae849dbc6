import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The random choices of one program. */
final class Dice {
    // Unlike java.util.Random, this gives unrelated numbers for neighbouring seeds.
    private final SplittableRandom random;

    /** The Java release whose forms the program may use. */
    final int release;
    private int names;

    Dice(long seed) {
        this(seed, 8);
    }

    Dice(long seed, int release) {
        random = new SplittableRandom(seed);
        this.release = release;
    }

    String newName() {
        return "bound" + names++;
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    int between(int lowest, int highest) {
        return lowest + below(highest - lowest + 1);
    }

    boolean percent(int chance) {
        return below(100) < chance;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    String pick(String... choices) {
        return pick(List.of(choices));
    }

    <T> List<T> several(int lowest, int highest, Supplier<T> maker) {
        return Stream.generate(maker).limit(between(lowest, highest)).toList();
    }

    <T> List<T> shuffled(List<T> items) {
        List<T> result = new ArrayList<>();
        items.forEach(item -> result.add(below(result.size() + 1), item));
        return result;
    }
}
