package zipper.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.settings.Settings;
import zipper.spark.SparkFailures;

/** Hands a run to {@code spark-submit}, which starts this same jar with the same arguments inside Spark. */
final class SparkSubmit {
    private static final String PARENT = "ZIPPER_PARENT";

    private static final int FAILED_INSIDE = 70;

    /** Spark ends the JVM with this code when one of its own threads runs out of memory. */
    private static final int OUT_OF_MEMORY = 52;

    private SparkSubmit() {}

    static boolean isInside() {
        return SparkSubmit.class.getClassLoader().getResource("org/apache/spark/sql/SparkSession.class") != null;
    }

    /** Inside Spark: a scheduler that kills the process that it started must end the work too. */
    static void dieWithParent(Map<String, String> variables) {
        String parent = variables.get(PARENT);
        if (parent != null) {
            CompletableFuture<?> gone = ProcessHandle.of(Long.parseLong(parent))
                    .<CompletableFuture<?>>map(ProcessHandle::onExit)
                    .orElse(CompletableFuture.completedFuture(parent));
            var unused = gone.thenRun(() -> Runtime.getRuntime().halt(FAILED_INSIDE));
        }
    }

    /** Inside Spark, whose threads may print stack traces past its log as it stops, after a run that went well. */
    static void muteShutdown(Map<String, String> variables) {
        if (variables.containsKey(PARENT) && !Log.isVerbose()) {
            System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        }
    }

    /** Inside Spark, whose own 1 means that it could not start this jar. */
    static int exitCode(int code, Map<String, String> variables) {
        return variables.containsKey(PARENT) && code == ExitCodes.of(Failure.Kind.MACHINE) ? FAILED_INSIDE : code;
    }

    static int run(Settings settings, List<String> args, boolean verbose, Map<String, String> variables)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(find(variables).toString()));
        command.addAll(settings.spark().arguments());
        // Said last, so that it wins over spark-defaults.conf.
        command.addAll(List.of("--deploy-mode", "client"));
        command.addAll(List.of("--class", Main.class.getName(), System.getProperty("java.class.path")));
        command.addAll(args);
        Log.detail("running " + String.join(" ", command));
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        builder.environment().put(PARENT, Long.toString(ProcessHandle.current().pid()));
        if (!verbose) {
            // The user's own options come later, and so win.
            String quiet =
                    "-Dlog4j2.configurationFile=" + SparkSubmit.class.getResource("/zipper/quiet-spark.properties");
            builder.environment().merge("SPARK_SUBMIT_OPTS", quiet, (given, ours) -> ours + " " + given);
        }
        Process spark = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(spark::destroy));
        int code = spark.onExit().join().exitValue();
        if (code == 1 || code == 255) {
            throw Failure.usage(
                    "spark-submit did not start zipper.",
                    "Check spark-arg and your Spark installation. The message from spark-submit is above.");
        }
        if (code == OUT_OF_MEMORY) {
            throw SparkFailures.driverOutOfMemory();
        }
        if (code > ExitCodes.of(Failure.Kind.LOCKED) && code != FAILED_INSIDE) {
            throw Failure.machine(
                    "Spark's driver ended with code " + code + " before zipper had finished.",
                    "Run the command again. -v shows Spark's log. Code 137 means that the driver was killed, for example because the machine has less free memory than --driver-memory.");
        }
        return code == FAILED_INSIDE ? ExitCodes.of(Failure.Kind.MACHINE) : code;
    }

    private static Path find(Map<String, String> variables) {
        String home = variables.getOrDefault("SPARK_HOME", "");
        Stream<Path> folders = home.isEmpty()
                ? Stream.of(variables.getOrDefault("PATH", "").split(File.pathSeparator, -1))
                        .filter(folder -> !folder.isEmpty())
                        .map(Path::of)
                : Stream.of(Path.of(home, "bin"));
        return folders.map(folder -> folder.resolve("spark-submit"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> Failure.usage(
                        "engine is spark, but there is no spark-submit "
                                + (home.isEmpty()
                                        ? "on PATH, and SPARK_HOME is not set."
                                        : "in " + home + "/bin (SPARK_HOME)."),
                        "Set SPARK_HOME to an installation of Spark 3.5 or 4."));
    }
}
