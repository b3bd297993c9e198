package zipper.ledger;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a table that is changed in place: the number of its rows, and the sum of their hashes. Each change
 * updates it from its own edits.
 */
public record Fingerprint(long rows, long sum) {
    public static final Fingerprint EMPTY = new Fingerprint(0, 0);

    /** A row's hash does not depend on the order of its columns. A NULL adds nothing, so an added column changes none. */
    public static Fingerprint ofRow(long[] columnHashes, IntFunction<@Nullable String> values) {
        long hash = 0;
        for (int i = 0; i < columnHashes.length; i++) {
            String value = values.apply(i);
            hash += value == null ? 0 : hash(columnHashes[i], value);
        }
        return new Fingerprint(1, stir(hash));
    }

    public static long hashOfColumn(String name) {
        return hash(0, name.toLowerCase(Locale.ROOT));
    }

    /** FNV-1a over UTF-16 units. It is stored, so it must never change. */
    private static long hash(long seed, String text) {
        long hash = seed ^ 0xCBF29CE484222325L;
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x100000001B3L;
        }
        return stir(hash);
    }

    /** The last step of SplitMix64. */
    private static long stir(long word) {
        long first = (word ^ (word >>> 30)) * 0xBF58476D1CE4E5B9L;
        long second = (first ^ (first >>> 27)) * 0x94D049BB133111EBL;
        return second ^ (second >>> 31);
    }

    public Fingerprint plus(Fingerprint other) {
        return new Fingerprint(rows + other.rows, sum + other.sum);
    }

    public Fingerprint minus(Fingerprint other) {
        return new Fingerprint(rows - other.rows, sum - other.sum);
    }

    public boolean isEmpty() {
        return rows == 0 && sum == 0;
    }

    public Contents contents() {
        return Contents.of(List.of(Part.ofFile("", rows, HexFormat.of().toHexDigits(sum), 0)));
    }

    public static Fingerprint of(Contents contents) {
        return contents.parts().isEmpty()
                ? EMPTY
                : new Fingerprint(
                        contents.size(),
                        HexFormat.fromHexDigitsToLong(contents.parts().get(0).checksum()));
    }
}
