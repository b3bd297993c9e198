package zipper.files;

import static zipper.history.Period.DAWN;

import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.function.LongSupplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;
import zipper.files.parts.Rewrite;
import zipper.files.parts.TableRow;
import zipper.files.parts.TableText;
import zipper.history.Rule;
import zipper.local.Change;
import zipper.local.KeyHistory;
import zipper.local.VersionGroups;
import zipper.rows.FileLines;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.spill.Scratch;
import zipper.text.Bytes;

/** Any rule for each key: one pass groups the versions of the keys concerned, and a second writes the edits. */
final class KeyPass implements Closeable {
    private final Change change;
    private final Rule.ForEachKey rule;
    private final Rewrite rewrite;
    private final VersionGroups groups;

    /** The ends to set, by their rows' places. */
    private final KeyGroups ends;

    private final BitSet editedFiles = new BitSet();
    private long holding;

    KeyPass(Change change, Rewrite rewrite, Scratch scratch) {
        this.change = change;
        this.rule = change.rule;
        this.rewrite = rewrite;
        this.groups = new VersionGroups(scratch, change.input.layout(), rule.readsValues());
        this.ends = new KeyGroups(scratch);
    }

    /** Works out the edits and the new rows, and writes no row. Returns how many versions held at the rule's time. */
    long plan(TableText table) throws IOException {
        change.recall(groups);
        table.scan(table.endingFrom(rule.earliestEnd()), change.input.layout(), () -> this::collect);
        change.apply(groups, this::newWriter);
        change.finish(this::newWriter);
        ends.index();
        return holding;
    }

    private IORunnable collect(TableRow row) {
        KeyHistory.KeyTest concerned = change.concernedKeys();
        Entries entries = new Entries();
        Entries unlisted = new Entries();
        Bytes key = new Bytes();
        for (int record = next(row, 0); record < row.chunk().count(); record = next(row, record + 1)) {
            row.moveTo(record);
            key.clear();
            row.packKey(key);
            if (!concerned.test(key, key.size())) {
                if (row.until() >= rule.openFrom()) {
                    change.newcomers.pack(key, 0, key.size(), unlisted);
                }
            } else if (rule.concerns(row.period())) {
                groups.pack(row, entries);
            }
        }
        int held = rule.time() == DAWN ? 0 : holdingIn(row);
        return () -> {
            groups.add(entries);
            change.newcomers.add(unlisted);
            holding += held;
        };
    }

    /** The first record from here on whose key may be concerned, or the number of records. */
    private int next(TableRow row, int from) {
        LongSupplier hash = row::keyHash;
        int record = from;
        for (boolean every = rule.reachesUnlistedKeys();
                !every && record < row.chunk().count();
                record++) {
            row.moveToKey(record);
            if (change.newcomers.mayBeListed(row.shortKeyHash()) || change.mayBeTakenOut(hash)) {
                break;
            }
        }
        return record;
    }

    private int holdingIn(TableRow row) {
        int held = 0;
        for (int record = 0; record < row.chunk().count(); record++) {
            row.moveToDates(record);
            held += row.period().holds(rule.time()) ? 1 : 0;
        }
        return held;
    }

    /** It only notes the stored rows' new ends, for the second pass. */
    private Change.Writer newWriter() {
        Entries noted = new Entries();
        BitSet files = new BitSet();
        Bytes place = new Bytes();
        return new RowEdits(rewrite, (row, until) -> {
            noted.add(until, asKey(row, place));
            files.set(FileLines.number(row));
        }) {
            @Override
            public void deliver() throws IOException {
                super.deliver();
                ends.add(noted);
                editedFiles.or(files);
            }
        };
    }

    private static Bytes asKey(long place, Bytes reused) {
        reused.clear();
        reused.addLong(place);
        return reused;
    }

    void write() throws IOException {
        rewrite.editOldRows(editedFiles, () -> (row, copy) -> {
            Entry entry = ends.newEntry();
            Bytes place = new Bytes();
            for (int record = 0; record < row.chunk().count(); record++) {
                if (ends.find(asKey(row.place(record), place), 0, Long.BYTES, entry)) {
                    row.moveToDates(record);
                    copy.setEnd(row, entry.number());
                }
            }
            return () -> {};
        });
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(groups, ends);
    }
}
