package zipper.input.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import zipper.history.Ticks;
import zipper.schema.Schema;
import zipper.sql.DuckDb;
import zipper.sql.Login;

/** A session with a DuckDB database that {@code input} names. If that also holds the table, this process has it open for writing. */
record DuckDatabase(ZoneId zone, boolean holdsTable) implements Vendor {
    @Override
    public Connection connect(String url, Login login) throws SQLException {
        Map<String, String> options = new HashMap<>(DuckDb.LIMITS);
        // The driver would end a streamed result in silence where the query fails.
        options.put("jdbc_stream_results", "false");
        // A file that is missing would be created. A database in memory cannot be read-only.
        if (!holdsTable && !url.matches("(?s)jdbc:duckdb:(:?memory:.*|;.*)?")) {
            options.put("duckdb.read_only", "true");
        }
        return login.at(url, options);
    }

    @Override
    public boolean isOutage(SQLException failure) {
        return String.valueOf(failure.getMessage())
                .matches("(?s).*(Out of Memory Error|Could not set lock|database does not exist|No space left).*");
    }

    @Override
    public void begin(Connection connection) throws SQLException {
        Vendor.super.begin(connection);
        try (Statement statement = connection.createStatement()) {
            statement.execute(DuckDb.setting(zone));
        }
    }

    /** A nested value is selected as JSON, since the driver's text for it is not that. */
    @Override
    public ResultSet query(Connection connection, String select) throws SQLException {
        List<DuckDb.Column> columns = DuckDb.describe(connection, select);
        if (columns.stream().noneMatch(DuckDb.Column::isNested)) {
            return Vendor.super.query(connection, select);
        }
        String values = IntStream.range(0, columns.size())
                .mapToObj(i -> (columns.get(i).isNested() ? "to_json(c" + i + ")" : "c" + i) + " AS "
                        + DuckDb.identifier(columns.get(i).name()))
                .collect(Collectors.joining(", "));
        return Vendor.super.query(connection, "SELECT " + values + " FROM " + DuckDb.numbered(select, columns.size()));
    }

    /** The driver's own text drops a time's seconds, and moves a timestamp in the hour that this machine's zone skips. */
    @Override
    public JdbcValues.Column column(ResultSetMetaData columns, int column) throws SQLException {
        JdbcValues.Column usual = JdbcValues.of(columns, column);
        return switch (columns.getColumnType(column)) {
            case Types.FLOAT -> usual.readBy(JdbcValues.floats(column));
            case Types.TIME ->
                usual.readBy(JdbcValues.objects(column, LocalTime.class, DateTimeFormatter.ISO_LOCAL_TIME::format));
            case Types.TIMESTAMP -> usual.readBy(JdbcValues.objects(column, LocalDateTime.class, Ticks::text));
            case Types.TIMESTAMP_WITH_TIMEZONE -> usual.readBy(instants(column, usual));
            default ->
                new JdbcValues.Column(
                        Schema.Column.ofSql(columns.getColumnLabel(column), columns.getColumnTypeName(column)),
                        usual.reader());
        };
    }

    /** Read as microseconds, since the driver's objects lose the hour that this machine's zone shows twice. */
    private static JdbcValues.Reader instants(int column, JdbcValues.Column usual) {
        return row -> {
            String text = usual.reader().read(row);
            return text == null || !text.endsWith("Z")
                    ? text
                    : JdbcValues.text(Instant.EPOCH.plus(row.getLong(column), ChronoUnit.MICROS));
        };
    }
}
