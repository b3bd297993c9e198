package zipper.engine;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubt;
import zipper.diagnostics.Failure;
import zipper.ledger.Contents;
import zipper.ledger.ErasedKeys;
import zipper.ledger.Journal;
import zipper.ledger.Ledger;
import zipper.ledger.LedgerReader;
import zipper.ledger.Part;

/**
 * Where a table and its ledger's files lie. {@link Committer} calls the steps of a commit in the order in which they
 * stand here. Until {@link #publish}, no reader sees any of it.
 */
public abstract class Store implements Closeable {
    private final String folder;
    private final IOFunction<String, byte @Nullable []> files;
    protected final LedgerReader reader;
    private Ledger ledger = Ledger.NONE;
    private boolean lostLedger;

    /** {@code files} gives the bytes of a file in the ledger's folder, or null if there is none. */
    protected Store(String folder, IOFunction<String, byte @Nullable []> files) {
        this.folder = folder;
        this.files = files;
        this.reader = new LedgerReader(folder, files);
    }

    /** {@code lost} if there is none, but more here than a first run that was killed would leave. */
    protected void use(Ledger counting, boolean lost) {
        ledger = counting;
        lostLedger = lost;
    }

    /** {@link Ledger#NONE} if there is none. */
    public Ledger ledger() {
        return ledger;
    }

    boolean hasLostLedger() {
        return lostLedger;
    }

    public String locate(String name) {
        return folder + "/" + name;
    }

    /** Throws if their file is lost. */
    ErasedKeys erasedKeys(String name) throws IOException {
        ErasedKeys keys = name.isEmpty() ? ErasedKeys.NONE : ErasedKeys.read(name, files.apply(name));
        if (keys == null) {
            throw Failure.unsound(
                    locate(name) + " is missing or damaged; it keeps erased keys out.",
                    "Restore it from a backup. Or run `zipper repair`, which forgets them, and erase them again.");
        }
        return keys;
    }

    ErasedKeys erasedKeys() throws IOException {
        return erasedKeys(ledger.permanent().erased());
    }

    List<Journal.Line> changes() throws IOException {
        return reader.lines(ledger.permanent().journal());
    }

    /** The places of rows that are no longer the table's, and not zipper's to delete. */
    public List<String> foreignCopies() throws IOException {
        return List.of();
    }

    /** For a table that has no ledger: the doubt, if one lies beside it that was written for just these contents. */
    public @Nullable Doubt orphanedLedger(IOSupplier<Contents> contents) throws IOException {
        return null;
    }

    /** The number of the last change that was committed by now, or of the one before. */
    public abstract long latestSerial() throws IOException;

    public abstract boolean hasIntactKeys(String name) throws IOException;

    /** Where a part of the other generation should be, unless it is there intact; else null. */
    public abstract @Nullable String damaged(Part kept) throws IOException;

    /** Stages a file of the ledger. */
    public abstract void stage(String name, byte[] bytes) throws IOException;

    /** Makes all that is staged last, with the next ledger, and keeps the parts that it replaces for undo. */
    public abstract void prepare(Contents before, Ledger next, byte[] ledger) throws IOException;

    /** False once the lock's file is deleted, since another run can then lock a new one. */
    public abstract boolean isLocked() throws IOException;

    /** Whether no other program has written what is about to be replaced. */
    public abstract boolean isUnchanged(Contents before, Ledger next) throws IOException;

    /** The commit point. It has passed if this returns. */
    public abstract void publish(Contents before, Ledger next) throws IOException;

    /** Completes a commit that has passed its point, or forgets one that has not. Safe to repeat. */
    public abstract void finish(Ledger live) throws IOException;

    /** Deletes the rows that were kept for the previous ledger alone, unless {@link #finish} has. */
    public void release(Ledger previous, Ledger live) throws IOException {}

    /** Whether a change was begun and not ended, by this run or one that crashed. */
    public abstract boolean isUntidy() throws IOException;

    /** The files of loads, keys and erased keys here, and those of rows that the ledger has no use for. */
    public abstract Set<String> files(Ledger live) throws IOException;

    public abstract void delete(String name) throws IOException;

    /** Drops what is staged, and marks the store as tidy. Without the lock it drops only its own. */
    public abstract void end() throws IOException;
}
