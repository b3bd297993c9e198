package zipper.local.sql;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.engine.Host;
import zipper.local.feed.Feed;
import zipper.local.feed.FolderColumns;
import zipper.local.feed.InputFiles;
import zipper.rows.Names;
import zipper.settings.Settings;

/** An input's Parquet files, which must have one schema. */
final class ParquetFiles {
    private final DuckDb duck;
    private final List<File> files = new ArrayList<>();

    private record File(String name, Path path, List<DuckDb.Column> columns) {}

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
                add(new File(name, path, duck.describe(select(List.of(path)))));
            } catch (SQLException failure) {
                throw damaged(name, failure);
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

    private static String select(List<Path> paths) {
        return "SELECT * FROM read_parquet(["
                + paths.stream().map(DuckDb::exactly).collect(Collectors.joining(", "))
                + "], hive_partitioning = false)";
    }

    /** Of all rows, with the columns that their folders are named after; null if there is no file. */
    @Nullable
    String select(FolderColumns folders) {
        Map<String, List<Path>> byFolder = new LinkedHashMap<>();
        for (File file : files) {
            Names own =
                    new Names(file.columns().stream().map(DuckDb.Column::name).toList());
            String added = folders.of(file.name()).entrySet().stream()
                    .filter(column -> !own.has(column.getKey()))
                    .map(column -> ", " + (column.getValue() == null ? "NULL" : DuckDb.literal(column.getValue()))
                            + "::VARCHAR AS " + DuckDb.identifier(column.getKey()))
                    .collect(Collectors.joining());
            byFolder.computeIfAbsent(added, any -> new ArrayList<>()).add(file.path());
        }
        return files.isEmpty()
                ? null
                : byFolder.entrySet().stream()
                        .map(folder -> "SELECT *" + folder.getKey() + " FROM (" + select(folder.getValue()) + ")")
                        .collect(Collectors.joining(" UNION ALL BY NAME "));
    }

    void deliver(Settings settings, Function<Feed.Part, Supplier<Feed.Sink>> parts) throws IOException {
        for (File file : files) {
            try {
                DuckRows.deliver(
                        duck,
                        file.name(),
                        select(List.of(file.path())),
                        file.columns(),
                        settings,
                        parts.apply(new Feed.Part(
                                file.name(),
                                file.name(),
                                file.columns().stream().map(DuckDb.Column::name).toList(),
                                column -> DuckRows.typeOf(file.columns().get(column)))));
            } catch (SQLException failure) {
                throw damaged(file.name(), failure);
            }
        }
    }

    /** Reads every value, to tell a damaged file from a query that fails. */
    void requireIntact() {
        for (File file : files) {
            try {
                duck.run("SELECT max(hash(COLUMNS(*))) FROM (" + select(List.of(file.path())) + ")");
            } catch (SQLException failure) {
                throw damaged(file.name(), failure);
            }
        }
    }

    private static Failure damaged(String name, SQLException failure) {
        return Failure.refused(
                name + " cannot be read as Parquet: it is cut short, damaged, or something else ("
                        + DuckDb.cause(failure) + ").",
                "Fetch it again, or check input-format.");
    }
}
