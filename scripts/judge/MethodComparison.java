package judge;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Counts the methods that read the same in the diff view before and after the round trip. */
final class MethodComparison {
    private final Path before;
    private final Path after;

    MethodComparison(String jarfs, Path jar, Path classes, Path results)
            throws IOException, InterruptedException {
        before = results.resolve("original");
        after = results.resolve("recompiled");
        export(jarfs, jar, before);
        try (var files = Files.list(classes)) {
            if (files.findAny().isPresent()) {
                export(jarfs, classes, after);
            }
        }
    }

    private static void export(String jarfs, Path input, Path listings)
            throws IOException, InterruptedException {
        int status = new ProcessBuilder(
                jarfs, "export", "--view", "diff", input.toString(), listings.toString())
                .inheritIO().start().waitFor();
        if (status != 0) {
            throw new IOException("jarfs could not list " + input);
        }
    }

    /** The share of equal methods for each top-level class, with the classes nested in it. */
    Map<String, Share> byFile(Jar original) throws IOException {
        Map<String, Share> shares = new HashMap<>();
        try (var files = Files.walk(before)) {
            for (Path method : files.filter(file -> file.toString().endsWith(".method")).toList()) {
                Path relative = before.relativize(method);
                String className = String.valueOf(relative.getParent());
                if (Files.isRegularFile(method) && Jar.counts(className)) {
                    Path twin = after.resolve(relative);
                    boolean same = Files.isRegularFile(twin) && Files.mismatch(method, twin) < 0;
                    shares.merge(original.fileOf(className), Share.ofOne(same), Share::plus);
                }
            }
        }
        return shares;
    }
}
