package zipper.spark;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.try_to_timestamp;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.rows.InputColumns;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.rows.Witness;
import zipper.schema.Names;
import zipper.schema.Schema;
import zipper.settings.Settings;

/** Casts a day's rows to the table's types, and makes entries of them. */
final class SparkInput {
    /** A time of day, and then a sign or the name of a zone. */
    static final String WITH_OFFSET = ".*:\\d\\d.*[-+A-Z].*";

    /**
     * The rows as entries for {@link KeyEditor}, and the rules that read their column {@code given}.
     *
     * @param mayConvertTimes whether a query works on times, and so may depend on the session's zone
     */
    record Bound(Dataset<Row> entries, InputColumns mapping, boolean mayConvertTimes) {}

    private SparkInput() {}

    static Bound bind(InputSelection selection, TableColumns columns, InputRules rules) throws IOException {
        Settings settings = rules.settings();
        String name = selection.name;
        Layout layout = columns.layout();
        Dataset<Row> rows = selection.read(layout);
        rules.checkUnstored(layout);
        InputColumns mapping;
        try {
            mapping = rules.bind(
                    new Schema(Stream.of(rows.schema().fields())
                            .map(SparkInput::column)
                            .toList()),
                    layout.businessColumns());
        } catch (Failure failure) {
            throw failure.at(name);
        }
        List<ColumnType> types =
                Stream.of(rows.schema().fields()).map(ColumnType::of).toList();
        int[] business = layout.business();
        int[] sources = mapping.sources();
        List<Column> cleaned = new ArrayList<>();
        List<Column> cast = new ArrayList<>();
        for (int i = 0; i < business.length; i++) {
            ColumnType target = columns.type(business[i]);
            int source = sources[i];
            if (source != Names.ABSENT && !target.takes(types.get(source))) {
                throw Failure.refused(
                        name + ": " + layout.columns().get(business[i]) + " is "
                                + types.get(source).type().sql() + ", but the table's is "
                                + target.type().sql() + ".",
                        "Give both the same type, for instance through a view.");
            }
            boolean cleans = mapping.respells(source) && types.get(source).is(DataTypes.StringType);
            Column value = source == Names.ABSENT
                    ? lit(null).cast(target.type())
                    : cleans ? cleaned(mapping, source) : col("c" + source);
            boolean converts = settings.zone().isSet()
                    && target.is(DataTypes.TimestampNTZType)
                    && source != Names.ABSENT
                    && types.get(source).is(DataTypes.StringType);
            cleaned.add((converts ? onTheSessionsClock(value) : value).as("v" + i));
            cast.add(target.tryCast("v" + i, source == Names.ABSENT ? target : types.get(source))
                    .as("c" + business[i]));
        }
        // Columns that are never stored stay out of the shuffle, too.
        cleaned.add(array(IntStream.range(0, types.size())
                        .mapToObj(i -> mapping.reads(i) ? types.get(i).text(col("c" + i)) : lit(""))
                        .toArray(Column[]::new))
                .as("given"));
        cast.add(col("given"));
        Dataset<Row> typed = TableColumns.numbered(rows)
                .select(cleaned.toArray(Column[]::new))
                .select(cast.toArray(Column[]::new));
        return new Bound(
                typed.select(
                        columns.texts(layout.key()).as("key"),
                        columns.values().as("values"),
                        columns.texts(business).as("texts"),
                        col("given")),
                mapping,
                settings.input().query() != null
                        && rows.queryExecution().analyzed().toJSON().matches("(?s).*(\"timestamp\"|UnixTime).*"));
    }

    /** The text of a timestamp has the offset that tells two showings of an hour apart, so it compares as it is. */
    private static Schema.Column column(StructField field) {
        return Schema.Column.ofSql(
                field.name(),
                ColumnType.of(field).isTimestamp() ? "STRING" : field.dataType().sql());
    }

    /** A cast to TIMESTAMP_NTZ would drop an offset. */
    private static Column onTheSessionsClock(Column time) {
        return when(time.rlike(WITH_OFFSET), try_to_timestamp(time).cast(DataTypes.StringType))
                .otherwise(time);
    }

    private static Column cleaned(InputColumns mapping, int source) {
        UDF1<@Nullable String, @Nullable String> clean = text -> {
            try {
                return mapping.clean(source, text, Witness.NONE);
            } catch (Failure reportedWithItsKeyWhenGrouped) {
                return text;
            }
        };
        return udf(clean, DataTypes.StringType).apply(col("c" + source));
    }
}
