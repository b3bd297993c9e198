package zipper.input.changelog;

import java.time.Instant;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a message says has happened to a table. */
sealed interface Change {
    TableName table();

    enum Operation {
        INSERT,
        UPDATE,
        DELETE;

        final String label = name().toLowerCase(Locale.ROOT);
    }

    /**
     * What happened to one row.
     *
     * @param values the row as it is now or, if it is deleted, as it was
     * @param old some or all of the values before an update
     * @param decoders by column; none where the message gives no types
     */
    record OfRow(
            TableName table,
            Operation operation,
            @Nullable Instant time,
            @Nullable String position,
            Message values,
            @Nullable Message old,
            Function<String, @Nullable Decoder> decoders)
            implements Change {}

    /** Rows come or go that the log does not list. {@code statement} names the cause, such as TRUNCATE. */
    record Unlisted(TableName table, String statement) implements Change {}
}
