package zipper.input.feed;

import java.io.File;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.history.Grain;
import zipper.history.Row;
import zipper.rows.InputRules;
import zipper.rows.Partitions;
import zipper.schema.Names;
import zipper.schema.Schema;
import zipper.text.Bytes;
import zipper.time.DatePattern;

/** The columns that a part lacks, since it lies in folders that are named after them, such as {@code region=eu}. */
public final class FolderColumns {
    private final InputRules rules;

    /** Of the input's path. Null for a zipper table, whose folders can only hold its end. */
    private final @Nullable List<String> levels;

    /** Which of those {@code {date}} fills. */
    private final BitSet dated = new BitSet();

    private FolderColumns(InputRules rules, @Nullable List<String> levels) {
        this.rules = rules;
        this.levels = levels;
    }

    public static FolderColumns ofTable(InputRules rules) {
        return new FolderColumns(rules, null);
    }

    public static FolderColumns ofRows(InputFiles files, InputRules rules) {
        return new FolderColumns(rules, levels(files.path()));
    }

    public static FolderColumns ofNight(InputFiles files, InputRules rules) {
        FolderColumns columns = ofRows(files, rules);
        DatePattern source = rules.settings().input().source();
        // The two times have no field in common.
        List<String> one = levels(source.path(0));
        List<String> other = levels(source.path(Grain.SAMPLE_TIME));
        IntStream.range(0, one.size())
                .filter(i -> !one.get(i).equals(other.get(i)))
                .forEach(columns.dated::set);
        return columns;
    }

    private static List<String> levels(Object path) {
        return List.of(path.toString().split("/", -1));
    }

    /** The values by column, for the part of this name. */
    public Map<String, @Nullable String> of(String part) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        if (levels == null) {
            String end = rules.settings().table().endColumn();
            List<String> whole = levels(new File(part).getAbsolutePath());
            Stream.ofNullable(Partitions.value(end, whole.get(whole.size() - 2)))
                    .forEach(value -> values.put(end, value.isEmpty() ? null : value));
            return values;
        }
        List<String> own = levels(part);
        for (int i = 0; i < own.size() - 1; i++) {
            String folder = own.get(i);
            boolean isGiven = i < levels.size() && (dated.get(i) || folder.equals(levels.get(i)));
            if (!isGiven
                    && folder.indexOf('=') > 0
                    && !folder.toLowerCase(Locale.ROOT).endsWith(".zip")) {
                String value = Partitions.value(folder);
                values.put(Partitions.column(folder), value.isEmpty() ? null : value);
            }
        }
        return values;
    }

    /** Announces each part with those that it lacks, and adds their values to its records. */
    public Feed addedTo(Feed feed) {
        return parts -> feed.read(part -> add(part, parts));
    }

    private Supplier<Feed.Sink> add(Feed.Section part, Function<Feed.Section, Supplier<Feed.Sink>> parts) {
        Map<String, @Nullable String> added = of(part.name());
        List<String> header = added.isEmpty() ? List.of() : rules.renamed(part.columns());
        Names names = new Names(header);
        added.keySet()
                .removeIf(column -> rules.renamed(List.of(column)).stream().allMatch(names::has));
        if (added.isEmpty()) {
            return parts.apply(part);
        }
        int position =
                levels == null ? names.positionOf(rules.settings().table().startColumn()) + 1 : header.size();
        List<Schema.Column> columns = new ArrayList<>(part.schema().columns());
        columns.addAll(
                position,
                Schema.ofText(List.copyOf(added.keySet()), Schema.Form.VALUE).columns());
        Row values = new Row(added.values().toArray(new String[0]));
        Supplier<Feed.Sink> sinks =
                parts.apply(new Feed.Section(part.name(), part.place(), new Schema(columns), part.zoneUse()));
        return Feed.viewing(sinks, item -> new Widened(item, position, values));
    }

    private record Widened(Feed.Item item, int position, Row added) implements Feed.View {

        @Override
        public @Nullable String value(int column) {
            return column < position
                    ? item.value(column)
                    : column < position + added.size()
                            ? added.get(column - position)
                            : item.value(column - added.size());
        }

        @Override
        public void pack(int column, Bytes into) {
            if (column < position) {
                item.pack(column, into);
            } else {
                into.pack(value(column));
            }
        }

        @Override
        public int unendedColumn() {
            return item.unendedColumn() < position ? item.unendedColumn() : -1;
        }
    }
}
