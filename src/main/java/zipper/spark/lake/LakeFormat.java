package zipper.spark.lake;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** What differs between Iceberg and Delta. It speaks SQL alone, so zipper needs neither library to be built or run. */
interface LakeFormat {
    /** Asks the catalog anew. The newest commit comes first, and there is at least one. */
    List<Commit> history();

    /** The rows as of the newest commit of the last {@link #history}, with the columns that the table has now. */
    Dataset<Row> rows(Commit head);

    /** Does as much of a change as no reader sees. {@code merge} gives the statement for a target's name. */
    Anchor prepare(Commit head, UnaryOperator<String> merge);

    /** Commits what was prepared. */
    void publish(Anchor prepared, UnaryOperator<String> merge);

    /** Removes from the table whatever {@link #prepare} has left there. */
    default void tidy() {}

    /** The partition columns in which it would store an empty string as NULL. */
    default List<String> losingEmptyStrings() {
        return List.of();
    }

    /** Where rows outlive their deletion, each place with the statements that purge it. */
    List<String> remains();
}
