package zipper.input.duckdb;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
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
    private final List<ParquetFile> files = new ArrayList<>();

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
                add(new ParquetFile(duck, name, path, files.size()));
            } catch (SQLException failure) {
                throw unreadable(name, failure);
            }
        }
    }

    private void add(ParquetFile file) {
        files.add(file);
        ParquetFile first = files.get(0);
        if (!Set.copyOf(first.columns).equals(Set.copyOf(file.columns))) {
            throw Failure.refused(
                    file.footer.name + " has another schema than " + first.footer.name + ": it has "
                            + beyond(file, first) + " in place of " + beyond(first, file) + ".",
                    "Write all parts of a load with one schema, or load them separately.");
        }
    }

    private static String beyond(ParquetFile file, ParquetFile other) {
        List<String> others = file.columns.stream()
                .filter(column -> !other.columns.contains(column))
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
            String whole = files.get(from).selectWhole(used);
            while (whole == null
                    && to < files.size()
                    && files.get(to).selectWhole(used) == null
                    && added(files.get(to), folders).equals(added)) {
                to++;
            }
            List<Path> paths = files.subList(from, to).stream()
                    .map(file -> file.footer.path)
                    .toList();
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

    private static String added(ParquetFile file, FolderColumns folders) {
        Names own = new Names(file.columns.stream().map(DuckDb.Column::name).toList());
        return folders.of(file.footer.name).entrySet().stream()
                .filter(column -> !own.has(column.getKey()))
                .map(column -> ", " + (column.getValue() == null ? "NULL" : DuckDb.literal(column.getValue()))
                        + "::VARCHAR AS " + DuckDb.identifier(column.getKey()))
                .collect(Collectors.joining());
    }

    /** Hands on the rows that {@link #select} leaves out, under the columns of the query's result. */
    void deliverBadRows(Set<String> used, Feed.Section result, Function<Feed.Section, Supplier<Feed.Sink>> parts)
            throws SQLException, IOException {
        for (ParquetFile file : files) {
            Iterator<DecodedItem> rows = file.badRows(used).iterator();
            if (rows.hasNext()) {
                DecodedItem.deliver(
                        () -> rows.hasNext() ? rows.next() : null,
                        parts.apply(new Feed.Section(file.footer.name, result.place(), result.schema())));
            }
        }
    }

    void deliver(Settings settings, Predicate<String> isRead, Function<Feed.Section, Supplier<Feed.Sink>> parts)
            throws IOException {
        for (ParquetFile file : files) {
            boolean showsZone =
                    file.columns.stream().anyMatch(column -> DuckRows.showsZone(column) && isRead.test(column.name()));
            Supplier<Feed.Sink> sinks = parts.apply(new Feed.Section(
                    file.footer.name,
                    file.footer.name,
                    new Schema(file.columns.stream().map(DuckDb.Column::typed).toList()),
                    showsZone ? Zone.Use.CONVERSION : Zone.Use.NONE));
            try {
                file.deliver(settings, sinks);
            } catch (SQLException failure) {
                throw unreadable(file, failure);
            }
        }
    }

    /** Reads every value, to tell a damaged file from a query that fails. */
    void requireIntact() {
        for (ParquetFile file : files) {
            try {
                duck.run("SELECT max(hash(COLUMNS(*))) FROM (" + file.select() + ")");
            } catch (SQLException failure) {
                throw unreadable(file, failure);
            }
        }
    }

    private static Failure unreadable(ParquetFile file, SQLException failure) {
        return file.footer.leaves.stream().anyMatch(file.footer::isEncrypted)
                ? unsupported(file.footer.name, "it has encrypted columns")
                : unreadable(file.footer.name, failure);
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
