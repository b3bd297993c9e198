package zipper.spill;

import zipper.history.Row;
import zipper.text.Bytes;
import zipper.text.Cursor;

/** One thread's view of one entry of {@link KeyGroups} at a time. */
public final class Entry {
    private final Spool spool;
    private final Bytes bytes = new Bytes();
    private long address;

    public Entry(Spool spool) {
        this.spool = spool;
    }

    public void moveTo(long target) {
        address = target;
        spool.read(address, Entries.size(spool.longAt(address)), bytes);
    }

    public boolean hasPrevious() {
        return bytes.longAt(Entries.PREVIOUS) != KeyGroups.NONE;
    }

    /** Moves to the entry that was added before this one with the same key. False if there is none. */
    public boolean moveToPrevious() {
        if (!hasPrevious()) {
            return false;
        }
        moveTo(bytes.longAt(Entries.PREVIOUS));
        return true;
    }

    public long address() {
        return address;
    }

    public long number() {
        return bytes.longAt(Entries.NUMBER);
    }

    /** The whole entry. Its key lies between {@link Entries#KEY} and {@link #payload}. */
    public Bytes bytes() {
        return bytes;
    }

    /** Where the payload starts. */
    public int payload() {
        return Entries.keyEnd(bytes.longAt(0));
    }

    public Cursor readPayload() {
        return new Cursor(bytes, payload());
    }

    public boolean hasKey(Bytes key, int from, int to) {
        return payload() - Entries.KEY == to - from && bytes.hasAt(Entries.KEY, key, from, to);
    }

    public Row key(int parts) {
        return bytes.unpack(Entries.KEY, parts);
    }
}
