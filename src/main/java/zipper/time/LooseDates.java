package zipper.time;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a date in any of the usual spellings, with no pattern. That is only ever a guess, so it serves to raise a doubt,
 * and nothing is stored by it.
 *
 * @param monthFirst null if the text is no date in that order
 * @param dayFirst likewise; a date that has only one order stands in both
 */
public record LooseDates(
        @Nullable Moment monthFirst, @Nullable Moment dayFirst) {
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    private static final String YEAR_AND_TIME = "(\\d{4}|\\d\\d)([ T].*)?";
    private static final Pattern NUMBERED = Pattern.compile("(\\d\\d?)[-/.](\\d\\d?)[-/.]" + YEAR_AND_TIME);
    private static final Pattern NAME_SECOND =
            Pattern.compile("(\\d\\d?)[-/. ]*(\\p{Alpha}{3,9})[-/., ]*" + YEAR_AND_TIME);
    private static final Pattern NAME_FIRST = Pattern.compile("(\\p{Alpha}{3,9})\\.? +(\\d\\d?),? +" + YEAR_AND_TIME);

    public static LooseDates of(String text, Dates dates) {
        Moment known = dates.find(text);
        if (known != null) {
            return sure(known.hasUnread() ? null : known);
        }
        Matcher date = NUMBERED.matcher(text);
        if (date.matches()) {
            int first = Integer.parseInt(date.group(1));
            int second = Integer.parseInt(date.group(2));
            return new LooseDates(moment(date, first, second), moment(date, second, first));
        }
        if (date.usePattern(NAME_SECOND).matches()) {
            return sure(moment(date, month(date.group(2)), Integer.parseInt(date.group(1))));
        }
        if (date.usePattern(NAME_FIRST).matches()) {
            return sure(moment(date, month(date.group(1)), Integer.parseInt(date.group(2))));
        }
        Moment clock = Dates.timed(LocalDate.EPOCH, text);
        return sure(clock.hasUnread() || clock.time() == null ? null : clock);
    }

    private static LooseDates sure(@Nullable Moment moment) {
        return new LooseDates(moment, moment);
    }

    /** Zero if the text starts with no month's name. */
    public static int month(String text) {
        return text.length() < 3 ? 0 : MONTHS.indexOf(text.substring(0, 3).toLowerCase(Locale.ROOT)) + 1;
    }

    private static @Nullable Moment moment(Matcher date, int month, int day) {
        int year = Integer.parseInt(date.group(3));
        try {
            Moment moment = Dates.timed(
                    LocalDate.of(date.group(3).length() == 4 ? year : year + (year < 50 ? 2000 : 1900), month, day),
                    Objects.toString(date.group(4), ""));
            return moment.hasUnread() ? null : moment;
        } catch (DateTimeException noSuchDay) {
            return null;
        }
    }

    public Stream<Moment> readings() {
        return Stream.of(monthFirst, dayFirst).filter(Objects::nonNull);
    }

    /**
     * How it compares with the other in each order that reads both; none if either is no date. Two dates are read in one
     * order, unless neither leaves a choice.
     */
    public int[] compare(LooseDates other) {
        int[] signs = IntStream.concat(compare(monthFirst, other.monthFirst), compare(dayFirst, other.dayFirst))
                .toArray();
        return signs.length > 0
                ? signs
                : IntStream.concat(compare(monthFirst, other.dayFirst), compare(dayFirst, other.monthFirst))
                        .toArray();
    }

    private static IntStream compare(@Nullable Moment x, @Nullable Moment y) {
        if (x == null || y == null) {
            return IntStream.empty();
        }
        return IntStream.of(
                (x.offset() == null || y.offset() == null)
                        ? x.local().compareTo(y.local())
                        : x.local().toInstant(x.offset()).compareTo(y.local().toInstant(y.offset())));
    }
}
