package zipper.rows;

import static java.util.Objects.requireNonNull;

import java.time.LocalDateTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Event;
import zipper.history.EventRule;
import zipper.history.InputRow;
import zipper.history.Ticks;
import zipper.history.Version;
import zipper.schema.Names;
import zipper.settings.Settings;
import zipper.settings.TableSettings;
import zipper.time.Dates;
import zipper.time.Moment;

/** The column that {@code starts-at} names: how an input's value is stored there, and how it is read again. */
public final class EventTimes implements EventRule.Reading {
    private static final long serialVersionUID = 1;

    private final TableSettings table;
    private final Dates dates;
    private final int column;

    public EventTimes(Settings settings, Layout layout) {
        this.table = settings.table();
        this.dates = settings.dates();
        this.column = new Names(layout.businessColumns()).positionOf(table.startsAt());
    }

    /** Its position among the business columns. */
    public int column() {
        return column;
    }

    /** Year-first, for a time on the table's wall clock; a bare date stays one. Throws if it is no time that the table can have. */
    static String spelled(@Nullable String text, Settings settings) {
        if (text == null || text.isBlank()) {
            throw Failure.refused("the time is empty.", "Give every row a time, including the rows that delete a key.");
        }
        TableSettings table = settings.table();
        Moment moment = settings.dates().parseWhole(text, Failure.Kind.REFUSED);
        LocalDateTime time = moment.local();
        if (!table.canWrite(table.grain().floor(Ticks.of(time)))) {
            throw Failure.refused(
                    Wording.quoted(text) + " cannot be written with this date-format and open-end.",
                    "Correct the time.");
        }
        return moment.time() == null ? moment.date().toString() : Ticks.text(time);
    }

    /** Of a row whose time is {@link #spelled}. */
    public Event eventOf(InputRow row) {
        Moment moment =
                requireNonNull(Dates.ISO.find(requireNonNull(row.values().get(column))));
        return Event.at(moment.local(), table.grain(), row.deletes() ? null : row.values(), row.order());
    }

    /** Others may have written the table, so a value counts only if it lies in the unit of the start. */
    @Override
    public Event eventOf(Version version) {
        String text = Objects.toString(version.values().get(column), "");
        Moment yearFirst = Dates.ISO.find(text);
        Moment moment = yearFirst != null ? yearFirst : dates.find(text);
        Event event = moment == null || moment.hasUnread()
                ? null
                : Event.at(table.zone().wallClock(moment), table.grain(), version.values(), Event.STORED);
        return event != null && event.start() == version.from()
                ? event
                : new Event(version.from(), 0, version.values(), Event.STORED);
    }
}
