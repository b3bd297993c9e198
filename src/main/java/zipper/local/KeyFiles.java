package zipper.local;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.engine.KeyRecords;
import zipper.engine.LedgerDamage;
import zipper.history.Event;
import zipper.history.KeyEvents;
import zipper.history.Load;
import zipper.history.Row;
import zipper.ledger.ErasedKeys;
import zipper.ledger.LedgerFile;
import zipper.ledger.LedgerFiles;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.text.Bytes;
import zipper.text.Cursor;
import zipper.text.RecordCutter;

/**
 * The ledger's records about single keys, as files. A record is a packed key and, for an event, a {@link KeyEvents.Step}.
 * A file has each as its length and its bytes, then -1, then the CRC-32 of all that.
 */
public record KeyFiles(LedgerFiles files, int keyParts) implements KeyRecords {
    private static final int END = -1;
    private static final int BUFFER = 64 << 10;

    // Beside an event's nanoseconds. Without either, an event that has values is a row, and any other is a delete.
    private static final long DELETE_WITH_FIELDS = 1L << 62;
    private static final long OVERTAKEN = 1L << 61;

    @Override
    public boolean isIntact(String file) throws IOException {
        return tryRead(file, record -> {});
    }

    /** Throws if the file turns out to be missing or damaged. */
    public void read(String file, IOConsumer<Bytes> records) throws IOException {
        if (!tryRead(file, records)) {
            throw LedgerDamage.lost(files, file);
        }
    }

    private boolean tryRead(String file, IOConsumer<Bytes> records) throws IOException {
        InputStream raw = files.open(file);
        if (raw == null) {
            return false;
        }
        CRC32 checksum = new CRC32();
        Bytes record = new Bytes();
        byte[] word = new byte[4];
        try (DataInputStream in =
                new DataInputStream(new CheckedInputStream(new BufferedInputStream(raw, BUFFER), checksum))) {
            for (int length = readInt(in, word); length != END; length = readInt(in, word)) {
                if (length <= 0 || length > 2 * RecordCutter.LONGEST_RECORD) {
                    return false;
                }
                record.clear();
                record.extend(length);
                in.readFully(record.array(), 0, length);
                records.accept(record);
            }
            int expected = (int) checksum.getValue();
            return readInt(in, word) == expected && in.read() < 0;
        } catch (EOFException cutShort) {
            return false;
        }
    }

    /** One read, where {@link DataInputStream#readInt} makes four. */
    private static int readInt(DataInputStream in, byte[] word) throws IOException {
        in.readFully(word);
        return ByteBuffer.wrap(word).getInt();
    }

    /** {@code records} writes what {@link #frame} gives. */
    public void stage(String name, IOConsumer<OutputStream> records) throws IOException {
        files.stage(name, file -> {
            CRC32 checksum = new CRC32();
            OutputStream out = new BufferedOutputStream(new CheckedOutputStream(file, checksum), BUFFER);
            records.accept(out);
            out.write(ByteBuffer.allocate(4).putInt(END).array());
            out.flush();
            file.write(ByteBuffer.allocate(4).putInt((int) checksum.getValue()).array());
        });
    }

    public static void frame(Bytes record, int from, int to, Bytes into) {
        for (int shift = 24; shift >= 0; shift -= 8) {
            into.add((byte) ((to - from) >>> shift));
        }
        into.add(record.array(), from, to);
    }

    /** Adds a step to a record's key: the unit's start and, unless that unit was empty, the event's nanoseconds and any values. */
    public static void pack(long start, @Nullable Event event, Bytes record) {
        record.addLong(start);
        if (event != null) {
            record.addLong(event.nanos()
                    | (event.deletes() && event.fields() != null ? DELETE_WITH_FIELDS : 0)
                    | (event.kind() == Event.Kind.OVERTAKEN ? OVERTAKEN : 0));
            Stream.ofNullable(event.fields()).forEach(record::pack);
        }
    }

    /** Columns that were added since are NULL. */
    static KeyEvents.Step unpack(long load, Cursor fields, int columns) {
        long start = fields.nextLong();
        if (!fields.hasMore()) {
            return new KeyEvents.Step(load, start, null);
        }
        long word = fields.nextLong();
        Row values = fields.hasMore() ? fields.nextRow(columns) : null;
        Event.Kind kind = (word & OVERTAKEN) != 0
                ? Event.Kind.OVERTAKEN
                : (values == null || (word & DELETE_WITH_FIELDS) != 0) ? Event.Kind.DELETE : Event.Kind.ROW;
        long nanos = word & ~(OVERTAKEN | DELETE_WITH_FIELDS);
        return new KeyEvents.Step(load, start, new Event(start, nanos, kind, values, Event.STORED));
    }

    void stageListed(Load load, KeyGroups keys) throws IOException {
        stage(LedgerFile.keysOf(load), recordsOf(keys));
    }

    /** Writes the keys alone, in their order. */
    static IOConsumer<OutputStream> recordsOf(KeyGroups keys) {
        return out -> keys.visit(entries -> {
            Bytes bytes = new Bytes();
            for (Entry entry : entries) {
                frame(entry.bytes(), Entries.KEY, entry.payload(), bytes);
            }
            return () -> bytes.writeTo(out);
        });
    }

    @Override
    public boolean stageWithout(ErasedKeys erased, String file, String name) throws IOException {
        AtomicBoolean found = new AtomicBoolean();
        read(file, record -> found.set(found.get() || erased.has(record.unpack(0, keyParts))));
        if (found.get()) {
            rewrite(file, this, name, record -> erased.has(record.unpack(0, keyParts)) ? null : record);
        }
        return found.get();
    }

    /** Stages a file in another ledger, with its keys and its events' values changed. Here those have so many columns. */
    void copy(String file, KeyFiles target, UnaryOperator<Row> keys, int columns, Function<Row, @Nullable Row> values)
            throws IOException {
        Bytes recast = new Bytes();
        rewrite(file, target, file, record -> {
            Cursor fields = new Cursor(record, 0);
            recast.clear();
            recast.pack(keys.apply(fields.nextRow(keyParts)));
            if (fields.hasMore()) {
                KeyEvents.Step step = unpack(0, fields, columns);
                Event event = step.displaced();
                if (event != null && event.fields() != null) {
                    Row changed = values.apply(event.fields());
                    event = event.with(changed == null ? Event.Kind.DELETE : event.kind(), changed);
                }
                pack(step.start(), event, recast);
            }
            return recast;
        });
    }

    /** A record for which the change gives null is left out. */
    private void rewrite(String file, KeyFiles target, String name, Function<Bytes, @Nullable Bytes> change)
            throws IOException {
        Bytes framed = new Bytes();
        target.stage(
                name,
                out -> read(file, record -> {
                    framed.clear();
                    Stream.ofNullable(change.apply(record))
                            .forEach(changed -> frame(changed, 0, changed.size(), framed));
                    framed.writeTo(out);
                }));
    }
}
