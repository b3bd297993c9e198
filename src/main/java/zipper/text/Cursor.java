package zipper.text;

import org.jspecify.annotations.Nullable;
import zipper.history.Row;

/** Reads back, in order, what was added to some {@link Bytes}. */
public final class Cursor {
    private final Bytes bytes;
    private int at;

    public Cursor(Bytes bytes, int from) {
        this.bytes = bytes;
        this.at = from;
    }

    public boolean hasMore() {
        return at < bytes.size();
    }

    public long nextLong() {
        at += Long.BYTES;
        return bytes.longAt(at - Long.BYTES);
    }

    public @Nullable String nextValue() {
        int start = at;
        at = bytes.endOfPacked(start) + 1;
        return bytes.valueAt(start, at - 1);
    }

    /** So many packed values. Any that the bytes end before are NULL. */
    public Row nextRow(int count) {
        @Nullable String[] values = new String[count];
        for (int i = 0; i < count && hasMore(); i++) {
            values[i] = nextValue();
        }
        return new Row(values);
    }
}
