package zipper.input.duckdb;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.input.feed.DecodedItem;
import zipper.input.feed.Feed;
import zipper.input.feed.FolderColumns;
import zipper.input.feed.InputFiles;
import zipper.machine.Host;
import zipper.schema.Names;
import zipper.schema.Schema;
import zipper.settings.Settings;
import zipper.sql.DuckDb;
import zipper.time.Zone;

/** An input's Parquet files, which must have one schema. */
final class ParquetFiles {
    private final DuckDb duck;
    private final List<File> files = new ArrayList<>();

    private record File(
            String name, Path path, List<DuckDb.Column> columns, boolean isEncrypted, ParquetLosses losses) {
        List<String> names() {
            return columns.stream().map(DuckDb.Column::name).toList();
        }
    }

    ParquetFiles(InputFiles input, DuckDb duck, Host host) throws IOException {
        this.duck = duck;
        for (Path given : input.files()) {
            boolean isStdin = given.equals(InputFiles.STDIN);
            String name = isStdin ? "stdin" : given.toString();
            Path path = given;
            if (isStdin || !Files.isRegularFile(given)) {
                // Parquet is read from its end.
                path = duck.folder.resolve(files.size() + ".parquet");
                try (InputStream in = isStdin ? CloseShieldInputStream.wrap(host.stdin()) : new FileInputStream(name)) {
                    Files.copy(in, path);
                }
            }
            try {
                List<DuckDb.Column> columns = duck.describe(DuckDb.parquet(List.of(path)));
                ParquetFooter footer = new ParquetFooter(name, path);
                ParquetChecksums.verify(footer);
                add(new File(
                        name,
                        path,
                        columns,
                        footer.leaves.stream().anyMatch(footer::isEncrypted),
                        new ParquetLosses(duck, footer, columns, files.size())));
            } catch (SQLException failure) {
                throw unreadable(name, failure);
            }
        }
    }

    private void add(File file) {
        files.add(file);
        Set<DuckDb.Column> first = new HashSet<>(files.get(0).columns());
        Set<DuckDb.Column> own = new HashSet<>(file.columns());
        if (!first.equals(own)) {
            throw Failure.refused(
                    file.name() + " has another schema than " + files.get(0).name() + ": it has "
                            + beyond(file.columns(), first) + " in place of "
                            + beyond(files.get(0).columns(), own) + ".",
                    "Write all parts of a load with one schema, or load them apart.");
        }
    }

    private static String beyond(List<DuckDb.Column> columns, Set<DuckDb.Column> shared) {
        List<String> others = columns.stream()
                .filter(column -> !shared.contains(column))
                .map(column -> column.name() + " " + column.type())
                .toList();
        return others.isEmpty() ? "nothing" : Wording.list(others);
    }

    /**
     * Of the rows that are whole in the {@code used} columns, with the columns that their folders are named after; null
     * if there is no file.
     */
    @Nullable
    String select(FolderColumns folders, Set<String> used) {
        List<String> selects = new ArrayList<>();
        // Neighbours that are alike share a scan. Others cannot, or the rows would lose the order of their files.
        for (int from = 0, to = 1; from < files.size(); from = to++) {
            String added = added(files.get(from), folders);
            String whole = files.get(from).losses().selectWhole(used);
            while (whole == null
                    && to < files.size()
                    && files.get(to).losses().selectWhole(used) == null
                    && added(files.get(to), folders).equals(added)) {
                to++;
            }
            List<Path> paths = files.subList(from, to).stream().map(File::path).toList();
            selects.add("SELECT *" + added + " FROM (" + (whole == null ? DuckDb.parquet(paths) : whole) + ")");
        }
        return files.isEmpty() ? null : union(selects);
    }

    /** In halves, since DuckDB refuses a chain of a thousand. */
    private static String union(List<String> selects) {
        int half = selects.size() / 2;
        return half == 0
                ? selects.get(0)
                : "(" + union(selects.subList(0, half)) + ") UNION ALL BY NAME ("
                        + union(selects.subList(half, selects.size())) + ")";
    }

    private static String added(File file, FolderColumns folders) {
        Names own = new Names(file.names());
        return folders.of(file.name()).entrySet().stream()
                .filter(column -> !own.has(column.getKey()))
                .map(column -> ", " + (column.getValue() == null ? "NULL" : DuckDb.literal(column.getValue()))
                        + "::VARCHAR AS " + DuckDb.identifier(column.getKey()))
                .collect(Collectors.joining());
    }

    /** Hands on the rows that {@link #select} leaves out, under the columns of the query's result. */
    void deliverBadRows(Set<String> used, Feed.Section result, Function<Feed.Section, Supplier<Feed.Sink>> parts)
            throws SQLException, IOException {
        for (File file : files) {
            Iterator<DecodedItem> rows = file.losses().badRows(used).iterator();
            if (rows.hasNext()) {
                DecodedItem.deliver(
                        () -> rows.hasNext() ? rows.next() : null,
                        parts.apply(new Feed.Section(file.name(), result.place(), result.schema())));
            }
        }
    }

    void deliver(Settings settings, Predicate<String> isRead, Function<Feed.Section, Supplier<Feed.Sink>> parts)
            throws IOException {
        for (File file : files) {
            boolean showsZone = file.columns().stream()
                    .anyMatch(column -> DuckRows.showsZone(column) && isRead.test(column.name()));
            Supplier<Feed.Sink> sinks = parts.apply(new Feed.Section(
                    file.name(),
                    file.name(),
                    new Schema(file.columns().stream().map(DuckDb.Column::typed).toList()),
                    showsZone ? Zone.Use.CONVERSION : Zone.Use.NONE));
            try {
                file.losses().deliver(settings, sinks);
            } catch (SQLException failure) {
                throw unreadable(file, failure);
            }
        }
    }

    /** Reads every value, to tell a damaged file from a query that fails. */
    void requireIntact() {
        for (File file : files) {
            try {
                duck.run("SELECT max(hash(COLUMNS(*))) FROM (" + DuckDb.parquet(List.of(file.path())) + ")");
            } catch (SQLException failure) {
                throw unreadable(file, failure);
            }
        }
    }

    private static Failure unreadable(File file, SQLException failure) {
        return file.isEncrypted()
                ? unsupported(file.name(), "it has encrypted columns")
                : unreadable(file.name(), failure);
    }

    private static Failure unreadable(String name, SQLException failure) {
        String cause = DuckDb.cause(failure);
        // DuckDB quotes the file's name, which may have any word in it.
        String words = cause.replaceAll("\"[^\"]*\"|'[^']*'", "");
        return words.matches("(?is).*(unsupported|not supported|not implemented|is encrypted).*")
                ? unsupported(name, cause)
                : ParquetFooter.damaged(name, cause);
    }

    private static Failure unsupported(String name, String cause) {
        return Failure.refused(
                name + " uses a feature of Parquet that zipper cannot read (" + cause + ").",
                "Have it written with snappy or zstd, without encryption, and with the writer's default encodings.");
    }
}
