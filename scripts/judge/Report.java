package judge;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Presents the verdicts: a summary to read, and a table to search. */
record Report(List<Row> rows, Share methods) {
    private static final int EXAMPLES = 3;

    record Row(String file, Verdict verdict, boolean namesAbsentClass, Share methods) {}

    void print() {
        System.out.println("files that compile: " + compiling(rows));
        var complete = rows.stream().filter(row -> !row.namesAbsentClass()).toList();
        if (complete.size() < rows.size()) {
            System.out.println("without those that name an absent class: " + compiling(complete));
        }
        System.out.println("methods with the same bytecode: " + methods);
        rows.stream()
                .filter(row -> !row.verdict().passed())
                .collect(Collectors.groupingBy(
                        row -> row.verdict().cause(), TreeMap::new, Collectors.toList()))
                .values().stream()
                .sorted(Comparator.comparingInt(group -> -group.size()))
                .forEach(Report::printGroup);
    }

    private static Share compiling(List<Row> rows) {
        long passed = rows.stream().filter(row -> row.verdict().passed()).count();
        return new Share((int) passed, rows.size());
    }

    private static void printGroup(List<Row> group) {
        System.out.println("\n" + group.size() + " " + group.get(0).verdict().cause());
        // Files that have all their classes come first: their failure is surely the decompiler's.
        group.stream().sorted(Comparator.comparing(Row::namesAbsentClass)).limit(EXAMPLES)
                .forEach(row -> {
                    String line = row.verdict().line() > 0 ? ":" + row.verdict().line() : "";
                    System.out.println("    " + row.file() + line + ": " + row.verdict().message());
                });
    }

    void writeTable(Path file) throws IOException {
        var table = new StringBuilder(
                "file\tverdict\tsame methods\tmethods\tnames an absent class\tline\tmessage\n");
        for (Row row : rows) {
            Verdict verdict = row.verdict();
            table.append("%s\t%s\t%s\t%s\t%s\t%s\t%s\n".formatted(row.file(), verdict.cause(),
                    row.methods().passed(), row.methods().all(), row.namesAbsentClass(),
                    verdict.line(), verdict.message()));
        }
        // Unlike writeString, getBytes accepts a lone surrogate that a message quotes.
        Files.write(file, table.toString().getBytes(StandardCharsets.UTF_8));
    }
}
