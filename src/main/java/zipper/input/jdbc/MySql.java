package zipper.input.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.rows.InputRules;
import zipper.settings.Setting;
import zipper.sql.Login;
import zipper.sql.MySqlLogin;
import zipper.sql.Zones;

/** A session with MySQL or MariaDB. */
final class MySql implements Vendor {
    /** As text, and not through a statement that the server prepares, a FLOAT would come with six digits. */
    private static final Map<String, String> OPTIONS = Map.of(
            "useServerPrepStmts", "true",
            "tinyInt1isBit", "false",
            "yearIsDateType", "false",
            "allowLocalInfile", "false");

    /** Too many connections (1040, 1203, 1226), a lock that was not granted (1205, 3572), or a query that timed out. */
    private static final Set<Integer> OUTAGES = Set.of(1040, 1203, 1226, 1205, 3572, 3024);

    /** The server only warns when it cuts a GROUP_CONCAT, gives NULL for a long value, or stops a query early. */
    private static final Set<Integer> LOSSES = Set.of(1260, 1301, 1931);

    private static final String READS_THE_CLOCK =
            "(?is).*\\b(now|curdate|sysdate|current_date|current_timestamp|localtime|localtimestamp|utc_date|utc_timestamp)\\b.*";

    private final InputRules rules;
    private final String name;
    private final String select;
    private final LocalDateTime night;

    /** The table's, or its offset on that night once the server turns out not to know it. */
    private ZoneId zone;

    MySql(InputRules rules, String name, String select, LocalDateTime night, ZoneId zone) {
        this.rules = rules;
        this.name = name;
        this.select = select;
        this.night = night;
        this.zone = zone.normalized();
    }

    @Override
    public Connection connect(String url, Login login) throws SQLException {
        return MySqlLogin.connect(url, (address, tls) -> {
            Map<String, String> options = new HashMap<>(OPTIONS);
            options.putAll(tls);
            return login.at(address, options);
        });
    }

    @Override
    public @Nullable String remedyFor(SQLException login) {
        return MySqlLogin.remedyFor(login, Setting.INPUT);
    }

    @Override
    public boolean isOutage(SQLException failure) {
        return OUTAGES.contains(failure.getErrorCode());
    }

    @Override
    public void begin(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            useZone(statement);
            // The server's own limits would drop rows and the ends of values.
            statement.execute("SET sql_select_limit = " + Long.MAX_VALUE + ", group_concat_max_len = " + (1 << 30));
            Vendor.super.begin(connection);
            statement.execute("START TRANSACTION READ ONLY");
        }
    }

    /** A server knows no zone by name until its tables of zones are loaded. */
    private void useZone(Statement statement) throws SQLException {
        if (!(zone instanceof ZoneOffset)) {
            try {
                statement.execute(Zones.forMySql(zone));
                return;
            } catch (SQLException unknown) {
                checkClocks();
                zone = zone.getRules().getOffset(night);
            }
        }
        statement.execute(Zones.forMySql(zone));
    }

    /** One offset serves, unless the query selects by the night or by the clock and the offset changes near it. */
    private void checkClocks() {
        Instant start = night.atZone(zone).toInstant();
        ZoneOffsetTransition change = zone.getRules().nextTransition(start.minus(Duration.ofDays(1)));
        if (change != null
                && change.getInstant().isBefore(start.plus(Duration.ofDays(1)))
                && select.matches("(?is).*\\b(where|on|having)\\b.*")
                && (!rules.settings().input().isUndatedDatabase() || select.matches(READS_THE_CLOCK))) {
            rules.doubts()
                    .add(
                            Guard.SERVER_ZONE,
                            name + " does not know the zone " + zone
                                    + ", whose clocks change around this night, so a condition on a TIMESTAMP can miss an hour.",
                            "Load the server's time zone tables with mysql_tzinfo_to_sql.");
        }
    }

    @Override
    public ResultSet query(Connection connection, String select) throws SQLException {
        PreparedStatement prepared = connection.prepareStatement(select);
        prepared.setFetchSize(FETCHED_TOGETHER);
        return prepared.executeQuery();
    }

    @Override
    public JdbcValues.Column column(ResultSetMetaData columns, int column) throws SQLException {
        return MySqlValues.of(columns, column, zone);
    }

    @Override
    public boolean blursInstants() {
        return !(zone instanceof ZoneOffset);
    }

    @Override
    public void checkWhole(ResultSet rows) throws SQLException {
        for (SQLWarning warning = rows.getStatement().getWarnings();
                warning != null;
                warning = warning.getNextWarning()) {
            if (LOSSES.contains(warning.getErrorCode())) {
                throw Failure.usage(
                        "the result from " + name + " is not whole: " + warning.getMessage(),
                        "Raise that limit on the server, or change input-query so that it stays within it.");
            }
        }
    }

    /** Aborted, since the driver would first read the rest of a result that was refused. */
    @Override
    public void end(Connection connection) throws SQLException {
        connection.abort(Runnable::run);
    }
}
