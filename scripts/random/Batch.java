import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** Takes programs through every step together. One that fails a step is left out of the rest. */
final class Batch {
    private static final String PREFIX = "Program";
    /** Also matches a nested class that got a file of its own. */
    private static final Pattern FILE_NAME = Pattern.compile(PREFIX + "(\\d+)(\\D.*)?\\.java");
    private static final String FALLBACK = "// jarfs: not decompiled:";
    private static final int ECJ_ATTEMPTS = 5;
    private static final int CONTEXT = 40;

    private final Kind kind;
    private final List<Long> seeds;
    private final Path directory;
    private final Path tools;
    private final SortedMap<Long, String> failures = new TreeMap<>();

    Batch(Kind kind, long first, long count, Path directory, Path tools) {
        this.kind = kind;
        this.seeds = LongStream.range(first, first + count).boxed().toList();
        this.directory = directory;
        this.tools = tools;
    }

    /** Returns the cause of failure for each seed that has one. */
    SortedMap<Long, String> test(String jarfs) throws IOException, InterruptedException {
        delete();
        makeOriginals();
        Command export = decompile(jarfs);
        Kind again = kind.release() > 8 ? Kind.NEWER_G : Kind.JAVAC_G;
        compile(sources("decompiled"), again, "recompiled", "compile error: ");
        run("recompiled", "actual", "");
        for (long seed : remaining()) {
            compare(seed);
        }
        if (!export.succeeded() && failures.isEmpty()) {
            seeds.forEach(seed -> fail(seed, "jarfs failed on this batch: " + export.summary()));
        }
        return failures;
    }

    void delete() throws IOException {
        if (Files.exists(directory)) {
            try (var paths = Files.walk(directory)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }

    /**
     * For about one valid program in a hundred, ecj crashes, reports a false error or writes a
     * class that does not verify. Such a seed gets another program, the same one in each run.
     */
    private void makeOriginals() throws IOException, InterruptedException {
        List<Long> wanted = seeds;
        for (int attempt = 0; attempt < (kind.usesEcj() ? ECJ_ATTEMPTS : 1); attempt++) {
            failures.clear();
            generate(wanted, attempt);
            run("classes", "expected", "the original ");
            wanted = List.copyOf(failures.keySet());
        }
        // The decompiler needs these to see the overloads.
        try (var support = Files.newDirectoryStream(tools, "Trace*.class")) {
            for (Path file : support) {
                Files.copy(file, subdirectory("classes").resolve(file.getFileName()));
            }
        }
    }

    private void generate(List<Long> wanted, long attempt)
            throws IOException, InterruptedException {
        Path classes = subdirectory("classes");
        List<Path> sources = new ArrayList<>();
        for (long seed : wanted) {
            String name = PREFIX + seed;
            if (attempt > 0) {
                discard(name);
            }
            if (kind == Kind.FLOW) {
                Files.write(classes.resolve(name + ".class"), new FlowProgram(seed).bytes(name));
            } else {
                String text = new SourceProgram(seed + (attempt << 48), kind.release()).text(name);
                Path source = subdirectory("source").resolve(name + ".java");
                sources.add(Files.writeString(source, text));
            }
        }
        compile(sources, kind, "classes", "the original does not compile: ");
    }

    private void discard(String name) throws IOException {
        Files.deleteIfExists(Runner.traceFile(directory.resolve("expected"), name));
        try (var classes = Files.newDirectoryStream(subdirectory("classes"), name + "[.$]*")) {
            for (Path file : classes) {
                Files.delete(file);
            }
        }
    }

    private Command decompile(String jarfs) throws IOException, InterruptedException {
        Path output = directory.resolve("decompiled");
        Command export = Command.run(List.of(jarfs, "export", "--view", "java",
                directory.resolve("classes").toString(), output.toString()),
                directory.resolve("jarfs.log"));
        for (long seed : remaining()) {
            if (!Files.exists(output.resolve(PREFIX + seed + ".java"))) {
                fail(seed, "jarfs wrote no file: " + export.summary());
            }
        }
        for (Path file : sources("decompiled")) {
            Files.readAllLines(file).stream().filter(line -> line.contains(FALLBACK)).findFirst()
                    .map(line -> line.substring(line.indexOf(FALLBACK) + FALLBACK.length()))
                    .ifPresent(cause -> fail(seedOf(file), "fallback:" + cause));
        }
        return export;
    }

    private void compile(List<Path> candidates, Kind compiler, String output, String cause)
            throws IOException, InterruptedException {
        List<Path> files = candidates.stream().filter(this::isRemaining).toList();
        if (files.isEmpty()) {
            return;
        }
        List<String> options = new ArrayList<>(compiler.options);
        options.addAll(List.of("-cp", tools.toString(), "-d", subdirectory(output).toString()));
        Compilation result = compiler.usesEcj()
                ? Compilation.ecj(options, files, directory.resolve("ecj.log"))
                : Compilation.javac(options, files);
        if (result.succeeded()) {
            return;
        }
        List<Long> involved = files.stream().map(Batch::seedOf).distinct().toList();
        if (!result.errors().isEmpty()) {
            // Errors of one phase hide those of the next, and keep classes from being written.
            result.errors().forEach((file, error) -> fail(seedOf(file), cause + error));
            compile(files, compiler, output, cause);
        } else if (involved.size() == 1) {
            fail(involved.get(0), cause + result.output());
        } else {
            // A compiler that crashes names no file, so halving finds it.
            int middle = involved.size() / 2;
            for (List<Long> half : List.of(
                    involved.subList(0, middle), involved.subList(middle, involved.size()))) {
                compile(files.stream().filter(file -> half.contains(seedOf(file))).toList(),
                        compiler, output, cause);
            }
        }
    }

    private void run(String classes, String traces, String subject)
            throws IOException, InterruptedException {
        Path output = subdirectory(traces);
        List<String> waiting = new ArrayList<>();
        remaining().forEach(seed -> waiting.add(PREFIX + seed));
        waiting.removeIf(name -> Files.exists(Runner.traceFile(output, name)));
        while (!waiting.isEmpty()) {
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m",
                    "-cp", tools + File.pathSeparator + directory.resolve(classes),
                    Runner.class.getName(), output.toString()));
            command.addAll(waiting);
            Command result = Command.run(command, directory.resolve(traces + ".log"));
            boolean progressed =
                    waiting.removeIf(name -> Files.exists(Runner.traceFile(output, name)));
            if (!waiting.isEmpty() && (!result.succeeded() || !progressed)) {
                Files.writeString(Runner.traceFile(output, waiting.remove(0)),
                        Runner.BROKEN + "stops the JVM: " + result.summary());
            }
        }
        for (long seed : remaining()) {
            String trace = trace(traces, seed);
            if (trace.startsWith(Runner.BROKEN)) {
                fail(seed, subject + trace.substring(Runner.BROKEN.length()));
            }
        }
    }

