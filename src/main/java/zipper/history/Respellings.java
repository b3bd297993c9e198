package zipper.history;

import java.io.Serializable;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;

/** Of each column's changes, those that only write the old value in another way. */
public final class Respellings implements Serializable {
    private static final long serialVersionUID = 1;

    /** People do correct white space by hand, a few values at a time. */
    private static final int FEWEST_SPACINGS = 10;

    /** What a change does. */
    public enum Kind {
        /** It is a real one. */
        NONE,
        /** It spells a number, a date or a boolean anew. */
        VALUE,
        /** It drops a long number's last digits. */
        LOSS,
        /** It moves white space, or swaps NULL and empty. */
        SPACING
    }

    private final TreeMap<Integer, Tally.ColumnChange> values = new TreeMap<>();
    private final TreeMap<Integer, Tally.ColumnChange> spacings = new TreeMap<>();
    private long[] changes = {};

    /** Counts a row of the input against the version before it. */
    void count(Row before, Row after, Comparison compared) {
        count(before, after, compared, true);
    }

    /** For columns whose spelling opens no version. Their digits must not be lost all the same. */
    void countLosses(Row before, Row after, Comparison compared) {
        count(before, after, compared, false);
    }

    private void count(Row before, Row after, Comparison compared, boolean spellingMatters) {
        reserve(before.size());
        for (int column : compared.columns) {
            if (column < compared.table.established() && compared.differsIn(column, before, after)) {
                changes[column]++;
                Kind kind = compared.table.spelling().likeness(before.get(column), after.get(column));
                if (spellingMatters ? kind != Kind.NONE : kind == Kind.LOSS) {
                    (kind == Kind.SPACING ? spacings : values)
                            .merge(
                                    column,
                                    Tally.ColumnChange.of(before.get(column), after.get(column)),
                                    Tally.ColumnChange::plus);
                }
            }
        }
    }

    private void reserve(int columns) {
        if (changes.length < columns) {
            changes = Arrays.copyOf(changes, columns);
        }
    }

    void addAll(Respellings other) {
        reserve(other.changes.length);
        for (int column = 0; column < other.changes.length; column++) {
            changes[column] += other.changes[column];
        }
        other.values.forEach((column, change) -> values.merge(column, change, Tally.ColumnChange::plus));
        other.spacings.forEach((column, change) -> spacings.merge(column, change, Tally.ColumnChange::plus));
    }

    /** The columns in which they are more than half of the changes. */
    public SortedMap<Integer, Tally.ColumnChange> prevailing() {
        SortedMap<Integer, Tally.ColumnChange> found = new TreeMap<>(values);
        spacings.forEach((column, change) -> {
            if (change.keys() >= FEWEST_SPACINGS) {
                found.merge(column, change, (a, b) -> a.keys() >= b.keys() ? a.plus(b) : b.plus(a));
            }
        });
        found.entrySet().removeIf(column -> 2 * column.getValue().keys() <= changes[column.getKey()]);
        return found;
    }

    public long changes(int column) {
        return changes[column];
    }
}
