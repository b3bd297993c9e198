package zipper.input.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.history.Ticks;
import zipper.input.feed.DecodedItem;
import zipper.input.feed.Feed;
import zipper.rows.InputRules;
import zipper.schema.Schema;
import zipper.settings.Database;
import zipper.sql.Login;
import zipper.time.DatePattern;
import zipper.time.Zone;

/** The result of a query that a database runs, read-only, as it streams. */
public final class JdbcFeed implements Feed {
    private final InputRules rules;
    private final Database database;
    private final String url;
    private final String name;
    private final String select;
    private final ZoneId zone;
    private final Vendor vendor;

    private long rowsRead;

    /** The session runs in {@code zone}. */
    public JdbcFeed(InputRules rules, String select, long time, ZoneId zone) {
        this.rules = rules;
        this.database = requireNonNull(rules.settings().input().database());
        this.zone = zone;
        this.select = select;
        DatePattern source = rules.settings().input().source();
        this.url = Database.located(source.fill(time), source.folder());
        this.name = Database.name(url);
        this.vendor = switch (StringUtils.substringBefore(url.substring("jdbc:".length()), ':')) {
            case "postgresql" -> new Postgres(zone);
            case "mysql", "mariadb" -> new MySql(rules, name, select, Ticks.dateTime(time), zone);
            case "sqlite" -> new Sqlite();
            case "duckdb" ->
                new DuckDatabase(
                        zone,
                        rules.settings().database() != null
                                && rules.settings().database().isFile(Database.fileOf(url)));
            default -> new Vendor() {};
        };
    }

    @Override
    public void read(Function<Section, Supplier<Sink>> parts) throws IOException {
        Connection connection = connect();
        try {
            vendor.begin(connection);
            ResultSet rows = vendor.query(connection, select);
            ResultSetMetaData columns = rows.getMetaData();

            List<JdbcValues.Reader> readers = new ArrayList<>();
            List<Schema.Column> types = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                JdbcValues.Column column = vendor.column(columns, i);

                readers.add(column.reader());
                types.add(column.type());
            }
            Schema schema = new Schema(types);
            BlurredHour hour = vendor.blursInstants() ? new BlurredHour(rules, name, schema, zone) : null;
            DecodedItem.deliver(
                    () -> next(rows, readers, hour), parts.apply(new Section(name, name, schema, Zone.Use.SESSION)));
        } catch (SQLException failure) {
            throw failed(failure);
        } finally {
            close(connection);
        }
    }

    private Connection connect() {
        try {
            return vendor.connect(url, Login.as(database));
        } catch (Failure noDriver) {
            throw noDriver;
        } catch (SQLException | RuntimeException failure) {
            String remedy = failure instanceof SQLException sql ? vendor.remedyFor(sql) : null;
            throw remedy == null && isOutage(failure)
                    ? new Failure(
                            Failure.Kind.NO_INPUT,
                            name + " cannot be reached: " + cause(failure),
                            "Try again when it is up, or check the address in input.")
                    : Failure.usage(
                            name + " refuses the login: " + cause(failure),
                            requireNonNullElse(remedy, "Check input, input-user and input-password."));
        }
    }

    private @Nullable DecodedItem next(ResultSet rows, List<JdbcValues.Reader> readers, @Nullable BlurredHour hour) {
        try {
            if (!rows.next()) {
                vendor.checkWhole(rows);
                return null;
            }
            @Nullable String[] values = new String[readers.size()];
            for (int i = 0; i < values.length; i++) {
                String value = readers.get(i).read(rows);
                values[i] = "".equals(value) && rules.settings().emptyIsNull() ? null : value;
            }
            rowsRead++;
            if (hour != null) {
                hour.check(rowsRead, values);
            }
            return new DecodedItem(rowsRead, null, values, "");
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    private Failure failed(SQLException failure) {
        return isOutage(failure)
                ? Failure.machine(
                        "the result from " + name + " broke off after " + Wording.count(rowsRead, "row") + ": "
                                + cause(failure),
                        "Nothing is loaded. Run the command again.")
                : Failure.usage(
                        "input-query failed on " + name + ": " + cause(failure),
                        "Correct it. It must be one SELECT that does not write. If the driver cannot decode a column, cast that column to text.");
    }

    private boolean isOutage(Exception failure) {
        return Login.isOutage(failure) || (failure instanceof SQLException sql && vendor.isOutage(sql));
    }

    private String cause(Exception failure) {
        return Login.cause(failure, url, database);
    }

    private void close(Connection connection) {
        try (connection) {
            vendor.end(connection);
        } catch (SQLException lost) {
            Log.detail("the connection was closed already");
        }
    }
}
