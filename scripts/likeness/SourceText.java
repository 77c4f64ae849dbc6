package likeness;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** The tokens and the methods of a Java file. */
final class SourceText {
    record Method(String text, int labels) {}

    private static final Pattern TOKEN = Pattern.compile(String.join("|",
            "//.*+", "/\\*(?s:.*?)\\*/", "\"\"\"(?s:.*?)\"\"\"", "\"(?:[^\"\\\\]++|\\\\.)*+\"",
            "'(?:[^'\\\\]++|\\\\.)*+'", "\\d[\\w.]*+", "[\\w$]++",
            "->|::|\\+\\+|--|&&|\\|\\||\\.\\.\\.|<<=?|[-+*/%&|^!=<>]=", "\\S"));
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    private static final StandardJavaFileManager FILES =
            COMPILER.getStandardFileManager(null, null, null);

    private SourceText() {}

    /** The Java files that are below both directories, relative to them. */
    static List<Path> filesInBoth(Path one, Path other) throws IOException {
        try (var all = Files.walk(one)) {
            return all.filter(it -> it.toString().endsWith(".java")).map(one::relativize)
                    .filter(it -> Files.exists(other.resolve(it))).sorted().toList();
        }
    }

    /** Without the comments. */
    static List<String> tokens(Path file) throws IOException {
        return TOKEN.matcher(Files.readString(file)).results().map(MatchResult::group)
                .filter(it -> !it.startsWith("//") && !it.startsWith("/*")).toList();
    }

    /** The methods that have a body, by their classes, names and numbers of parameters. */
    static Map<String, Method> methods(Path file) throws IOException {
        var task = (JavacTask)
                COMPILER.getTask(null, FILES, null, null, null, FILES.getJavaFileObjects(file));
        CompilationUnitTree unit = task.parse().iterator().next();
        var positions = Trees.instance(task).getSourcePositions();
        String text = Files.readString(file);
        Map<String, Method> methods = new LinkedHashMap<>();
        new TreeScanner<Integer, String>() {
            @Override
            public Integer reduce(Integer one, Integer other) {
                return (one == null ? 0 : one) + (other == null ? 0 : other);
            }

            @Override
            public Integer visitLabeledStatement(LabeledStatementTree tree, String owner) {
                return reduce(1, super.visitLabeledStatement(tree, owner));
            }

            @Override
            public Integer visitClass(ClassTree tree, String owner) {
                super.visitClass(tree, owner + tree.getSimpleName() + ".");
                return 0;
            }

            @Override
            public Integer visitMethod(MethodTree tree, String owner) {
                int labels = reduce(0, super.visitMethod(tree, owner));
                String key = owner + tree.getName() + "/" + tree.getParameters().size();
                while (methods.containsKey(key)) {
                    key += "'";
                }
                if (tree.getBody() != null) {
                    int start = text.lastIndexOf('\n', (int) positions.getStartPosition(unit, tree));
                    int end = (int) positions.getEndPosition(unit, tree);
                    methods.put(key, new Method(text.substring(start + 1, end), labels));
                }
                return 0;
            }
        }.scan(unit, "");
        return methods;
    }
}
