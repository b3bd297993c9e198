package zipper.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;

/**
 * A growing byte array, which also holds values <em>packed</em>: each as its UTF-8 and one byte that UTF-8 never
 * uses. Packed values are equal exactly when their bytes are, however the files quoted them.
 */
public final class Bytes {
    static final byte END_OF_VALUE = (byte) 0xFF;
    private static final byte NULL = (byte) 0xFE;
    private static final int MOST_KEPT = 4 << 20;

    private byte[] array = new byte[256];
    private int size;

    /** Valid up to {@link #size}, until the next addition. */
    public byte[] array() {
        return array;
    }

    public int size() {
        return size;
    }

    /** Also lets go of the room that a huge record needed. */
    public void clear() {
        size = 0;
        if (array.length > MOST_KEPT) {
            array = new byte[256];
        }
    }

    /** Adds {@code length} bytes for the caller to fill, and returns where they start. */
    public int extend(int length) {
        int from = size;
        size += length;
        if (size > array.length - EightBytes.SLACK) {
            array = Arrays.copyOf(array, size + Math.min(size, MOST_KEPT) + EightBytes.SLACK);
        }
        return from;
    }

    public void add(byte value) {
        int at = extend(1);
        array[at] = value;
    }

    public void add(byte[] bytes) {
        add(bytes, 0, bytes.length);
    }

    public void add(byte[] bytes, int from, int to) {
        int at = extend(to - from);
        System.arraycopy(bytes, from, array, at, to - from);
    }

    public void addLong(long value) {
        setLong(extend(8), value);
    }

    public void setLong(int index, long value) {
        EightBytes.put(array, index, value);
    }

    public long longAt(int index) {
        return EightBytes.at(array, index);
    }

    public void pack(@Nullable String value) {
        if (value != null) {
            add(value.getBytes(UTF_8));
        }
        add(value == null ? NULL : END_OF_VALUE);
    }

    /** The source must have {@link EightBytes#SLACK}. */
    public void pack(byte[] bytes, int from, int to) {
        int length = to - from;
        int at = extend(length + 1);
        if (length <= 16) {
            // Most values are short, and two words are copied quicker than a call is made.
            EightBytes.put(array, at, EightBytes.at(bytes, from));
            EightBytes.put(array, at + 8, EightBytes.at(bytes, from + 8));
        } else {
            System.arraycopy(bytes, from, array, at, length);
        }
        array[at + length] = END_OF_VALUE;
    }

    public void pack(Row values) {
        for (int i = 0; i < values.size(); i++) {
            pack(values.get(i));
        }
    }

    /** The index of the last byte of the packed value that starts there. */
    public int endOfPacked(int start) {
        return isNullAt(start) ? start : EightBytes.indexOf(array, start, size, -1L);
    }

    /** The packed value that lies between these indexes, of which the second is that of its last byte. */
    public @Nullable String valueAt(int start, int end) {
        return isNullAt(start) ? null : new String(array, start, end - start, UTF_8);
    }

    /** Reads {@code count} packed values. */
    public Row unpack(int from, int count) {
        return new Cursor(this, from).nextRow(count);
    }

    /** Whether the packed value that starts there is NULL. */
    public boolean isNullAt(int index) {
        return array[index] == NULL;
    }

    /** Where {@code count} packed values end. */
    public int afterPacked(int from, int count) {
        int at = from;
        for (int seen = 0; seen < count && at < size; at++) {
            seen += array[at] == END_OF_VALUE || array[at] == NULL ? 1 : 0;
        }
        return at;
    }

    /** Whether the packed values from {@code from} to the end are all NULL or empty. */
    public boolean isBlankFrom(int from) {
        for (int i = from; i < size; i++) {
            if (array[i] != END_OF_VALUE && array[i] != NULL) {
                return false;
            }
        }
        return true;
    }

    /** Whether this has, at {@code index}, the other's bytes {@code [from, to)}. */
    public boolean hasAt(int index, Bytes other, int from, int to) {
        return index + to - from <= size && Arrays.equals(array, index, index + to - from, other.array, from, to);
    }

    public long hash(int from, int to) {
        return EightBytes.hash(array, from, to - 1, array[to - 1]);
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    public void writeTo(OutputStream out) throws IOException {
        out.write(array, 0, size);
    }
}
