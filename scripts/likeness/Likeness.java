package likeness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Started by scripts/compare-with-source with the arguments SOURCE TEXT SAMPLE_SIZE. */
final class Likeness {
    /** A shorter method shows too little to be worth reading. */
    private static final int SAMPLE_LINES = 8;

    private Likeness() {}

    public static void main(String[] arguments) throws IOException {
        Path source = Path.of(arguments[0]);
        Path text = Path.of(arguments[1]);
        long sourceTokens = 0;
        long textTokens = 0;
        int methods = 0;
        List<String> labelled = new ArrayList<>();
        List<String> pairs = new ArrayList<>();
        for (Path file : SourceText.filesInBoth(source, text)) {
            sourceTokens += SourceText.tokens(source.resolve(file)).size();
            textTokens += SourceText.tokens(text.resolve(file)).size();
            var originals = SourceText.methods(source.resolve(file));
            for (var entry : SourceText.methods(text.resolve(file)).entrySet()) {
                var original = originals.getOrDefault(entry.getKey(), new SourceText.Method("", 0));
                String name = file + " " + entry.getKey();
                methods++;
                if (entry.getValue().labels() > original.labels()) {
                    labelled.add(name);
                }
                if (original.text().lines().count() >= SAMPLE_LINES) {
                    pairs.add(String.join("\n", "== " + name, original.text(), "-- decompiled",
                            entry.getValue().text()));
                }
            }
        }
        System.out.printf("tokens: %d in the text, %d in the source, ratio %.3f%n",
                textTokens, sourceTokens, (double) textTokens / sourceTokens);
        System.out.printf("methods with a label that the source lacks: %d of %d, %.2f%%%n",
                labelled.size(), methods, 100.0 * labelled.size() / methods);
        labelled.forEach(it -> System.out.println("    " + it));
        Collections.shuffle(pairs, new Random(1));
        pairs.stream().limit(Integer.parseInt(arguments[2])).forEach(System.out::println);
    }
}
