package zipper.input.jdbc;

import java.math.BigDecimal;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.history.Ticks;
import zipper.schema.JsonText;
import zipper.schema.Numbers;
import zipper.schema.Schema;
import zipper.time.TimeOfDay;

/** Reads a database's values in their one spelling. */
final class JdbcValues {
    /** SQL Server's datetimeoffset, and Oracle's timestamps with a zone and with the local one. */
    private static final Set<Integer> VENDORS_INSTANTS = Set.of(-155, -101, -102);

    /** Reads one column of the row at hand. */
    interface Reader {
        @Nullable
        String read(ResultSet row) throws SQLException;
    }

    /** What the database says of a column, and how to read it. */
    record Column(Schema.Column type, Reader reader) {
        Column readBy(Reader other) {
            return new Column(type, other);
        }
    }

    private JdbcValues() {}

    static Column of(ResultSetMetaData columns, int column) throws SQLException {
        return new Column(typeOf(columns, column), readerOf(columns, column));
    }

    private static Reader readerOf(ResultSetMetaData columns, int column) throws SQLException {
        String name = columns.getColumnTypeName(column).toLowerCase(Locale.ROOT);
        if (name.equals("json") || name.equals("jsonb")) {
            return text(column, JsonText::compact);
        }
        return switch (jdbcType(columns, column)) {
            case Types.BOOLEAN, Types.BIT -> row -> unlessNull(Boolean.toString(row.getBoolean(column)), row);
            case Types.REAL -> floats(column);
            case Types.DOUBLE, Types.FLOAT -> row -> unlessNull(Numbers.shortest(row.getDouble(column)), row);
            case Types.DECIMAL, Types.NUMERIC, Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT ->
                text(column, JdbcValues::number);
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
                row -> Optional.ofNullable(row.getBytes(column))
                        .map(HexFormat.of()::formatHex)
                        .orElse(null);
            // Some databases pad it, and others do not.
            case Types.CHAR, Types.NCHAR -> text(column, text -> StringUtils.stripEnd(text, " "));
            case Types.TIME, Types.TIMESTAMP -> text(column, TimeOfDay::withoutTrailingZeros);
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

    private static int jdbcType(ResultSetMetaData columns, int column) throws SQLException {
        int type = columns.getColumnType(column);
        return switch (columns.getColumnTypeName(column).toLowerCase(Locale.ROOT)) {
            case "timestamptz" -> Types.TIMESTAMP_WITH_TIMEZONE;
            case "money", "timetz", "year" -> Types.OTHER;
            case "bit" -> columns.getPrecision(column) == 1 ? Types.BOOLEAN : Types.OTHER;
            default -> VENDORS_INSTANTS.contains(type) ? Types.TIMESTAMP_WITH_TIMEZONE : type;
        };
    }

    private static Schema.Column typeOf(ResultSetMetaData columns, int column) throws SQLException {
        String own = columns.getColumnTypeName(column).toUpperCase(Locale.ROOT);
        int code = jdbcType(columns, column);
        String standard =
                switch (code) {
                    case Types.BIT -> "BOOLEAN";
                    case Types.DECIMAL, Types.NUMERIC ->
                        "DECIMAL(" + columns.getPrecision(column) + "," + columns.getScale(column) + ")";
                    default ->
                        Stream.of(JDBCType.values())
                                .filter(type -> type.getVendorTypeNumber() == code)
                                .map(JDBCType::getName)
                                .findAny()
                                .orElse("");
                };
        return Schema.Column.ofSql(columns.getColumnLabel(column), own.matches("JSONB?|UUID") ? own : standard);
    }

    /** As {@link Schema.Form#INSTANT} has it. */
    static String text(Instant instant) {
        return Ticks.text(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "Z";
    }

    private static @Nullable String unlessNull(String value, ResultSet row) throws SQLException {
        return row.wasNull() ? null : value;
    }

    static Reader floats(int column) {
        return row -> unlessNull(Numbers.shortest(row.getFloat(column)), row);
    }

    static <T> Reader objects(int column, Class<T> type, Function<T, String> spelling) {
        return row -> {
            T value = row.getObject(column, type);
            return value == null ? null : spelling.apply(value);
        };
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
}
