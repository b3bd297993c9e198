package zipper.files.parts;

import static zipper.history.Period.FOREVER;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Log;
import zipper.files.store.DiskStore;
import zipper.files.store.PartFile;
import zipper.ledger.Contents;
import zipper.ledger.Part;
import zipper.rows.FoldedHash;
import zipper.text.Chunk;

/**
 * Tuned: says where the open rows of one file start, so that an increment looks at the listed ones and only copies the
 * rest. It is a cache for one checksum of that file. If it is lost, stale or damaged, the night reads every row instead.
 */
public final class OpenRowIndex {
    /** To be raised whenever {@link FoldedHash} gives other values. */
    private static final int VERSION = 1;

    private final TableText table;
    private final int number;
    private final DiskStore store;
    private final String name;
    private final String seal;

    private OpenRowIndex(TableText table, int number, Part part, DiskStore store) throws IOException {
        this.table = table;
        this.number = number;
        this.store = store;
        this.name = DiskStore.indexName(part);
        // Each Java has its own edition of Unicode, which says what another case of a letter is.
        this.seal = List.of(
                        VERSION,
                        Runtime.version().feature(),
                        name,
                        table.settings.meaning(),
                        table.layout().columns())
                .toString();
    }

    /**
     * Null unless the table's open rows lie in one file, which is large. The caller must make sure, before it commits,
     * that the table does have these contents.
     */
    public static @Nullable OpenRowIndex of(TableText table, Contents contents, DiskStore store) throws IOException {
        BitSet open = table.endingFrom(FOREVER);
        if (open.cardinality() != 1 || !table.isLarge(open.nextSetBit(0))) {
            return null;
        }
        PartFile file = table.files().get(open.nextSetBit(0));
        for (Part part : contents.parts()) {
            if (file.mayBe(part)) {
                return new OpenRowIndex(table, open.nextSetBit(0), part, store);
            }
        }
        return null;
    }

    /** The open rows whose keys' short hashes pass the test. Null if the index is of no use. */
    public @Nullable PickedRows pick(IntPredicate test) throws IOException {
        PickedRows picked = new PickedRows(store.scratch);
        if (read((words, count) -> picked.add(words, count, test))) {
            return picked;
        }
        picked.close();
        Log.detail("the open rows have no index that is intact, so every row is read");
        return null;
    }

    private boolean read(IndexFormat.Words into) throws IOException {
        try {
            return IndexFormat.read(store.stored.files.open(name), seal, into);
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** Makes it by reading the whole file, unless it is there. */
    public void stageIfMissing() throws IOException {
        if (!store.has(name)) {
            store.stored.files.stage(name, out -> {
                IndexFormat.Writer writer = new IndexFormat.Writer(out, seal);
                table.scan(number, table.layout(), null, () -> row -> note(row, writer));
                writer.finish();
            });
        }
    }

    /** Makes it from the index of the file that a night has rewritten, and reads only the rows that the night appended. */
    public void stageFrom(OpenRowIndex earlier, PickedRows picked) throws IOException {
        store.stored.files.stage(name, out -> {
            IndexFormat.Writer writer = new IndexFormat.Writer(out, seal);
            if (earlier.read(picked.new Shifting(writer))) {
                table.scanFrom(number, picked.appendedAt, row -> note(row, writer));
                writer.finish();
            }
        });
    }

    private static IORunnable note(TableRow row, IndexFormat.Writer writer) {
        Chunk chunk = row.chunk();
        long[] offsets = new long[chunk.count()];
        int[] hashes = new int[chunk.count()];
        int count = 0;
        for (int record = 0; record < chunk.count(); record++) {
            row.moveToDates(record);
            if (row.until() == FOREVER) {
                row.moveToKey(record);
                offsets[count] = chunk.offset() + chunk.start(record);
                hashes[count++] = row.shortKeyHash();
            }
        }
        int open = count;
        return () -> {
            for (int i = 0; i < open; i++) {
                writer.add(offsets[i], hashes[i]);
            }
        };
    }
}
