package zipper.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Tuned: works on bytes eight at a time. Every array passed here has {@link #SLACK} spare bytes at its end. */
public final class Words {
    public static final int SLACK = 32;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Words() {}

    public static long at(byte[] bytes, int index) {
        return (long) LONGS.get(bytes, index);
    }

    static void put(byte[] bytes, int index, long word) {
        LONGS.set(bytes, index, word);
    }

    /** The first {@code length} bytes at the index, at most eight, with zeros for the rest. */
    public static long first(byte[] bytes, int index, int length) {
        return length >= 8 ? at(bytes, index) : at(bytes, index) & ((1L << (length << 3)) - 1);
    }

    static long repeat(int value) {
        return ONES * value;
    }

    /** Nonzero if the word has the pattern's byte. The lowest bit set marks the first; higher ones mean nothing. */
    static long matches(long word, long pattern) {
        long difference = word ^ pattern;
        return (difference - ONES) & ~difference & HIGH_BITS;
    }

    static int firstMatch(long matches) {
        return Long.numberOfTrailingZeros(matches) >>> 3;
    }

    /** The first index in {@code [from, to)} of the pattern's byte, or {@code to}. */
    static int indexOf(byte[] bytes, int from, int to, long pattern) {
        int i = from;
        long found;
        while ((found = matches(at(bytes, i), pattern)) == 0) {
            i += 8;
            if (i >= to) {
                return to;
            }
        }
        return Math.min(i + firstMatch(found), to);
    }

    public static long hash(byte[] bytes, int from, int to) {
        long hash = to - from;
        int i = from;
        do {
            hash = (hash ^ first(bytes, i, to - i)) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 32;
            i += 8;
        } while (i < to);
        hash *= 0xD6E8FEB86659FD93L;
        return hash ^ (hash >>> 32);
    }
}
