package zipper.input.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigInteger;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Ticks;
import zipper.input.jdbc.JdbcValues.Column;
import zipper.input.jdbc.JdbcValues.Reader;
import zipper.schema.Schema;
import zipper.time.TimeOfDay;

/** Reads the values that MySQL, MariaDB or their driver give otherwise than JDBC says. */
final class MySqlValues {
    private static final Pattern DIGITS = Pattern.compile("0|[1-9][0-9]*");

    private MySqlValues() {}

    /** The server shows its instants in the zone {@code session}. */
    static Column of(ResultSetMetaData columns, int column, ZoneId session) throws SQLException {
        Column usual = JdbcValues.of(columns, column);
        return switch (columns.getColumnTypeName(column)) {
            case "TIMESTAMP" ->
                new Column(
                        Schema.Column.ofSql(columns.getColumnLabel(column), "TIMESTAMP WITH TIME ZONE"),
                        dateTimes(
                                column,
                                usual,
                                time -> JdbcValues.text(time.atZone(session).toInstant())));
            case "DATETIME" -> usual.readBy(dateTimes(column, usual, Ticks::text));
            // The driver's own text loses the zeros that a fraction starts with.
            case "TIME" -> usual.readBy(JdbcValues.objects(column, Duration.class, TimeOfDay::text));
            case "BIT" -> usual.readBy(bits(columns, column));
            default -> usual;
        };
    }

    /** The driver's own text goes through this machine's zone, which moves a time in the hour that it skips. What is no day, such as a zero date, stays as it is written. */
    private static Reader dateTimes(int column, Column usual, Function<LocalDateTime, String> spelling) {
        return row -> {
            try {
                LocalDateTime time = row.getObject(column, LocalDateTime.class);
                return time == null ? usual.reader().read(row) : spelling.apply(time);
            } catch (SQLDataException noDay) {
                return usual.reader().read(row);
            }
        };
    }

    /** A BIT that the query computes comes as its bytes or as the digits of its number, and the server does not say which. */
    private static Reader bits(ResultSetMetaData columns, int column) throws SQLException {
        int bits = columns.getPrecision(column);
        int width = (bits + 7) / 8;
        boolean isComputed = columns.getCatalogName(column).isEmpty();
        String label = columns.getColumnLabel(column);
        return JdbcValues.objects(column, byte[].class, bytes -> {
            BigInteger value = new BigInteger(1, bytes);
            boolean fits = bytes.length == width && value.bitLength() <= bits;
            String digits = new String(bytes, ISO_8859_1);
            if ((isComputed || !fits) && DIGITS.matcher(digits).matches()) {
                if (fits) {
                    throw Failure.usage(
                            "input-query computes the BIT column " + Wording.quoted(label)
                                    + ", and the server sends a value that may be " + digits + " or " + value + ".",
                            "Select it as a number, by adding + 0 to it.");
                }
                value = new BigInteger(digits);
            }
            return bits == 1
                    ? Boolean.toString(value.signum() != 0)
                    : StringUtils.leftPad(value.toString(16), 2 * width, '0');
        });
    }
}
