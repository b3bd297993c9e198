package zipper.engine;

import java.io.IOException;
import java.nio.file.Path;

/** Opens the table that the settings name. */
public interface Engine {
    /** For questions: takes no lock, and writes nothing. */
    Table read() throws IOException;

    /** Whether there is anything under that name, sound or not. */
    boolean hasTable();

    /** Whether writing this file would harm the table or its ledger. */
    default boolean owns(Path file) throws IOException {
        return false;
    }

    /** Makes a file that shows the table's rows no more readable than the table. */
    default void limitAccess(Path file) throws IOException {}

    /** For a change. Throws {@link Failure.Kind#LOCKED} if another run keeps the lock for longer than the wait. */
    LockedTable lock(Access access) throws IOException;
}
