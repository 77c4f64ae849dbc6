package judge;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;

/** Started by scripts/recompile with the arguments JARFS JAR CLASS_PATH SOURCES RESULTS. */
final class Main {
    /** javac recurses once for each level of nesting, and decompiled text can nest deeply. */
    private static final long STACK_BYTES = 64L << 20;

    public static void main(String[] arguments) throws InterruptedException, ExecutionException {
        try {
            judge(arguments[0], Path.of(arguments[1]), arguments[2], Path.of(arguments[3]),
                    Path.of(arguments[4]));
        } catch (IOException problem) {
            System.err.println("recompile: cannot judge " + arguments[1] + ": " + problem);
            System.exit(2);
        }
    }

    private static void judge(String jarfs, Path jar, String libraries, Path sources, Path results)
            throws IOException, InterruptedException, ExecutionException {
        var original = new Jar(jar);
        if (original.topLevelClasses().isEmpty()) {
            throw new IOException("it has no top-level class");
        }
        var classPath = new ClassPath(jar, libraries);
        Path classes = Files.createDirectories(results.resolve("classes"));
        var verdicts = compileAll(original, classPath, sources, classes);
        var methods = new MethodComparison(jarfs, jar, classes, results).byFile(original);
        var incomplete = classPath.filesThatNameAbsentClasses(original);

        List<Report.Row> rows = new ArrayList<>();
        for (ClassFile topLevel : original.topLevelClasses()) {
            String name = topLevel.name();
            rows.add(new Report.Row(name + ".java", verdicts.get(name), incomplete.contains(name),
                    methods.getOrDefault(name, Share.NONE)));
        }
        var report = new Report(rows, methods.values().stream().reduce(Share.NONE, Share::plus));
        report.writeTable(results.resolve("verdicts.tsv"));
        report.print();
    }

    private static Map<String, Verdict> compileAll(
            Jar original, ClassPath classPath, Path sources, Path classes)
            throws InterruptedException, ExecutionException {
        Queue<ClassFile> waiting = new ConcurrentLinkedQueue<>(original.topLevelClasses());
        Map<String, Verdict> verdicts = new ConcurrentHashMap<>();
        Callable<Void> worker = () -> {
            try (var compiler = new SingleFileCompiler(original, classPath, classes)) {
                for (ClassFile next = waiting.poll(); next != null; next = waiting.poll()) {
                    verdicts.put(next.name(), compiler.judge(next, sources));
                }
            }
            return null;
        };
        int cores = Runtime.getRuntime().availableProcessors();
        var pool = Executors.newFixedThreadPool(
                cores, task -> new Thread(null, task, "compiler", STACK_BYTES));
        try {
            for (var outcome : pool.invokeAll(Collections.nCopies(cores, worker))) {
                outcome.get();
            }
        } finally {
            pool.shutdown();
        }
        return verdicts;
    }
}
