package zipper.local;

import static java.util.Objects.requireNonNull;
import static zipper.history.Period.DAWN;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.history.Event;
import zipper.history.EventRule;
import zipper.history.KeyEvents;
import zipper.history.Listings;
import zipper.history.Load;
import zipper.history.Outcome;
import zipper.history.Rule;
import zipper.history.Tally;
import zipper.history.Tally.Count;
import zipper.ledger.Ledger;
import zipper.ledger.LedgerFile;
import zipper.ledger.State;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.spill.Scratch;
import zipper.spill.Spool;
import zipper.text.Bytes;
import zipper.text.Chunk;
import zipper.text.Cursor;

/** A {@link KeyHistory} that reads whole files, and keeps the records of the keys concerned. */
public final class FiledKeyHistory implements KeyHistory {
    private final Rule.ForEachKey rule;
    private final KeyFiles files;
    private final Ledger ledger;
    private final int columns;

    /** Each is numbered with its load's time. A remembered delete has none. */
    private final KeyGroups known;

    private final Spool steps;
    private final Spool deletes;

    /** The table has so many business columns. */
    public FiledKeyHistory(Rule.ForEachKey rule, KeyFiles files, Ledger ledger, int columns, Scratch scratch) {
        this.rule = rule;
        this.files = files;
        this.ledger = ledger;
        this.columns = columns;
        this.known = new KeyGroups(scratch);
        this.steps = new Spool(scratch);
        this.deletes = new Spool(scratch);
    }

    @Override
    public void listTakenOut(KeyGroups into) throws IOException {
        KeyTest keyAlone = (record, keyLength) -> {
            record.truncate(keyLength);
            return true;
        };
        for (Load load : rule.incrementsToConsult()) {
            if (rule.takesOut(load)) {
                read(load, keyAlone, into);
            }
        }
        // A rule for every key writes all remembered deletes anew, also those of keys that have no version.
        if (rule.reachesUnlistedKeys() && !deletesFile().isEmpty()) {
            read(deletesFile(), DAWN, keyAlone, into, other -> {});
        }
    }

    /** Empty if the rule has no use for it. */
    private String deletesFile() {
        return rule instanceof EventRule ? ledger.note(State.Note.DELETES) : "";
    }

    @Override
    public void fetch(KeyTest concerned) throws IOException {
        String file = deletesFile();
        if (!file.isEmpty()) {
            // The deletes of the other keys are passed on as they are.
            Bytes others = new Bytes();
            read(file, DAWN, concerned, known, record -> {
                KeyFiles.frame(record, 0, record.size(), others);
                if (others.size() > Chunk.USUAL_SIZE) {
                    move(others, deletes);
                }
            });
            move(others, deletes);
        }
        for (Load load : rule.incrementsToConsult()) {
            read(load, concerned, known);
        }
        known.index();
    }

    private void read(Load load, KeyTest wanted, KeyGroups into) throws IOException {
        read(LedgerFile.keysOf(load), load.time(), wanted, into, other -> {});
    }

    private void read(String file, long time, KeyTest wanted, KeyGroups into, IOConsumer<Bytes> others)
            throws IOException {
        Entries entries = new Entries();
        files.read(file, record -> {
            int keyLength = record.afterPacked(0, files.keyParts());
            if (wanted.test(record, keyLength)) {
                entries.add(time, record, keyLength);
            } else {
                others.accept(record);
            }
            if (entries.bytes().size() > Chunk.USUAL_SIZE) {
                into.add(entries);
            }
        });
        into.add(entries);
    }

    private static void move(Bytes bytes, Spool into) throws IOException {
        into.append(bytes);
        bytes.clear();
    }

    @Override
    public View newView() {
        return new FiledView();
    }

    private final class FiledView implements View {
        private final Entry entry = known.newEntry();
        private final Bytes record = new Bytes();
        private final Bytes newSteps = new Bytes();
        private final Bytes newDeletes = new Bytes();

        @Override
        public Listings recall(Entry key) {
            if (known.size() == 0 || !known.find(key.bytes(), Entries.KEY, key.payload(), entry)) {
                return Listings.NONE;
            }
            KeyEvents events = new KeyEvents(List.of(), new ArrayList<>(0), new ArrayList<>(0), Event::time);
            Listings listings = Listings.NONE.with(events);
            do {
                Cursor fields = entry.readPayload();
                if (!fields.hasMore()) {
                    listings = listings.listedAt(entry.number(), rule.time());
                } else if (entry.number() == DAWN) {
                    events.remembered()
                            .add(requireNonNull(
                                    KeyFiles.unpack(DAWN, fields, columns).displaced()));
                } else {
                    events.steps().add(KeyFiles.unpack(entry.number(), fields, columns));
                }
            } while (entry.moveToPrevious());
            return listings;
        }

        @Override
        public void keep(Entry key, Outcome outcome) {
            outcome.steps().forEach(step -> pack(key, step.start(), step.displaced(), newSteps));
            outcome.remembered().forEach(delete -> pack(key, delete.start(), delete, newDeletes));
        }

        private void pack(Entry key, long start, @Nullable Event event, Bytes into) {
            record.clear();
            record.add(key.bytes().array(), Entries.KEY, key.payload());
            KeyFiles.pack(start, event, record);
            KeyFiles.frame(record, 0, record.size(), into);
        }

        @Override
        public void deliver() throws IOException {
            move(newSteps, steps);
            move(newDeletes, deletes);
        }
    }

    @Override
    public void stage(Tally tally) throws IOException {
        if (rule instanceof EventRule events && events.incoming() != null) {
            stage(LedgerFile.keysOf(events.incoming()), steps);
        }
        if (tally.get(Count.CHANGED_DELETES) > 0) {
            stage(ledger.nextDeletes(), deletes);
        }
    }

    private void stage(String name, Spool records) throws IOException {
        records.seal();
        files.stage(name, out -> records.copyTo(out, 0, records.size()));
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(known, steps, deletes);
    }
}
