package zipper.files;

import static zipper.history.Period.FOREVER;

import java.io.IOException;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import zipper.files.parts.ChunkCopy;
import zipper.files.parts.NewRows;
import zipper.files.parts.Rewrite;
import zipper.files.parts.TableText;
import zipper.history.Edit;
import zipper.history.Event;
import zipper.history.KeyEvents;
import zipper.history.Listings;
import zipper.history.Rule;
import zipper.history.Tally;
import zipper.history.Version;
import zipper.input.InputRows;
import zipper.rows.Inspector;
import zipper.rows.NewKeys;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.text.Bytes;

/** One rule on its way through the table, and the one place that applies its edits. */
final class Change {
    /** Gives a stored row another end, or {@link ChunkCopy#DROP}. */
    interface StoredRows {
        void setEnd(long place, long until);
    }

    final InputRows input;
    final Rewrite rewrite;
    final Newcomers newcomers;
    final Tally total = new Tally();
    private final Rule rule;
    /** Null but under {@code starts-at}. */
    final @Nullable EventFiles events;

    private final BitSet settledKeys = new BitSet();

    /** As {@link Rule.ForEachKey#openFrom}. */
    final long openFrom;

    Change(Rule rule, InputRows input, Rewrite rewrite, Newcomers newcomers, @Nullable EventFiles events) {
        this.newcomers = newcomers;
        this.openFrom = rule instanceof Rule.ForEachKey byKey ? byKey.openFrom() : FOREVER;
        this.events = events;
        this.rule = rule;
        this.input = input;
        this.rewrite = rewrite;
    }

    /** Keeps the tally and the new rows of some keys until it delivers. */
    final class Batch {
        final Tally tally = new Tally();
        private final NewRows.Lines newRows = rewrite.newRows.new Lines();
        private final Bytes settled = new Bytes();
        private final Entries unlisted = new Entries();

        private final EventFiles.@Nullable Keys keyEvents = events == null ? null : events.new Keys();

        /** {@code key} is any entry of the key, and {@code listed} the input's, if that has one. */
        void apply(Entry key, @Nullable Entry listed, List<Version> stored, Listings listings, StoredRows rows) {
            List<Edit> edits = keyEvents == null
                    ? apply(stored, listed == null ? listings : listings.with(input.row(listed)), rows)
                    : splice(keyEvents, key, listed, stored, listings, rows);
            if (listed == null && input.rows().size() > 0 && Edit.leaveAnyUntil(openFrom, stored, edits)) {
                noteUnlisted(key.bytes(), Entries.KEY, key.payload());
            }
        }

        private List<Edit> splice(
                EventFiles.Keys files,
                Entry key,
                @Nullable Entry listed,
                List<Version> stored,
                Listings listings,
                StoredRows rows) {
            long last = listed == null ? KeyGroups.NONE : listed.address();
            KeyEvents known = files.read(key, listed);
            if (listed != null) {
                input.checkOrder(last, stored, known.deletes());
            }
            long growth = tally.rowGrowth();
            List<Edit> edits = apply(stored, listings.with(known), rows);
            if (stored.size() + tally.rowGrowth() - growth > Inspector.MOST_ROWS_PER_KEY) {
                throw input.tooManyEvents(key);
            }
            files.keep(key, known);
            return edits;
        }

        /** Notes an open key that the input does not list. */
        void noteUnlisted(Bytes key, int from, int to) {
            newcomers.pack(key, from, to, unlisted);
        }

        List<Edit> apply(List<Version> stored, Listings listings, StoredRows rows) {
            input.findings().checkEnd(input.layout(), stored, openFrom);
            List<Edit> edits = rule.apply(stored, listings, tally);
            for (int i = 0; i < edits.size(); i++) {
                Edit edit = edits.get(i);
                Version old = edit.removed();
                Version now = edit.stored();
                boolean stays = edit.keepsValues();
                if (old != null) {
                    rows.setEnd(old.place(), now != null && stays ? now.until() : ChunkCopy.DROP);
                }
                if (now != null && old == null) {
                    newRows.addNew(input.layout().fields(now, rewrite.now), origin(now, listings));
                } else if (now != null && !stays) {
                    newRows.add(input.layout().fields(now, rewrite.now));
                }
            }
            return edits;
        }

        /** The address of the input's row that opens a version; none for one that a mend splits off or brings back. */
        private long origin(Version version, Listings listings) {
            if (listings.row() != null) {
                return rule instanceof Rule.ForEachKey byKey && byKey.time() == version.from()
                        ? listings.row().order()
                        : KeyGroups.NONE;
            }
            List<Event> incoming = listings.events().incoming();
            int found = Collections.binarySearch(
                    incoming, new Event(version.from(), 0, null, 0), Comparator.comparingLong(Event::start));
            while (found >= 0
                    && found + 1 < incoming.size()
                    && incoming.get(found + 1).start() == version.from()) {
                found++;
            }
            return found < 0 ? KeyGroups.NONE : incoming.get(found).place();
        }

        /** Notes that this entry of the input has met its key in the table. */
        void settle(Entry listed) {
            settled.addLong(listed.address());
        }

        void deliver() throws IOException {
            for (int i = 0; i < settled.size(); i += 8) {
                settledKeys.set(KeyGroups.bit(settled.longAt(i)));
            }
            newRows.deliver();
            newcomers.add(unlisted);
            if (keyEvents != null) {
                keyEvents.deliver();
            }
            total.add(tally);
        }
    }

    /** The pass of a rule for each row. */
    void editRows(TableText table) throws IOException {
        rewrite.editOldRows(table.endingFrom(rule.earliestEnd()), () -> (row, copy) -> {
            Batch batch = new Batch();
            for (int record = 0; record < row.chunk().count(); record++) {
                row.moveToDates(record);
                if (row.until() >= rule.earliestEnd() && rule.concerns(row.period())) {
                    row.moveTo(record);
                    batch.apply(
                            List.of(row.version(rule.readsValues())),
                            Listings.NONE,
                            (place, until) -> copy.setEnd(row, until));
                }
            }
            return batch::deliver;
        });
    }

    NewKeys newKeys() throws IOException {
        return newcomers.check(settledKeys);
    }

    /** Applies the rule to the input's keys that were not settled, which have nothing in the table to go on. */
    void addUnsettled() throws IOException {
        input.rows()
                .visit(
                        () -> entries -> {
                            Batch batch = new Batch();
                            for (Entry entry : entries) {
                                batch.apply(entry, entry, List.of(), Listings.NONE, (place, until) -> {});
                            }
                            return batch::deliver;
                        },
                        settledKeys);
    }
}
