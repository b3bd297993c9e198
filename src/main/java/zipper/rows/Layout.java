package zipper.rows;

import static zipper.history.Period.DAWN;
import static zipper.history.Period.FOREVER;

import java.io.Serializable;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Grain;
import zipper.history.Period;
import zipper.history.Row;
import zipper.history.Ticks;
import zipper.history.Version;
import zipper.schema.Names;
import zipper.settings.Format;
import zipper.settings.Setting;
import zipper.settings.TableSettings;
import zipper.text.Dialect;
import zipper.time.TimeFormat;

/** A table's columns, and how its rows write a version: end bounds, open ends and status. */
public final class Layout implements Serializable {
    private static final long serialVersionUID = 1;

    public static final int MOST_COLUMNS = 4096;

    private static final TimeFormat DAYS = new TimeFormat(TimeFormat.ISO);

    public final TableSettings table;
    private final ArrayList<String> columns;
    private final int[] business;
    private final int[] key;
    private final int[] keyAmongValues;

    // Positions in the row. All but the first two may be Names.ABSENT.
    public final int start;
    public final int end;
    public final int status;
    public final int id;
    public final int sequence;
    public final int loadedAt;

    public Layout(TableSettings table, List<String> columns) {
        Names names = new Names(columns);
        if (names.repeated() != null || names.has("")) {
            throw new Failure(
                    table.columns().isEmpty() ? Failure.Kind.UNSOUND : Failure.Kind.USAGE,
                    table.name() + " has a column without a name, or two columns with the same name: "
                            + Wording.list(columns) + ".",
                    "Give each column a name of its own.");
        }
        this.table = table;
        this.columns = new ArrayList<>(columns);
        this.key = table.key().stream()
                .mapToInt(name -> Setting.KEY.requireIn(names, name, table.name()))
                .toArray();
        Map<Setting, String> roles = table.roles();
        roles.forEach((role, name) -> role.requireIn(names, name, table.name()));
        this.start = names.positionOf(table.startColumn());
        this.end = names.positionOf(table.endColumn());
        this.status = names.positionOf(roles.get(Setting.STATUS_COLUMN));
        this.id = names.positionOf(roles.get(Setting.ID_COLUMN));
        this.sequence = names.positionOf(roles.get(Setting.SEQUENCE_COLUMN));
        this.loadedAt = names.positionOf(roles.get(Setting.LOADED_AT_COLUMN));
        Names filled = new Names(table.bookkeepingColumns());
        this.business = IntStream.range(0, columns.size())
                .filter(i -> !filled.has(columns.get(i)))
                .toArray();
        this.keyAmongValues = IntStream.of(key)
                .map(column -> Arrays.binarySearch(business, column))
                .toArray();
        if (!table.partitionIsEnd() && names.has(table.partitionColumn())) {
            throw Failure.usage(
                    "partition-column is " + table.partitionColumn() + ", which the rows hold as a column.",
                    "Choose another partition-column, or leave that column out with exclude. A partition's files never hold its column.");
        }
        if (table.startsAt() != null) {
            Setting.STARTS_AT.requireIn(names, table.startsAt(), table.name());
        }
        if (table.logPosition() != null) {
            Setting.LOG_POSITION.requireIn(names, table.logPosition(), table.name());
        }
        if (business.length > MOST_COLUMNS) {
            throw tooManyColumns().at(table.name());
        }
    }

    public static Failure tooManyColumns() {
        return Failure.refused(
                "there are more than 4,096 columns, which is the limit.",
                "Check the delimiter and the line endings, or leave columns out.");
    }

    public List<String> columns() {
        return Collections.unmodifiableList(columns);
    }

    public List<String> businessColumns() {
        return names(business);
    }

    public List<String> names(int[] positions) {
        return IntStream.of(positions).mapToObj(columns::get).toList();
    }

    /** Positions in the row of all columns but those that zipper fills. A version's values are in this order. */
    public int[] business() {
        return business.clone();
    }

    /** Every position in the row. */
    public int[] all() {
        return IntStream.range(0, columns.size()).toArray();
    }

