package zipper.files;

import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;
import zipper.engine.LedgerDamage;
import zipper.files.parts.TableRow;
import zipper.files.parts.TableText;
import zipper.files.store.DiskStore;
import zipper.history.Listings;
import zipper.history.Load;
import zipper.history.Period;
import zipper.history.Rule;
import zipper.rows.FileLines;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.spill.Scratch;
import zipper.text.Bytes;
import zipper.text.Chunk;

/** Any rule for each key: one pass groups the versions of the keys concerned, and a second writes the edits. */
final class KeyPass implements Closeable {
    private final Rule.ForEachKey rule;
    private final Change change;
    private final KeyGroups input;
    private final KeyGroups listedBefore;
    private final VersionGroups groups;

    /** The ends to set, by their rows' places. */
    private final KeyGroups ends;

    private final BitSet editedFiles = new BitSet();
    private long holding;

    KeyPass(Rule.ForEachKey rule, Change change, Scratch scratch) {
        this.rule = rule;
        this.change = change;
        this.input = change.input.rows();
        this.listedBefore = new KeyGroups(scratch);
        this.groups = new VersionGroups(scratch, change.input.layout(), rule.readsValues());
        this.ends = new KeyGroups(scratch);
    }

    /** Tests the packed key that some bytes start with, on one thread. */
    interface KeyTest {
        boolean test(Bytes bytes, int keyLength);
    }

    /** Works out the edits and the new rows, and writes no row. Returns how many versions held at the rule's time. */
    long plan(TableText table, DiskStore store) throws IOException {
        for (Load load : rule.incrementsToConsult()) {
            if (rule.takesOut(load)) {
                readKeys(store, load, (key, length) -> true, listedBefore);
            }
        }
        listedBefore.index();
        for (Load load : rule.incrementsToConsult()) {
            readKeys(store, load, concernedKeys(), groups.entries());
        }
        if (change.events != null) {
            change.events.read(concernedKeys());
        }
        table.scan(table.endingFrom(rule.earliestEnd()), change.input.layout(), () -> this::collect);
        groups.entries().index();
        groups.entries().visit(this::decide);
        ends.index();
        change.addUnsettled();
        if (change.events != null) {
            change.events.stage(change.total);
        }
        return holding;
    }

    private void readKeys(DiskStore store, Load load, KeyTest wanted, KeyGroups into) throws IOException {
        Entries entries = new Entries();
        int keyParts = change.input.layout().key().length;
        boolean intact = store.readKeys(load.keysName(), record -> {
            record.truncate(record.afterPacked(0, keyParts));
            if (wanted.test(record, record.size())) {
                entries.add(load.time(), record);
            }
            if (entries.bytes().size() > Chunk.USUAL_SIZE) {
                into.add(entries);
            }
        });
        if (!intact) {
            throw LedgerDamage.lostKeys(store, load);
        }
        into.add(entries);
    }

    private KeyTest concernedKeys() {
        Entry now = input.newEntry();
        Entry before = listedBefore.newEntry();
        return rule.reachesUnlistedKeys()
                ? (key, length) -> true
                : (key, length) -> input.find(key, 0, length, now) || listedBefore.find(key, 0, length, before);
    }

    private IORunnable collect(TableRow row) {
        KeyTest concerned = concernedKeys();
        Entries entries = new Entries();
        Entries unlisted = new Entries();
        Bytes key = new Bytes();
        for (int record = next(row, 0); record < row.chunk().count(); record = next(row, record + 1)) {
            row.moveTo(record);
            key.clear();
            row.packKey(key);
            if (!concerned.test(key, key.size())) {
                if (row.until() >= change.openFrom) {
                    change.newcomers.pack(key, 0, key.size(), unlisted);
                }
            } else if (rule.concerns(row.period())) {
                groups.pack(row, record, entries);
            }
        }
        int held = rule.time() == Period.DAWN ? 0 : holdingIn(row);
        return () -> {
            groups.entries().add(entries);
            change.newcomers.add(unlisted);
            holding += held;
        };
    }

    /** The first record from here on whose key may be concerned, or the number of records. */
    private int next(TableRow row, int from) {
        int record = from;
        for (boolean every = rule.reachesUnlistedKeys();
                !every && record < row.chunk().count();
                record++) {
            row.moveToKey(record);
            if (change.newcomers.mayBeListed(row.foldedKeyHash())
                    || (listedBefore.size() > 0 && listedBefore.mayHave(row.keyHash()))) {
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

    private IORunnable decide(Iterable<Entry> keys) {
        Change.Batch batch = change.new Batch();
        Entries edits = new Entries();
        BitSet files = new BitSet();
        Entry listed = input.newEntry();
        Bytes place = new Bytes();
        place.addLong(0);
        for (Entry entry : keys) {
            VersionGroups.Group group = groups.read(entry);
            Listings listings = Listings.NONE;
            for (long time : group.listedAt()) {
                listings = listings.listedAt(time, rule.time());
            }
            boolean isListed = input.find(entry.bytes(), Entries.KEY, entry.payload(), listed);
            if (isListed) {
                batch.settle(listed);
            }
            batch.apply(entry, isListed ? listed : null, group.versions(), listings, (row, until) -> {
                place.setLong(0, row);
                edits.add(until, place);
                files.set(FileLines.number(row));
            });
        }
        return () -> {
            batch.deliver();
            ends.add(edits);
            editedFiles.or(files);
        };
    }

    void write() throws IOException {
        change.rewrite.editOldRows(editedFiles, () -> (row, copy) -> {
            Entry entry = ends.newEntry();
            Bytes place = new Bytes();
            place.addLong(0);
            for (int record = 0; record < row.chunk().count(); record++) {
                place.setLong(0, row.place(record));
                if (ends.find(place, 0, 8, entry)) {
                    row.moveToDates(record);
                    copy.setEnd(row, entry.number());
                }
            }
            return () -> {};
        });
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(listedBefore, groups, ends);
    }
}
