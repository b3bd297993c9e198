package zipper.database;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.Uncheck;
import zipper.Folder;
import zipper.sql.DuckDb;

/** An empty schema of a test's own, with a session that may do anything there. */
final class TestSchema implements AutoCloseable {
    final Server server;
    final String name;
    final String url;

    /** A DuckDB file, which is open only while a statement runs. */
    final Path file;

    private Connection session;

    TestSchema(Server server, String name) {
        this.server = server;
        this.name = name;
        this.file = server == Server.DUCKDB
                ? Uncheck.get(() -> Files.createTempDirectory("dw")).resolve("dw.duckdb")
                : null;
        this.url = file != null ? "jdbc:duckdb:" + file : server.url();
        empty();
    }

    void empty() {
        run("DROP SCHEMA IF EXISTS " + name + (server.isMySql() ? "" : " CASCADE"), "CREATE SCHEMA " + name);
    }

    /** The lines of the settings for its table {@code t}. */
    String settings() {
        return "table-url = '" + url + "'\ntable = '" + name + ".t'\n"
                + (file != null ? "" : "table-user = 'zipper'\ntable-password = '" + Server.PASSWORD + "'");
    }

    Connection connect() throws SQLException {
        Properties options = new Properties();
        if (file != null) {
            options.putAll(DuckDb.LIMITS);
            return DriverManager.getConnection(url, options);
        }
        options.putAll(Map.of(
                "user",
                "zipper",
                "password",
                Server.PASSWORD,
                "sslMode",
                server == Server.MYSQL ? "trust" : "disable"));
        return DriverManager.getConnection(url.replace("jdbc:mysql:", "jdbc:mariadb:"), options);
    }

    interface Work<T> {
        T on(Connection connection) throws SQLException;
    }

    <T> T with(Work<T> work) {
        try {
            session = session == null ? connect() : session;
            try {
                return work.on(session);
            } finally {
                if (file != null) {
                    session.close();
                    session = null;
                }
            }
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
    }

    /** Returns the last one's rows. An {@code @} stands for the schema and a dot. */
    List<Map<String, String>> query(String... statements) {
        return with(connection -> {
            List<Map<String, String>> rows = new ArrayList<>();
            try (Statement statement = connection.createStatement()) {
                for (String sql : statements) {
                    rows.clear();
                    ResultSet result = statement.execute(sql.replaceAll("(?<![@'\\w])@(?=\\w)", name + "."))
                            ? statement.getResultSet()
                            : null;
                    while (result != null && result.next()) {
                        Map<String, String> row = new LinkedHashMap<>();
                        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                            row.put(result.getMetaData().getColumnLabel(i), result.getString(i));
                        }
                        rows.add(row);
                    }
                }
            }
            return rows;
        });
    }

    /** The same, each row as its values with commas between them, in order. */
    List<String> run(String... statements) {
        return query(statements).stream()
                .map(row ->
                        Folder.brief(row.values().stream().map(String::valueOf).collect(Collectors.joining(","))))
                .sorted()
                .toList();
    }

    List<String> tables() {
        return run("SELECT table_name FROM information_schema.tables WHERE table_schema = '" + name + "'");
    }

    @Override
    public void close() throws SQLException, IOException {
        if (file != null) {
            PathUtils.deleteDirectory(file.getParent());
        } else {
            session.close();
        }
    }
}
