package zipper.local;

import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IOConsumer;
import zipper.history.Event;
import zipper.history.Row;
import zipper.rows.Layout;
import zipper.spill.KeyGroups;
import zipper.spill.Scratch;
import zipper.spill.Spool;
import zipper.text.Bytes;
import zipper.text.Cursor;

/** Holds new rows back until all are known, and then numbers them in the order of the input's rows that they came from. */
public final class Numbering implements Closeable {

    private final Layout layout;
    private final AtomicLong greatest;
    private final Spool waiting;
    private final BitSet listed = new BitSet();

    public Numbering(Layout layout, AtomicLong greatest, Scratch scratch) {
        this.layout = layout;
        this.greatest = greatest;
        this.waiting = new Spool(scratch);
    }

    /** As its length, the address of the input's entry, and its fields. */
    public static void pack(Row fields, long entry, Bytes into) {
        int start = into.extend(8);
        into.addLong(entry);
        into.pack(fields);
        into.setLong(start, into.size() - start);
    }

    /** Takes what {@link #pack} gave, and clears it. Rows that brought their numbers had none greater than {@code brought}. */
    public void add(Bytes rows, long brought) throws IOException {
        greatest.accumulateAndGet(brought, Math::max);
        for (int at = 0; at < rows.size(); at += (int) rows.longAt(at)) {
            long origin = rows.longAt(at + Long.BYTES);
            if (origin != Event.STORED) {
                listed.set(KeyGroups.bit(origin));
            }
        }
        if (rows.size() > 0) {
            waiting.append(rows);
            rows.clear();
        }
    }

    /** Those that came from no row of the input get the last numbers. */
    public void release(IOConsumer<Row> numbered) throws IOException {
        long[] words = listed.toLongArray();
        long[] before = new long[words.length + 1];
        before[0] = greatest.get();
        for (int i = 0; i < words.length; i++) {
            before[i + 1] = before[i] + Long.bitCount(words[i]);
        }
        greatest.set(before[words.length]);
        waiting.seal();
        Bytes row = new Bytes();
        for (long at = 0; at < waiting.size(); at += row.size()) {
            waiting.read(at, (int) waiting.longAt(at), row);
            Cursor fields = new Cursor(row, Long.BYTES);
            long origin = fields.nextLong();
            int bit = KeyGroups.bit(origin);
            long number = origin == Event.STORED
                    ? greatest.incrementAndGet()
                    : before[bit >>> 6] + Long.bitCount(words[bit >>> 6] << ~bit);
            numbered.accept(fields.nextRow(layout.columns().size()).with(layout.sequence, Long.toString(number)));
        }
    }

    @Override
    public void close() throws IOException {
        waiting.close();
    }
}
