package zipper.cli.options;

import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Grain;
import zipper.history.Period;
import zipper.history.Ticks;
import zipper.settings.TableSettings;
import zipper.time.Dates;
import zipper.time.Moment;
import zipper.time.TimeFormat;

/** A date or time on the command line, which only the table's grain and zone make a tick. {@code text} is null if it is absent. */
public record When(String flag, @Nullable String text) {
    /** A bare date is its first instant. */
    public long first(TableSettings table) {
        return text == null ? Period.DAWN : tick(text, table, false);
    }

    /** A bare date is its last instant. */
    public long last(TableSettings table) {
        return text == null ? Period.FOREVER : tick(text, table, true);
    }

    public When or(String fallback) {
        return text == null ? new When(flag, fallback) : this;
    }

    /** Whether it is a time that means what it does only in the table's zone, as {@code now} and one with an offset do. */
    public boolean needsZone(TableSettings table) {
        Moment moment = text == null || table.grain().isDay() ? null : Dates.ISO.find(withDay(text, table));
        return "now".equalsIgnoreCase(text) || (moment != null && moment.offset() != null);
    }

    /** Both ends included. */
    public Period through(When end, TableSettings table) {
        if (first(table) > end.last(table)) {
            throw Failure.usage("--from is after --to.", "Swap them.");
        }
        return Period.through(first(table), end.last(table));
    }

    private long tick(String typed, TableSettings table, boolean last) {
        Grain grain = table.grain();
        try {
            String given = withDay(typed, table);
            long day = day(given, table);
            if (day != TimeFormat.INVALID) {
                return last ? grain.lastOfDay(day) : day;
            }
            if (grain.isDay()) {
                throw Failure.usage(
                        Wording.quoted(typed) + " has a time of day, but history is kept in days.",
                        "Leave the time out. To keep times, create a new table whose date-format has a time.");
            }
            return grain.floor(time(given, table));
        } catch (Failure failure) {
            throw failure.at(flag);
        }
    }

    /** With the date in place of today or yesterday. */
    private static String withDay(String typed, TableSettings table) {
        String word = typed.split(" ", 2)[0];
        return word.equalsIgnoreCase("today") || word.equalsIgnoreCase("yesterday")
                ? Ticks.date(table.zone().today()).minusDays(word.equalsIgnoreCase("today") ? 0 : 1)
                        + typed.substring(word.length())
                : typed;
    }

    /** Invalid if it has a time. */
    private static long day(String given, TableSettings table) {
        Moment moment = given.equalsIgnoreCase("now") || isAsStored(given, table)
                ? null
                : Dates.ISO.parse(given, Failure.Kind.USAGE);
        return moment != null && moment.rest().isEmpty() ? Ticks.of(moment.date()) : TimeFormat.INVALID;
    }

    private static long time(String given, TableSettings table) {
        if (given.equalsIgnoreCase("now")) {

            return Ticks.of(table.zone().now());
        }
        return isAsStored(given, table)
                ? table.dateFormat().parse(given)
                : Ticks.of(table.zone().wallClock(Dates.ISO.parseWhole(given, Failure.Kind.USAGE)));
    }

    /** Such as 2015082114, in a table that writes it so. */
    private static boolean isAsStored(String given, TableSettings table) {
        return !table.grain().isDay()
                && table.dateFormat().pattern().matches("yyyy\\W?MM.*")
                && table.dateFormat().parse(given) != TimeFormat.INVALID;
    }
}
