package zipper.sql;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import zipper.diagnostics.Failure;
import zipper.settings.Database;

/** Loads the JDBC drivers, DuckDB among them, from the folder beside zipper's jar. A night that needs none never opens them. */
public final class Drivers {
    /** One for good, since a native library can be loaded only once. */
    private static final ClassLoader SHIPPED = loader(List.of(shippedFolder()), Drivers.class.getClassLoader());

    /** Held, or it would be collected with its level. Its warnings quote the URL. */
    private static final Logger POSTGRESQL_LOG = Logger.getLogger("org.postgresql");

    private Drivers() {}

    private static Path shippedFolder() {
        return Path.of(URI.create(Drivers.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
                .resolveSibling("drivers");
    }

    /** A folder stands for itself and for the jars in it. */
    private static ClassLoader loader(List<Path> entries, ClassLoader parent) {
        return new URLClassLoader(
                entries.stream()
                        .map(Path::toFile)
                        .flatMap(entry -> Stream.concat(
                                Stream.of(entry),
                                Stream.of(requireNonNullElse(
                                                entry.listFiles((folder, name) -> name.endsWith(".jar")), new File[0]))
                                        .sorted()))
                        .map(file -> Uncheck.get(() -> file.toURI().toURL()))
                        .toArray(URL[]::new),
                parent);
    }

    /** {@code classPath} names more places to look in. */
    public static Driver accepting(String url, String classPath) throws SQLException {
        POSTGRESQL_LOG.setLevel(Level.OFF);
        System.setProperty("mariadb.logging.disable", "true");
        List<Path> more = Stream.of(classPath.split(File.pathSeparator, -1))
                .filter(entry -> !entry.isEmpty())
                .map(entry -> Path.of(entry.replaceFirst("\\*$", "")))
                .toList();
        try {
            for (Driver driver : ServiceLoader.load(Driver.class, more.isEmpty() ? SHIPPED : loader(more, SHIPPED))) {
                if (driver.acceptsURL(url)) {
                    return driver;
                }
            }
        } catch (ServiceConfigurationError | LinkageError unusable) {
            throw Failure.usage(
                    "a JDBC driver cannot be loaded: " + unusable.getMessage() + ".", "Check ZIPPER_CLASSPATH.");
        }
        throw Files.isDirectory(shippedFolder())
                        || !more.isEmpty()
                        || !url.matches("(?s)jdbc:(duckdb|postgresql|mariadb):.*")
                ? Failure.usage(
                        "no JDBC driver takes the URL " + Database.name(url) + ".",
                        "Check it, as in jdbc:postgresql://host:5432/shop. For a database other than PostgreSQL, MariaDB or MySQL, name its driver's jar in ZIPPER_CLASSPATH.")
                : Failure.machine(
                        shippedFolder() + " is missing; it has DuckDB and the database drivers.",
                        "Install zipper again.");
    }
}
