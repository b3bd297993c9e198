package zipper.spill;

import java.io.Closeable;
import java.io.IOException;
import zipper.text.Bytes;

/**
 * Tuned: the open-addressing table of {@link KeyGroups}. A slot is one word, 24 bits of the key's hash and 40 of its
 * entry's address. A matching hash is always confirmed against the key's bytes.
 */
final class HashIndex implements Closeable {
    private static final int ADDRESS_BITS = 40;
    private static final long ADDRESS_MASK = (1L << ADDRESS_BITS) - 1;

    private final Spool slots;
    private final long capacity;
    private final HashFilter filter;

    HashIndex(Scratch scratch, long entries) throws IOException {
        this.capacity = entries * 8 / 5 + 8;
        this.slots = Spool.zeros(scratch, capacity * 8);
        // One word soon lets every hash pass.
        this.filter = new HashFilter(entries, entries > scratch.mostFiltered() ? 1 : Integer.MAX_VALUE);
    }

    boolean mayHave(long hash) {
        return filter.mayHave(hash);
    }

    /** The key's slot, with the entry moved to the key; or else the free slot where the key belongs. */
    long slotOf(long hash, Bytes key, int from, int to, Entry entry) {
        for (long slot = nextMatch(home(hash), hash); ; slot = nextMatch(after(slot), hash)) {
            long address = addressIn(slot);
            if (address == KeyGroups.NONE) {
                return slot;
            }
            entry.moveTo(address);
            if (entry.hasKey(key, from, to)) {
                return slot;
            }
        }
    }

    /** The first slot from here on that is free or has this hash. */
    private long nextMatch(long from, long hash) {
        long slot = from;
        long word;
        while ((word = slots.longAt(slot * 8)) != 0 && (word & ~ADDRESS_MASK) != hash << ADDRESS_BITS) {
            slot = after(slot);
        }
        return slot;
    }

    private long home(long hash) {
        return ((hash >>> 32) * capacity) >>> 32;
    }

    private long after(long slot) {
        return slot + 1 == capacity ? 0 : slot + 1;
    }

    /** {@link KeyGroups#NONE} for a free slot. */
    long addressIn(long slot) {
        return (slots.longAt(slot * 8) & ADDRESS_MASK) - 1;
    }

    void set(long slot, long hash, long address) {
        slots.setLong(slot * 8, hash << ADDRESS_BITS | (address + 1));
        filter.add(hash);
    }

    /** Pulls the slots of these hashes into the cache, and then the entries that they lead to. It changes nothing. */
    void prefetch(long[] hashes, int count, Spool entries) {
        long[] addresses = new long[2 * count];
        for (int i = 0; i < count; i++) {
            addresses[i] = home(hashes[i]) * 8;
        }
        slots.prefetch(addresses, count);
        int found = 0;
        for (int i = 0; i < count; i++) {
            long address = addressIn(nextMatch(home(hashes[i]), hashes[i]));
            // Most entries lie in two lines of the cache.
            addresses[found] = address;
            addresses[found + 1] = address + 64;
            found += address == KeyGroups.NONE ? 0 : 2;
        }
        entries.prefetch(addresses, found);
    }

    @Override
    public void close() throws IOException {
        slots.close();
    }
}
