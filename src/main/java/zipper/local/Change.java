package zipper.local;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import zipper.history.EventRule;
import zipper.history.KeyRunner;
import zipper.history.Listings;
import zipper.history.Outcome;
import zipper.history.Row;
import zipper.history.Rule;
import zipper.history.Tally;
import zipper.history.Tally.Count;
import zipper.history.Version;
import zipper.input.InputRows;
import zipper.rows.Inspector;
import zipper.rows.NewKeys;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.spill.Scratch;
import zipper.text.Bytes;
import zipper.text.Cursor;

/**
 * One rule on its way over the keys. An engine hands over the versions of the keys concerned, and gets the edits in
 * its {@link Writer}. The input's other keys follow with {@link #finish}.
 */
public final class Change implements Closeable {

    /** Takes one thread's edits, until it delivers them. */
    public interface Writer extends KeyRunner.Editor {
        /** Tuned: appends and counts the row of a key that is new to the table, unless it leaves that to the rule. */
        default boolean appendsAsListed(Entry listed, Tally tally) {
            return false;
        }

        void deliver() throws IOException;
    }

    public final Rule.ForEachKey rule;
    public final InputRows input;
    public final Newcomers newcomers;
    public final Tally total = new Tally();
    private final KeyHistory history;
    private final KeyGroups takenOut;
    private final BitSet settledKeys = new BitSet();

    /** Takes the history over, and closes it. */
    public Change(Rule.ForEachKey rule, InputRows input, KeyHistory history, boolean hasRows, Scratch scratch)
            throws IOException {
        this.rule = rule;
        this.input = input;
        this.history = history;
        this.takenOut = new KeyGroups(scratch);
        this.newcomers = new Newcomers(input, hasRows && !rule.reachesUnlistedKeys(), scratch);
    }

    /** Reads what the ledger knows of the keys concerned. Those that it alone lists get a place among the groups. */
    public void recall(VersionGroups groups) throws IOException {
        history.listTakenOut(takenOut);
        takenOut.index();
        history.fetch(concernedKeys());
        takenOut.visit(keys -> {
            Entries entries = new Entries();
            keys.forEach(key -> groups.packKey(key, entries));
            return () -> groups.add(entries);
        });
    }

    /** Hands over each key that the input or a load which is taken out lists, once. It comes after {@link #recall}. */
    public void listKeys(Consumer<Row> keys) throws IOException {
        int parts = input.layout().key().length;
        for (KeyGroups listed : List.of(input.rows, takenOut)) {
            listed.visit(entries -> {
                List<Row> found = new ArrayList<>();
                Entry other = input.rows.newEntry();
                for (Entry entry : entries) {
                    if (listed.equals(input.rows)
                            || !input.rows.find(entry.bytes(), Entries.KEY, entry.payload(), other)) {
                        found.add(entry.key(parts));
                    }
                }
                return () -> found.forEach(keys);
            });
        }
    }

    /** For one thread. */
    public KeyHistory.KeyTest concernedKeys() {
        Entry now = input.rows.newEntry();
        Entry before = takenOut.newEntry();
        return rule.reachesUnlistedKeys()
                ? (key, length) -> true
                : (key, length) -> input.rows.find(key, 0, length, now) || takenOut.find(key, 0, length, before);
    }

    /** A quick test that is false for most keys that no load which is taken out has listed. */
    public boolean mayBeTakenOut(LongSupplier keyHash) {
        return takenOut.size() > 0 && takenOut.mayHave(keyHash.getAsLong());
    }

    /** Keeps the tally and the edits of some keys until it delivers. */
    public final class Batch {
        public final Tally tally = new Tally();
        private final KeyRunner runner = new KeyRunner(rule, tally);
        private final KeyHistory.View past = history.newView();
        private final Bytes settled = new Bytes();
        private final Entries unlisted = new Entries();
        private final Writer writer;

        public Batch(Writer writer) {
            this.writer = writer;
        }

        /** {@code key} is any entry of the key, and {@code listed} its last in the input, if that has one. */
        private void apply(Entry key, @Nullable Entry listed, List<Version> stored) {
            long growth = tally.get(Count.ROW_GROWTH);
            Listings known = past.recall(key);
            Outcome outcome = apply(stored, listed == null ? known : input.listing(listed, known, stored));
            if (stored.size() + tally.get(Count.ROW_GROWTH) - growth > Inspector.MOST_ROWS_PER_KEY
                    && rule instanceof EventRule) {
                throw input.tooManyEvents(key);
            }
            past.keep(key, outcome);
            if (listed == null && input.rows.size() > 0 && runner.leavesOpen(stored, outcome)) {
                noteUnlisted(key.bytes(), Entries.KEY, key.payload());
            }
        }

        /** Enough for the latest load, of whose keys the ledger has nothing to say. */
        public Outcome apply(List<Version> stored, Listings listings) {
            input.findings.checkEnd(input.layout(), stored, rule.openFrom());
            return runner.run(stored, listings, writer);
        }

        /** Notes an open key that the input does not list. */
        public void noteUnlisted(Bytes key, int from, int to) {
            newcomers.pack(key, from, to, unlisted);
        }

        /** Notes that this entry of the input has met its key in the table. */
        public void settle(Entry listed) {
            settled.addLong(listed.address());
        }

        public void deliver() throws IOException {
            for (Cursor addresses = new Cursor(settled, 0); addresses.hasMore(); ) {
                settledKeys.set(KeyGroups.bit(addresses.nextLong()));
            }
            writer.deliver();
            newcomers.add(unlisted);
            past.deliver();
            total.add(tally);
        }
    }

    /** Applies the rule to each of these keys. */
    public void apply(VersionGroups groups, Supplier<Writer> writers) throws IOException {
        groups.visit(keys -> {
            Batch batch = new Batch(writers.get());
            Entry listed = input.rows.newEntry();
            for (Entry key : keys) {
                List<Version> stored = groups.read(key);
                boolean isListed = input.rows.find(key.bytes(), Entries.KEY, key.payload(), listed);
                if (isListed) {
                    batch.settle(listed);
                }
                batch.apply(key, isListed ? listed : null, stored);
            }
            return batch::deliver;
        });
    }

    /** Applies the rule to the input's keys that met nothing in the table, and stages what the ledger is to know. */
    public void finish(Supplier<Writer> writers) throws IOException {
        input.rows.visit(
                () -> entries -> {
                    Batch batch = new Batch(writers.get());
                    for (Entry entry : entries) {
                        if (!batch.writer.appendsAsListed(entry, batch.tally)) {
                            batch.apply(entry, entry, List.of());
                        }
                    }
                    return batch::deliver;
                },
                settledKeys);
        history.stage(total);
    }

    public NewKeys newKeys() throws IOException {
        return newcomers.check(settledKeys);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(history, takenOut, newcomers);
    }
}
