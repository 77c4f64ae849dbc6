import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The result of another process. */
record Command(int status, String output) {
    private static final int PATIENCE_IN_MINUTES = 5;

    static Command run(List<String> command, Path log) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true)
                .redirectOutput(log.toFile()).start();
        if (!process.waitFor(PATIENCE_IN_MINUTES, TimeUnit.MINUTES)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            return new Command(process.destroyForcibly().waitFor(),
                    "no end after " + PATIENCE_IN_MINUTES + " minutes");
        }
        return new Command(
                process.exitValue(), new String(Files.readAllBytes(log), StandardCharsets.UTF_8));
    }

    boolean succeeded() {
        return status == 0;
    }

    String summary() {
        return ("status " + status + " " + output).strip();
    }
}
