package zipper.rows;

import org.jspecify.annotations.Nullable;
import zipper.history.Mentions;
import zipper.history.Row;

/**
 * One row of an input, in the table's terms.
 *
 * @param rank its value in the {@code latest-by} column
 * @param place grows with the row's position in the input
 */
public record InputRow(
        Row values, boolean deletes, @Nullable String rank, long place) {
    public Mentions mentions() {
        return Mentions.listing(deletes ? null : values);
    }
}
