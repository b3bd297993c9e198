package zipper.rows;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Examples;
import zipper.diagnostics.Failure;
import zipper.settings.RuleSettings;
import zipper.settings.Settings;

/** Picks the row that speaks for a key out of all that the input has for it. They may come in any order. */
public final class Contest {
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,200}(\\.\\d{0,200})?|\\.\\d{1,200})([eE][-+]?\\d{1,4})?");

    private static final Pattern MOMENT =
            Pattern.compile("(\\d{4})[-/.年](\\d\\d?)[-/.月](\\d\\d?)日?(?:[ T](\\d\\d?)(:.*))?");

    private InputRow winner;
    private @Nullable InputRow rival;

    public Contest(InputRow first) {
        this.winner = first;
    }

    public void enter(InputRow row) {
        int order = compare(row.rank(), winner.rank());
        if (order > 0) {
            winner = row;
            rival = null;
        } else if (order == 0) {
            InputRow loser = row.place() > winner.place() ? winner : row;
            winner = row.place() > winner.place() ? row : winner;
            if (!sayTheSame(loser, winner)) {
                rival = loser;
            }
        }
    }

    private static boolean sayTheSame(InputRow a, InputRow b) {
        return a.deletes() == b.deletes() && (a.deletes() || a.values().equals(b.values()));
    }

    /** A total order: NULL and empty, then numbers by value, then other text, with dates in the order of time. */
    private static int compare(@Nullable String first, @Nullable String second) {
        String a = Objects.toString(first, "").strip();
        String b = Objects.toString(second, "").strip();
        int kinds = Integer.compare(kind(a), kind(b));
        return kinds != 0
                ? kinds
                : kind(a) == 1
                        ? new BigDecimal(a).compareTo(new BigDecimal(b))
                        : sortable(a).compareTo(sortable(b));
    }

    /** Spreadsheets write 2024/1/5 9:00, which as text would come after 2024/1/12 10:00. */
    private static String sortable(String rank) {
        Matcher moment = MOMENT.matcher(rank);
        if (!moment.matches()) {
            return rank;
        }
        String day = moment.group(1) + "-" + padded(moment.group(2)) + "-" + padded(moment.group(3));
        return moment.group(4) == null ? day : day + " " + padded(moment.group(4)) + moment.group(5);
    }

    private static String padded(String number) {
        return number.length() == 1 ? "0" + number : number;
    }

    private static int kind(String rank) {
        return rank.isEmpty() ? 0 : NUMBER.matcher(rank).matches() ? 1 : 2;
    }

    /** The greatest by {@code latest-by}, and of those the last. */
    public InputRow winner() {
        return winner;
    }

    /** A row that ties with the winner and says something else, if the settings refuse that. */
    public @Nullable InputRow refusedRival(RuleSettings rules) {
        return rules.duplicates() == RuleSettings.Duplicates.REFUSE ? rival : null;
    }

    /** Ends a sentence about the rival: {@code with another status}. */
    public String difference(Layout layout) {
        InputRow other = requireNonNull(rival);
        List<String> columns = layout.businessColumns();
        for (int i = 0; i < columns.size() && other.deletes() == winner.deletes(); i++) {
            if (other.values().differsIn(i, winner.values())) {
                return "with another " + columns.get(i);
            }
        }
        return "and only one of them deletes it";
    }

    /** Throws if any key's rows could not be told apart. */
    public static void refuseAny(Examples clashes, Settings settings) {
        String latestBy = settings.rules().latestBy() == null
                ? "Set latest-by to the column that orders them"
                : "They tie in " + settings.rules().latestBy() + " (latest-by). Correct the input";
        clashes.refuseAny(
                Failure.Kind.REFUSED,
                "keys have rows that differ",
                latestBy + (settings.spark() == null ? ", or set duplicates = \"last\"." : "."));
    }
}