    private void compare(long seed) throws IOException {
        List<String> expected = (trace("expected", seed) + "the end").lines().toList();
        List<String> actual = (trace("actual", seed) + "the end").lines().toList();
        for (int index = 0; index < expected.size(); index++) {
            String wanted = expected.get(index);
            String found = actual.get(index);
            int column = Arrays.mismatch(wanted.toCharArray(), found.toCharArray());
            if (column >= 0) {
                fail(seed, "trace line %d: expected `%s`, got `%s`"
                        .formatted(index + 1, around(wanted, column), around(found, column)));
                return;
            }
        }
    }

    private static String around(String line, int column) {
        int start = Math.max(0, column - CONTEXT);
        int end = Math.min(line.length(), column + CONTEXT);
        return (start > 0 ? "..." : "") + line.substring(start, end)
                + (end < line.length() ? "..." : "");
    }

    private String trace(String traces, long seed) throws IOException {
        return Files.readString(Runner.traceFile(directory.resolve(traces), PREFIX + seed));
    }

    private List<Path> sources(String name) throws IOException {
        if (!Files.isDirectory(directory.resolve(name))) {
            return List.of();
        }
        try (var files = Files.list(directory.resolve(name))) {
            return files.filter(file -> FILE_NAME.matcher(file.getFileName().toString()).matches())
                    .sorted().toList();
        }
    }

    private static long seedOf(Path source) {
        return Long.parseLong(FILE_NAME.matcher(source.getFileName().toString()).replaceAll("$1"));
    }

    private boolean isRemaining(Path source) {
        return !failures.containsKey(seedOf(source));
    }

    private List<Long> remaining() {
        return seeds.stream().filter(seed -> !failures.containsKey(seed)).toList();
    }

    private void fail(long seed, String cause) {
        failures.putIfAbsent(seed, cause.strip().replaceAll("\\s*\\R\\s*", "; "));
    }

    private Path subdirectory(String name) throws IOException {
        return Files.createDirectories(directory.resolve(name));
    }
}
