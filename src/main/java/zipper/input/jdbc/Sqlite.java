package zipper.input.jdbc;

import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import zipper.schema.Numbers;
import zipper.schema.Schema;
import zipper.sql.Login;

/** A session with SQLite. */
final class Sqlite implements Vendor {
    /** The file is busy, is locked, or cannot be opened. */
    private static final Set<Integer> OUTAGES = Set.of(5, 6, 14);

    /** Read-only, or a file that is missing would be created. */
    @Override
    public Connection connect(String url, Login login) throws SQLException {
        return login.at(url, Map.of("open_mode", "1"));
    }

    @Override
    public boolean isOutage(SQLException failure) {
        return OUTAGES.contains(failure.getErrorCode());
    }

    /** A value has a type and a column has none, whatever the driver makes of the row at hand. */
    @Override
    public JdbcValues.Column column(ResultSetMetaData columns, int column) throws SQLException {
        return new JdbcValues.Column(new Schema.Column(columns.getColumnLabel(column), null), row -> {
            Object value = row.getObject(column);
            return value instanceof Double number
                    ? Numbers.shortest(number)
                    : value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : Objects.toString(value, null);
        });
    }
}
