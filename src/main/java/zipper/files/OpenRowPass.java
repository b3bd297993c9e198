package zipper.files;

import static zipper.history.Period.FOREVER;

import java.util.List;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import zipper.files.parts.ChunkCopy;
import zipper.files.parts.Rewrite;
import zipper.files.parts.TableRow;
import zipper.history.Listings;
import zipper.history.Tally;
import zipper.input.InputPacker;
import zipper.local.Change;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.text.Bytes;

/**
 * Tuned: the nightly merge, in one pass. Only open versions can change, so each is looked up in the input and compared
 * as bytes. A row that differs goes to {@link PlainEdits}, or else is decoded for the rule.
 */
final class OpenRowPass implements Rewrite.Editor {
    private final Change change;
    private final Rewrite rewrite;
    private final KeyGroups listed;
    private final boolean everyKey;
    private final boolean skipsEqualRows;
    private final Entry entry;
    private final @Nullable PlainEdits plain;

    // The chunk's open rows that may be listed: their keys and values, packed one after another.
    private final Bytes packed = new Bytes();
    private int[] records = new int[0];
    private int[] bounds = new int[1];
    private long[] hashes = new long[0];
    private long[] addresses = new long[0];
    private int[] differingOnes = new int[0];
    private int count;

    OpenRowPass(Change change, Rewrite rewrite) {
        this.rewrite = rewrite;
        this.change = change;
        this.listed = change.input.rows;
        this.everyKey = change.rule.reachesUnlistedKeys();
        this.skipsEqualRows = change.rule.skipsEqualRows();
        this.entry = listed.newEntry();
        this.plain = PlainEdits.of(change, rewrite);
    }

    /** Takes the edits of the keys that met no open row. */
    static Change.Writer ofNewKeys(Change change, Rewrite rewrite) {
        PlainEdits plain = PlainEdits.of(change, rewrite);
        return new RowEdits(rewrite, (place, until) -> {}) {
            @Override
            public boolean appendsAsListed(Entry listed, Tally tally) {
                return plain != null && plain.append(listed, newRows, tally);
            }
        };
    }

    @Override
    public IORunnable edit(TableRow row, ChunkCopy copy) {

        int end = row.chunk().count();
        if (records.length < end) {
            records = new int[2 * end];
            bounds = new int[2 * records.length + 1];
            hashes = new long[records.length];
            addresses = new long[records.length];
            differingOnes = new int[records.length];
        }
        packed.clear();
        count = 0;
        for (int record = next(row, 0, end); record < end; record = next(row, record + 1, end)) {
            packIfOpen(row, record);
        }
        listed.prefetch(hashes, count);
        RowEdits edits = new RowEdits(rewrite, (place, until) -> copy.setEnd(row, until));
        Change.Batch batch = change.new Batch(edits);
        int differing = 0;
        for (int i = 0; i < count; i++) {
            differingOnes[differing] = i;
            differing += differs(i, batch) ? 1 : 0;
        }
        for (int i = 0; i < differing; i++) {
            apply(differingOnes[i], row, copy, edits, batch);
        }
        return batch::deliver;
    }

    /** The first record from here on that the load may speak for, or {@code end}. */
    private int next(TableRow row, int from, int end) {
        if (everyKey || row.chunk().isSparse()) {
            return from;
        }
        for (int record = from; record < end; record++) {
            row.moveToKey(record);
            if (change.newcomers.mayBeListed(row.shortKeyHash())) {
                return record;
            }
        }
        return end;
    }

    private void packIfOpen(TableRow row, int record) {
        row.moveToDates(record);
        if (row.until() == FOREVER) {
            row.moveTo(record);
            row.packKey(packed);
            hashes[count] = packed.hash(bounds[2 * count], packed.size());
            bounds[2 * count + 1] = packed.size();
            row.packValues(packed);
            bounds[2 * count + 2] = packed.size();
            records[count++] = record;
        }
    }

    /** Whether the row may change. It notes the row's entry in the input. */
    private boolean differs(int i, Change.Batch batch) {
        int values = bounds[2 * i + 1];
        if (!listed.find(packed, bounds[2 * i], values, entry)) {
            addresses[i] = KeyGroups.NONE;
            batch.noteUnlisted(packed, bounds[2 * i], values);
            return everyKey;
        }
        addresses[i] = entry.address();
        batch.settle(entry);
        if (skipsEqualRows && InputPacker.hasValues(entry, packed, values, bounds[2 * i + 2])) {
            batch.tally.countEqualRow();
            return false;
        }
        return true;
    }

    private void apply(int i, TableRow row, ChunkCopy copy, RowEdits edits, Change.Batch batch) {
        row.moveTo(records[i]);
        Listings listings = Listings.NONE;
        if (addresses[i] != KeyGroups.NONE) {
            entry.moveTo(addresses[i]);
            if (plain != null
                    && plain.closeAndAppend(row, packed, bounds[2 * i + 1], entry, copy, edits.newRows, batch.tally)) {
                return;
            }
            listings = listings.with(change.input.winner(entry));
        }
        batch.apply(List.of(row.version(true)), listings);
    }
}
