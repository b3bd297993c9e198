package zipper.rows;

import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Ticks;
import zipper.schema.Names;
import zipper.settings.TableSettings;
import zipper.time.Dates;
import zipper.time.Moment;
import zipper.time.TimeFormat;

/** Writes the start, end and status of an imported row as the new table does. What it cannot read stays, for the check of that table. */
public final class Redating {
    private final Layout from;
    private final Layout to;
    private final Dates dates;
    private volatile boolean converted;

    /** {@code from} says what the source's dates mean. A source with no ledger has the new table's. */
    public Redating(Layout from, Layout to, Dates dates) {
        this.from = from;
        this.to = to;
        this.dates = dates;
    }

    /** Whether a time with an offset was put on the table's wall clock. */
    public boolean hasConverted() {
        return converted;
    }

    /** The fields are in the new table's order. */
    public void apply(@Nullable String[] fields) {
        long start = from.from(respelled(fields[to.start], false));
        long until = from.until(respelled(fields[to.end], true));
        if (start != TimeFormat.INVALID) {
            require(to.table.canWrite(start), fields[to.start]);
            fields[to.start] = to.table.dateFormat().format(start);
        }
        if (until != TimeFormat.INVALID) {
            require(to.until(to.endText(until)) == until, fields[to.end]);
            fields[to.end] = to.endText(until);
            if (to.status != Names.ABSENT && from.status != Names.ABSENT && from.agrees(fields[to.status], until)) {
                fields[to.status] = to.statusText(until);
            }
        }
    }

    /** An export may spell a time in another way, as PostgreSQL does when it drops a fraction's last zeros. */
    private @Nullable String respelled(@Nullable String text, boolean isEnd) {
        TableSettings table = from.table;
        Moment moment = text == null || (isEnd ? from.until(text) : from.from(text)) != TimeFormat.INVALID
                ? null
                : dates.find(text);
        // A bare date could be the first or the last instant of a version's last day.
        if (moment == null
                || moment.hasUnread()
                || (isEnd
                        && moment.time() == null
                        && !table.grain().isDay()
                        && table.endBound() == TableSettings.EndBound.INCLUSIVE)) {
            return text;
        }
        LocalDateTime time = to.table.zone().wallClock(moment);
        if (moment.offset() != null) {
            converted = true;
        }
        long unit = table.grain().floor(Ticks.of(time));
        return Ticks.dateTime(unit).equals(time) ? table.dateFormat().format(unit) : text;
    }

    private static void require(boolean fits, @Nullable String text) {
        if (!fits) {
            throw Failure.refused(
                    Wording.quoted(text) + " cannot be written with this date-format and open-end.",
                    "Give the new table a date-format that is as fine as the source's, and an open-end after all its dates.");
        }
    }

    /** The start of a plain row that opens on this date. By day, the date counts as it is written. */
    public long opening(String text) {
        TableSettings table = to.table;
        Moment moment = table.grain().isDay()
                ? dates.parse(text, Failure.Kind.REFUSED)
                : dates.parseWhole(text, Failure.Kind.REFUSED);
        if (!table.grain().isDay() && moment.offset() != null) {
            converted = true;
        }
        long time = table.grain().isDay()
                ? Ticks.of(moment.date())
                : table.grain().floor(Ticks.of(table.zone().wallClock(moment)));
        if (table.zone().isAfterTomorrow(time)) {
            throw Failure.refused(
                    Ticks.text(time) + " is later than tomorrow.",
                    "Correct the row, or give --opened-on another column.");
        }
        return time;
    }
}
