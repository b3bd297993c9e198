package zipper.spark;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;
import static zipper.history.Period.FOREVER;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Grain;
import zipper.history.Period;
import zipper.history.Row;
import zipper.history.Version;
import zipper.rows.FoldedHash;
import zipper.rows.Layout;
import zipper.rows.Partitions;
import zipper.schema.Names;
import zipper.settings.TableSettings;
import zipper.spark.catalog.TextSyntax;
import zipper.time.TimeFormat;

/**
 * The table's columns as Spark expressions. Data sets here name them {@code c0}, {@code c1} and so on, so that no name
 * of the user's is ever parsed.
 */
final class TableColumns implements Serializable {
    private static final long serialVersionUID = 1;

    private static final String PARTITION = "partition";

    private final Layout layout;
    private final @Nullable ColumnType partition;
    private final ArrayList<ColumnType> types = new ArrayList<>();

    /** A test of a version's period, run on the executors. */
    interface PeriodTest extends Predicate<Period>, Serializable {}

    TableColumns(TableSettings settings, StructType schema) {
        boolean ownPartition = settings.partitionColumn() != null && !settings.partitionIsEnd();
        List<StructField> fields = List.of(schema.fields()).subList(0, schema.size() - (ownPartition ? 1 : 0));
        this.layout =
                new Layout(settings, fields.stream().map(StructField::name).toList());
        fields.stream().map(ColumnType::of).forEach(types::add);
        this.partition = settings.partitionColumn() == null ? null : ColumnType.of(schema.apply(schema.size() - 1));
        for (int column : new int[] {layout.start, layout.end}) {
            ColumnType typed = types.get(column);
            String pattern = settings.dateFormat().pattern();
            if (typed.isTimestamp() && pattern.matches("yyyy-MM-dd( HH(:mm(:ss(\\.S+)?)?)?)?")) {
                types.set(column, typed.written(pattern));
            } else if (!typed.is(DataTypes.StringType)
                    && !(typed.is(DataTypes.DateType) && pattern.equals(TimeFormat.ISO))) {
                throw Failure.usage(
                        layout.columns().get(column) + " is " + typed.type().sql() + ".",
                        "Start and end must be STRING, DATE with the default date-format, or TIMESTAMP with one such as yyyy-MM-dd HH:mm:ss.");
            }
        }
    }

    /** Throws unless what zipper itself writes would read back as it is. {@code syntax} is null for ORC and Parquet. */
    void requireWritable(SparkSession spark, @Nullable TextSyntax syntax) {
        if (syntax != null && types.stream().anyMatch(ColumnType::isNested)) {
            throw Failure.usage(
                    layout.table.name() + " has an ARRAY, MAP or STRUCT column, which Hive text can garble.",
                    "Store it as ORC or Parquet.");
        }
        int[] columns = bookkeepingColumns();
        long sample = Grain.DAY.floor(Grain.SAMPLE_TIME) + Grain.DAY.ticks() / 2;
        for (long until : new long[] {layout.table.grain().floor(sample), FOREVER}) {
            @Nullable
            String[] texts = bookkeeping(
                    new Version(
                            new Row(new String[layout.business().length]),
                            layout.table.grain().floor(sample),
                            until),
                    "2015-08-21 14:00:05");
            for (int i = 0; i < columns.length; i++) {
                String text = texts[i];
                if (text != null
                        && columns[i] != Names.ABSENT
                        && (!types.get(columns[i]).holds(text, spark)
                                || (syntax != null && syntax.objectionTo(columns[i], text) != null))) {
                    throw Failure.usage(
                            layout.columns().get(columns[i]) + " cannot hold " + Wording.quoted(text) + ".",
                            "Change the column, or date-format, open-end and the statuses.");
                }
            }
            if (partition != null && texts[3] != null && !texts[3].isEmpty() && !partition.holds(texts[3], spark)) {
                throw Failure.usage(
                        layout.table.partitionColumn() + " cannot hold " + Wording.quoted(texts[3]) + ".",
                        "Change the column, or date-format and open-end.");
            }
        }
    }

    static <T> Dataset<org.apache.spark.sql.Row> numbered(Dataset<T> rows) {
        return rows.toDF(
                IntStream.range(0, rows.columns().length).mapToObj(i -> "c" + i).toArray(String[]::new));
    }

    /** The table's rows with their columns numbered, and the partition's, if there is one, beside them. */
    Dataset<org.apache.spark.sql.Row> opened(Dataset<org.apache.spark.sql.Row> named) {
        Dataset<org.apache.spark.sql.Row> rows = numbered(named);
        if (partition == null) {
            return rows;
        }
        String last = "c" + (named.columns().length - 1);
        return layout.table.partitionIsEnd()
                ? rows.withColumn(PARTITION, col(last))
                        .withColumn(last, when(partitionText().notEqual(""), col(last)))
                : rows.withColumnRenamed(last, PARTITION);
    }

    /** The way back, for writing. */
    Dataset<org.apache.spark.sql.Row> stored(Dataset<org.apache.spark.sql.Row> rows) {
        if (partition == null) {
            return rows;
        }
        return layout.table.partitionIsEnd()
                ? rows.drop(PARTITION)
                : rows.withColumn(PARTITION, when(partitionText().notEqual(""), col(PARTITION)));
    }

    /** Empty for NULL, which Hive's reader spells out, and in a table that has no partitions. */
    Column partitionText() {
        Column text = col(PARTITION).cast(DataTypes.StringType);
        return partition == null
                ? lit("")
                : when(text.notEqual(Partitions.NULL), text).otherwise("");
    }

