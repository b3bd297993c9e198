package zipper.history;

import org.jspecify.annotations.Nullable;
import zipper.history.Tally.Count;

/**
 * The values of a partial update that mean "as before". Until the row before is known, each is a marker in its row.
 * A marker starts with a character that Unicode sets aside for a program's own use, and none is ever stored.
 */
public final class Kept {
    public static final String MARK = "\uFDD0zipper-kept:";

    /** For a value that the input lacks. It is NULL if there is no row before. */
    public static final String MISSING = MARK + "missing";

    private static final String PLACEHOLDER = MARK + "placeholder:";

    /** A placeholder that follows a delete, so that no earlier row can fill it. */
    private static final String ORPHAN = MARK + "orphan:";

    private Kept() {}

    /** For a text that stands in for a real value. {@code origin} names its place and its column. */
    public static String placeholder(String origin) {
        return PLACEHOLDER + origin;
    }

    public static boolean is(@Nullable String value) {
        return value != null && value.startsWith(MARK);
    }

    public static boolean isIn(Row row) {
        for (int i = 0; i < row.size(); i++) {
            if (is(row.get(i))) {
                return true;
            }
        }
        return false;
    }

    /** Whether an earlier row could still fill it. */
    private static boolean awaits(@Nullable String value) {
        return value != null && value.startsWith(MARK) && !value.startsWith(ORPHAN);
    }

    /** Fills a row from an earlier one of its load, which is null for a delete. What that keeps too stays a marker. */
    public static Row following(Row row, @Nullable Row earlier) {
        if (!isIn(row)) {
            return row;
        }
        @Nullable String[] values = row.toArray();
        for (int i = 0; i < values.length; i++) {
            values[i] = following(values[i], earlier, i);
        }
        return new Row(values);
    }

    /** The same for one value, which stands in that column. */
    public static @Nullable String following(@Nullable String value, @Nullable Row earlier, int column) {
        if (value == null || !awaits(value)) {
            return value;
        }
        if (earlier == null) {
            return value.equals(MISSING) ? null : ORPHAN + origin(value);
        }
        return MISSING.equals(earlier.get(column)) ? value : earlier.get(column);
    }

    /** Leaves no marker. {@code before} is the stored row that it follows, or null if there is none. */
    static Row settled(Row row, @Nullable Row before, Tally tally) {
        Row settled = row;
        for (int i = 0; i < row.size(); i++) {
            if (is(row.get(i))) {
                String value = following(row.get(i), before, i);
                if (value != null && value.startsWith(ORPHAN)) {
                    tally.remarks(Remark.UNSEEN).add(() -> origin(value));
                }
                settled = settled.with(i, is(value) ? null : value);
                tally.count(Count.KEPT);
            }
        }
        return settled;
    }

    private static String origin(String marker) {
        return marker.substring(marker.indexOf(':', MARK.length()) + 1);
    }
}
