package judge;

import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles one file at a time against the original classes, so that a mistake fails only the file
 * that has it. Each thread needs an instance of its own.
 */
final class SingleFileCompiler implements Closeable {
    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files =
            javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
    /** javac reads any source that it finds in a module's patch, so only one is there at a time. */
    private final Path stage = Files.createTempDirectory("stage");
    private final boolean isJavaBase;
    private final boolean withParameterNames;
    private final Path output;

    SingleFileCompiler(Jar original, ClassPath classPath, Path output) throws IOException {
        this.isJavaBase = original.isJavaBase();
        this.withParameterNames = original.wasBuiltWithParameterNames();
        this.output = output;
        if (isJavaBase) {
            files.handleOption("--patch-module", List.of("java.base=" + stage).iterator());
        } else {
            files.handleOption("--class-path", List.of(classPath.toString()).iterator());
            files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        }
    }

    /** Writes the classes of the file only if it passes. */
    Verdict judge(ClassFile original, Path sources) throws IOException {
        String path = original.name() + ".java";
        Path staged = stage.resolve(path).normalize();
        if (!staged.startsWith(stage) || !Files.isRegularFile(sources.resolve(path))) {
            return new Verdict("missing", 0, "there is no such file");
        }
        String source;
        try {
            source = Files.readString(sources.resolve(path));
        } catch (CharacterCodingException problem) {
            return new Verdict("encoding", 0, "the file is not UTF-8");
        }
        Files.createDirectories(staged.getParent());
        Files.writeString(staged, source);
        var classes = new ClassCollector(files);
        Verdict verdict = compile(staged, options(original), classes);
        Files.delete(staged);
        if (!verdict.passed()) {
            return verdict;
        }
        if (!classes.has(original.name())) {
            return new Verdict("empty", 0, "the file does not declare its class");
        }
        verdict = Fallback.firstIn(source).orElse(Verdict.OK);
        if (verdict.passed()) {
            classes.writeInto(output);
        }
        return verdict;
    }

    /** As near to the options of the original build as its classes show. */
    private List<String> options(ClassFile original) {
        int release = isJavaBase ? Runtime.version().feature() : original.release();
        List<String> options = new ArrayList<>();
        options.addAll(List.of("-source", "" + release, "-target", "" + release));
        options.addAll(List.of("-g", "-nowarn", "-implicit:none", "-proc:none"));
        if (withParameterNames) {
            options.add("-parameters");
        }
        if (isJavaBase) {
            // java.base is built so, because it concatenates before invokedynamic works.
            options.add("-XDstringConcat=inline");
        }
        return options;
    }

    private Verdict compile(Path source, List<String> options, ClassCollector classes) {
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        try {
            boolean succeeded = javac.getTask(Writer.nullWriter(), classes, diagnostics, options,
                    null, files.getJavaFileObjects(source)).call();
            return diagnostics.getDiagnostics().stream()
                    .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                    .findFirst()
                    .map(error -> new Verdict(
                            error.getCode(), error.getLineNumber(), error.getMessage(Locale.ROOT)))
                    .orElse(succeeded ? Verdict.OK : new Verdict("crash", 0, "javac gave up"));
        } catch (RuntimeException | StackOverflowError problem) {
            return new Verdict("crash", 0, problem.toString());
        }
    }

    @Override
    public void close() throws IOException {
        files.close();
    }
}
