package zipper.engine;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import org.apache.commons.io.function.IOSupplier;
import zipper.diagnostics.Failure;

/**
 * How a writer wants the table.
 *
 * @param dryRun commits then only change what this run sees
 * @param force passes every guard
 * @param mayCreate whether the command can start a table
 * @param started when the command did, by {@link System#nanoTime}
 */
public record Access(Duration patience, boolean dryRun, boolean force, boolean mayCreate, long started) {
    private static final long POLL_MILLIS = 50;

    /** Tries until the attempt succeeds or the patience runs out. */
    public void await(String table, IOSupplier<Boolean> attempt) throws IOException {
        long since = System.nanoTime();
        while (!attempt.get()) {
            if (Duration.ofNanos(System.nanoTime() - since).compareTo(patience) >= 0) {
                throw new Failure(
                        Failure.Kind.LOCKED,
                        "another run holds the lock on " + table + ".",
                        "Try again when that run ends, or pass --wait SECONDS.");
            }
            try {
                Thread.sleep(POLL_MILLIS);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted while waiting for the lock");
            }
        }
    }
}
