package zipper.sql;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.schema.Schema;
import zipper.spill.Pipeline;

/** DuckDB in this process, with a folder for its files. It installs and fetches nothing, and its memory is capped. */
public final class DuckDb implements Closeable {
    private static final int MEGABYTES = 1000;

    /** The options of every DuckDB in this process. */
    public static final Map<String, String> LIMITS = Map.ofEntries(
            Map.entry("autoinstall_known_extensions", "false"),
            Map.entry("autoload_known_extensions", "false"),
            Map.entry("memory_limit", MEGABYTES + "MB"),
            Map.entry("threads", Integer.toString(Pipeline.THREADS)));

    /** Goes when this is closed. */
    public final Path folder;

    private final Connection connection;
    private int megabytes = MEGABYTES;

    /** A column of a result, with its type as DuckDB names it. */
    public record Column(String name, String type) {
        public Schema.Column typed() {
            return Schema.Column.ofSql(name, type);
        }

        public boolean isNested() {
            return type.matches("(?s)(STRUCT|MAP|UNION)\\(.*|.*]|VARIANT");
        }
    }

    public DuckDb(IOSupplier<Path> folders) throws IOException {
        this.folder = folders.get().toAbsolutePath();
        Properties options = new Properties();
        options.putAll(LIMITS);
        options.put("temp_directory", folder.resolve("spill").toString());
        try {
            this.connection = Drivers.accepting("jdbc:duckdb:", "").connect("jdbc:duckdb:", options);
        } catch (SQLException | LinkageError | Failure failure) {
            PathUtils.deleteDirectory(folder);
            throw failure instanceof Failure known ? known : unstarted(ExceptionUtils.getRootCauseMessage(failure));
        }
    }

    /** The loader's words tell a system that lacks a library from a folder that forbids programs. */
    static Failure unstarted(String cause) {
        return Failure.machine(
                "DuckDB could not start: " + cause + ".",
                cause.matches("(?s).*Error (loading shared library|relocating) .*")
                        ? "It needs glibc, and this system has musl, as Alpine does. Run zipper on a system with glibc, such as Debian."
                        : cause.matches("(?s).*(GLIBC|CXXABI|libstdc\\+\\+|libgcc_s).*")
                                ? "It needs a recent glibc and libstdc++. Install the one named, or run zipper on a newer system."
                                : "It unpacks itself into the temporary folder, which must allow programs to run. To use another folder, set JAVA_OPTS=-Djava.io.tmpdir=FOLDER.");
    }

    public static String literal(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }

    public static String identifier(String name) {
        if (name.contains("\0")) {
            throw Failure.refused(
                    "the column " + Wording.quoted(name)
                            + " has a NUL character in its name, which neither input-query nor a Parquet --output can take.",
                    "Correct the name in the source. For --output, you can also leave the column out with --columns, or write CSV.");
        }
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The statement that gives a session this zone. */
    public static String setting(ZoneId zone) {
        return "SET TimeZone = " + literal(nameOf(zone));
    }

    /** DuckDB takes no bare offset, so a zone that keeps it all year stands in. */
    private static String nameOf(ZoneId zone) {
        if (!(zone.normalized() instanceof ZoneOffset offset)) {
            return zone.getId();
        }
        Instant now = Instant.now();
        return ZoneId.getAvailableZoneIds().stream()
                .filter(id -> id.contains("/")
                        && ZoneId.of(id).getRules().getOffset(now).equals(offset)
                        && ZoneId.of(id).getRules().nextTransition(now) == null)
                .min(Comparator.comparing((String id) -> !id.startsWith("Etc/GMT"))
                        .thenComparing(Comparator.naturalOrder()))
                .orElse(offset.getId());
    }

    /** For a function that would take it for a pattern. */
    static String exactly(Path file) {
        return literal(file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]"));
    }

    public static String parquet(List<Path> files) {
        return "SELECT * FROM read_parquet(["
                + files.stream().map(DuckDb::exactly).collect(Collectors.joining(", "))
                + "], hive_partitioning = false)";
    }

    /** What follows FROM to give the columns of a result the names c0, c1 and so on, whatever their own are. */
    public static String numbered(String select, int columns) {
        return "(" + select + "\n) AS result("
                + IntStream.range(0, columns).mapToObj(i -> "c" + i).collect(Collectors.joining(", ")) + ")";
    }

    public void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Each thread holds 2,048 values of every column several times over, so very wide rows need more room. */
    public void fit(int columns) throws SQLException {
        if (columns > megabytes) {
            megabytes = columns;
            run("SET threads = 1; SET memory_limit = '" + columns + "MB'");
        }
    }

    public List<Column> describe(String select) throws SQLException {
        return describe(connection, select);
    }

    public static List<Column> describe(Connection connection, String select) throws SQLException {
        List<Column> columns = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("DESCRIBE " + select)) {
            while (rows.next()) {
                columns.add(new Column(rows.getString(1), rows.getString(2)));
            }
        }
        return columns;
    }

    /** The values of the first row, as text. NULL is the word {@code null}. */
    public List<String> firstRow(String select) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(select)) {
            int count = row.next() ? row.getMetaData().getColumnCount() : 0;
            for (int i = 1; i <= count; i++) {
                values.add(String.valueOf(row.getString(i)));
            }
        }
        return values;
    }

    /** Those of the items whose condition some row meets, in one scan of what follows FROM. */
    public <T> List<T> occurring(List<T> items, Function<T, String> condition, String from) throws SQLException {
        if (items.isEmpty()) {
            return items;
        }
        List<String> met = firstRow(items.stream()
                .map(item -> "bool_or(" + condition.apply(item) + ")")
                .collect(Collectors.joining(", ", "SELECT ", " FROM " + from)));
        return IntStream.range(0, items.size())
                .filter(i -> met.get(i).equals("true"))
                .mapToObj(items::get)
                .toList();
    }

    /** The numbers in the first column. */
    public BitSet numbers(String select) throws SQLException {
        BitSet numbers = new BitSet();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(select)) {
            while (rows.next()) {
                numbers.set(Math.toIntExact(rows.getLong(1)));
            }
        }
        return numbers;
    }

    /** DuckDB's own words, less the statement that it quotes. Throws if the machine is at fault, and not the data or the query. */
    public static String cause(SQLException failure) {
        String cause = String.valueOf(failure.getMessage())
                .replaceFirst("(?s)^.*?pending query result\\s*Error: ", "")
                .replaceFirst("(?s)\\s*LINE \\d+:.*", "")
                .replaceAll("\\s*\\n\\s*", " ");
        if (cause.matches(
                "(?s)Out of Memory.*|IO Error.*(No space|Could not write|Permission denied|Input/output error|quota).*")) {
            throw Failure.machine(
                    "DuckDB failed: " + cause,
                    "Check the permissions and the free space. DuckDB may use 1 GB of memory, or 1 MB for each column if that is more, and 2,048 rows must fit in it several times.");
        }
        return cause;
    }

    @Override
    public void close() throws IOException {
        try {
            connection.close();
        } catch (SQLException failure) {
            throw new IOException(failure);
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }
}
