package zipper.spill;

/** Tuned: a quick test that is true for every hash that was added, and for few others. Each hash lies in one word. */
public final class HashFilter {
    private final long[] words;

    /** It has up to 16 bits for each of so many hashes, and no more than {@code mostWords} words. */
    public HashFilter(long hashes, int mostWords) {
        this.words = new long[Integer.highestOneBit((int) Math.min(hashes / 4 + 1, mostWords))];
    }

    /** Not for two threads at once. */
    public void add(long hash) {
        words[word(hash)] |= bits(hash);
    }

    public boolean mayHave(long hash) {
        long bits = bits(hash);
        return (words[word(hash)] & bits) == bits;
    }

    private int word(long hash) {
        return (int) (hash >>> 32) & (words.length - 1);
    }

    private static long bits(long hash) {
        return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12);
    }
}
