package zipper.spark.lake;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.transform;
import static org.apache.spark.sql.functions.when;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import zipper.ledger.Fingerprint;

/**
 * A change, as one slot for each key and start that it touches. A slot has the whole rows that were there {@code before}
 * and those that are there {@code after}. Swapping the two takes the change back, so undo needs no old snapshot.
 *
 * @param schema the table's
 * @param identity the positions of the key's columns and of the start
 */
public record Slots(Dataset<Row> slots, StructType schema, List<Integer> identity) {
    public static final String BEFORE = "before";
    public static final String AFTER = "after";

    /**
     * What the slots add up to.
     *
     * @param emptyIn a column in which they have an empty string that it cannot hold
     */
    record Effect(
            Fingerprint growth,
            boolean hasNullKeyPart,
            @Nullable String emptyIn) {}

    /** A stored row's fields are named after the columns, since those may be added to or moved before an undo. */
    String field(int column) {
        return "c"
                + Long.toHexString(Fingerprint.hashOfColumn(schema.apply(column).name()));
    }

    /** From a data set with a column for each side. {@code values} gives the table's columns of one element of those. */
    public static Slots of(
            Dataset<Row> sides, Function<Column, Column[]> values, StructType schema, List<Integer> identity) {
        Slots raw = new Slots(sides, schema, identity);
        return raw.with(
                raw.side(BEFORE, values).as(BEFORE), raw.side(AFTER, values).as(AFTER));
    }

    private Column side(String name, Function<Column, Column[]> values) {
        return transform(col(name), (Column element) -> {
            Column[] columns = values.apply(element);
            return struct(IntStream.range(0, columns.length)
                    .mapToObj(i -> columns[i].as(field(i)))
                    .toArray(Column[]::new));
        });
    }

    private Slots with(Column before, Column after) {
        return new Slots(slots.select(before, after), schema, identity);
    }

    /** Of slots that were stored. A column that the table has gained since is NULL. */
    public Slots reversed() {
        List<String> stored = List.of(
                ((StructType) ((ArrayType) slots.schema().apply(BEFORE).dataType()).elementType()).fieldNames());
        Function<Column, Column[]> values = row -> IntStream.range(0, schema.size())
                .mapToObj(i -> (stored.contains(field(i)) ? row.getField(field(i)) : lit(null))
                        .cast(schema.apply(i).dataType()))
                .toArray(Column[]::new);
        return with(side(AFTER, values).as(BEFORE), side(BEFORE, values).as(AFTER));
    }

    /** Writes them to a folder, and gives them as they are read from there. */
    Slots storedIn(String folder) {
        slots.write().mode("overwrite").parquet(folder);
        return new Slots(slots.sparkSession().read().schema(slots.schema()).parquet(folder), schema, identity);
    }

    /** One side's rows, with the table's columns in their order. */
    public Dataset<Row> rows(String side) {
        return slots.select(explode(col(side)).as("row")).select("row.*");
    }

    Effect effect(List<String> takingNoEmpty) {
        Column emptyIn = lit(null).cast(DataTypes.StringType);
        for (int i = 0; i < schema.size(); i++) {
            StructField column = schema.apply(i);
            if (takingNoEmpty.contains(column.name()) && column.dataType().equals(DataTypes.StringType)) {
                emptyIn = when(col(field(i)).equalTo(""), column.name()).otherwise(emptyIn);
            }
        }
        Row totals = rows(AFTER)
                .withColumn("sign", lit(1))
                .union(rows(BEFORE).withColumn("sign", lit(-1)))
                .agg(
                        sum("sign"),
                        sum(RowHash.of(schema, i -> col(field(i))).multiply(col("sign"))),
                        max(identity.stream().map(i -> col(field(i)).isNull()).reduce(lit(false), Column::or)),
                        max(emptyIn))
                .first();
        return new Effect(RowHash.total(totals), Boolean.TRUE.equals(totals.get(2)), totals.getString(3));
    }
}
