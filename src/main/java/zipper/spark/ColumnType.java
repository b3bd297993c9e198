package zipper.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.date_format;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.length;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.rpad;
import static org.apache.spark.sql.functions.to_json;
import static org.apache.spark.sql.functions.when;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import zipper.time.TimeFormat;

/**
 * A column's type, between the catalog and the rules, which compare text. Stored values are never rebuilt from text.
 *
 * @param longest the length of a CHAR or VARCHAR
 * @param padded whether it is a CHAR
 * @param pattern the date-format, for a start or end that is a timestamp; else empty
 */
record ColumnType(DataType type, int longest, boolean padded, String pattern) implements Serializable {
    private static final String DECLARED_TYPE = "__CHAR_VARCHAR_TYPE_STRING";

    private static final Map<String, String> EXACT_TIMES = Map.of(
            "timestampFormat", "yyyy-MM-dd HH:mm:ss.SSSSSSXXX", "timestampNTZFormat", "yyyy-MM-dd HH:mm:ss.SSSSSS");

    static ColumnType of(StructField field) {
        String declared =
                field.metadata().contains(DECLARED_TYPE) ? field.metadata().getString(DECLARED_TYPE) : "";
        Matcher sized = Pattern.compile("(?i)(var)?char\\((\\d+)\\)").matcher(declared);
        return sized.matches()
                ? new ColumnType(field.dataType(), Integer.parseInt(sized.group(2)), sized.group(1) == null, "")
                : new ColumnType(field.dataType(), Integer.MAX_VALUE, false, "");
    }

    boolean is(DataType other) {
        return type.equals(other);
    }

    boolean isTimestamp() {
        return is(DataTypes.TimestampType) || is(DataTypes.TimestampNTZType);
    }

    ColumnType written(String dateFormat) {
        return new ColumnType(type, longest, padded, dateFormat);
    }

    boolean isWhole() {
        return is(DataTypes.IntegerType) || is(DataTypes.LongType);
    }

    boolean isNested() {
        return type instanceof ArrayType || type instanceof MapType || type instanceof StructType;
    }

    /** Text that differs exactly when the values do. */
    Column text(Column value) {
        Column plain = value.cast(DataTypes.StringType);
        if (!pattern.isEmpty()) {
            // One that is finer than the pattern stays so, and is a bad date.
            Column written = date_format(value, pattern);
            return when(written.cast(type).equalTo(value), written).otherwise(plain);
        }
        if (is(DataTypes.TimestampType)) {
            // In the hour that repeats when clocks go back, two instants read alike.
            return when(plain.cast(type).equalTo(value), plain)
                    .otherwise(date_format(value, "yyyy-MM-dd HH:mm:ss.SSSSSSxxx"));
        }
        return is(DataTypes.BinaryType) ? hex(value) : isNested() ? to_json(value, EXACT_TIMES) : plain;
    }

    /** Whether a column of the other type can be cast and then checked. A nested cast would lose things unseen. */
    boolean takes(ColumnType other) {
        return !isNested()
                || other.is(DataTypes.NullType)
                || type.catalogString().equalsIgnoreCase(other.type.catalogString());
    }

    /** Whether this text, once stored, reads back the same. */
    boolean holds(String text, SparkSession spark) {
        if (is(DataTypes.DateType)) {
            return new TimeFormat(TimeFormat.ISO).parse(text) != TimeFormat.INVALID;
        }
        if (is(DataTypes.StringType)) {
            return text.length() <= longest && padded(text).equals(text);
        }
        return text.equals(readBack(List.of(text), spark).get(0));
    }

    /** The text that each of these has once it is stored; null for one that does not fit. */
    List<@Nullable String> readBack(List<@Nullable String> given, SparkSession spark) {
        ColumnType string = new ColumnType(DataTypes.StringType, Integer.MAX_VALUE, false, "");
        List<@Nullable String> stored = new ArrayList<>();
        for (Row row : spark.createDataset(given, Encoders.STRING())
                .select(
                        col("value"),
                        isNested() || is(DataTypes.BinaryType) ? col("value") : text(tryCast("value", string)))
                .collectAsList()) {
            stored.add(objectionTo(row.getString(0), row.getString(1)) == null ? row.getString(1) : null);
        }
        return stored;
    }

    /** As a CHAR reads. */
    private String padded(String text) {
        return padded ? text + " ".repeat(Math.max(longest - text.codePointCount(0, text.length()), 0)) : text;
    }

    /** The named column as this type; NULL where it cannot be one. {@link #objectionTo} catches that and any rounding. */
    Column tryCast(String column, ColumnType from) {
        boolean direct =
                from.is(type) || isNested() || (type instanceof NumericType && from.type instanceof NumericType);
        Column cast =
                expr("try_cast(" + (direct ? column : "cast(" + column + " AS STRING)") + " AS " + type.sql() + ")");
        return padded
                ? when(length(cast).lt(lit(longest)), rpad(cast, longest, " ")).otherwise(cast)
                : cast;
    }

    /** Why {@code stored}, the text of a cast value, is not the value that was given; null if it is. */
    @Nullable
    String objectionTo(@Nullable String given, @Nullable String stored) {
        if (given == null || (stored != null && keeps(given.strip(), stored))) {
            return null;
        }
        return "does not fit "
                + (longest == Integer.MAX_VALUE ? type.sql() : (padded ? "CHAR(" : "VARCHAR(") + longest + ")");
    }

    private boolean keeps(String given, String stored) {
        if (is(DataTypes.FloatType) || is(DataTypes.DoubleType)) {
            return !stored.endsWith("Infinity")
                    || given.toLowerCase(Locale.ROOT).contains("inf");
        }
        if (type instanceof NumericType) {
            try {
                return given.equals(stored) || new BigDecimal(given).compareTo(new BigDecimal(stored)) == 0;
            } catch (NumberFormatException notANumber) {
                return false;
            }
        }
        if (is(DataTypes.DateType)) {
            return given.equals(stored) || given.matches("\\d{4}-\\d\\d?-\\d\\d?([ T]00:00(:00(\\.0+)?)?)?");
        }
        if (isTimestamp()) {
            return given.equals(stored)
                    || (given.matches("\\d{4}-\\d\\d?-\\d\\d?.*") && !given.matches(".*\\.\\d{6}0*[1-9].*"));
        }
        return stored.codePointCount(0, stored.length()) <= longest;
    }
}
