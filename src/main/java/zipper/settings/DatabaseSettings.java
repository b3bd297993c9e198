package zipper.settings;

import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;

/**
 * Where a table lies that is kept in a database.
 *
 * @param schema empty for the login's own
 * @param ownColumns those that the database fills, as far as the settings name them
 */
public record DatabaseSettings(String url, Database account, String schema, String table, List<String> ownColumns)
        implements Serializable {

    /** Null for any other table. */
    static @Nullable DatabaseSettings from(RawSettings given) {
        if (given.unfilled(Setting.TABLE_URL).isEmpty()) {
            return null;
        }
        String url = Database.located(given.text(Setting.TABLE_URL), given.folder(Setting.TABLE_URL));
        boolean isKnown = url.matches("(?s)jdbc:(postgresql|mysql|mariadb):.*") || Database.fileOf(url) != null;
        if (given.has(Setting.TABLE_URL) && (!isKnown || url.matches(Database.LOGIN_BEFORE_HOST))) {
            // It is not shown, since a URL of another form may hide a password anywhere.
            throw Failure.usage(
                    "table-url is not a JDBC URL of PostgreSQL, MySQL, MariaDB or a DuckDB file.",
                    "Write it as in jdbc:postgresql://host:5432/warehouse, jdbc:mysql://host/warehouse or jdbc:duckdb:dw.duckdb. Put the login in table-user and table-password.");
        }
        List<String> parts = List.of(given.text(Setting.TABLE).split("\\.", -1));
        if (parts.size() > 2
                || parts.contains("")
                || parts.get(parts.size() - 1).matches("(?is)csv|.*\0.*")) {
            throw given.invalid(Setting.TABLE, "With table-url, write it as NAME or SCHEMA.NAME, as in dim.customers.");
        }
        return new DatabaseSettings(
                url,
                new Database(
                        given.text(Setting.TABLE_USER),
                        given.text(Setting.TABLE_PASSWORD),
                        given.variable("ZIPPER_CLASSPATH")),
                parts.size() > 1 ? parts.get(0) : "",
                parts.get(parts.size() - 1),
                given.list(Setting.DATABASE_COLUMNS));
    }

    /** Whether the table is in that DuckDB file. */
    public boolean isFile(@Nullable Path other) {
        Path own = Database.fileOf(url);
        return own != null
                && other != null
                && Files.exists(own)
                && Files.exists(other)
                && Uncheck.get(() -> Files.isSameFile(own, other));
    }

    /** With no password. */
    @Override
    public String toString() {
        return Database.name(url);
    }
}
