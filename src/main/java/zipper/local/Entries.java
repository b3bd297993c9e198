package zipper.local;

import zipper.text.Bytes;

/**
 * Entries on their way into {@link KeyGroups}. Each is three words (its size and its key's size, the address of the
 * key's previous entry, a number for the caller), then the key, then a payload. Key and payload go into {@link #bytes}.
 */
final class Entries {
    static final int PREVIOUS = 8;
    static final int NUMBER = 16;
    static final int KEY = 24;

    private final Bytes bytes = new Bytes();
    private int count;
    private int start;
    private int keyEnd;

    Bytes bytes() {
        return bytes;
    }

    int count() {
        return count;
    }

    void begin(long number) {
        start = bytes.extend(KEY);
        bytes.setLong(start + PREVIOUS, KeyGroups.NONE);
        bytes.setLong(start + NUMBER, number);
    }

    boolean isKeyBlank() {
        return bytes.isBlankFrom(start + KEY);
    }

    void endKey() {
        keyEnd = bytes.size();
    }

    void end() {
        bytes.setLong(start, (long) (keyEnd - start) << 32 | (bytes.size() - start));
        count++;
    }

    /** Takes back the entry that was begun. */
    void abandon() {
        bytes.truncate(start);
    }

    void clear() {
        bytes.clear();
        count = 0;
    }

    static int size(long firstWord) {
        return (int) firstWord;
    }

    /** Counted from the entry's start. */
    static int keyEnd(long firstWord) {
        return (int) (firstWord >>> 32);
    }
}
