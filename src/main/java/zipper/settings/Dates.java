package zipper.settings;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Days;

/** Dates as people spell them, and the calendar. */
public final class Dates {
    private static final Pattern YEAR_FIRST = Pattern.compile(
            "(?:(\\d{4})(\\d\\d)(\\d\\d)|(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)|(\\d{4})年(\\d\\d?)月(\\d\\d?)日)([ T]\\d\\d?:\\d\\d.*)?");

    /** A day, and the time that followed it with its separator, or else empty. */
    public record Moment(int day, String time) {}

    private Dates() {}

    /** Throws a failure of the given kind if the text is no date, or could be two. */
    public static Moment parse(String text, Failure.Kind otherwise) {
        Matcher date = YEAR_FIRST.matcher(text.strip());
        String cause = "is not a date";
        if (date.matches()) {
            int year = date.group(1) != null ? 1 : date.group(4) != null ? 4 : 7;
            try {
                LocalDate day = LocalDate.of(number(date, year), number(date, year + 1), number(date, year + 2));
                if (day.getYear() > 0) {
                    return new Moment(Days.of(day), Objects.toString(date.group(10), ""));
                }
            } catch (DateTimeException noSuchDay) {
                cause = "is no day of the calendar";
            }
        } else if (text.strip().matches("\\d\\d?[-/.]\\d\\d?[-/.]\\d{2,4}\\b.*")) {
            cause = "is ambiguous: day and month could come in either order";
        }
        throw new Failure(
                otherwise, Wording.quoted(text) + " " + cause + ".", "Write year, month and day, as in 2015-08-21.");
    }

    private static int number(Matcher date, int group) {
        return Integer.parseInt(date.group(group));
    }

    public static int today() {
        return Days.of(LocalDate.now(ZoneId.systemDefault()));
    }

    public static boolean isAfterTomorrow(int day) {
        // No zone is more than a day from UTC, so most answers need not wait for the time zones to load.
        int utc = Days.of(LocalDate.now(ZoneOffset.UTC));
        return day > utc + 2 || (day > utc && day > today() + 1);
    }
}
