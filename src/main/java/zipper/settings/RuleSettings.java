package zipper.settings;

import static zipper.history.Days.FOREVER;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import zipper.history.Unchanged;

/**
 * How input rows become versions, and the limits that guard a load.
 *
 * @param deleteColumn with {@code deleteValue}, the two sides of {@code delete-when}
 * @param maxGap in days; {@link Days#FOREVER} for no limit
 */
public record RuleSettings(
        Unchanged unchanged,
        List<String> untracked,
        List<String> exclude,
        @Nullable String deleteColumn,
        String deleteValue,
        @Nullable String latestBy,
        Duplicates duplicates,
        NewColumns newColumns,
        MissingColumns missingColumns,
        Share maxDelete,
        Share maxChange,
        int maxGap)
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
        NULL
    }

    /** A percentage, kept as the user wrote it. */
    public record Share(String text) implements Serializable {
        public boolean isExceededBy(long part, long whole) {
            BigDecimal percent =
                    new BigDecimal(text.substring(0, text.length() - 1).strip());
            return BigDecimal.valueOf(part * 100).compareTo(percent.multiply(BigDecimal.valueOf(whole))) > 0;
        }
    }

    static RuleSettings from(Given given) {
        String deleteWhen = given.optional(Setting.DELETE_WHEN);
        Map.Entry<String, String> delete =
                deleteWhen == null ? null : given.pair(Setting.DELETE_WHEN, deleteWhen, "op=D");
        return new RuleSettings(
                given.choice(Setting.UNCHANGED, List.of(Unchanged.values())),
                given.list(Setting.UNTRACKED),
                given.list(Setting.EXCLUDE),
                delete == null ? null : delete.getKey(),
                delete == null ? "" : delete.getValue(),
                given.optional(Setting.LATEST_BY),
                given.choice(Setting.DUPLICATES, List.of(Duplicates.values())),
                given.choice(Setting.NEW_COLUMNS, List.of(NewColumns.values())),
                given.choice(Setting.MISSING_COLUMNS, List.of(MissingColumns.values())),
                share(given, Setting.MAX_DELETE),
                share(given, Setting.MAX_CHANGE),
                maxGap(given));
    }

    private static Share share(Given given, Setting setting) {
        if (!given.text(setting).matches("(100(\\.0+)?|\\d\\d?(\\.\\d+)?) ?%")) {
            throw given.invalid(setting, "Use a percentage from 0% to 100%, with its sign: \"25%\".");
        }
        return new Share(given.text(setting));
    }

    private static int maxGap(Given given) {
        String days = given.text(Setting.MAX_GAP);
        if (!days.matches("(0*[1-9]\\d{0,6})?")) {
            throw given.invalid(Setting.MAX_GAP, "Use a number of days, at least 1.");
        }
        return days.isEmpty() ? FOREVER : Integer.parseInt(days);
    }
}
