package likeness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Started by scripts/compare-with-source with OLD_SOURCE OLD_TEXT NEW_SOURCE NEW_TEXT. */
final class Unchanged {
    private Unchanged() {}

    public static void main(String[] arguments) throws IOException {
        List<Path> roots = Arrays.stream(arguments).map(Path::of).toList();
        int unchanged = 0;
        List<Path> differing = new ArrayList<>();
        for (Path file : SourceText.filesInBoth(roots.get(1), roots.get(3))) {
            List<Path> files = roots.stream().map(it -> it.resolve(file)).toList();
            if (files.stream().allMatch(Files::exists)
                    && SourceText.tokens(files.get(0)).equals(SourceText.tokens(files.get(2)))) {
                unchanged++;
                if (Files.mismatch(files.get(1), files.get(3)) >= 0) {
                    differing.add(file);
                }
            }
        }
        int same = unchanged - differing.size();
        System.out.printf("unchanged classes with the same text: %d of %d, %.2f%%%n",
                same, unchanged, 100.0 * same / unchanged);
        differing.forEach(it -> System.out.println("    " + it));
    }
}
