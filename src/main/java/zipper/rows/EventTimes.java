package zipper.rows;

import static java.util.Objects.requireNonNull;

import java.time.LocalDateTime;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Event;
import zipper.history.EventRule;
import zipper.history.InputRow;
import zipper.history.Row;
import zipper.history.Ticks;
import zipper.history.Version;
import zipper.schema.Names;
import zipper.settings.Settings;
import zipper.settings.TableSettings;
import zipper.time.Dates;
import zipper.time.Moment;

/** The columns that order events: how the time in {@code starts-at} is stored, and how it and the position are read again. */
public final class EventTimes implements EventRule.Reading {
    private static final long serialVersionUID = 1;

    private final TableSettings table;
    private final Dates dates;
    private final int column;

    /** That of {@code log-position}, or {@link Names#ABSENT}. */
    private final int position;

    /** The columns by which a delete is remembered, besides its key. */
    private final int[] ordering;

    private final int[] key;

    public EventTimes(Settings settings, Layout layout) {
        this.table = settings.table();
        this.dates = settings.dates();
        Names names = new Names(layout.businessColumns());
        this.column = names.positionOf(table.startsAt());
        this.position = names.positionOf(table.logPosition());
        this.ordering = position == Names.ABSENT ? new Ranking(settings, layout).storedColumns() : new int[] {position};
        this.key = table.key().stream().mapToInt(names::positionOf).toArray();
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
        return row.deletes()
                ? Event.at(moment.local(), table.grain(), Event.Kind.DELETE, rememberedOf(row.values()), row.order())
                : Event.at(moment.local(), table.grain(), Event.Kind.ROW, row.values(), row.order());
    }

    private @Nullable Row rememberedOf(Row deleted) {
        if (deleted.select(ordering).isBlank()) {
            return null;
        }
        @Nullable String[] fields = new String[deleted.size()];
        IntStream.concat(IntStream.of(key), IntStream.of(ordering)).forEach(kept -> fields[kept] = deleted.get(kept));
        return new Row(fields);
    }

    @Override
    public @Nullable String positionOf(Event event) {
        Row fields = event.fields();
        return fields == null ? null : positionOf(fields);
    }

    private @Nullable String positionOf(Row row) {
        String text = position == Names.ABSENT ? null : row.get(position);
        return text == null || text.isBlank() ? null : text;
    }

    @Override
    public Row withPositionOf(Row row, Row other) {
        return position == Names.ABSENT || positionOf(row) != null ? row : row.with(position, other.get(position));
    }

    @Override
    public boolean haveOneTime(Row first, Row second) {
        return !first.differsIn(column, second) || Objects.equals(timeIn(first), timeIn(second));
    }

    /** Null if another program has stored something else there. */
    private @Nullable LocalDateTime timeIn(Row values) {
        String text = Objects.toString(values.get(column), "");
        Moment yearFirst = Dates.ISO.find(text);
        Moment moment = yearFirst != null ? yearFirst : dates.find(text);
        return moment == null || moment.hasUnread() ? null : table.zone().wallClock(moment);
    }

    /** Others may have written the table, so a value counts only if it lies in the unit of the start. */
    @Override
    public Event eventOf(Version version) {
        LocalDateTime time = timeIn(version.values());
        Event event =
                time == null ? null : Event.at(time, table.grain(), Event.Kind.ROW, version.values(), Event.STORED);
        return event != null && event.start() == version.from()
                ? event
                : Event.opening(version.from(), version.values());
    }
}
