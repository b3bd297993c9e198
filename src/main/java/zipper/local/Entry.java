package zipper.local;

import zipper.history.Row;
import zipper.text.Bytes;

/** One thread's view of one entry of {@link KeyGroups} at a time. */
final class Entry {
    private final Spool spool;
    private final Bytes bytes = new Bytes();
    private long address;

    Entry(Spool spool) {
        this.spool = spool;
    }

    void moveTo(long target) {
        address = target;
        spool.read(address, Entries.size(spool.longAt(address)), bytes);
    }

    boolean hasPrevious() {
        return bytes.longAt(Entries.PREVIOUS) != KeyGroups.NONE;
    }

    /** Moves to the entry that was added before this one with the same key. False if there is none. */
    boolean moveToPrevious() {
        if (!hasPrevious()) {
            return false;
        }
        moveTo(bytes.longAt(Entries.PREVIOUS));
        return true;
    }

    long address() {
        return address;
    }

    long number() {
        return bytes.longAt(Entries.NUMBER);
    }

    /** The whole entry. Its key lies between {@link Entries#KEY} and {@link #payload}. */
    Bytes bytes() {
        return bytes;
    }

    /** Where the payload starts. */
    int payload() {
        return Entries.keyEnd(bytes.longAt(0));
    }

    boolean hasKey(Bytes key, int from, int to) {
        return payload() - Entries.KEY == to - from && bytes.hasAt(Entries.KEY, key, from, to);
    }

    Row key(int parts) {
        return new Row(bytes.unpack(Entries.KEY, parts));
    }
}
