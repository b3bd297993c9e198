package zipper.input.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.Map;
import zipper.sql.Login;
import zipper.sql.Zones;

/** A session with PostgreSQL. */
record Postgres(ZoneId zone) implements Vendor {
    @Override
    public Connection connect(String url, Login login) throws SQLException {
        return login.at(url, Map.of("ApplicationName", "zipper", "tcpKeepAlive", "true", "loginTimeout", "60"));
    }

    /** A lock or a transaction timed out, or the snapshot grew too old. */
    @Override
    public boolean isOutage(SQLException failure) {
        return String.valueOf(failure.getSQLState()).matches("55P03|25P03|25P04|72000");
    }

    @Override
    public void begin(Connection connection) throws SQLException {
        Vendor.super.begin(connection);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET TRANSACTION READ ONLY");
            statement.execute(Zones.forPostgres(zone));
            // A server or a role may round floats, or have a GIN index give only a sample of its matches.
            statement.execute("SET LOCAL extra_float_digits = 3");
            // Not every server that speaks this protocol has the setting.
            statement.execute(
                    "SELECT set_config(name, '0', true) FROM pg_settings WHERE name = 'gin_fuzzy_search_limit'");
        }
    }
}
