package zipper.local.sql;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Log;
import zipper.diagnostics.Passwords;
import zipper.diagnostics.Wording;
import zipper.history.Ticks;
import zipper.ledger.Part;
import zipper.local.feed.DecodedItem;
import zipper.local.feed.Feed;
import zipper.rows.InputRules;
import zipper.rows.SourceType;
import zipper.settings.Database;
import zipper.settings.Settings;
import zipper.settings.Zone;

/** The result of a query that a database runs, read-only, as it streams. */
public final class JdbcFeed implements Feed {
    private static final int FETCHED_TOGETHER = 1000;

    private final Settings settings;
    private final Database database;
    private final String url;
    private final String name;
    private final String select;
    private final boolean isPostgres;
    private final boolean isMySql;
    private final long time;
    private final ZoneId zone;
    private final Doubts doubts;

    private long rowsRead;

    /** The session runs in {@code zone}. */
    public JdbcFeed(InputRules rules, String select, long time, ZoneId zone) {
        this.settings = rules.settings();
        this.doubts = rules.doubts();
        this.database = requireNonNull(settings.input().database());
        this.zone = zone;
        this.select = select;
        this.url = settings.input().source().fill(time);
        this.name = Database.name(url);
        this.isPostgres = url.startsWith("jdbc:postgresql:");
        this.isMySql = Database.isMySql(url);
        this.time = time;
    }

