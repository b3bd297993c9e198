package zipper.files.parts;

import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;
import zipper.rows.Layout;
import zipper.spill.KeyGroups;
import zipper.spill.Scratch;
import zipper.spill.Spool;
import zipper.text.Bytes;

/** Holds new rows back until all are known, and then numbers them in the order of the input's rows that they came from. */
final class Numbering implements Closeable {
    private static final int HEAD = 16;

    private final Layout layout;
    private final AtomicLong greatest;
    private final Spool waiting;
    private final BitSet listed = new BitSet();

    Numbering(Layout layout, AtomicLong greatest, Scratch scratch) {
        this.layout = layout;
        this.greatest = greatest;
        this.waiting = new Spool(scratch);
    }

    /** As its length, the address of the input's entry, and its fields. */
    static void pack(Row fields, long entry, Bytes into) {
        int start = into.extend(8);
        into.addLong(entry);
        for (int i = 0; i < fields.size(); i++) {
            into.pack(fields.get(i));
        }
        into.setLong(start, into.size() - start);
    }

    /** Takes what {@link #pack} gave, and clears it. */
    void add(Bytes rows) throws IOException {
        for (int at = 0; at < rows.size(); at += (int) rows.longAt(at)) {
            if (rows.longAt(at + 8) != KeyGroups.NONE) {
                listed.set(KeyGroups.bit(rows.longAt(at + 8)));
            }
        }
        waiting.append(rows);
        rows.clear();
    }

    /** Those that came from no row of the input get the last numbers. */
    void release(IOConsumer<Row> numbered) throws IOException {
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
            int bit = KeyGroups.bit(row.longAt(8));
            @Nullable
            String[] fields = row.unpack(HEAD, layout.columns().size()).toArray();
            fields[layout.sequence()] = Long.toString(
                    row.longAt(8) == KeyGroups.NONE
                            ? greatest.incrementAndGet()
                            : before[bit >>> 6] + Long.bitCount(words[bit >>> 6] << ~bit));
            numbered.accept(new Row(fields));
        }
    }

    @Override
    public void close() throws IOException {
        waiting.close();
    }
}
