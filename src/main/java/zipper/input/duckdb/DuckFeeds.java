package zipper.input.duckdb;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.history.Row;
import zipper.input.feed.Feed;
import zipper.input.feed.FileEnds;
import zipper.input.feed.FolderColumns;
import zipper.input.feed.InputFiles;
import zipper.machine.Workspace;
import zipper.rows.InputRules;
import zipper.schema.Names;
import zipper.schema.Schema;
import zipper.schema.ValueType;
import zipper.settings.Setting;
import zipper.settings.Settings;
import zipper.sql.DuckDb;
import zipper.sql.TextTable;
import zipper.text.Bytes;
import zipper.time.Zone;

/** The feeds that go through DuckDB: Parquet files, and a query over any rows. */
public record DuckFeeds(InputRules rules, Workspace workspace) {
    private Settings settings() {
        return rules.settings();
    }

    private String label() {
        return rules.purpose() == InputRules.Purpose.SOURCE ? "--source-query" : Setting.INPUT_QUERY.label();
    }
    /** {@code query} is null if there is none. */
    public Feed parquet(InputFiles input, FolderColumns folders, @Nullable String query) {
        return parts -> {
            try (DuckDb duck = open()) {
                ParquetFiles files = new ParquetFiles(input, duck, workspace.host());
                String rows = query == null ? null : files.select(folders, Set.of());
                if (query == null || rows == null) {
                    folders.addedTo(sinks -> files.deliver(settings(), rules::reads, sinks))
                            .read(parts);
                    return;
                }
                try {
                    DuckQuery planned = new DuckQuery(duck, rows, query, rules);
                    Feed.Section result = planned.part(label(), name -> new Schema.Column(name, null));
                    Set<String> used = planned.used();
                    files.deliverBadRows(used, result, parts);
                    planned.deliver(requireNonNull(files.select(folders, used)), settings(), parts.apply(result));
                } catch (SQLException failure) {
                    files.requireIntact();
                    throw failed(failure);
                }
            }
        };
    }

    /** The query sees a feed's columns as text. {@code badRows} gives the sink for a file's records that have a flaw. */
    public Feed query(Feed source, String query, Function<String, Feed.Sink> badRows) {
        InputRules before = rules.beforeQuery();
        return parts -> {
            try (DuckDb duck = open();
                    TextTable table = new TextTable(duck)) {
                List<Feed.Section> read = new ArrayList<>();
                FileEnds ends = new FileEnds();
                source.read(part -> {
                    read.add(part);
                    int[] order = order(before.renamed(read.get(0).columns()), before.renamed(part.columns()), part);
                    return () -> new Copy(part.name(), order, table, ends, badRows.apply(part.name()));
                });
                // Without a header or an object there are no columns to select, and no rows.
                if (!read.isEmpty()) {
                    List<String> columns = before.renamed(read.get(0).columns());
                    String rows = table.select(columns);
                    DuckQuery planned = new DuckQuery(duck, rows, query, rules);
                    Feed.Section result = planned.part(
                            label(), name -> ofText(name, read.get(0).schema(), new Names(columns).positionOf(name)));
                    Zone.Use zoneUse = Collections.max(
                            List.of(result.zoneUse(), read.get(0).zoneUse()));
                    Supplier<Feed.Sink> sinks =
                            parts.apply(new Feed.Section(result.name(), result.place(), result.schema(), zoneUse));
                    planned.deliver(rows, settings(), ends.marking(columns, result, settings(), sinks));
                }
            } catch (SQLException failure) {
                throw failed(failure);
            }
        };
    }

    /** For a text that a query yields. Under the name of a nested column it is still JSON, and no other type is sure to last. */
    private static Schema.Column ofText(String name, Schema source, int column) {
        ValueType type = column == Names.ABSENT ? null : source.get(column).type();
        return new Schema.Column(
                name,
                type != null && type.kind() == ValueType.Kind.JSON ? type : null,
                source.get(0).form());
    }

    /** Where a part has each of the first one's columns. */
    private static int[] order(List<String> first, List<String> columns, Feed.Section part) {
        Names names = new Names(columns);
        if (columns.isEmpty() || names.repeated() != null || names.has("")) {
            throw Failure.refused(
                    part.place() + ": a column has no name, or two columns have the same name.",
                    "With input-query the header is the first line kept. Drop titles with skip-lines, or set input-columns.");
        }
        if (columns.size() != first.size() || !first.stream().allMatch(names::has)) {
            throw Failure.refused(
                    part.place() + ": its columns are not those of the first part.",
                    "Give all parts of a load the same columns.");
        }
        return first.stream().mapToInt(names::positionOf).toArray();
    }

    /** Copies one file's rows into the table that the query reads. */
    private static final class Copy implements Feed.Sink {
        private final String file;
        private final int[] order;
        private final TextTable table;
        private final FileEnds ends;
        private final Feed.Sink badRows;
        private final Bytes lines = new Bytes();
        private @Nullable Row last;
        private int unendedColumn;

        Copy(String file, int[] order, TextTable table, FileEnds ends, Feed.Sink badRows) {
            this.file = file;
            this.order = order;
            this.table = table;
            this.ends = ends;
            this.badRows = badRows;
        }

        @Override
        public void take(Feed.Item item) {
            if (item.flaw() != null) {
                badRows.take(item);
            } else {
                last = new Row(IntStream.of(order).mapToObj(item::value).toArray(String[]::new));
                unendedColumn = ArrayUtils.indexOf(order, item.unendedColumn());
                TextTable.print(last, lines);
            }
        }

        @Override
        public void deliver() throws IOException {
            if (last != null) {
                ends.note(file, last, unendedColumn);
                last = null;
            }
            table.add(lines);
            badRows.deliver();
        }
    }

    private DuckDb open() throws IOException {
        DuckDb duck = new DuckDb(workspace.folders());
        try {
            duck.run(DuckDb.setting(settings().zone().roughId()));
            return duck;
        } catch (SQLException unknown) {
            duck.close();
            throw Failure.usage(
                    "DuckDB does not know the time-zone " + settings().zone().id() + ".",
                    "Use a name such as Asia/Shanghai.");
        }
    }

    private Failure failed(SQLException failure) {
        return Failure.usage(
                label() + " failed: " + DuckDb.cause(failure),
                "Correct the query. DuckDB runs it, and sees the files as a table named input. Every column of a text or JSON file has the type text.");
    }
}
