package zipper.rows;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Examples;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.InputRow;
import zipper.settings.RuleSettings;
import zipper.settings.Settings;

/** Picks the row that speaks for a key out of all that the input has for it. They may come in any order. */
public final class DuplicateResolver {
    /** The keys whose rows could not be told apart, for either reason. */
    public record Unresolved(Examples<String> ties, Examples<String> unordered) implements Serializable {
        public Unresolved() {
            this(new Examples<>(), new Examples<>());
        }

        public void addAll(Unresolved later) {
            ties.addAll(later.ties);
            unordered.addAll(later.unordered);
        }

        public void refuseAny(Settings settings) {
            unordered.refuseAny(
                    Failure.Kind.REFUSED,
                    "keys have rows that cannot be ordered",
                    "For dates that are not year-first, set input-date-format, as in M/d/yyyy h:mm a. For a decimal comma, set input-decimal. For text that means NULL, set input-null. Otherwise set latest-by to a column that has a number or a time in every row. input-query can compute one.");
            List<String> columns = settings.rules().latestBy();
            String remedy = columns.isEmpty()
                    ? "Set latest-by to the column that orders them"
                    : "They tie in " + Wording.list(columns) + " (latest-by). Correct the input";
            ties.refuseAny(
                    Failure.Kind.REFUSED,
                    "keys have rows that differ",
                    remedy + (settings.engine().readsInputs ? ", or set duplicates = \"last\"." : "."));
        }
    }

    private final RuleSettings rules;
    private final Ranking ranking;
    private InputRow winner;
    private @Nullable InputRow rival;
    private boolean differ;

    // A row whose value in one column could not be ordered. It matters until an earlier column decides.
    private @Nullable InputRow doubtful;
    private int doubtfulColumn;
    private String doubt = "";

    /** Null unless rows may keep values. */
    private final @Nullable LatestValues earlier;

    public DuplicateResolver(RuleSettings rules, Ranking ranking, InputRow first) {
        this.rules = rules;
        this.ranking = ranking;
        this.winner = first;
        this.earlier = rules.keepsValues()
                ? new LatestValues(this::compare, first.values().size())
                : null;
        if (earlier != null) {
            earlier.enter(first);
        }
    }

    private int compare(InputRow first, InputRow second) {
        for (int column = 0; column < first.rank().size(); column++) {
            int order = ranking.compare(first.rank().get(column), second.rank().get(column));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    public void enter(InputRow row) {
        if (earlier != null) {
            earlier.enter(row);
        }
        boolean same = row.deletes() == winner.deletes()
                && (row.deletes() || row.values().equals(winner.values()));
        differ |= !same;
        int order = compareToWinner(row);
        if (order > 0) {
            winner = row;
            rival = null;
        } else if (order == 0) {
            InputRow loser = row.order() > winner.order() ? winner : row;
            winner = row.order() > winner.order() ? row : winner;
            rival = same ? rival : loser;
        }
    }

    private int compareToWinner(InputRow row) {
        for (int column = 0; column < row.rank().size(); column++) {
            int order = ranking.compare(row.rank().get(column), winner.rank().get(column));
            if (order == 0) {
                continue;
            }
            if (order > 0 && column < doubtfulColumn) {
                doubtful = null;
            }
            noteDoubt(row, winner, column);
            noteDoubt(winner, row, column);
            return order;
        }
        return 0;
    }

    private void noteDoubt(InputRow row, InputRow other, int column) {
        String reason = ranking.doubtAbout(
                row.rank().get(column), row.deletes(), other.rank().get(column));
        if (reason != null && (doubtful == null || column < doubtfulColumn)) {
            doubtful = row;
            doubtfulColumn = column;
            doubt = reason;
        }
    }

    /** The greatest by {@code latest-by}, and of those the last. It has the values that it keeps of the others. */
    public InputRow winner() {
        return earlier == null ? winner : earlier.filled(winner);
    }

    /** Notes the key if the settings give it no sure winner. {@code places} is null where rows have no lines. */
    public void check(Layout layout, @Nullable FileLines places, Unresolved into) {
        InputRow unsure = doubtful;
        LatestValues.Tie tie = rival != null
                ? new LatestValues.Tie(winner, rival)
                : earlier == null ? null : earlier.tieBefore(winner);
        if (unsure != null && differ) {
            into.unordered.add(() -> key(layout, places, unsure) + " has several rows, but "
                    + rules.latestBy().get(doubtfulColumn) + " (latest-by) " + doubt
                    + ".");
        } else if (tie != null && rules.duplicates() == RuleSettings.Duplicates.REFUSE) {
            into.ties.add(() -> key(layout, places, tie.winner()) + " is also "
                    + (places == null
                            ? "in another row"
                            : "on "
                                    + places.seenFrom(
                                            tie.winner().place(), tie.loser().place()))
                    + ", " + difference(layout, tie.winner(), tie.loser()) + ".");
        }
    }

    private static String key(Layout layout, @Nullable FileLines places, InputRow row) {
        return (places == null ? "" : places.of(row.place()) + ": ") + "key "
                + layout.describe(layout.keyOf(row.values()));
    }

    private static String difference(Layout layout, InputRow winner, InputRow other) {
        List<String> columns = layout.businessColumns();
        for (int i = 0; i < columns.size() && other.deletes() == winner.deletes(); i++) {
            if (other.values().differsIn(i, winner.values())) {
                return "with another " + columns.get(i);
            }
        }
        return "and only one of them deletes it";
    }
}
