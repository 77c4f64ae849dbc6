package judge;

import java.util.List;
import java.util.Optional;

/** Finds where a decompiler gave up: such a file may compile, but it is not the program. */
final class Fallback {
    private static final String OF_JARFS = "jarfs: not decompiled";
    /** Those of Vineflower, Fernflower, CFR, Procyon, jadx and jcdc, for judging their output. */
    private static final List<String> OF_PEERS = List.of(
            "$VF: Couldn't be decompiled",
            "$FF: Couldn't be decompiled",
            "This method has failed to decompile",
            "IllegalStateException(\"Decompilation failed\")",
            "This method could not be decompiled",
            "Method not decompiled: ",
            "$JCDC: ");

    static Optional<Verdict> firstIn(String source) {
        int number = 0;
        for (String line : source.lines().toList()) {
            number++;
            int start = line.indexOf(OF_JARFS);
            if (start >= 0) {
                // Offsets and slot numbers would split one cause into many groups.
                String cause = line.substring(start + OF_JARFS.length()).replaceAll("\\d+", "N");
                return Optional.of(new Verdict("fallback" + cause, number, line.substring(start)));
            }
            if (OF_PEERS.stream().anyMatch(line::contains)) {
                return Optional.of(new Verdict("fallback", number, line));
            }
        }
        return Optional.empty();
    }
}
