package zipper.time;

import java.io.Serializable;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;

/** The one parser for the dates that people type or send: year-first, or else as {@code input-date-format} says. */
public final class Dates implements Serializable {
    private static final long serialVersionUID = 1;
    private static final Pattern YEAR_FIRST = Pattern.compile(
            "(?:(\\d{4})(\\d\\d)(\\d\\d)|(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)|(\\d{4})年(\\d\\d?)月(\\d\\d?)日?)"
                    + "([ T] *(?:[上下]午 ?)?\\d\\d?:\\d\\d.*)?");

    private static final FixedDigits DATE = new FixedDigits(TimeFormat.ISO);
    private static final FixedDigits SECONDS = new FixedDigits("yyyy-MM-dd HH:mm:ss");

    /** Reads year-first dates alone. */
    public static final Dates ISO = new Dates("");

    /** In a class of their own, so that a run that meets no time never compiles them. */
    private static final class Rare {
        static final Pattern CLOCK =
                Pattern.compile("(?i)[ T]*([上下]午)? ?(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,:](\\d{1,9}))?)?\\h?([AP]M)?"
                        + " ?(Z$|UTC|GMT)?(?:([-+]\\d\\d?):?(\\d\\d)?)?");
        static final Pattern OTHER_ORDER =
                Pattern.compile("(?is)\\d\\d?[-/.]\\d\\d?[-/.]\\d{2,4}(\\b|T).*|(\\p{Alpha}+,? )?"
                        + "(\\d\\d?[-/. ]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[-/., ]*\\d.*");
    }

    private final String pattern;
    private final transient @Nullable DateTimeFormatter formatter;

    private final boolean hasShortYear;

    private Dates(String pattern) {
        this.pattern = pattern;
        this.formatter = pattern.isEmpty() ? null : formatter(pattern);
        this.hasShortYear =
                formatter != null && pattern.replaceAll("'[^']*'", "").matches("(.*[^yu])?(yy|uu)([^yu].*)?");
    }

    /** Java's letters, and {@code rr} for a year from 1950 to 2049. */
    private static DateTimeFormatter formatter(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        String[] pieces = pattern.split("rr(?=[^']*('[^']*'[^']*)*$)", -1);
        builder.appendPattern(pieces[0]);
        for (int i = 1; i < pieces.length; i++) {
            builder.appendValueReduced(ChronoField.YEAR_OF_ERA, 2, 2, 1950).appendPattern(pieces[i]);
        }
        return TimeFormat.strict(builder);
    }

    /** Whether {@code input-date-format} puts every year of two digits into this century. */
    public boolean hasShortYear() {
        return hasShortYear;
    }

    /** Quick, and false for most times that have none. */
    public boolean mayHaveOffset(String text) {
        for (int i = text.length() - 1; i > "2015-08-21".length(); i--) {
            if ("Zz+-UuGg".indexOf(text.charAt(i)) >= 0) {
                return true;
            }
        }
        return formatter != null;
    }

    /** Throws {@link IllegalArgumentException} or {@link DateTimeException} if the pattern is none. */
    public static Dates of(String pattern) {
        Dates dates = new Dates(pattern);
        Validate.isTrue(dates.readsWhatItWrites());
        return dates;
    }

    private boolean readsWhatItWrites() {
        if (formatter == null) {
            return true;
        }
        ZonedDateTime sample = ZonedDateTime.of(2017, 12, 28, 21, 0, 0, 0, ZoneOffset.UTC);
        Moment read = patterned(formatter.format(sample));
        String letters = pattern.replaceAll("'[^']*'", "");
        return read != null
                && read.date().equals(sample.toLocalDate())
                && !letters.contains("D")
                && (sample.toLocalTime().equals(read.time()) || !letters.matches(".*[hHkKmsa].*"));
    }

    /** Throws a failure of the given kind if the text is no date, or could be two. */
    public Moment parse(String text, Failure.Kind otherwise) {
        Moment moment = find(text);
        if (moment != null) {
            return moment;
        }
        if (otherwise != Failure.Kind.USAGE && isZero(text.strip())) {
            throw new Failure(
                    otherwise,
                    Wording.quoted(text) + " is a zero date, which is no day of the calendar.",
                    "If it stands for NULL, set input-null to it, or turn it into NULL in input-query.");
        }
        String cause = formatter != null
                ? "is not year-first, and does not fit input-date-format " + pattern
                : YEAR_FIRST.matcher(text.strip()).matches()
                        ? "is no day of the calendar"
                        : isInOtherOrder(text) ? "is ambiguous: it is not year-first" : "is not a date";
        throw new Failure(
                otherwise,
                Wording.quoted(text) + " " + cause + ".",
                "Write year, month and day, as in 2015-08-21"
                        + (otherwise == Failure.Kind.USAGE ? "." : ", or set input-date-format."));
    }

