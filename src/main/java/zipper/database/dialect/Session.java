package zipper.database.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.engine.Access;
import zipper.history.Row;
import zipper.ledger.Fingerprint;
import zipper.machine.Host;
import zipper.schema.Spelling;
import zipper.settings.DatabaseSettings;
import zipper.settings.Settings;
import zipper.sql.Login;

/** One connection to the database that holds a table. Whatever it has not committed is rolled back when it closes. */
public final class Session implements Closeable {
    private static final int FETCHED_TOGETHER = 2000;

    public final SqlDialect dialect;
    public final TableName table;
    private final Connection connection;
    private final Settings settings;
    private final SqlFailures failures;
    private final Host.Watcher watcher;
    private final @Nullable Access access;
    private boolean hasBegun = true;
    private Runnable onResuming = () -> {};

    /** What a run may do to the database. */
    enum Use {
        READ,
        CHANGE,
        CREATE
    }

    /** A writer has an {@code access}, and gets the table's lock. */
    public Session(Settings settings, @Nullable Access access, Host.Watcher watcher) throws IOException {
        DatabaseSettings place = requireNonNull(settings.database());
        this.settings = settings;
        this.access = access;
        this.watcher = watcher;
        this.dialect = SqlDialect.of(place.url());
        this.failures = new SqlFailures(place);
        this.connection = connect(place);
        try {
            connection.setAutoCommit(false);
            dialect.begin(this, access == null, settings.zone().roughId());
            String schema = place.schema().isEmpty() ? dialect.schemaOf(this, place.table()) : place.schema();
            if (schema == null) {
                throw Failure.usage(
                        "neither table nor table-url says in which schema " + place.table() + " lies.",
                        "Write table as SCHEMA.NAME.");
            }
            this.table = new TableName(schema, place.table());
            lock();
        } catch (SQLException failure) {
            close();
            throw failures.of(failure);
        } catch (IOException | RuntimeException failure) {
            close();
            throw failure;
        }
    }

    private Connection connect(DatabaseSettings place) throws IOException {
        Use use = access == null ? Use.READ : access.mayCreate() && !access.dryRun() ? Use.CREATE : Use.CHANGE;
        List<Connection> opened = new ArrayList<>(1);
        requireNonNullElse(access, new Access(Duration.ZERO, false, false, false, 0))
                .await(settings.table().name(), () -> {
                    try {
                        return opened.add(dialect.connect(place.url(), Login.as(place.account()), use));
                    } catch (Failure noDriver) {
                        throw noDriver;
                    } catch (SQLException | RuntimeException failure) {
                        if (SqlFailures.isLocked(failure)) {
                            return false;
                        }
                        throw failures.ofLogin(failure);
                    }
                });
        return opened.get(0);
    }

    private void lock() throws IOException {
        if (access != null) {
            long id = Fingerprint.hashOfColumn("zipper " + table.schema() + "." + table.table()) >>> 1;
            access.await(settings.table().name(), () -> dialect.tryLock(this, id));
        }
    }

    /** It is run when a statement follows a commit, once the lock is taken again. */
    public void whenResuming(Runnable check) {
        onResuming = check;
    }

    /** Another table of the same schema. */
    public TableName beside(String name) {
        return new TableName(table.schema(), name);
    }

    String version() {
        try {
            return connection.getMetaData().getDatabaseProductName();
        } catch (SQLException failure) {
            throw failures.of(failure);
        }
    }

    private PreparedStatement prepare(Sql sql) throws SQLException {
        if (!hasBegun) {
            hasBegun = true;
            dialect.begin(this, false, settings.zone().roughId());
            Uncheck.run(this::lock);
            onResuming.run();
        }
        PreparedStatement statement = connection.prepareStatement(sql.text());
        for (int i = 0; i < sql.values().size(); i++) {
            Object value = sql.values().get(i);
            if (value instanceof String[] texts) {
                statement.setObject(i + 1, connection.createArrayOf("VARCHAR", texts));
            } else {
                statement.setObject(i + 1, value);
            }
        }
        return statement;
    }

    /** For a statement that changes nothing that lasts. */
    void run(Sql sql) {
        try (PreparedStatement statement = prepare(sql)) {
            statement.execute();
        } catch (SQLException failure) {
            throw failures.of(failure);
        }
    }

    /** For one that the commit depends on. */
    public void change(Sql sql) throws IOException {
        watcher.before(StringUtils.substringBefore(sql.text(), ' ').toLowerCase(Locale.ROOT), table.table());
        run(sql);
    }

    /** Returns 0, or the number of the error if it is one of those expected. */
    int attempt(String sql, Set<Integer> expected) {
        try (PreparedStatement statement = prepare(Sql.of(sql))) {
            statement.execute();
            return 0;
        } catch (SQLException failure) {
            if (expected.contains(failure.getErrorCode())) {
                return failure.getErrorCode();
            }
            throw failures.of(failure);
        }
    }

    /** Streams the result. The consumer gets each row's array for its own, and must run no statement. */
    public void query(Sql sql, IOConsumer<@Nullable String[]> rows) {
        try (PreparedStatement statement = prepare(sql)) {
            statement.setFetchSize(FETCHED_TOGETHER);
            ResultSet result = statement.executeQuery();
            int count = result.getMetaData().getColumnCount();
            while (result.next()) {
                @Nullable String[] values = new String[count];
                for (int i = 0; i < count; i++) {
                    values[i] = result.getString(i + 1);
                }
                Uncheck.accept(rows, values);
            }
        } catch (SQLException failure) {
            throw failures.of(failure);
        }
    }

    public List<Row> rows(Sql sql) {
        List<Row> rows = new ArrayList<>();
        query(sql, values -> rows.add(new Row(values)));
        return rows;
    }

    /** The values of the first column. */
    public List<String> texts(Sql sql) {
        return rows(sql).stream().map(row -> text(row, 0)).toList();
    }

    /** The one binary value that the query gives; null if it gives none. */
    public byte @Nullable [] bytes(Sql sql) {
        try (PreparedStatement statement = prepare(sql);
                ResultSet result = statement.executeQuery()) {
            return result.next() ? result.getBytes(1) : null;
        } catch (SQLException failure) {
            throw failures.of(failure);
        }
    }

    static String text(Row row, int column) {
        return Objects.toString(row.get(column), "");
    }

    static boolean isTrue(Row row, int column) {
        return "true".equals(Spelling.truth(text(row, column)));
    }

    public void commit() throws IOException {
        watcher.before("commit", table.table());
        try {
            connection.commit();
            hasBegun = false;
        } catch (SQLException failure) {
            throw failures.of(failure);
        }
    }

    @Override
    public void close() {
        try (connection) {
            connection.rollback();
        } catch (SQLException lost) {
            Log.detail("the connection was closed already");
        }
    }
}
