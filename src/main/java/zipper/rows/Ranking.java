package zipper.rows;

import java.time.Duration;
import java.time.LocalDate;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Wording;
import zipper.history.EventChecks;
import zipper.history.InputRow;
import zipper.history.Kept;
import zipper.history.LoadRule;
import zipper.history.Remark;
import zipper.history.Row;
import zipper.history.Tally;
import zipper.schema.Names;
import zipper.schema.Spelling;
import zipper.settings.Settings;
import zipper.time.Dates;
import zipper.time.LooseDates;
import zipper.time.Moment;

/** The order that {@code latest-by} puts on a key's rows. */
public final class Ranking implements LoadRule.Staleness, EventChecks.Staleness {
    private static final long serialVersionUID = 1;

    private static final Pattern NAMED_MONTH =
            Pattern.compile("(?i)\\d{4}[-/. ](jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[-/. ]\\d");

    private final Dates dates;
    private final @Nullable Character decimalMark;
    private final Layout layout;
    private final int[] stored;

    public Ranking(Settings settings, Layout layout) {
        this.dates = settings.dates();
        this.decimalMark = settings.input().decimalSetting();
        this.layout = layout;
        this.stored = settings.rules().latestBy().stream()
                .mapToInt(new Names(layout.businessColumns())::positionOf)
                .takeWhile(position -> position != Names.ABSENT)
                .toArray();
    }

    /** The positions among the business columns of those that a stored row can be compared by. */
    public int[] storedColumns() {
        return stored.clone();
    }

    @Override
    public boolean looks() {
        return stored.length > 0;
    }

    /** NULL and empty come first. Times compare as instants, and all else as {@link TextOrder} has it. */
    int compare(@Nullable String first, @Nullable String second) {
        return readings(
                Objects.toString(first, "").strip(),
                Objects.toString(second, "").strip())[0];
    }

    private int[] readings(String a, String b) {
        if (a.equals(b) || a.isEmpty() || b.isEmpty()) {
            return new int[] {a.compareTo(b)};
        }
        boolean areNumbers = isNumber(a) && isNumber(b);
        Moment x = areNumbers ? null : moment(a);
        Moment y = areNumbers ? null : moment(b);
        if (x == null && y == null) {
            return TextOrder.readings(a, b, decimalMark);
        }
        if (x != null && y != null) {
            int order = x.compareInstants(y, layout.table.zone());
            return new int[] {order != 0 ? order : x.unread().compareTo(y.unread())};
        }
        return new int[] {
            isNumber(a) != isNumber(b)
                    ? Boolean.compare(isNumber(b), isNumber(a))
                    : (x == null ? a : x.respelled()).compareTo(y == null ? b : y.respelled())
        };
    }

    private boolean isNumber(String text) {
        return TextOrder.isNumber(text) && dates.patterned(text) == null;
    }

    /** A date, or a time of day alone, as in a column of its own. */
    private @Nullable Moment moment(String text) {
        Moment moment = dates.find(text);
        if (moment != null) {
            return moment.time() == null && !moment.rest().isEmpty() ? null : moment;
        }
        Moment clock = Dates.timed(LocalDate.EPOCH, text);
        return clock.unread().isEmpty() ? clock : null;
    }

    /** Why a value has no sure place beside the other, to end a sentence; null if it has one. */
    @Nullable
    String doubtAbout(@Nullable String value, boolean deletes, @Nullable String other) {
        if (value == null || value.isBlank() || Dates.isZero(value.strip())) {
            return deletes ? "is empty on a row that deletes" : null;
        }
        String is = "is " + Wording.quoted(value);
        String rival = Objects.toString(other, "").strip();
        Moment moment = dates.find(value);
        Moment beside = dates.find(rival);
        if (moment != null) {
            return beside != null && mayDifferByZone(moment, beside)
                    ? is + ", whose zone has no certain offset from UTC"
                    : null;
        }
        if (Dates.isInOtherOrder(value)) {
            return is + ", a date that is not year-first";
        }
        String text = value.strip();
        if (!rival.isEmpty() && Spelling.mayStandForNull(text)) {
            return is + ", which may stand for NULL";
        }
        if (IntStream.of(readings(text, rival)).distinct().count() > 1) {
            return is + ", which is before " + Wording.quoted(rival) + " in one reading and after it in another";
        }
        return NAMED_MONTH.matcher(text).lookingAt()
                        || (text.indexOf('年') == 4 && !shape(text).equals(shape(rival)))
                        || (beside != null && !isNumber(text) && !isNumber(rival) && !text.matches("-?infinity"))
                ? is + ", which cannot be read as a time"
                : null;
    }

    /** No two zones are more than 26 hours apart. */
    private static boolean mayDifferByZone(Moment moment, Moment beside) {
        return moment.offset() == null
                && moment.unread().codePoints().anyMatch(Character::isLetter)
                && !moment.unread().equals(beside.unread())
                && Duration.between(moment.local(), beside.local()).abs().toHours() <= 26;
    }

    /** Texts of one shape are in the order of their digits. */
    private static String shape(String text) {
        return text.replaceAll("\\d", "0");
    }

    @Override
    public void review(Row later, boolean deletes, Row earlier, Tally tally) {
        if (!Kept.isIn(later.select(stored)) && !Kept.isIn(earlier.select(stored))) {
            review(new InputRow(later, deletes, later.select(stored), 0, 0), earlier, tally);
        }
    }

    @Override
    public void review(InputRow row, Row version, Tally tally) {
        for (int i = 0; i < stored.length; i++) {
            String given = row.rank().get(i);
            String held = version.get(stored[i]);
            if (compare(given, held) != 0) {
                if (isOlder(given, row.deletes(), held)) {
                    tally.remarks(isSurelyAfter(held, given) ? Remark.STALE : Remark.UNORDERED)
                            .add(() -> layout.describe(layout.keyOf(version)) + " (" + Wording.quoted(given) + " after "
                                    + Wording.quoted(held) + ")");
                }
                return;
            }
        }
    }

    /** Dates that are not year-first count if they are older in every order that reads them. */
    private boolean isOlder(@Nullable String given, boolean deletes, @Nullable String held) {
        if (given != null && held != null && (needsPattern(given) || needsPattern(held))) {
            int[] signs = LooseDates.of(given.strip(), dates).compare(LooseDates.of(held.strip(), dates));
            int[] readings = signs.length > 0 ? signs : readings(given.strip(), held.strip());
            return !given.isBlank()
                    && IntStream.of(readings).allMatch(sign -> sign < 0)
                    && (signs.length > 0 || (given + held).matches("[\\d.]+"));
        }
        return compare(given, held) < 0
                && doubtAbout(given, deletes, held) == null
                && doubtAbout(held, false, given) == null;
    }

    private boolean needsPattern(String text) {
        return dates.find(text) == null && Dates.isInOtherOrder(text);
    }

    /** False if the stored time is later only in the second showing of a repeated hour. */
    private boolean isSurelyAfter(@Nullable String held, @Nullable String given) {
        Moment wall = held == null ? null : dates.find(held);
        Moment instant = given == null ? null : dates.find(given);
        return wall == null
                || instant == null
                || wall.offset() != null
                || instant.offset() == null
                || wall.local()
                        .atZone(layout.table.zone().id())
                        .toInstant()
                        .isAfter(instant.local().toInstant(instant.offset()));
    }
}
