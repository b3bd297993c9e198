package zipper.input.changelog;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;

/** Picks the messages of one table by {@code input-table}, and refuses a log in which that is in doubt. */
final class TableChoice {
    private final @Nullable String wanted;

    /** The tables that have rows in the log. */
    private final Set<TableName> picked = new LinkedHashSet<>();

    private final Set<TableName> others = new LinkedHashSet<>();

    /** The first place of each. */
    private final Map<Change.Unlisted, String> unlisted = new LinkedHashMap<>();

    TableChoice(@Nullable String wanted) {
        this.wanted = wanted;
    }

    /** Notes the change, and says whether it is a row to read. */
    boolean takes(Change change, Supplier<String> place) {
        TableName table = change.table();
        if (change instanceof Change.Unlisted statement) {
            if (wanted == null || table.isNamed(wanted)) {
                unlisted.putIfAbsent(statement, place.get());
            }
            return false;
        }
        boolean isPicked =
                picked.contains(table) || (!others.contains(table) && (wanted == null || table.isNamed(wanted)));
        (isPicked ? picked : others).add(table);
        return isPicked;
    }

    void addAll(TableChoice later) {
        picked.addAll(later.picked);
        others.addAll(later.others);
        later.unlisted.forEach(unlisted::putIfAbsent);
    }

    /** For the whole log. {@code isFirstLoad} if there is no table yet. */
    void check(boolean isFirstLoad) {
        if (picked.size() > 1) {
            throw Failure.refused(
                    "the input has rows of several tables: " + names(picked) + ".",
                    "Pick one with input-table, as in input-table = \""
                            + picked.iterator().next() + "\".");
        }
        unlisted.forEach((change, place) -> {
            if (picked.stream().allMatch(change.table()::includes)) {
                throw Failure.refused(
                        place + ": the statement " + change.statement() + " has changed " + change.table()
                                + ", and the log does not say which rows.",
                        "Delete this line from the input, and load the night. Then load a full extract of the table under the next date, with --input-format csv --mode snapshot."
                                + (picked.isEmpty()
                                        ? " If that is another table, name yours in input-table, with its database."
                                        : ""));
            }
        });
        if (picked.isEmpty() && isFirstLoad) {
            throw Failure.refused(
                    "the input has no rows" + (wanted == null ? "" : " of " + wanted) + ", so it cannot start a table.",
                    others.isEmpty()
                            ? "Start with a night that has some, or with a full extract."
                            : "Check input-table. The input has rows of " + names(others) + ".");
        }
    }

    private static String names(Set<TableName> tables) {
        return Wording.list(tables.stream().map(TableName::toString).toList());
    }
}
