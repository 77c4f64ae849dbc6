import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Runs programs and writes a trace file for each. A thread cannot be stopped safely, so the JVM
 * halts after a program that does not end, and the caller starts another for the rest.
 * Arguments: TRACE_DIRECTORY CLASS...
 */
final class Runner {
    /** Starts the trace of a program that could not be run to its end. */
    static final String BROKEN = "broken: ";
    private static final int[] INPUTS = {0, 1, 2, 3, -1, 5, 7, 97, -128, 1000, 65537, 1 << 31};
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(4);

    private static volatile String problem;

    private Runner() {}

    public static void main(String[] arguments) throws Exception {
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            Path file = traceFile(Path.of(arguments[0]), name);
            Trace.start();
            problem = null;
            var thread = new Thread(() -> run(name));
            long start = System.nanoTime();
            thread.start();
            while (thread.isAlive() && !Trace.isFull() && System.nanoTime() - start < PATIENCE) {
                thread.join(20);
            }
            if (thread.isAlive() || Trace.isFull()) {
                Files.writeString(file, BROKEN + "does not end\n");
                Runtime.getRuntime().halt(0);
            }
            Files.writeString(file, problem == null ? Trace.text() : BROKEN + problem);
        }
    }

    static Path traceFile(Path directory, String name) {
        return directory.resolve(name + ".txt");
    }

    private static void run(String name) {
        try {
            Method method = Class.forName(name).getMethod("run", int.class);
            for (int input : INPUTS) {
                Trace.record("input", input);
                try {
                    Trace.record("returned", method.invoke(null, input));
                } catch (InvocationTargetException failure) {
                    Trace.record("threw", failure.getCause());
                }
            }
        } catch (ReflectiveOperationException | LinkageError | RuntimeException failure) {
            problem = "does not load: " + failure;
        }
    }
}
