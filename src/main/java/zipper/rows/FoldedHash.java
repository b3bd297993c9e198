package zipper.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;
import zipper.schema.Respelling;
import zipper.text.Bytes;
import zipper.text.EightBytes;

/**
 * Tuned: hashes a key's bytes so that all its spellings get one hash. A scan asks for it at every row, so ASCII and
 * Chinese are folded in place. A test holds it to {@link Respelling#folded}.
 */
public final class FoldedHash {
    public static final long OF_NULL = 1;

    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final long CASE_BITS = 0x2020202020202020L;

    private FoldedHash() {}

    public static long of(Row key) {
        long hash = 0;
        for (int i = 0; i < key.size(); i++) {
            hash = combine(hash, ofPart(key.get(i)));
        }
        return hash;
    }

    /** Of the packed key between these indexes. */
    public static long of(Bytes packed, int from, int to) {
        long hash = 0;
        for (int start = from, end; start < to; start = end) {
            end = packed.afterPacked(start, 1);
            hash = combine(hash, packed.isNullAt(start) ? OF_NULL : ofPart(packed.array(), start, end - 1));
        }
        return hash;
    }

    /** What a filter and an index keep of a hash. */
    public static int shortened(long hash) {
        return (int) (hash >>> 32);
    }

    /** A key's hash starts at zero, and takes in each part's in turn. */
    public static long combine(long hash, long part) {
        return EightBytes.mix(hash ^ part);
    }

    public static long ofPart(@Nullable String part) {
        if (part == null) {
            return OF_NULL;
        }
        byte[] bytes = Respelling.folded(part).getBytes(UTF_8);
        return hash(Arrays.copyOf(bytes, bytes.length + EightBytes.SLACK), 0, bytes.length);
    }

    /** The array must have {@link EightBytes#SLACK}. */
    public static long ofPart(byte[] bytes, int start, int end) {
        boolean isPlain =
                start == end || (bytes[start] > ' ' && bytes[end - 1] > ' ' && !hasHighBit(bytes, start, end));
        if (!isPlain && needsDecoding(bytes, start, end)) {
            return ofPart(new String(bytes, start, end - start, UTF_8));
        }
        int zeros = end;
        while (zeros > start && bytes[zeros - 1] == '0') {
            zeros--;
        }
        int to = zeros > start + 1 && zeros < end && bytes[zeros - 1] == '.' ? zeros - 1 : end;
        if (to - start > 1 && bytes[start] == '-' && bytes[start + 1] == '0') {
            return ofPart(new String(bytes, start, end - start, UTF_8));
        }
        int from = start;
        while (from < to - 1 && bytes[from] == '0') {
            from++;
        }
        return hash(bytes, from, to);
    }

    private static boolean hasHighBit(byte[] bytes, int from, int to) {
        long all = 0;
        for (int i = from; i < to; i += 8) {
            all |= EightBytes.first(bytes, i, to - i);
        }
        return (all & HIGH_BITS) != 0;
    }

    /** The characters whose first byte is E4 to E9 are ideographs, which have no case and are no space. */
    private static boolean needsDecoding(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            int next = bytes[i] & 0xFF;
            if ((next >= 0xC0 && (next < 0xE4 || next > 0xE9)) || (next <= ' ' && (i == from || i == to - 1))) {
                return true;
            }
        }
        return false;
    }

    private static long hash(byte[] bytes, int from, int to) {
        long hash = (long) to - from;
        for (int i = from; i < to; i += 8) {
            long word = EightBytes.first(bytes, i, to - i);
            hash = EightBytes.mix(EightBytes.mix(hash) ^ (word | (~word >>> 2 & CASE_BITS)));
        }
        return hash;
    }
}
