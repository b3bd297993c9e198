package zipper;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.logging.Logger;

/** Answers any query with an id and a zoned time, which is NULL in the second row. The URL ends in the time's type code. */
public final class ZonedDriver implements Driver {
    private static final String SCHEME = "jdbc:zoned:";

    @Override
    public Connection connect(String url, Properties options) {
        int type = Integer.parseInt(url.substring(SCHEME.length()));
        ResultSetMetaData columns = mock(ResultSetMetaData.class, (method, args) -> switch (method) {
            case "getColumnCount" -> 2;
            case "getColumnLabel" -> args[0].equals(1) ? "id" : "at";
            case "getColumnType" -> args[0].equals(1) ? Types.INTEGER : type;
            case "getColumnTypeName" -> args[0].equals(1) ? "int" : "zoned";
            default -> 0;
        });
        AtomicInteger row = new AtomicInteger();
        ResultSet rows = mock(ResultSet.class, (method, args) -> switch (method) {
            case "getMetaData" -> columns;
            case "next" -> row.incrementAndGet() <= 2;
            case "getString" ->
                args[0].equals(1) ? row.toString() : row.get() == 1 ? "2020-07-05 15:30:00.5 +08:00" : null;
            case "getObject" -> row.get() == 1 ? OffsetDateTime.parse("2020-07-05T15:30:00.5+08:00") : null;
            default -> null;
        });
        Statement statement = mock(Statement.class, (method, args) -> method.equals("executeQuery") ? rows : null);
        return mock(Connection.class, (method, args) -> method.equals("createStatement") ? statement : null);
    }

    private static <T> T mock(Class<T> type, BiFunction<String, Object[], Object> answers) {
        return type.cast(Proxy.newProxyInstance(
                ZonedDriver.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, args) -> answers.apply(method.getName(), args)));
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith(SCHEME);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties options) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getGlobal();
    }
}
