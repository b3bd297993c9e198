package zipper.files;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.engine.LedgerDamage;
import zipper.files.store.DiskStore;
import zipper.files.store.KeysFile;
import zipper.history.Event;
import zipper.history.EventRule;
import zipper.history.KeyEvents;
import zipper.history.Load;
import zipper.history.Period;
import zipper.history.Row;
import zipper.history.Tally;
import zipper.input.InputRows;
import zipper.ledger.State;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.spill.Spool;
import zipper.text.Bytes;
import zipper.text.Chunk;

/**
 * What the ledger keeps of events: the remembered deletes, and each load's steps. A record of either is a key, the start
 * of a unit and, unless that was empty, an event's nanoseconds and any values.
 */
final class EventFiles implements Closeable {
    private final EventRule rule;
    private final InputRows input;
    private final DiskStore store;
    private final String deletesFile;
    private final int keyParts;

    /** The records of the keys concerned, each numbered with its load's time; a delete has none. */
    private final KeyGroups known;

    private final Spool steps;
    private final Spool deletes;

    EventFiles(EventRule rule, InputRows input, DiskStore store) {
        this.rule = rule;
        this.input = input;
        this.store = store;
        this.deletesFile = store.ledger().current().note(State.Note.DELETES);
        this.keyParts = input.layout().key().length;
        this.known = new KeyGroups(store.scratch());
        this.steps = new Spool(store.scratch());
        this.deletes = new Spool(store.scratch());
    }

    /** Reads the records of these keys, and passes the others' deletes on as they are. */
    void read(KeyPass.KeyTest concerned) throws IOException {
        Entries entries = new Entries();
        Bytes others = new Bytes();
        if (!deletesFile.isEmpty()
                && !store.readKeys(deletesFile, record -> {
                    if (!take(record, Period.DAWN, concerned, entries)) {
                        KeysFile.frame(record, 0, record.size(), others);
                    }
                    if (others.size() > Chunk.USUAL_SIZE) {
                        move(others, deletes);
                    }
                })) {
            throw LedgerDamage.lostDeletes(store, deletesFile);
        }
        move(others, deletes);
        for (Load load : rule.unwound()) {
            if (!store.readKeys(load.keysName(), record -> take(record, load.time(), concerned, entries))) {
                throw LedgerDamage.lostKeys(store, load);
            }
        }
        known.add(entries);
        known.index();
    }

    private boolean take(Bytes record, long load, KeyPass.KeyTest concerned, Entries entries) throws IOException {
        int keyLength = record.afterPacked(0, keyParts);
        if (!concerned.test(record, keyLength)) {
            return false;
        }
        entries.add(load, record, keyLength);
        if (entries.bytes().size() > Chunk.USUAL_SIZE) {
            known.add(entries);
        }
        return true;
    }

    /** A load's steps, whose values are those of these columns, for a table with that layout. */
    static IOConsumer<OutputStream> recast(DiskStore store, String file, Names columns, Layout layout) {
        int[] sources =
                layout.businessColumns().stream().mapToInt(columns::positionOf).toArray();
        int[] targets = layout.business();
        Bytes recast = new Bytes();
        Bytes framed = new Bytes();
        return out -> store.readKeys(file, record -> {
            int values = Math.min(record.afterPacked(0, layout.key().length) + 16, record.size());
            List<@Nullable String> old = new ArrayList<>();
            for (int at = values; at < record.size(); at = record.afterPacked(at, 1)) {
                old.add(record.unpack(at, 1).get(0));
            }
            recast.clear();
            recast.add(record.array(), 0, values);
            for (int i = 0; i < sources.length && !old.isEmpty(); i++) {
                String value = sources[i] == Names.ABSENT || sources[i] >= old.size() ? null : old.get(sources[i]);
                String objection = layout.objectionTo(targets[i], value);
                if (objection != null) {
                    throw Failure.refused(
                            store.locate(file) + " keeps an event for rollback in which " + objection + ".",
                            "Keep the format, or trim that ledger first with `zipper expire --keep-rows`.");
                }
                recast.pack("".equals(value) && layout.table().nullMarker().isEmpty() ? null : value);
            }
            framed.clear();
            KeysFile.frame(recast, 0, recast.size(), framed);
            framed.writeTo(out);
        });
    }

    private static void move(Bytes bytes, Spool into) throws IOException {
        into.append(bytes);
        bytes.clear();
    }

    /** One thread's keys, until it delivers them. */
    final class Keys {
        private final Entry entry = known.newEntry();
        private final Bytes record = new Bytes();
        private final Bytes newSteps = new Bytes();
        private final Bytes newDeletes = new Bytes();

        /** {@code key} is any entry of the key, and {@code listed} its last in the input. */
        KeyEvents read(Entry key, @Nullable Entry listed) {
            KeyEvents events = new KeyEvents(
                    listed == null ? List.of() : input.events(listed),
                    new ArrayList<>(0),
                    new ArrayList<>(1),
                    input::describe);
            for (boolean more = known.find(key.bytes(), Entries.KEY, key.payload(), entry);
                    more;
                    more = entry.moveToPrevious()) {
                long start = entry.bytes().longAt(entry.payload());
                Event event = unpack(entry.bytes(), entry.payload() + 8, start);
                if (entry.number() == Period.DAWN) {
                    events.deletes().add(requireNonNull(event));
                } else {
                    events.steps().add(new KeyEvents.Step(entry.number(), start, event));
                }
            }
            return events;
        }

        private @Nullable Event unpack(Bytes bytes, int at, long start) {
            if (at == bytes.size()) {
                return null;
            }
            // Columns that were added since are NULL.
            @Nullable String[] values = new String[rule.columns().count()];
            int next = at + 8;
            for (int i = 0; next < bytes.size(); i++) {
                values[i] = bytes.unpack(next, 1).get(0);
                next = bytes.afterPacked(next, 1);
            }
            return new Event(start, bytes.longAt(at), next == at + 8 ? null : new Row(values), Event.STORED);
        }

        /** Takes what the rule has left there. */
        void keep(Entry key, KeyEvents events) {
            for (KeyEvents.Step step : events.steps()) {
                pack(key, step.start(), step.displaced(), newSteps);
            }
            for (Event delete : events.deletes()) {
                pack(key, delete.start(), delete, newDeletes);
            }
        }

        private void pack(Entry key, long start, @Nullable Event event, Bytes into) {
            record.clear();
            record.add(key.bytes().array(), Entries.KEY, key.payload());
            record.addLong(start);
            if (event != null) {
                record.addLong(event.nanos());
                for (int i = 0; event.values() != null && i < event.values().size(); i++) {
                    record.pack(event.values().get(i));
                }
            }
            KeysFile.frame(record, 0, record.size(), into);
        }

        void deliver() throws IOException {
            move(newSteps, steps);
            move(newDeletes, deletes);
        }
    }

    /** Stages the new load's steps, if there is one, and the deletes if they have changed. */
    void stage(Tally tally) throws IOException {
        if (rule.incoming() != null) {
            stage(rule.incoming().keysName(), steps);
        }
        if (tally.changedDeletes()) {
            stage(store.ledger().nextDeletes(), deletes);
        }
    }

    private void stage(String name, Spool records) throws IOException {
        records.seal();
        store.staging().addKeys(name, out -> records.copyTo(out, 0, records.size()));
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(known, steps, deletes);
    }
}
