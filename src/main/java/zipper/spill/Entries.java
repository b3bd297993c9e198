package zipper.spill;

import zipper.history.Row;
import zipper.text.Bytes;

/**
 * Entries on their way into {@link KeyGroups}. Each is three words (its size and its key's size, the address of the
 * key's previous entry, a number for the caller), then the key, then a payload. Key and payload go into {@link #bytes}.
 */
public final class Entries {
    public static final int PREVIOUS = 8;
    public static final int NUMBER = 16;
    public static final int KEY = 24;

    private final Bytes bytes = new Bytes();
    private int count;
    private int start;
    private int keyEnd;

    public Bytes bytes() {
        return bytes;
    }

    public int count() {
        return count;
    }

    public void begin(long number) {
        start = bytes.extend(KEY);
        bytes.setLong(start + PREVIOUS, KeyGroups.NONE);
        bytes.setLong(start + NUMBER, number);
    }

    public boolean isKeyBlank() {
        return bytes.isBlankFrom(start + KEY);
    }

    /** Of the entry that was begun. */
    public Row key(int parts) {
        return bytes.unpack(start + KEY, parts);
    }

    public void endKey() {
        keyEnd = bytes.size();
    }

    public void end() {
        bytes.setLong(start, (long) (keyEnd - start) << 32 | (bytes.size() - start));
        count++;
    }

    /** Adds an entry that has no payload. */
    public void add(long number, Bytes key) {
        add(number, key, key.size());
    }

    /** Adds a record whose key ends at that index, with the rest as its payload. */
    public void add(long number, Bytes record, int keyLength) {
        begin(number);
        bytes.add(record.array(), 0, keyLength);
        endKey();
        bytes.add(record.array(), keyLength, record.size());
        end();
    }

    /** Takes back the entry that was begun. */
    public void abandon() {
        bytes.truncate(start);
    }

    public void clear() {
        bytes.clear();
        count = 0;
    }

    public static int size(long firstWord) {
        return (int) firstWord;
    }

    /** Counted from the entry's start. */
    public static int keyEnd(long firstWord) {
        return (int) (firstWord >>> 32);
    }
}
