package zipper.rows;

import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.history.Row;

/** Holds one key's rows to the share of the heap that they may take, so that a refusal comes before the memory runs out. */
public final class KeyMemory {
    /** A key's stored rows and its new events may each take so much. */
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 4;

    private static final int BYTES_OF_A_STRING = 48;

    private @Nullable Row previous;
    private long bytes;

    /** Returns an equal row that shares its strings with the one before, and counts the others. */
    public Row hold(Row row, Layout layout) {
        Row last = previous;
        for (int i = 0; i < row.size(); i++) {
            String value = row.get(i);
            bytes += Integer.BYTES
                    + (value == null || (last != null && !row.differsIn(i, last))
                            ? 0
                            : BYTES_OF_A_STRING + value.length());
        }
        if (last != null && bytes > MOST_BYTES) {
            throw Failure.refused(
                    "the rows of key " + layout.describe(layout.keyOf(row))
                            + " need more than a quarter of Java's heap, which is the limit for one key.",
                    "Check that key names every column that identifies a row, or give Java more memory, as in JAVA_OPTS=-Xmx1g.");
        }
        previous = last == null ? row : row.sharing(last);
        return previous;
    }
}
