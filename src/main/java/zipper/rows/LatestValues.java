package zipper.rows;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;
import zipper.history.InputRow;
import zipper.history.Kept;
import zipper.history.Row;

/** Finds, for each column, the latest of a key's rows that has a value there and does not keep one. They come in any order. */
final class LatestValues {
    private final Comparator<InputRow> ranks;
    private final @Nullable InputRow[] latest;

    /** A row that ties with the latest, and has another value. */
    private final @Nullable InputRow[] rivals;

    /** Any placeholder that the column had, so that it is noticed if no row has the value. */
    private final @Nullable String[] placeholders;

    /** Two rows that {@code latest-by} does not order. */
    record Tie(InputRow winner, InputRow loser) {}

    LatestValues(Comparator<InputRow> ranks, int columns) {
        this.ranks = ranks;
        this.latest = new InputRow[columns];
        this.rivals = new InputRow[columns];
        this.placeholders = new String[columns];
    }

    /** A delete has the last word on every column. */
    void enter(InputRow row) {
        IdentityHashMap<InputRow, Integer> orders = new IdentityHashMap<>(4);
        for (int column = 0; column < latest.length; column++) {
            String value = row.values().get(column);
            InputRow held = latest[column];
            if (Kept.is(value)) {
                placeholders[column] = Kept.MISSING.equals(value) ? placeholders[column] : value;
                continue;
            }
            int order = held == null ? 1 : orders.computeIfAbsent(held, other -> ranks.compare(row, other));
            if (order > 0) {
                latest[column] = row;
                rivals[column] = null;
            } else if (order == 0 && held != null) {
                boolean isLater = row.order() > held.order();
                latest[column] = isLater ? row : held;
                if (row.deletes() != held.deletes()
                        || (!row.deletes() && row.values().differsIn(column, held.values()))) {
                    rivals[column] = isLater ? held : row;
                }
            }
        }
    }

    /** The last of all the rows, with what the others give it. */
    InputRow filled(InputRow last) {
        @Nullable String[] values = last.values().toArray();
        for (int column = 0; column < values.length; column++) {
            InputRow source = latest[column];
            if (source != null) {
                values[column] = Kept.following(values[column], source.unlessDeleted(), column);
            } else if (placeholders[column] != null) {
                values[column] = placeholders[column];
            }
        }
        return last.with(new Row(values));
    }

    /** Null unless a value that the last row keeps could come from either of two rows. */
    @Nullable
    Tie tieBefore(InputRow last) {
        for (int column = 0; column < latest.length; column++) {
            InputRow rival = rivals[column];
            if (rival != null && Kept.is(last.values().get(column))) {
                return new Tie(requireNonNull(latest[column]), rival);
            }
        }
        return null;
    }
}