    /** Positions in the row. */
    public int[] key() {
        return key.clone();
    }

    /** The positions of the id and the number, as in {@link Version#marks}. Each may be absent. */
    public int[] marks() {
        return new int[] {id, sequence};
    }

    /** The positions of the columns that zipper fills. */
    public int[] bookkeeping() {
        return IntStream.of(start, end, status, id, sequence, loadedAt)
                .filter(column -> column != Names.ABSENT)
                .toArray();
    }

    /** Hive text gains columns at the end, so a row may stop after the last column that zipper itself needs. */
    public int fewestFields() {
        int lastNeeded = IntStream.concat(IntStream.of(key), IntStream.of(bookkeeping()))
                .map(this::field)
                .max()
                .orElseThrow();
        return table.format() == Format.HIVE ? lastNeeded + 1 : inFiles().length;
    }

    /** The positions of the columns that a table's files hold. */
    public int[] inFiles() {
        return IntStream.of(all())
                .filter(column -> field(column) != Names.ABSENT)
                .toArray();
    }

    /** Where the files hold a column; {@link Names#ABSENT} for an end that is the partition. */
    public int field(int column) {
        return column < end || !table.partitionIsEnd() ? column : column == end ? Names.ABSENT : column - 1;
    }

    /** The value of the partition for a version with this end. */
    public String partitionOf(long until) {
        return table.partitionColumn() == null ? "" : table.partitionOf(endText(until));
    }

    /** The ends that belong in a partition, both included. Neither is valid if none does. */
    public record Ends(long first, long last) {
        public boolean include(long until) {
            return first <= until && until <= last;
        }
    }

    public Ends endsIn(String partition) {
        if (grain().isDay() || partition.equals(table.openPartition())) {
            long until = grain().isDay() ? until(partition) : FOREVER;
            return new Ends(until, until);
        }
        long day = DAYS.parse(partition);
        return day == TimeFormat.INVALID
                ? new Ends(day, day)
                : new Ends(grain().plus(day, endOffset()), grain().plus(grain().lastOfDay(day), endOffset()));
    }

    /** Whether this partition may have a version that ends no earlier than that. */
    public boolean mayEndFrom(String partition, long earliestEnd) {
        return table.partitionColumn() == null
                || earliestEnd == DAWN
                || partition.equals(table.openPartition())
                || (earliestEnd != FOREVER && endsIn(partition).last() >= earliestEnd);
    }

    /** Why a table file cannot hold a value in the column at this position of the row; null if it can. */
    public @Nullable String objectionTo(int column, @Nullable String value) {
        String objection = table.format() == Format.HIVE
                ? Dialect.objectionOfHiveText(value, field(column) == 0, table.delimiter(), Dialect.HIVE_NULL)
                : !table.nullMarker().isEmpty() && table.nullMarker().equals(value)
                        ? "is table-null, so the table cannot hold it as text"
                        : null;
        return objection == null ? null : "the value of " + columns.get(column) + " " + objection;
    }

    public Row keyOf(Row values) {
        return values.select(keyAmongValues);
    }

    /** A key for a message: {@code shop=4, id=56}. */
    public String describe(Row keyValues) {
        StringJoiner parts = new StringJoiner(", ");
        for (int i = 0; i < key.length; i++) {
            parts.add(columns.get(key[i]) + "=" + Wording.shortened(Objects.toString(keyValues.get(i), "")));
        }
        return parts.toString();
    }

    /** The same with its values in quotes, where their spelling matters. */
    public String quote(Row keyValues) {
        return IntStream.range(0, key.length)
                .mapToObj(i -> columns.get(key[i]) + "=" + Wording.quoted(keyValues.get(i)))
                .collect(Collectors.joining(", "));
    }

    /** The first day that a start field means, or {@link TimeFormat#INVALID}. */
    public long from(@Nullable String startText) {
        return startText == null ? TimeFormat.INVALID : table.dateFormat().parse(startText);
    }

