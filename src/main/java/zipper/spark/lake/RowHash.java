package zipper.spark.lake;

import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.to_json;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.unix_micros;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import zipper.ledger.Fingerprint;

/** The {@link Fingerprint} of typed rows. It is stored, so it must not depend on the session's zone or on Java's release. */
final class RowHash {
    /** With these, a value's JSON differs exactly when the value does. */
    static final Map<String, String> EXACT_JSON = Map.of(
            "timeZone", "UTC",
            "timestampFormat", "yyyy-MM-dd HH:mm:ss.SSSSSS",
            "timestampNTZFormat", "yyyy-MM-dd HH:mm:ss.SSSSSS");

    private RowHash() {}

    /** A row's hash, from the values of the table's columns. It is wide enough to be summed without an overflow. */
    static Column of(StructType schema, IntFunction<Column> values) {
        long[] columns = Stream.of(schema.fieldNames())
                .mapToLong(Fingerprint::hashOfColumn)
                .toArray();
        UDF1<Row, Long> hash =
                texts -> Fingerprint.ofRow(columns, texts::getString).sum();
        return udf(hash, DataTypes.LongType)
                .apply(functions.struct(IntStream.range(0, columns.length)
                        .mapToObj(i -> text(values.apply(i), schema.apply(i).dataType()))
                        .toArray(Column[]::new)))
                .cast(DataTypes.createDecimalType(20, 0));
    }

    private static Column text(Column value, DataType type) {
        if (type instanceof ArrayType || type instanceof MapType || type instanceof StructType) {
            return to_json(value, EXACT_JSON);
        }
        Column exact = value;
        if (type.equals(DataTypes.TimestampType)) {
            exact = unix_micros(value);
        } else if (type.equals(DataTypes.BinaryType)) {
            exact = hex(value);
        } else if (type.equals(DataTypes.FloatType) || type.equals(DataTypes.DoubleType)) {
            exact = when(value.isNotNull(), xxhash64(value.cast(DataTypes.DoubleType)));
        }
        return exact.cast(DataTypes.StringType);
    }

    /** Of a row of totals, whose first field is the count of the rows and whose second is the sum of their hashes. */
    static Fingerprint total(Row totals) {
        return totals.isNullAt(1)
                ? Fingerprint.EMPTY
                : new Fingerprint(totals.getLong(0), totals.getDecimal(1).longValue());
    }
}
