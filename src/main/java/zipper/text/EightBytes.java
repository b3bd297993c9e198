package zipper.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Tuned: works on bytes eight at a time. Every array passed here has {@link #SLACK} spare bytes at its end. */
public final class EightBytes {
    public static final int SLACK = 32;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private EightBytes() {}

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

    /** Nonzero if a byte of the word is below the bound's. The lowest bit set marks the first; others mean nothing. */
    static long below(long word, long bound) {
        return (word - bound) & ~word & HIGH_BITS;
    }

    /** As {@link #below}, for a byte that is not ASCII. */
    static long beyondAscii(long word) {
        return word & HIGH_BITS;
    }

    static int firstMatch(long matches) {
        return Long.numberOfTrailingZeros(matches) >>> 3;
    }

    /** The first index in {@code [from, to)} of the pattern's byte, or {@code to}. */
    static int indexOf(byte[] bytes, int from, int to, long pattern) {
        int i = from;
        long found;
        while ((found = below(at(bytes, i) ^ pattern, ONES)) == 0) {
            i += 8;
            if (i >= to) {
                return to;
            }
        }
        return Math.min(i + firstMatch(found), to);
    }

    /** The hash of the bytes {@code [from, to)} followed by {@code last}. */
    static long hash(byte[] bytes, int from, int to, byte last) {
        long hash = 0;
        int i = from;
        for (; to - i >= 8; i += 8) {
            hash = mix(hash ^ at(bytes, i));
        }
        return mix(mix(hash ^ first(bytes, i, to - i) ^ (last & 0xFFL) << ((to - i) << 3)));
    }

    public static long mix(long word) {
        long product = word * 0x9E3779B97F4A7C15L;
        return product ^ (product >>> 32);
    }
}
