import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** One call of a compiler, with the first error in each file that has any. */
record Compilation(boolean succeeded, Map<Path, String> errors, String output) {
    private static final Pattern ECJ_ERROR =
            Pattern.compile("(?m)^(.+\\.java):(\\d+): error: (.*)");

    /** Runs in this JVM, where the compiler is warm from the second call on. */
    static Compilation javac(List<String> options, List<Path> files) throws IOException {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        var output = new StringWriter();
        List<String> all = new ArrayList<>(options);
        all.addAll(List.of("-proc:none", "-nowarn", "-Xmaxerrs", "1000000"));
        boolean succeeded;
        try (var manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            var sources = manager.getJavaFileObjectsFromPaths(files);
            succeeded = compiler.getTask(output, manager, diagnostics, all, null, sources).call();
        } catch (RuntimeException crash) {
            return new Compilation(false, Map.of(), crash.toString());
        }
        Map<Path, String> errors = new LinkedHashMap<>();
        for (var found : diagnostics.getDiagnostics()) {
            if (found.getKind() == Diagnostic.Kind.ERROR && found.getSource() != null) {
                errors.putIfAbsent(Path.of(found.getSource().toUri()),
                        "line " + found.getLineNumber() + ": " + found.getMessage(Locale.ROOT));
            }
        }
        return new Compilation(succeeded, errors, output.toString());
    }

    static Compilation ecj(List<String> options, List<Path> files, Path log)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of("ecj", "-proc:none", "-nowarn", "-Xemacs", "-maxProblems", "1000000"));
        command.addAll(options);
        files.forEach(file -> command.add(file.toString()));
        Command result = Command.run(command, log);
        Map<Path, String> errors = new LinkedHashMap<>();
        ECJ_ERROR.matcher(result.output()).results().forEach(found -> errors.putIfAbsent(
                Path.of(found.group(1)), "line " + found.group(2) + ": " + found.group(3)));
        return new Compilation(result.succeeded(), errors, result.output());
    }
}
