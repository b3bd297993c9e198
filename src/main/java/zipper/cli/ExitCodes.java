package zipper.cli;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import zipper.cli.commands.Invocation;
import zipper.cli.terminal.Environment;
import zipper.cli.terminal.Stdout;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.spark.SparkFailures;

/** Turns whatever ends a run into its message and its exit code. */
final class ExitCodes {
    static final String HELP = """
            Exit codes (on 2 to 6 the table is as before; after 1, run it again):
              0  done, or nothing to do           4  the input is not there
              1  the machine failed, or a bug     5  the table is unsound, missing, or was
              2  wrong command line or settings      changed outside zipper
              3  input or request refused         6  another run holds the lock
            """;

    private ExitCodes() {}

    static int of(Failure.Kind kind) {
        return switch (kind) {
            case MACHINE -> 1;
            case USAGE -> 2;
            case REFUSED -> 3;
            case NO_INPUT -> 4;
            case UNSOUND -> 5;
            case LOCKED -> 6;
        };
    }

    /** {@code invocation} is null if the command line could not be read. With {@code json}, stdout gets the failure too. */
    static int report(Throwable thrown, @Nullable Invocation invocation, boolean json, Environment environment) {
        if (thrown instanceof Stdout.ClosedPipe) {
            return 0;
        }
        Failure known = explain(
                thrown instanceof UncheckedIOException unchecked ? requireNonNull(unchecked.getCause()) : thrown);
        Failure failure = known != null
                ? known
                : new Failure(Failure.Kind.MACHINE, List.of("this is a bug. Please report it, with the trace below."));
        String message = failure.lines().stream().map(Wording::shown).collect(Collectors.joining("\n"));
        String table = invocation == null || known == null ? null : invocation.tableName();
        environment
                .err()
                .println("zipper: " + message + (table == null ? "" : " (table " + Wording.escaped(table) + ")"));
        if (known == null) {
            thrown.printStackTrace(environment.err());
        }
        if (json && (invocation == null || invocation.owesJsonError())) {
            printJson(failure, message, invocation == null ? null : invocation.tableLabel(), environment);
        }
        return of(failure.kind());
    }

    private static void printJson(Failure failure, String message, @Nullable String table, Environment environment) {
        JsonObject error = new JsonObject();
        error.addProperty("action", "error");
        error.addProperty("code", of(failure.kind()));
        error.addProperty("message", message);
        error.add("guards", new JsonArray());
        failure.guards().forEach(guard -> error.getAsJsonArray("guards").add(guard.label()));
        error.addProperty("table", table);
        try {
            environment.print(error + "\n");
        } catch (IOException | Stdout.ClosedPipe unprintable) {
            Log.detail("the failure could not be printed as JSON");
        }
    }

    private static @Nullable Failure explain(Throwable thrown) {
        if (thrown instanceof Failure failure) {
            return failure;
        }
        if (thrown instanceof InvalidPathException path) {
            return Failure.usage(
                    Wording.quoted(path.getInput()) + " is not a valid path on this system.",
                    "If it is not ASCII, start zipper through its launcher, or set LC_ALL=C.UTF-8.");
        }
        if (thrown instanceof OutOfMemoryError) {
            return SparkSubmit.isInside()
                    ? SparkFailures.driverOutOfMemory()
                    : Failure.machine("out of memory.", "Give Java more memory, as in JAVA_OPTS=-Xmx1g.");
        }
        Failure ofSpark = SparkFailures.explain(thrown);
        if (ofSpark != null) {
            return ofSpark;
        }
        if (thrown instanceof IOException io) {
            String cause = io instanceof AccessDeniedException
                    ? ": permission denied"
                    : io instanceof NoSuchFileException
                            ? ": no such file or folder"
                            : io instanceof FileAlreadyExistsException ? ": a file is in the way" : "";
            return Failure.machine(
                    "could not read or write: " + io.getMessage() + cause + ".",
                    "Check the path, the permissions and the free space, and run the command again.");
        }
        return null;
    }
}
