package zipper.input.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Log;
import zipper.sql.Login;

/** One session with one kind of database. The defaults ask no more than JDBC promises. */
interface Vendor {
    int FETCHED_TOGETHER = 1000;

    default Connection connect(String url, Login login) throws SQLException {
        return login.at(url, Map.of());
    }

    /** What to change, if an option of the URL is why the login failed. */
    default @Nullable String remedyFor(SQLException login) {
        return null;
    }

    /** Whether the database says in a way of its own that a retry can help. */
    default boolean isOutage(SQLException failure) {
        return false;
    }

    /** Starts the transaction. Where it can, it sets the table's zone, so that a date in the query means what it means here. */
    default void begin(Connection connection) throws SQLException {
        // PostgreSQL's driver streams only inside a transaction.
        connection.setAutoCommit(false);
        try {
            connection.setReadOnly(true);
        } catch (SQLException unsupported) {
            Log.detail("the driver has no read-only mode; nothing is committed");
        }
    }

    default ResultSet query(Connection connection, String select) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setFetchSize(FETCHED_TOGETHER);
        return statement.executeQuery(select);
    }

    default JdbcValues.Column column(ResultSetMetaData columns, int column) throws SQLException {
        return JdbcValues.of(columns, column);
    }

    /** Whether instants come on the session's wall clock, which shows an hour twice when it is turned back. */
    default boolean blursInstants() {
        return false;
    }

    /** Throws if the result, which has been read to its end, lacks anything. */
    default void checkWhole(ResultSet rows) throws SQLException {}

    /** Nothing is ever committed. */
    default void end(Connection connection) throws SQLException {
        connection.rollback();
    }
}