    /** The first day after a version that an end field means, or {@link TimeFormat#INVALID}. */
    public long until(@Nullable String endText) {
        if (table.openEnd().equals(Objects.toString(endText, ""))) {
            return FOREVER;
        }
        long day = from(endText);
        return day == TimeFormat.INVALID ? day : grain().plus(day, endOffset());
    }

    private Grain grain() {
        return table.grain();
    }

    /** How many units before {@code until} the written end lies. */
    private int endOffset() {
        return table.endBound() == TableSettings.EndBound.INCLUSIVE ? 1 : 0;
    }

    /** The time that a closed version's end field shows. */
    public long writtenEnd(long until) {
        return grain().plus(until, -endOffset());
    }

    /** For a start or an end that is stored as an instant. Throws if the clocks skip that time. */
    public void requireOnTheClock(int column, long time) {
        ZoneId zone = table.zone().id();
        if (zone.getRules().getValidOffsets(Ticks.dateTime(time)).isEmpty()) {
            throw Failure.refused(
                    columns.get(column) + " holds instants, and cannot hold " + Ticks.text(time)
                            + ", which the clocks of " + zone + " skip.",
                    "Load at another time. A table in time-zone UTC, or whose start and end have no zone, holds every time.");
        }
    }

    /** Throws if either field is no date. */
    public Period period(@Nullable String startText, @Nullable String endText) {
        Period period = new Period(from(startText), until(endText));
        if (period.from() == TimeFormat.INVALID || period.until() == TimeFormat.INVALID) {
            throw Inspector.unreadableRow().at(table.name());
        }
        return period;
    }

    /** Of a whole row. */
    public Period period(Row fields) {
        return period(fields.get(start), fields.get(end));
    }

    /** Whether a status field is what that end calls for. */
    public boolean agrees(@Nullable String statusField, long until) {
        // A release let Hive text take its NULL marker for a status, and such tables must stay sound.
        boolean writtenAsNull =
                table.format() == Format.HIVE && statusText(until).equals(Dialect.HIVE_NULL);
        return status == Names.ABSENT
                || statusText(until).equals(Objects.toString(statusField, writtenAsNull ? Dialect.HIVE_NULL : ""));
    }

    public @Nullable String endText(long until) {
        if (until == FOREVER) {
            return table.openEnd().isEmpty() ? null : table.openEnd();
        }
        return table.dateFormat().format(writtenEnd(until));
    }

    public String statusText(long until) {
        return until == FOREVER ? table.statusOpen() : table.statusClosed();
    }

    /** The whole row that stores a version, written at that time. One that is new has no number yet. */
    public Row fields(Version version, String now) {
        @Nullable String[] fields = new String[columns.size()];
        for (int i = 0; i < business.length; i++) {
            fields[business[i]] = version.values().get(i);
        }
        fields[start] = table.dateFormat().format(version.from());
        fields[end] = endText(version.until());
        if (status != Names.ABSENT) {
            fields[status] = statusText(version.until());
        }
        if (id != Names.ABSENT) {
            fields[id] = version.marks().get(0);
        }
        if (sequence != Names.ABSENT) {
            fields[sequence] = version.marks().get(1);
        }
        return completed(fields, now);
    }

    /** Gives a whole row the id and the time that it lacks. */
    public Row completed(@Nullable String[] fields, String now) {
        if (id != Names.ABSENT && fields[id] == null) {
            StringJoiner parts = new StringJoiner("\037");
            for (int column : key) {
                parts.add(Objects.toString(fields[column], "\\N"));
            }
            fields[id] = DigestUtils.md5Hex(parts.add(fields[start]).toString());
        }
        if (loadedAt != Names.ABSENT && fields[loadedAt] == null) {
            fields[loadedAt] = now;
        }
        return new Row(fields);
    }

    /** The time for {@code loaded-at-column}; empty if there is none. */
    public String now() {
        return now(table.zone()::id);
    }

    public String now(Supplier<ZoneId> zone) {
        return loadedAt == Names.ABSENT
                ? ""
                : Ticks.text(LocalDateTime.now(zone.get()).withNano(0));
    }
}
