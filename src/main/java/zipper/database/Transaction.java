package zipper.database;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;
import zipper.engine.Publisher;
import zipper.ledger.Contents;
import zipper.ledger.Ledger;

/**
 * Commits a table's rows and its ledger together.
 *
 * @param applying applies what is staged for a ledger, and returns that; null if no row changes
 */
record Transaction(DatabaseTable table, IOFunction<Ledger, @Nullable Edits> applying) implements Publisher {

    @Override
    public boolean isTransactional() {
        return true;
    }

    @Override
    public void prepare(Contents before, Ledger next, byte[] ledger) throws IOException {
        table.files.stage(LedgerTable.LEDGER, out -> out.write(ledger));
        table.files.delete(KeptRows.nameOf(table.ledger()));
    }

    /** The lock goes only with the connection, and then nothing can be committed. */
    @Override
    public boolean isLocked() {
        return true;
    }

    /** Another program's change to a row that this one touches shows when the row is read back. */
    @Override
    public boolean isUnchanged(Contents before, Ledger next) {
        return true;
    }

    @Override
    public void publish(Contents before, Ledger next) throws IOException {
        table.files.create();
        Edits edits = applying.apply(next);
        if (next.available() != Ledger.Available.NEITHER) {
            new KeptRows(table.keyRecords()).stage(next, edits);
        }
        table.files.write();
        table.session.commit();
    }

    @Override
    public Predicate<String> leftovers(Ledger live) {
        return name -> KeptRows.isOne(name) && !name.equals(KeptRows.nameOf(live));
    }

    @Override
    public long latestSerial() {
        return table.ledger().serial();
    }

    @Override
    public @Nullable String damagedSpare(Ledger live) throws IOException {
        boolean isKept = live.spare() != null && live.available() != Ledger.Available.NEITHER;
        return isKept && !table.keyRecords().isIntact(KeptRows.nameOf(live))
                ? table.files.locate(KeptRows.nameOf(live))
                : null;
    }

    @Override
    public List<String> foreignCopies() {
        return table.session.dialect.remains(
                requireNonNull(table.settings.database()).url());
    }
}
