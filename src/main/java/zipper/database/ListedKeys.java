package zipper.database;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.function.IOConsumer;
import zipper.diagnostics.Examples;
import zipper.diagnostics.Failure;
import zipper.history.Fault;
import zipper.history.Row;

/** Fetches the rows of some keys. A writer reads no others, so it is here that it notices a key which is unsound. */
final class ListedKeys implements Closeable {
    private final DatabaseTable table;
    private final StoredRows rows;
    private final int[] key;
    private final Grouping versions;
    private final Examples<String> faults = new Examples<>();
    private final Batches batches;
    private final IOConsumer<Row> found;
    private final IOConsumer<Row> absent;
    private long place;

    /** {@code found} gets each stored row that can be read, and {@code absent} each key that has none. */
    ListedKeys(DatabaseTable table, IOConsumer<Row> found, IOConsumer<Row> absent) {
        this.table = table;
        this.rows = table.rows();
        this.key = table.layout().key();
        this.versions = new Grouping(table.scratch, table.layout(), false);
        this.batches = new Batches(key.length, table.scratch, this::fetch);
        this.found = found;
        this.absent = absent;
    }

    /** Each key once, in its stored form. */
    void add(Row storedKey) throws IOException {
        batches.add(storedKey, Batches.weight(storedKey));
    }

    private void fetch(List<Row> batch) throws IOException {
        Set<Row> unmet = new HashSet<>(batch);
        rows.matching(key, batch, stored -> {
            unmet.remove(stored.select(key));
            long before = faults.total();
            versions.inspect(table.view(stored, ++place), this::note);
            if (faults.total() == before) {
                found.accept(stored);
            }
        });
        for (Row key : unmet) {
            absent.accept(key);
        }
    }

    private void note(Fault fault) {
        faults.add(() -> fault.describe(table.settings.table().name()));
    }

    /** Fetches the last of them, and throws if any is unsound. */
    void finish() throws IOException {
        batches.finish();
        versions.groups().check(null, this::note);
        faults.refuseAny(
                Failure.Kind.UNSOUND,
                "faults were found",
                "The table was changed outside zipper. Run `zipper verify` to list the faults, and `zipper repair` to mend them.");
    }

    @Override
    public void close() throws IOException {
        versions.close();
    }
}
