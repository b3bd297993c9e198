package zipper.local.sql;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.history.Ticks;
import zipper.rows.JsonText;
import zipper.rows.Numbers;
import zipper.rows.SourceType;
import zipper.settings.ValueType;

/** Reads a database's values in their one spelling. */
final class JdbcValues {
    /** Reads one column of the row at hand. */
    interface Reader {
        @Nullable
        String read(ResultSet row) throws SQLException;
    }

    private JdbcValues() {}

    /** {@code session} is the zone in which MySQL shows its instants; null for other databases. */
    static Reader of(ResultSetMetaData columns, int column, @Nullable ZoneId session) throws SQLException {
        String name = columns.getColumnTypeName(column).toLowerCase(Locale.ROOT);
        if (name.equals("json") || name.equals("jsonb")) {
            return text(column, JsonText::compact);
        }
        return switch (jdbcType(columns, column, session)) {
            case Types.BOOLEAN, Types.BIT -> row -> unlessNull(Boolean.toString(row.getBoolean(column)), row);
            case Types.REAL -> row -> unlessNull(Numbers.shortest(row.getFloat(column)), row);
            case Types.DOUBLE, Types.FLOAT -> row -> unlessNull(Numbers.shortest(row.getDouble(column)), row);
            case Types.DECIMAL, Types.NUMERIC, Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT ->
                text(column, JdbcValues::number);
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
                row -> Optional.ofNullable(row.getBytes(column))
                        .map(HexFormat.of()::formatHex)
                        .orElse(null);
            // Some databases pad it, and others do not.
            case Types.CHAR, Types.NCHAR -> text(column, text -> StringUtils.stripEnd(text, " "));
            case Types.TIME -> text(column, JdbcValues::withoutTrailingZeros);
            case Types.TIMESTAMP ->
                session == null
                        ? text(column, JdbcValues::withoutTrailingZeros)
                        : mySqlTime(
                                column,
                                name.equals("timestamp")
                                        ? time -> text(time.atZone(session).toInstant())
                                        : Ticks::text);
            case Types.TIMESTAMP_WITH_TIMEZONE ->
                row -> {
                    OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
                    return time == null || time.getYear() < 1 || time.getYear() > 9999
                            ? row.getString(column)
                            : text(time.toInstant());
                };
            default -> row -> row.getString(column);
        };
    }

    private static int jdbcType(ResultSetMetaData columns, int column, @Nullable ZoneId session) throws SQLException {
        return switch (columns.getColumnTypeName(column).toLowerCase(Locale.ROOT)) {
            case "timestamptz" -> Types.TIMESTAMP_WITH_TIMEZONE;
            case "money", "timetz", "year" -> Types.OTHER;
            case "bit" ->
                columns.getPrecision(column) == 1 ? Types.BOOLEAN : session != null ? Types.BINARY : Types.OTHER;
            default -> columns.getColumnType(column);
        };
    }

    /** What the database says of the column. */
    static SourceType typeOf(ResultSetMetaData columns, int column, @Nullable ZoneId session) throws SQLException {
        String name = columns.getColumnTypeName(column).toLowerCase(Locale.ROOT);
        int type = jdbcType(columns, column, session);
        if (type == Types.TIMESTAMP_WITH_TIMEZONE || (session != null && name.equals("timestamp"))) {
            return SourceType.instants();
        }
        ValueType decimal =
                ValueType.named("decimal(" + columns.getPrecision(column) + "," + columns.getScale(column) + ")");
        return SourceType.of(ValueType.named(
                switch (type) {
                    case Types.BOOLEAN, Types.BIT -> "boolean";
                    case Types.REAL, Types.DOUBLE, Types.FLOAT -> "double";
                    case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> "bigint";
                    case Types.DECIMAL, Types.NUMERIC -> decimal == null ? "number" : decimal.label();
                    case Types.DATE -> "date";
                    case Types.TIMESTAMP -> "timestamp";
                    default -> name.matches("jsonb?") ? "json" : name.equals("uuid") ? "uuid" : "";
                }));
    }

    /** As {@link SourceType.Form#INSTANT} has it. */
    private static String text(Instant instant) {
        return Ticks.text(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "Z";
    }

    private static @Nullable String unlessNull(String value, ResultSet row) throws SQLException {
        return row.wasNull() ? null : value;
    }

    private static Reader text(int column, UnaryOperator<String> respelling) {
        return row -> {
            String text = row.getString(column);
            return text == null ? null : respelling.apply(text);
        };
    }

    /** A driver may pad it with zeros, leave out the one before the point, or give it an exponent. */
    private static String number(String text) {
        return text.startsWith("0") || text.startsWith(".") || text.startsWith("-.") || text.contains("E")
                ? new BigDecimal(text).toPlainString()
                : text;
    }

    private static String withoutTrailingZeros(String time) {
        return time.contains(".") ? StringUtils.stripEnd(StringUtils.stripEnd(time, "0"), ".") : time;
    }

    /** The driver's own text goes through this machine's zone, which moves a time in the hour that it skips. What is no day, such as a zero date, stays as it is written. */
    private static Reader mySqlTime(int column, Function<LocalDateTime, String> spelling) {
        Reader asText = text(column, JdbcValues::withoutTrailingZeros);
        return row -> {
            try {
                LocalDateTime time = row.getObject(column, LocalDateTime.class);
                return time == null ? asText.read(row) : spelling.apply(time);
            } catch (SQLDataException noDay) {
                return asText.read(row);
            }
        };
    }
}
