package zipper.input.changelog;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Wording;
import zipper.input.feed.Feed;
import zipper.rows.InputRules;
import zipper.schema.Names;
import zipper.settings.LogColumns;
import zipper.settings.Query;

/** Notices a query that loses a log's deletes, because it filters on a column that is NULL in them. */
public final class DroppedDeletes {
    private final AtomicBoolean hasDeletes = new AtomicBoolean();
    private List<String> columns = List.of();

    private DroppedDeletes() {}

    /** What {@code querying} makes of the log. */
    public static Feed watching(Feed log, UnaryOperator<Feed> querying, InputRules rules) {
        DroppedDeletes before = new DroppedDeletes();
        DroppedDeletes after = new DroppedDeletes();
        Feed result = after.watching(querying.apply(before.watching(log)));
        return parts -> {
            result.read(parts);
            if (before.hasDeletes.get() && !after.hasDeletes.get()) {
                before.report(requireNonNull(rules.settings().input().query()), rules);
            }
        };
    }

    private Feed watching(Feed feed) {
        return parts -> feed.read(part -> {
            columns = part.columns();
            int operation = new Names(columns).positionOf(LogColumns.OPERATION);
            return Feed.viewing(parts.apply(part), item -> {
                if (operation == Names.ABSENT || Change.Operation.DELETE.label.equals(item.value(operation))) {
                    hasDeletes.set(true);
                }
                return item;
            });
        });
    }

    private void report(Query query, InputRules rules) {
        Names key = new Names(rules.settings().key());
        List<String> filtered = columns.stream()
                .filter(column -> query.filtersBy(column) && !key.has(rules.renamed(column)))
                .toList();
        if (!filtered.contains(LogColumns.OPERATION) && !LogColumns.ALL.containsAll(filtered)) {
            rules.doubts()
                    .add(
                            Guard.DROPPED_DELETES,
                            "input-query filters by " + Wording.list(filtered)
                                    + ", and none of the input's deletes gets through. A delete has NULL in every column but its key.",
                            "Let them through, as in WHERE _op = 'delete' OR (your condition).");
        }
    }
}