    @Override
    public void read(Function<Part, Supplier<Sink>> parts) throws IOException {
        Connection connection = connect();
        try {
            ZoneId session = isMySql ? useZone(connection.createStatement()) : null;
            ResultSet rows = execute(connection);
            ResultSetMetaData columns = rows.getMetaData();
            List<String> names = new ArrayList<>();
            List<JdbcValues.Reader> readers = new ArrayList<>();
            List<SourceType> types = new ArrayList<>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                names.add(columns.getColumnLabel(column));
                readers.add(JdbcValues.of(columns, column, session));
                types.add(JdbcValues.typeOf(columns, column, session));
            }
            DecodedItem.deliver(
                    () -> next(rows, readers), parts.apply(new Part(name, name, names, types::get, Zone.Use.SESSION)));
        } catch (SQLException failure) {
            throw failed(failure);
        } finally {
            close(connection);
        }
    }

    private Connection connect() {
        Properties options = new Properties();
        options.putAll(
                isPostgres
                        ? Map.of("ApplicationName", "zipper", "tcpKeepAlive", "true", "loginTimeout", "60")
                        // As text, a FLOAT would come with six digits.
                        : isMySql
                                ? Map.of(
                                        "tinyInt1isBit",
                                        "false",
                                        "yearIsDateType",
                                        "false",
                                        "useServerPrepStmts",
                                        "true",
                                        "allowLocalInfile",
                                        "false")
                                : Map.of());
        Map.of("user", database.user(), "password", database.password()).forEach((option, value) -> {
            if (!value.isEmpty()) {
                options.put(option, value);
            }
        });
        String address = url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
        try {
            return Drivers.accepting(address, database.classPath()).connect(address, options);
        } catch (Failure noDriver) {
            throw noDriver;
        } catch (SQLException | RuntimeException failure) {
            throw isOutage(failure)
                    ? new Failure(
                            Failure.Kind.NO_INPUT,
                            name + " cannot be reached: " + cause(failure),
                            "Try again when it is up, or check the host and the port in input.")
                    : Failure.usage(
                            name + " refuses the login: " + cause(failure),
                            "Check input, input-user and input-password.");
        }
    }

    /** Returns the zone that a MySQL session then has. A server knows none by name until its tables of zones are loaded. */
    private ZoneId useZone(Statement statement) throws SQLException {
        try {
            if (!(zone.normalized() instanceof ZoneOffset)) {
                statement.execute("SET time_zone = '" + zone + "'");
                return zone;
            }
        } catch (SQLException unknown) {
            Instant night = Ticks.dateTime(time).atZone(zone).toInstant();
            ZoneOffsetTransition change = zone.getRules().nextTransition(night.minus(Duration.ofDays(1)));
            if (change != null
                    && change.getInstant().isBefore(night.plus(Duration.ofDays(1)))
                    && select.matches("(?is).*\\bwhere\\b.*")) {
                doubts.add(
                        Guard.SERVER_ZONE,
                        name + " does not know the zone " + zone
                                + ", whose clocks change around this night, so a condition on a TIMESTAMP can miss an hour.",
                        "Load the server's tables of zones with mysql_tzinfo_to_sql.");
            }
        }
        ZoneOffset offset = zone.getRules().getOffset(Ticks.dateTime(time));
        statement.execute("SET time_zone = '" + offset.getId().replace("Z", "+00:00") + "'");
        return offset;
    }

    /** The session has the table's zone, so that a date in the query means what it means here. */
    private ResultSet execute(Connection connection) throws SQLException {
        // PostgreSQL's driver streams only inside a transaction.
        connection.setAutoCommit(false);
        try {
            connection.setReadOnly(true);
        } catch (SQLException unsupported) {
            Log.detail("the driver has no read-only mode; nothing is committed");
        }
        Statement statement = connection.createStatement();
        if (isMySql) {
            statement.execute("START TRANSACTION READ ONLY");
            PreparedStatement prepared = connection.prepareStatement(select);
            prepared.setFetchSize(FETCHED_TOGETHER);
            return prepared.executeQuery();
        }
        if (isPostgres) {

            statement.execute("SET TRANSACTION READ ONLY");
            statement.execute("SET LOCAL TIME ZONE "
                    + (zone.normalized() instanceof ZoneOffset offset
                            ? Double.toString(offset.getTotalSeconds() / 3600.0)
                            : "'" + zone + "'"));
        }
        statement.setFetchSize(FETCHED_TOGETHER);
        return statement.executeQuery(select);
    }

    private @Nullable DecodedItem next(ResultSet rows, List<JdbcValues.Reader> readers) {
        try {
            if (!rows.next()) {
                return null;
            }
            @Nullable String[] values = new String[readers.size()];
            for (int i = 0; i < values.length; i++) {
                String value = readers.get(i).read(rows);
                values[i] = "".equals(value) && settings.emptyIsNull() ? null : value;
            }
            return new DecodedItem(++rowsRead, null, values, "");
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    private Failure failed(SQLException failure) {
        return isOutage(failure)
                ? new Failure(
                        Failure.Kind.MACHINE,
                        "the result from " + name + " broke off after " + Wording.count(rowsRead, "row") + ": "
                                + cause(failure),
                        "Nothing is loaded. Run the command again.")
                : Failure.usage(
                        "input-query failed on " + name + ": " + cause(failure),
                        "Correct it. It must be one SELECT that does not write. Cast a column that the driver cannot decode to text.");
    }

    /** Whether a retry can help: the connection is lost, or the server is busy, stopping or starting. */
    private static boolean isOutage(Exception failure) {
        String state = failure instanceof SQLException sql ? String.valueOf(sql.getSQLState()) : "";
        // PostgreSQL's 08004 is a login that lacks its password.
        return state.matches("08(?!004).*|40.*|53.*|57.*|58.*|70100")
                || String.valueOf(failure.getMessage()).contains("Too many connections")
                || (!state.startsWith("28") && ExceptionUtils.indexOfType(failure, IOException.class) >= 0);
    }

    /** A driver may quote the URL, or a part of it. */
    private String cause(Exception failure) {
        List<String> secrets = new ArrayList<>(List.of(database.password()));
        Passwords.replaced(url, password -> {
            secrets.add(password);
            return "";
        });
        String cause = String.valueOf(failure.getMessage()).replaceAll("\\s*\\n\\s*", " ");
        for (String secret : secrets) {
            cause = secret.isEmpty() ? cause : cause.replace(secret, "***");
        }
        return cause;
    }

    /** Aborted, since a driver would first read the rest of a result that was refused. Nothing is ever committed. */
    private void close(Connection connection) {
        try (connection) {
            if (isMySql) {
                connection.abort(Runnable::run);
            } else {
                connection.rollback();
            }
        } catch (SQLException lost) {
            Log.detail("the connection was closed already");
        }
    }
}
