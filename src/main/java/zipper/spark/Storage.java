package zipper.spark;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Guards;
import zipper.history.Rule;
import zipper.ledger.Contents;

/** How a table keeps its rows. A Hive table has parts that are replaced, and a lake's table is changed in place. */
interface Storage {
    /** What staging a rule's results came to. {@code rows} are the table's as it would then be. */
    record Written(Contents contents, long rowGrowth, Set<String> partsRead, Dataset<Row> rows) {}

    /** With their columns numbered, as {@link TableColumns#opened} has them. */
    Dataset<Row> rows();

    Contents contents() throws IOException;

    /** As in {@link Table}. */
    default boolean plainlyDiffersFrom(Contents recorded) throws IOException {
        return !contents().matches(recorded);
    }

    /** Holds for every row that ends no earlier than this, and lets Spark skip the files of most others. */
    Column endingFrom(long time);

    /** Learns from a check of every row, which counted so many in each partition. */
    void checked(Map<String, Long> counted);

    /** What a rule must hand over for each key. */
    KeyRows keyRows();

    /** Stages the results of a rule that has seen the {@code concerned} rows. */
    Written stage(Rule rule, Column concerned, Dataset<Row> results, KeyEditor.Totals totals, boolean dryRun)
            throws IOException;

    /** As {@link LockedTable#stageSwap}. */
    default void stageSwap(boolean dryRun) throws IOException {}

    /** As {@link LockedTable#beginRepair}. */
    int beginRepair(Guards guards, boolean dryRun) throws IOException;

    /** Moves on to the live ledger's contents. A dry run has them in {@code rehearsed}; it is null after a commit. */
    void advance(@Nullable Dataset<Row> rehearsed);
}
