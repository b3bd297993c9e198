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
        /** It spells a number, a date or a boolean anew, or drops a long number's last digits. */
        VALUE,
        /** It moves white space, or swaps NULL and empty. */
        SPACING
    }

    private final TreeMap<Integer, Tally.ColumnChange> values = new TreeMap<>();
    private final TreeMap<Integer, Tally.ColumnChange> spacings = new TreeMap<>();
    private long[] changes = {};

    /** Counts a row of the input against the version before it. */
    void count(Row before, Row after, Comparison compared) {
        reserve(before.size());
        for (int column : compared.columns) {
            if (column < compared.table.established() && compared.differsIn(column, before, after)) {
                changes[column]++;
                Kind kind = compared.table.spelling().likeness(before.get(column), after.get(column));
                if (kind != Kind.NONE) {
                    (kind == Kind.VALUE ? values : spacings)
                            .merge(
                                    column,
                                    Tally.ColumnChange.of(before.get(column), after.get(column)),
                                    Respellings::sum);
                }
            }
        }
    }

    private void reserve(int columns) {
        if (changes.length < columns) {
            changes = Arrays.copyOf(changes, columns);
        }
    }

    /** The example with the most decimals stays, since the type that is offered must hold it. */
    private static Tally.ColumnChange sum(Tally.ColumnChange first, Tally.ColumnChange second) {
        return second.decimals() > first.decimals() ? second.plus(first) : first.plus(second);
    }

    void addAll(Respellings other) {
        reserve(other.changes.length);
        for (int column = 0; column < other.changes.length; column++) {
            changes[column] += other.changes[column];
        }
        other.values.forEach((column, change) -> values.merge(column, change, Respellings::sum));
        other.spacings.forEach((column, change) -> spacings.merge(column, change, Respellings::sum));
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
