package zipper.database;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.engine.Staged;
import zipper.history.KeyRunner;
import zipper.history.Row;
import zipper.history.Version;
import zipper.ledger.Fingerprint;
import zipper.local.Change;
import zipper.local.LocalTable;
import zipper.local.Numbering;
import zipper.schema.Names;
import zipper.schema.Numbers;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.spill.Scratch;
import zipper.spill.Spool;
import zipper.text.Bytes;
import zipper.text.Chunk;

/** A change to a table's rows that is planned, and not yet applied. */
final class Edits implements Closeable {
    final Shape shape;

    /** The stored rows that the rule has seen. A version's place is its row's address here. */
    private final Spool seen;

    private final Bytes unwritten = new Bytes();

    /** For a repair: the places of the rows by their identity, since several may share one. */
    private final @Nullable KeyGroups twins;

    private final Entries newTwins = new Entries();
    private final Spool slots;
    private final Numbering numbering;
    private final String now;
    private Fingerprint difference = Fingerprint.EMPTY;
    private long touched;
    private volatile boolean altersRows;

    Edits(Shape shape, boolean mayHaveTwins, AtomicLong greatestNumber, Scratch scratch) {
        this.shape = shape;
        this.seen = new Spool(scratch);
        this.twins = mayHaveTwins ? new KeyGroups(scratch) : null;
        this.slots = new Spool(scratch);
        this.numbering = new Numbering(shape.layout, greatestNumber, scratch);
        this.now = shape.layout.now();
    }

    /** Keeps a stored row that a rule is to see, and returns its place.  */
    long keep(Row stored) throws IOException {
        long place = seen.size() + unwritten.size();
        int start = unwritten.extend(Long.BYTES);
        unwritten.pack(stored);
        unwritten.setLong(start, unwritten.size() - start);
        if (twins != null) {
            newTwins.begin(place);
            newTwins.bytes().pack(stored.select(shape.identity));
            newTwins.endKey();
            newTwins.end();
        }
        if (unwritten.size() > Chunk.USUAL_SIZE) {
            flush();
        }
        return place;
    }

    private void flush() throws IOException {
        seen.append(unwritten);
        unwritten.clear();
        if (twins != null) {
            twins.add(newTwins);
        }
    }

    /** Ends the keeping. */
    void startEditing() throws IOException {
        flush();
        seen.seal();
        if (twins != null) {
            twins.index();
        }
    }

    private Row seenAt(long place) {
        Bytes packed = new Bytes();
        seen.read(place, (int) seen.longAt(place), packed);
        return packed.unpack(Long.BYTES, shape.columns.size());
    }

    /** One thread's edits, until it delivers them. */
    final class Writer implements Change.Writer, LocalTable.RowWriter {
        private final Bytes packed = new Bytes();
        private final Bytes unnumbered = new Bytes();

        /** By place, what becomes of a row that may have twins. Null drops it. */
        private final Map<Long, @Nullable Row> mended = new LinkedHashMap<>();

        private Fingerprint differenceHere = Fingerprint.EMPTY;
        private long touchedHere;
        private long greatest;

        @Override
        public void drop(Version old) {
            change(old.place(), null);
        }

        @Override
        public void replace(Version old, Version changed) {
            change(old.place(), changed);
        }

        /** For a rule that sees one row at a time, which then needs no place. */
        KeyRunner.Editor editorOf(Row stored) {
            return new KeyRunner.Editor() {
                @Override
                public void drop(Version old) {
                    change(stored, null);
                }

                @Override
                public void replace(Version old, Version changed) {
                    change(stored, changed);
                }

                @Override
                public void append(Version added, long origin) {
                    Writer.this.append(added, origin);
                }
            };
        }

        private void change(Row stored, @Nullable Version changed) {
            touchedHere++;
            add(new Slot(
                    stored.select(shape.identity),
                    List.of(stored),
                    changed == null ? List.of() : List.of(shape.stored(shape.layout.fields(changed, now), stored)),
                    false));
        }

        private void change(long place, @Nullable Version changed) {
            if (twins == null) {
                change(seenAt(place), changed);
            } else {
                touchedHere++;
                mended.put(
                        place, changed == null ? null : shape.stored(shape.layout.fields(changed, now), seenAt(place)));
            }
        }

        @Override
        public void append(Version added, long origin) {
            addNew(shape.layout.fields(added, now), origin);
        }

        @Override
        public void addNew(Row fields, long origin) {
            if (shape.layout.sequence == Names.ABSENT) {
                add(fields);
            } else {
                Numbering.pack(fields, origin, unnumbered);
            }
        }

        @Override
        public void add(Row fields) {
            Row stored = shape.stored(fields, null);
            greatest = shape.layout.sequence == Names.ABSENT
                    ? 0
                    : Math.max(greatest, Numbers.wholePart(fields.get(shape.layout.sequence)));
            add(new Slot(stored.select(shape.identity), List.of(), List.of(stored), true));
        }

        void add(Slot slot) {
            slot.pack(packed);
            if (!slot.before().isEmpty()) {
                altersRows = true;
            }
            differenceHere =
                    differenceHere.plus(shape.fingerprint(slot.after())).minus(shape.fingerprint(slot.before()));
        }

        /** SQL cannot tell twins apart, so all go, and those that stay come back. */
        private void addMends(KeyGroups places) {
            Set<Row> identities = new LinkedHashSet<>();
            mended.keySet().forEach(place -> identities.add(seenAt(place).select(shape.identity)));
            Entry twin = places.newEntry();
            for (Row identity : identities) {
                Bytes key = new Bytes();
                key.pack(identity);
                Slot slot = new Slot(identity, new ArrayList<>(), new ArrayList<>(), false);
                for (boolean more = places.find(key, 0, key.size(), twin); more; more = twin.moveToPrevious()) {
                    Row stored = seenAt(twin.number());
                    slot.before().add(stored);
                    Stream.ofNullable(mended.getOrDefault(twin.number(), stored))
                            .forEach(slot.after()::add);
                }
                add(slot);
            }
            mended.clear();
        }

        @Override
        public void deliver() throws IOException {
            if (twins != null) {
                addMends(twins);
            }
            numbering.add(unnumbered, greatest);
            slots.append(packed);
            packed.clear();
            difference = difference.plus(differenceHere);
            differenceHere = Fingerprint.EMPTY;
            touched += touchedHere;
            touchedHere = 0;
        }

        /** For a writer that works alone. */
        void deliverIfFull() throws IOException {
            if (packed.size() > Chunk.USUAL_SIZE) {
                deliver();
            }
        }
    }

    /** Ends the editing. */
    void seal() throws IOException {
        Writer numbered = new Writer();
        numbering.release(row -> {
            numbered.add(row);
            numbered.deliverIfFull();
        });
        numbered.deliver();
        slots.seal();
    }

    /** Whether it does more than to append. */
    boolean altersRows() {
        return altersRows;
    }

    boolean isEmpty() {
        return slots.size() == 0;
    }

    /** What it adds to the table's. */
    Fingerprint difference() {
        return difference;
    }

    Staged.Applied applied() {
        return new Staged.Applied(touched, difference.rows(), Set.of(""));
    }

    void forEach(IOConsumer<Slot> each) throws IOException {
        Bytes packed = new Bytes();
        for (long at = 0; at < slots.size(); at += packed.size()) {
            slots.read(at, (int) slots.longAt(at), packed);
            each.accept(Slot.unpack(packed, shape));
        }
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(seen, twins, slots, numbering);
    }
}
