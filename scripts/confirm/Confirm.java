import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Reads the output of `jarfs check` for a directory of jars, and has this JVM confirm a sample. */
public class Confirm {
    public static void main(String[] arguments) throws Exception {
        List<URL> urls = new ArrayList<>();
        try (var files = Files.list(Path.of(arguments[0]))) {
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
                urls.add(jar.toUri().toURL());
            }
        }
        var jars = new URLClassLoader(urls.toArray(URL[]::new), null);
        var lines = new BufferedReader(new InputStreamReader(System.in)).lines();
        var findings = lines.filter(line -> !line.isEmpty()).map(Finding::of).toList();
        var random = new Random(Long.parseLong(arguments[2]));
        Map<String, Integer> confirmed = new TreeMap<>();
        int unconfirmed = 0;
        for (Finding finding : sample(findings, Integer.parseInt(arguments[1]), random)) {
            if (Probe.allFor(finding, jars).stream().anyMatch(probe -> finding.is(probe.run(jars)))) {
                confirmed.merge(finding.error(), 1, Integer::sum);
            } else {
                System.out.println("not confirmed: " + finding);
                unconfirmed++;
            }
        }
        confirmed.forEach((error, count) -> System.out.println(count + " confirmed: " + error));
        System.exit(unconfirmed == 0 && !confirmed.isEmpty() ? 0 : 1);
    }

    /** Takes each kind of error in turn, since missing classes would crowd out all others. */
    private static List<Finding> sample(List<Finding> findings, int count, Random random) {
        Map<String, List<Finding>> byError = new TreeMap<>();
        for (Finding finding : findings) {
            byError.computeIfAbsent(finding.error(), error -> new ArrayList<>()).add(finding);
        }
        byError.values().forEach(kind -> Collections.shuffle(kind, random));
        List<Finding> sample = new ArrayList<>();
        while (sample.size() < Math.min(count, findings.size())) {
            for (List<Finding> kind : byError.values()) {
                if (!kind.isEmpty() && sample.size() < count) {
                    sample.add(kind.removeLast());
                }
            }
        }
        return sample;
    }
}
