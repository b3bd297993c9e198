package zipper.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Log;
import zipper.history.Mode;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.settings.RuleSettings;
import zipper.settings.Settings;
import zipper.spark.catalog.CatalogTable;
import zipper.spark.catalog.Suitability;

/** Picks a day's rows of the input table, and says whether they have arrived. */
final class InputSelection {
    private static final String PARTITION_NAME = "_zipper_partition";

    final String name;
    private final Settings settings;
    private final String condition;
    private final @Nullable String query;
    private final CatalogTable table;

    InputSelection(SparkSession spark, Settings settings, long day) {
        this.settings = settings;
        this.name = settings.input().requiredSource().fill(day);
        this.condition = settings.input().where().fill(day);
        this.query = settings.input().query() == null
                ? null
                : settings.input().query().select(day);
        this.table = new CatalogTable(spark, name);
    }

    /** Throws unless they are there, and Spark reads them right. */
    Dataset<Row> read(Layout layout) throws IOException {
        if (!table.exists()) {
            throw Failure.noInput("the catalog has no input table " + name + ".");
        }
        table.describe();
        List<String> partitions = possiblePartitions();
        if (mayPickPartitions() && partitions.isEmpty() && rows().isEmpty()) {
            throw Failure.noInput(name + " has no partition where " + condition + ".");
        }
        new Suitability(table).requireReadable(partitions);
        return selected().drop(idlePartitionColumns(layout));
    }

    /** For a backfill, which has no other way to tell which days an unpartitioned input has. */
    boolean hasArrived() {
        if (!table.exists()) {
            return false;
        }
        table.describe();
        Dataset<Row> picked = pickedPartitions();
        if (picked != null) {
            return !picked.isEmpty();
        }
        return queryPicksTheDay() ? !selected().isEmpty() : condition.isEmpty() || !rows().isEmpty();
    }

    private boolean mayPickPartitions() {
        return !condition.isEmpty() && !table.partitionColumns().isEmpty() && table.lake() == null;
    }

    /** Null unless the condition is on partition columns alone. */
    private @Nullable Dataset<Row> pickedPartitions() {
        return mayPickPartitions() ? partitionsWhere(condition, false) : null;
    }

    private boolean queryPicksTheDay() {
        return settings.input().query() != null
                && settings.input().query().pattern().hasDate()
                && !settings.input().requiredSource().hasDate()
                && !settings.input().where().pattern().hasDate();
    }

    /** The condition may name other columns too. With those NULL, it is false where the partition alone rules it out. */
    private List<String> possiblePartitions() {
        if (table.partitionColumns().isEmpty() || !table.listsPartitions()) {
            return List.of();
        }
        Dataset<Row> possible =
                condition.isEmpty() ? null : partitionsWhere("(" + condition + "\n) IS NOT FALSE", true);
        return (possible == null ? partitions(false) : possible)
                .select(PARTITION_NAME)
                .as(Encoders.STRING())
                .collectAsList();
    }

    /** They go by the table's name, as its columns may be written with it. An alias can have no database. */
    private @Nullable Dataset<Row> partitionsWhere(String test, boolean withOtherColumns) {
        String qualifier = "(?i)([\\w`]+\\.)+(?=`?" + Pattern.quote(table.bareName()) + "`?\\.)";
        return filtered(
                partitions(withOtherColumns).alias(table.bareName()),
                test.replaceAll("(?s)('(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\")|" + qualifier, "$1"));
    }

    /** One row a partition. */
    private Dataset<Row> partitions(boolean withOtherColumns) {
        List<Column> values = new ArrayList<>(List.of(col("partition").as(PARTITION_NAME)));
        for (StructField field : table.rows().schema().fields()) {
            int position = table.partitionColumns().indexOf(field.name());
            String escaped = "substring_index(split(`partition`, '/')[" + position + "], '=', -1)";
            if (position >= 0) {
                values.add(expr("try_cast(url_decode(replace(" + escaped + ", '+', '%2B')) AS "
                                + field.dataType().sql() + ")")
                        .as(field.name()));
            } else if (withOtherColumns) {
                values.add(lit(null).cast(field.dataType()).as(field.name()));
            }
        }
        return table.partitions().select(values.toArray(Column[]::new));
    }

    /** Null if the condition does not apply to these columns. */
    private static @Nullable Dataset<Row> filtered(Dataset<Row> rows, String condition) {
        try {
            // Without the brackets, Spark takes a stray last word for an alias.
            return condition.isEmpty() ? rows : rows.where("(" + condition + "\n)");
        } catch (Exception failure) {
            // Scala throws this checked exception without declaring it.
            if (failure instanceof AnalysisException) {
                Log.detail(String.valueOf(failure.getMessage()));
                return null;
            }
            throw failure;
        }
    }

    private Dataset<Row> rows() {
        Dataset<Row> rows = filtered(table.rows(), condition);
        if (rows == null) {
            throw Failure.usage(
                    "input-where is no condition on the columns of " + name + ": " + condition,
                    "Write it as in SQL, such as dt = '{date}'. -v shows Spark's own message.");
        }
        return rows;
    }

    /** The rows, or what {@code input-query} makes of them. */
    private Dataset<Row> selected() {
        if (query == null) {
            return rows();
        }
        rows().createOrReplaceTempView("input");
        try {
            // As a subquery it cannot be a statement that writes.
            return table.spark().sql("SELECT * FROM (" + query + "\n)");
        } catch (Exception failure) {
            if (failure instanceof AnalysisException wrong) {
                throw Failure.usage(
                        "input-query failed: "
                                + wrong.getSimpleMessage()
                                        .strip()
                                        .lines()
                                        .findFirst()
                                        .orElse(""),
                        "Correct it. Spark runs it, and sees the day's rows as a table named input.");
            }
            throw failure;
        } finally {
            table.spark().catalog().dropTempView("input");
        }
    }

    /** No folder or partition shows that the rows of a view or a query have arrived. An empty snapshot meets a guard of its own. */
    void requireRows(InputRules rules, LongSupplier count) {
        boolean mayBeEmpty = rules.purpose() == InputRules.Purpose.RETRY
                || settings.input().expectedRows() != null
                || rules.mode() == Mode.SNAPSHOT;
        boolean hidesArrival =
                table.isView() || queryPicksTheDay() || (!condition.isEmpty() && pickedPartitions() == null);
        if (!mayBeEmpty && hidesArrival && count.getAsLong() == 0) {
            rules.doubts()
                    .add(
                            Guard.EMPTY_SELECTION,
                            (table.isView() ? "the view " + name : queryPicksTheDay() ? "input-query" : "input-where")
                                    + " selects no rows, so the day's rows may not be there yet.",
                            "Wait for them. If the night was empty, pass --expect-rows 0.");
        }
    }

    /** A partition column only picks the rows, unless the table or a setting has a use for it. */
    private String[] idlePartitionColumns(Layout layout) {
        RuleSettings rules = settings.rules();
        Names used = new Names(Stream.of(
                        layout.columns(),
                        rules.exclude(),
                        settings.input().renames().keySet(),
                        rules.latestBy(),
                        Collections.singleton(rules.deleteColumn()))
                .<String>flatMap(Collection::stream)
                .filter(Objects::nonNull)
                .toList());
        return table.partitionColumns().stream()
                .filter(column -> !used.has(column))
                .toArray(String[]::new);
    }
}