    /** Never NULL. Where it can, it is a condition that the metastore itself applies. */
    Column isIn(Collection<String> partitions) {
        return partition == null || !partition.is(DataTypes.StringType) || partitions.contains("")
                ? partitionText().isInCollection(partitions)
                : col(PARTITION).isNotNull().and(col(PARTITION).isInCollection(partitions));
    }

    /** By partition. */
    Map<String, Long> count(Dataset<org.apache.spark.sql.Row> rows) {
        return rows.groupBy(partitionText().as("value")).count().collectAsList().stream()
                .collect(Collectors.toMap(row -> row.getString(0), row -> row.getLong(1)));
    }

    Layout layout() {
        return layout;
    }

    ColumnType type(int column) {
        return types.get(column);
    }

    Column text(int column) {
        return column == Names.ABSENT
                ? lit(null).cast(DataTypes.StringType)
                : types.get(column).text(col("c" + column));
    }

    Column texts(int[] columns) {
        return array(IntStream.of(columns).mapToObj(this::text).toArray(Column[]::new));
    }

    /**
     * A hash of a row's key, which is the same for all its spellings. Whole numbers go in as they are, which spares a
     * conversion for each row.
     */
    Column keyHash() {
        return xxhash64(IntStream.of(layout.key())
                .mapToObj(i -> types.get(i).isWhole() ? col("c" + i) : folded(text(i)))
                .toArray(Column[]::new));
    }

    /** The same hash, from what {@link #texts} gives for the key. */
    Column keyHash(Column texts) {
        int[] key = layout.key();
        return xxhash64(IntStream.range(0, key.length)
                .mapToObj(i -> types.get(key[i]).isWhole()
                        ? texts.getItem(i).cast(types.get(key[i]).type())
                        : folded(texts.getItem(i)))
                .toArray(Column[]::new));
    }

    private static Column folded(Column text) {
        UDF1<@Nullable String, Long> hash = FoldedHash::ofPart;
        return udf(hash, DataTypes.LongType).apply(text);
    }

    /** The business columns with their types, as one value. */
    Column values() {
        return struct(
                IntStream.of(layout.business()).mapToObj(i -> col("c" + i)).toArray(Column[]::new));
    }

    /** Start, end, status, partition, id and the time of writing, as text. */
    Column bookkeeping() {
        return array(
                text(layout.start),
                text(layout.end),
                text(layout.status),
                partitionText(),
                text(layout.id),
                text(layout.loadedAt));
    }

    /** Of what {@link #bookkeeping} gives; null in a table that has none. */
    @Nullable
    String partition(Row bookkeeping) {
        return partition == null ? null : bookkeeping.get(3);
    }

    Column where(PeriodTest test) {
        UDF2<String, String, Boolean> function = (start, end) -> test.test(layout.period(start, end));
        return udf(function, DataTypes.BooleanType).apply(text(layout.start), text(layout.end));
    }

    /** The version in an entry that has what {@link #bookkeeping} gives. */
    Version version(org.apache.spark.sql.Row entry, Row values, long place) {
        Row dates = row(entry, "bookkeeping");
        Period period = layout.period(dates.get(0), dates.get(1));
        boolean strayed = partition != null
                && !layout.endsIn(requireNonNull(dates.get(3))).include(period.until());
        return new Version(
                values,
                period,
                place,
                strayed || !layout.agrees(dates.get(2), period.until()),
                new Row(dates.get(4), null));
    }

    /** What {@link #bookkeeping} is for a version that is written now. */
    @Nullable
    String[] bookkeeping(Version version, String now) {
        long until = version.until();
        requireOnTheClock(layout.start, version.from());
        if (until != FOREVER) {
            requireOnTheClock(layout.end, layout.writtenEnd(until));
        }
        Row fields = layout.fields(version, now);
        @Nullable
        String[] texts = IntStream.of(bookkeepingColumns())
                .mapToObj(column -> column == Names.ABSENT ? null : fields.get(column))
                .toArray(String[]::new);
        texts[3] = layout.partitionOf(until);
        return texts;
    }

    /** Where the row has each of {@link #bookkeeping}. */
    private int[] bookkeepingColumns() {
        return new int[] {layout.start, layout.end, layout.status, Names.ABSENT, layout.id, layout.loadedAt};
    }

    /** Spark would move such a time an hour on. */
    private void requireOnTheClock(int column, long time) {
        if (types.get(column).is(DataTypes.TimestampType)) {
            layout.requireOnTheClock(column, time);
        }
    }

    /** The text of an instant depends on the session's zone. */
    boolean hasInstantIn(int... columns) {
        return IntStream.of(columns).anyMatch(column -> types.get(column).is(DataTypes.TimestampType));
    }

    /** The table's columns, from what {@link #values} and {@link #bookkeeping} give. */
    Column[] columns(Column values, Column bookkeeping) {
        List<Integer> kept = IntStream.of(bookkeepingColumns()).boxed().toList();
        Stream<Column> own = IntStream.range(0, types.size())
                .mapToObj(i -> (kept.contains(i)
                                ? bookkeeping
                                        .getItem(kept.indexOf(i))
                                        .cast(types.get(i).type())
                                : values.getField("c" + i))
                        .as("c" + i));
        Column value = bookkeeping.getItem(3);
        return Stream.concat(
                        own,
                        Stream.ofNullable(partition)
                                .map(typed -> when(value.notEqual(""), value)
                                        .cast(typed.type())
                                        .as(PARTITION)))
                .toArray(Column[]::new);
    }

    /** An array of text in one of Spark's rows. */
    static Row row(org.apache.spark.sql.Row row, String field) {
        return new Row(row.<String>getList(row.fieldIndex(field)).toArray(new String[0]));
    }
}
