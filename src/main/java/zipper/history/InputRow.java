package zipper.history;

import org.jspecify.annotations.Nullable;

/**
 * One row of an input, in the table's terms.
 *
 * @param rank its values in the {@code latest-by} columns
 * @param place its file and line
 * @param order grows with its position in the input
 */
public record InputRow(Row values, boolean deletes, Row rank, long place, long order) {
    public InputRow with(Row others) {
        return new InputRow(others, deletes, rank, place, order);
    }

    /** Its values, or null if it deletes its key. */
    public @Nullable Row unlessDeleted() {
        return deletes ? null : values;
    }
}
