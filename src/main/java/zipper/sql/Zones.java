package zipper.sql;

import java.time.ZoneId;
import java.time.ZoneOffset;

/** How a session gets its time zone. */
public final class Zones {
    private Zones() {}

    /** It lasts until the transaction ends. PostgreSQL would turn the sign of an offset in quotes. */
    public static String forPostgres(ZoneId zone) {
        return "SET LOCAL TIME ZONE "
                + (zone.normalized() instanceof ZoneOffset offset
                        ? Double.toString(offset.getTotalSeconds() / 3600.0)
                        : "'" + zone + "'");
    }

    public static String forMySql(ZoneId zone) {
        return "SET time_zone = '" + (zone.equals(ZoneOffset.UTC) ? "+00:00" : zone.getId()) + "'";
    }
}
