package zipper.engine;

import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import zipper.ledger.Contents;
import zipper.ledger.Ledger;

/** Puts a table's staged rows in place together with its next ledger. {@link Committer} takes every one through these steps. */
public interface Publisher {

    /** Whether deletions among the ledger's files are part of the commit. Nothing is then left to do after it. */
    default boolean isTransactional() {
        return false;
    }

    /** Makes all that is staged last, with the next ledger, and keeps the rows that it replaces for undo. */
    void prepare(Contents before, Ledger next, byte[] ledger) throws IOException;

    /** False once the lock is lost, since another run can then take it. */
    boolean isLocked() throws IOException;

    /** Whether no other program has written what is about to be replaced. */
    boolean isUnchanged(Contents before, Ledger next) throws IOException;

    /** The commit point. It has passed if this returns. */
    void publish(Contents before, Ledger next) throws IOException;

    /** Completes a commit that has passed its point, or forgets one that has not. Safe to repeat. */
    default void finish(Ledger live) throws IOException {}

    /** Deletes the rows that were kept for the previous ledger alone, unless {@link #finish} has. */
    default void release(Ledger previous, Ledger live) throws IOException {}

    /** Whether a change was begun and not ended, by this run or one that crashed. */
    default boolean isUntidy() throws IOException {
        return false;
    }

    /** Picks, of the names among the ledger's files, those that hold rows for which this ledger has no use. */
    Predicate<String> leftovers(Ledger live) throws IOException;

    /** Drops what is staged, and marks the table as tidy. Without the lock it drops only its own. */
    default void end() throws IOException {}

    /** The number of the last change that was committed by now, or of the one before. */
    long latestSerial() throws IOException;

    /** Where rows that are kept for undo or redo should be, unless they are there intact; else null. */
    @Nullable
    String damagedSpare(Ledger live) throws IOException;

    /** The places of rows that are no longer the table's, and not zipper's to delete. */
    default List<String> foreignCopies() throws IOException {
        return List.of();
    }
}
