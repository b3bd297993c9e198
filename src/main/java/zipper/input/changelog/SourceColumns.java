package zipper.input.changelog;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.history.Kept;
import zipper.input.feed.HeldRows;
import zipper.rows.InputRules;
import zipper.schema.Names;
import zipper.settings.LogColumns;
import zipper.settings.Query;
import zipper.settings.RuleSettings;
import zipper.settings.Settings;

/** What the settings make of the source's columns, which a message names before {@code rename} and any query. */
final class SourceColumns {
    private final InputRules rules;
    private final Settings settings;
    private final @Nullable Query query;
    private final List<String> expected;
    private final boolean computesKey;
    private final Map<String, Boolean> keys = new ConcurrentHashMap<>();
    private final Map<String, Boolean> read = new ConcurrentHashMap<>();
    private final Map<String, Boolean> named = new ConcurrentHashMap<>();

    /** {@code expected} are the table's columns; none if there is no table yet. */
    SourceColumns(InputRules rules, List<String> expected) {
        this.rules = rules;
        this.settings = rules.settings();
        this.query = settings.input().query();
        this.expected = expected;
        this.computesKey = query != null && query.mayCompute(settings.key());
    }

    boolean isKey(String column) {
        return keys.computeIfAbsent(column, name -> new Names(settings.key()).has(rules.renamed(name)));
    }

    /** Whether the key is some of these columns, as they are. */
    boolean hasKeyIn(Set<String> columns) {
        int found = 0;
        for (String column : columns) {
            found += isKey(column) ? 1 : 0;
        }
        return !computesKey && found == settings.key().size();
    }

    private boolean isNamedByQuery(String column) {
        return query != null && named.computeIfAbsent(column, query::names);
    }

    /** Whether its values may reach the table, or decide anything. */
    boolean isRead(String column) {
        return read.computeIfAbsent(column, this::mayBeRead);
    }

    private boolean mayBeRead(String column) {
        if (isNamedByQuery(column) || (query != null && !query.maySelectAll())) {
            return isNamedByQuery(column);
        }
        boolean isSkipped = settings.rules().newColumns() == RuleSettings.NewColumns.SKIP
                && !expected.isEmpty()
                && !isInTable(column)
                && !new Names(settings.rules().latestBy()).has(rules.renamed(column))
                && !rules.renamed(column).equalsIgnoreCase(settings.rules().deleteColumn());
        return rules.reads(column) && !isSkipped;
    }

    private boolean isInTable(String column) {
        return new Names(expected).has(rules.renamed(column));
    }

    boolean usesTime() {
        return isRead(LogColumns.TIME);
    }

    /** For a type that zipper cannot decode. A query that names the column takes its value as it comes. */
    void requireUnread(String column, String type) {
        if (isRead(column) && !isNamedByQuery(column)) {
            throw Failure.refused(
                    "the column " + column + " has the type " + type + ", which zipper cannot decode.",
                    "Leave it out with exclude. Or name it in input-query, which gets its value as the message has it.");
        }
    }

    /** Those of the table that none of these columns fills. */
    List<String> unfilled(List<String> present) {
        Names filled = new Names(rules.renamed(present));
        return expected.stream()
                .filter(column -> !filled.has(column) && (query == null || !query.mayCompute(List.of(column))))
                .toList();
    }

    /** What a row gets in one of these columns that its message lacks. */
    HeldRows.Gaps gaps(List<String> names) {
        RuleSettings.MissingColumns missing = settings.rules().missingColumns();
        List<Boolean> mayBeNew = names.stream()
                .map(name -> settings.rules().newColumns() == RuleSettings.NewColumns.ADD || !isInTable(name))
                .toList();
        return (column, tag, isYetToCome, place) -> {
            String name = names.get(column);
            if (tag == ChangeRows.DELETED || missing == RuleSettings.MissingColumns.NULL) {
                return null;
            }
            if (missing == RuleSettings.MissingColumns.KEEP) {
                return tag == ChangeRows.MOVED && !isYetToCome
                        ? Kept.placeholder(place.get() + ": " + name)
                        : Kept.MISSING;
            }
            // The messages before an ADD COLUMN lack that column.
            if ((isYetToCome && mayBeNew.get(column)) || rules.purpose() == InputRules.Purpose.RETRY || !isRead(name)) {
                return null;
            }
            throw Failure.refused(
                            "the message lacks the column " + name + ", which others have.",
                            "If the source has dropped it, or the tool leaves out NULLs, set missing-columns = \"null\". If the tool leaves out what has not changed, set it to \"keep\".")
                    .at(place.get());
        };
    }
}
