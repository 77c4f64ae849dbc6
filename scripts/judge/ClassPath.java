package judge;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What sources are compiled against: the original jar, then its libraries. */
final class ClassPath {
    private final List<Path> entries = new ArrayList<>();

    ClassPath(Path jar, String libraries) throws IOException {
        entries.add(jar);
        for (String library : libraries.split(File.pathSeparator)) {
            if (library.equals("*") || library.endsWith("/*")) {
                // jarfs takes wildcards, but the compiler's API does not.
                try (var files = Files.list(Path.of(library).resolveSibling("."))) {
                    files.filter(file -> file.toString().endsWith(".jar")).sorted()
                            .forEach(entries::add);
                }
            } else if (!library.isEmpty()) {
                entries.add(Path.of(library));
            }
        }
    }

    @Override
    public String toString() {
        return String.join(File.pathSeparator, entries.stream().map(Path::toString).toList());
    }

    /** The top-level classes for which even the real source might not compile here. */
    Set<String> filesThatNameAbsentClasses(Jar original) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path entry : entries) {
            urls.add(entry.toUri().toURL());
        }
        Set<String> files = new HashSet<>();
        Map<String, Boolean> present = new HashMap<>();
        // Like javac, a class loader sees the JDK and follows the Class-Path of a manifest.
        try (var loader = new URLClassLoader(urls.toArray(URL[]::new))) {
            for (ClassFile user : original.classes()) {
                for (String name : user.namedClasses()) {
                    String file = name + ".class";
                    if (!present.computeIfAbsent(file, key -> loader.getResource(key) != null)) {
                        files.add(original.fileOf(user.name()));
                    }
                }
            }
        }
        return files;
    }
}
