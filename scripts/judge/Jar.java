package judge;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipFile;

/** The original classes. They say which files must exist, so a decompiler gains by no omission. */
final class Jar {
    private final Map<String, ClassFile> classes = new TreeMap<>();

    Jar(Path path) throws IOException {
        try (var zip = new ZipFile(path.toFile())) {
            for (var entry : Collections.list(zip.entries())) {
                String name = entry.getName().replaceFirst("\\.class$", "");
                if (!name.equals(entry.getName()) && counts(name)) {
                    try (var content = zip.getInputStream(entry)) {
                        classes.put(name, new ClassFile(name, content.readAllBytes()));
                    }
                }
            }
        }
    }

    /** Leaves out package-info, module-info and the other versions in a multi-release jar. */
    static boolean counts(String className) {
        return !className.endsWith("-info") && !className.startsWith("META-INF/");
    }

    Collection<ClassFile> classes() {
        return classes.values();
    }

    List<ClassFile> topLevelClasses() {
        return classes().stream().filter(candidate -> !candidate.isNested()).toList();
    }

    boolean isJavaBase() {
        return classes.containsKey("java/lang/Object");
    }

    /** By majority, since a class whose methods take no parameters does not tell. */
    boolean wasBuiltWithParameterNames() {
        var topLevel = topLevelClasses();
        return topLevel.stream().filter(ClassFile::hasParameterNames).count() > topLevel.size() / 2;
    }

    /** The top-level class whose source file holds the given class. */
    String fileOf(String className) {
        String name = className;
        // The bound ends a cycle of classes that claim to enclose each other.
        for (int depth = 0; depth < classes.size(); depth++) {
            ClassFile current = classes.get(name);
            if (current == null || !current.isNested()) {
                break;
            }
            String enclosing = current.enclosingClass();
            name = enclosing != null ? enclosing : name.replaceFirst("\\$[^$]*$", "");
        }
        return name;
    }
}