    /** As {@link #parse}, and nothing may follow but a time and its offset. */
    public Moment parseWhole(String text, Failure.Kind otherwise) {
        Moment moment = parse(text, otherwise);
        if (moment.hasUnread()) {
            throw new Failure(
                    otherwise,
                    Wording.quoted(text) + " has a time that cannot be read.",
                    "Write it as in 2015-08-21 14:00:05 or 2015-08-21T14:00:05+08:00.");
        }
        return moment;
    }

    /** Null if the text is no date. */
    public @Nullable Moment find(String text) {
        // Tuned: the two usual spellings need no regular expression.
        LocalDateTime usual = formatter != null ? null : (text.length() == 10 ? DATE : SECONDS).parse(text);
        if (usual != null) {
            return new Moment(
                    usual.toLocalDate(),
                    text.length() == 10 ? null : usual.toLocalTime(),
                    null,
                    text.substring(10),
                    "");
        }
        Moment patterned = patterned(text);
        Matcher date = YEAR_FIRST.matcher(text.strip());
        if (patterned != null || !date.matches()) {
            return patterned;
        }
        int year = date.group(1) != null ? 1 : date.group(4) != null ? 4 : 7;
        try {
            LocalDate day = LocalDate.of(number(date, year), number(date, year + 1), number(date, year + 2));
            return day.getYear() > 0 ? timed(day, Objects.toString(date.group(10), "")) : null;
        } catch (DateTimeException noSuchDay) {
            return null;
        }
    }

    /** The date and time, if {@code input-date-format} is set and fits. */
    public @Nullable Moment patterned(String text) {
        try {
            TemporalAccessor fields = formatter == null ? null : formatter.parse(text.strip());
            if (fields == null) {
                return null;
            }
            LocalDate date = LocalDate.from(fields);
            LocalTime time = fields.query(TemporalQueries.localTime());
            ZoneOffset offset = time == null || fields.query(TemporalQueries.zone()) == null
                    ? null
                    : ZonedDateTime.from(fields).getOffset();
            String rest = time == null
                    ? ""
                    : " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + Objects.toString(offset, "");
            return date.getYear() > 9999 ? null : new Moment(date, time, offset, rest, "");
        } catch (DateTimeException doesNotFit) {
            return null;
        }
    }

    /** The day at the time that the text starts with, if it starts with one. */
    public static Moment timed(LocalDate day, String text) {
        Matcher clock = text.isEmpty() ? null : Rare.CLOCK.matcher(text);
        if (clock == null || !clock.lookingAt()) {
            return new Moment(day, null, null, text, text);
        }
        String half = Objects.toString(clock.group(1), Objects.toString(clock.group(6), ""));
        int hour = half.isEmpty() ? number(clock, 2) : hourOfDay(number(clock, 2), half.matches("(?i)PM|下午"));
        int nanos = Integer.parseInt((Objects.toString(clock.group(5), "") + "000000000").substring(0, 9));
        int sign = String.valueOf(clock.group(8)).startsWith("-") ? -1 : 1;
        try {
            ZoneOffset offset = clock.group(7) == null && clock.group(8) == null
                    ? null
                    : ZoneOffset.ofHoursMinutes(number(clock, 8), sign * number(clock, 9));
            return new Moment(
                    day,
                    LocalTime.of(hour, number(clock, 3), number(clock, 4), nanos),
                    offset,
                    text,
                    text.substring(clock.end()));
        } catch (DateTimeException noSuchTime) {
            return new Moment(day, null, null, text, text);
        }
    }

    /** Some write 13:00 PM, which can mean only one thing. Negative for an hour that this half of the day has not. */
    private static int hourOfDay(int written, boolean afternoon) {
        return written <= 12 ? written % 12 + (afternoon ? 12 : 0) : afternoon ? written : -1;
    }

    private static int number(Matcher text, int group) {
        return text.group(group) == null ? 0 : Integer.parseInt(text.group(group));
    }

    /** Whether it is what MySQL and SAP write for no date. */
    public static boolean isZero(String text) {
        return text.startsWith("00") && text.matches("(0000[-/.]?00[-/.]?00|00[-/.]00[-/.]0000)([ T][0:.+Z]*)?");
    }

    /** Whether the text looks like a date that starts with its day or month. */
    public static boolean isInOtherOrder(String text) {
        return Rare.OTHER_ORDER.matcher(text.strip()).matches();
    }

    private Object readResolve() {
        return new Dates(pattern);
    }
}
