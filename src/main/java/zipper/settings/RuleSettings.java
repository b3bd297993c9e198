package zipper.settings;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.history.Unchanged;

/**
 * How input rows become versions, and the limits that guard a load.
 *
 * @param deleteColumn with {@code deleteValues}, the two sides of {@code delete-when}
 * @param keepValue the text that means "as before"; empty if NULL does, and null if nothing does
 * @param maxGap in days; {@link Period#FOREVER} for no limit
 */
public record RuleSettings(
        Unchanged unchanged,
        List<String> untracked,
        List<String> overwrite,
        List<String> exclude,
        @Nullable String deleteColumn,
        List<String> deleteValues,
        List<String> latestBy,
        Duplicates duplicates,
        NewColumns newColumns,
        MissingColumns missingColumns,
        @Nullable String keepValue,
        Limit maxDelete,
        Limit maxChange,
        long maxGap)
        implements Serializable {

    /** What becomes of differing rows with one key. */
    public enum Duplicates {
        REFUSE,
        LAST
    }

    /** What becomes of an input column that the table lacks. */
    public enum NewColumns {
        REFUSE,
        ADD,
        SKIP
    }

    /** What becomes of a table column that the input lacks. */
    public enum MissingColumns {
        REFUSE,
        NULL,
        KEEP
    }

    static RuleSettings from(RawSettings given) {
        String deleteWhen = given.optional(Setting.DELETE_WHEN);
        Map.Entry<String, String> delete =
                deleteWhen == null ? null : given.pair(Setting.DELETE_WHEN, deleteWhen, "op=D");
        return new RuleSettings(
                given.choice(Setting.UNCHANGED, List.of(Unchanged.values())),
                given.list(Setting.UNTRACKED),
                given.list(Setting.OVERWRITE),
                given.list(Setting.EXCLUDE),
                delete == null ? null : delete.getKey(),
                delete == null ? List.of() : deleteValues(given, delete.getValue()),
                given.list(Setting.LATEST_BY),
                given.choice(Setting.DUPLICATES, List.of(Duplicates.values())),
                given.choice(Setting.NEW_COLUMNS, List.of(NewColumns.values())),
                given.choice(Setting.MISSING_COLUMNS, List.of(MissingColumns.values())),
                given.has(Setting.KEEP_VALUE) ? given.text(Setting.KEEP_VALUE) : null,
                Limit.share(given, Setting.MAX_DELETE),
                Limit.share(given, Setting.MAX_CHANGE),
                given.days(Setting.MAX_GAP, 1));
    }

    public boolean keepsValues() {
        return keepValue != null || missingColumns == MissingColumns.KEEP;
    }

    /** The input's columns that are read, and never stored. */
    public List<String> unstored() {
        return Stream.concat(exclude.stream(), Stream.ofNullable(deleteColumn)).toList();
    }

    private static List<String> deleteValues(RawSettings given, String text) {
        List<String> values = Stream.of(text.split(",", -1)).map(String::strip).toList();
        if (values.size() > 1 && values.contains("")) {
            // A stray comma would delete every key whose marker is empty.
            throw given.invalid(Setting.DELETE_WHEN, "Put a value on each side of a comma, as in op=D,DELETE.");
        }
        return values;
    }
}
