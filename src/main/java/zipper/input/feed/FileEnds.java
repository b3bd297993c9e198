package zipper.input.feed;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;
import zipper.rows.InputRules;
import zipper.schema.Names;
import zipper.settings.Settings;

/** Finds the last row of each file again in a query's result, by its key, for the guards that look at that row. */
public final class FileEnds {
    private final Map<String, End> ends = new HashMap<>();

    private record End(Row values, int unendedColumn) {}

    /** A later row of the file takes the place of this one. */
    public void note(String file, Row values, int unendedColumn) {
        ends.put(file, new End(values, unendedColumn));
    }

    /** {@code given} are the columns that the query saw. A key that it computes under another name is not found. */
    public Supplier<Feed.Sink> marking(
            List<String> given, Feed.Section result, Settings settings, Supplier<Feed.Sink> sinks) {
        int[] sources =
                result.columns().stream().mapToInt(new Names(given)::positionOf).toArray();
        int[] key = settings.key().stream()
                .mapToInt(new Names(new InputRules(settings).renamed(result.columns()))::positionOf)
                .toArray();
        if (IntStream.of(key).anyMatch(column -> column == Names.ABSENT || sources[column] == Names.ABSENT)) {
            return sinks;
        }
        int[] givenKey = IntStream.of(key).map(column -> sources[column]).toArray();
        Map<Row, End> byKey = new HashMap<>();
        ends.values().forEach(end -> byKey.put(end.values().select(givenKey), end));
        return Feed.viewing(sinks, item -> {
            @Nullable String[] parts = new String[key.length];
            Arrays.setAll(parts, part -> item.value(key[part]));
            End end = byKey.get(new Row(parts));
            return end == null
                    ? item
                    : new Last(item, end.unendedColumn() < 0 ? -1 : ArrayUtils.indexOf(sources, end.unendedColumn()));
        });
    }

    private record Last(Feed.Item item, int unendedColumn) implements Feed.View {

        @Override
        public boolean endsFile() {
            return true;
        }
    }
}
