package zipper.rows;

import java.io.Serializable;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Wording;
import zipper.history.InputRow;
import zipper.history.Row;
import zipper.history.Ticks;
import zipper.schema.Names;
import zipper.schema.Numbers;
import zipper.schema.Schema;
import zipper.schema.Spelling;
import zipper.schema.ValueType;
import zipper.settings.LogColumns;
import zipper.settings.Settings;
import zipper.time.Dates;
import zipper.time.Moment;
import zipper.time.Zone;

/** Where an input's fields go in the table, and how their values are cleaned on the way. */
public final class InputColumns implements Serializable {
    private static final long serialVersionUID = 1;

    private static final int MOST_YEARS_AHEAD = 10;

    private final Settings settings;
    private final ArrayList<String> header;
    private final int[] sources;
    private final int deleteSource;
    private final int timeSource;
    private final int[] rankSources;
    private final BitSet dateSources = new BitSet();
    private final @Nullable ValueType[] types;
    private final Schema.Column[] given;
    private final BitSet keySources = new BitSet();

    /** The fields that are read with a year of two digits. */
    private final BitSet shortYears = new BitSet();

    private final Spelling spelling;
    private final boolean areStored;
    private final @Nullable DeleteMarker marker;

    /** By field. Spark, to which this is sent, has none. */
    private transient @Nullable StoredColumn @Nullable [] storage;

    /** Where a change log says what happened to the row; {@link Names#ABSENT} for any other input. */
    private final int operationSource;

    InputColumns(
            Settings settings,
            List<String> header,
            List<String> targets,
            Schema input,
            boolean areStored,
            int operationSource) {
        this.operationSource = operationSource;
        this.areStored = areStored;
        this.spelling = settings.spelling();
        this.types = header.stream().map(settings.input().types()::get).toArray(ValueType[]::new);
        this.given = input.columns().toArray(Schema.Column[]::new);
        Names names = new Names(header);
        this.settings = settings;
        this.header = new ArrayList<>(header);
        this.sources = targets.stream().mapToInt(names::positionOf).toArray();
        this.deleteSource = names.positionOf(settings.rules().deleteColumn());
        this.marker = deleteSource == Names.ABSENT
                ? null
                : new DeleteMarker(settings, header.get(deleteSource), given[deleteSource]);
        // A table that is imported has its starts already.
        this.timeSource = new Names(targets).has(settings.table().startColumn())
                ? Names.ABSENT
                : names.positionOf(settings.table().startsAt());
        this.rankSources =
                settings.rules().latestBy().stream().mapToInt(names::positionOf).toArray();
        settings.input().dateColumns().stream()
                .filter(names::has)
                .mapToInt(names::positionOf)
                .forEach(dateSources::set);
        settings.key().stream().mapToInt(names::positionOf).forEach(keySources::set);
        if (settings.dates().hasShortYear() && !areStored) {
            IntStream.range(0, types.length)
                    .filter(i -> dateSources.get(i) || holdsTimes(i))
                    .forEach(shortYears::set);
            IntStream.of(rankSources).filter(source -> source != Names.ABSENT).forEach(shortYears::set);
        }
    }

    /** From now on each value must fit the column that stores it. {@code columns} are in the order of the targets. */
    public void storeIn(List<@Nullable StoredColumn> columns) {
        @Nullable StoredColumn[] byField = new StoredColumn[types.length];
        for (int i = 0; i < sources.length; i++) {
            if (sources[i] != Names.ABSENT) {
                byField[sources[i]] = columns.get(i);
            }
        }
        storage = byField;
    }

    private @Nullable StoredColumn storedIn(int source) {
        return storage == null ? null : storage[source];
    }

    /** What the source says of those of the targets that it has, under these names. */
    public Schema schemaAs(List<String> targets) {
        return new Schema(IntStream.range(0, sources.length)
                .filter(i -> sources[i] != Names.ABSENT)
                .mapToObj(i -> new Schema.Column(targets.get(i), given[sources[i]].type(), given[sources[i]].form()))
                .toList());
    }

    /** For each target column, its position in the input, or {@link Names#ABSENT}. */
    public int[] sources() {
        return sources.clone();
    }

    public int[] keySources() {
        return settings.key().stream().mapToInt(new Names(header)::positionOf).toArray();
    }

    public int[] rankSources() {
        return rankSources.clone();
    }

    /** Whether {@link #read} looks at this field. */
    public boolean reads(int source) {
        return source == deleteSource
                || IntStream.concat(IntStream.of(sources), IntStream.of(rankSources))
                        .anyMatch(used -> used == source);
    }

    /** Whether {@link #clean} can change the field. */
    public boolean respells(int source) {
        return source != Names.ABSENT
                && (storedIn(source) != null
                        || settings.input().trim()
                        || dateSources.get(source)
                        || shortYears.get(source)
                        || holdsTimes(source)
                        || types[source] != null);
    }

    /** Whether the field's times are stored on the table's wall clock. */
    private boolean holdsTimes(int source) {
        ValueType type = types[source];
        return source == timeSource || given[source].form() == Schema.Form.INSTANT || (type != null && type.isTime());
    }

    /** The value by which {@code latest-by} orders a field. A time keeps its offset, which the wall clock would lose. */
    public @Nullable String rank(int source, @Nullable String field, Witness witness) {
        String value = clean(source, field, witness);
        return value != null && field != null && withOffset(source, Names.trimmed(field)) != null ? field : value;
    }

    /** The value that the table stores for a field. */
    public @Nullable String clean(int source, @Nullable String field, Witness witness) {
        StoredColumn column = storedIn(source);
        String value = bySettings(source, field, witness);
        if (column == null || field == null || value == null) {
            return value;
        }
        try {
            return column.keepsOffsets() && withOffset(source, Names.trimmed(field)) != null
                    ? column.fit(field, '.')
                    : column.fit(value, types[source] == null ? decimalMark(source, column.comparedAs(), value) : '.');
        } catch (Failure unfit) {
            throw unfit.at(header.get(source));
        }
    }

    private @Nullable String bySettings(int source, @Nullable String field, Witness witness) {
        String value = field == null ? null : trimmed(field);
        ValueType type = types[source];
        try {
            if (value != null && shortYears.get(source)) {
                checkYear(source, value, witness);
            }
            value = value == null ? null : onTheWallClock(source, value, witness);
            value = type == null ? value : areStored ? stored(type, value) : typed(source, type, value);
            if (source == timeSource) {
                return EventTimes.spelled(value, settings);
            }
            return value != null && !value.isEmpty() && type == null && dateSources.get(source)
                    ? settings.dates().parse(value, Failure.Kind.REFUSED).respelled()
                    : value;
        } catch (Failure unfit) {
            throw unfit.at(header.get(source)
                    + (source == timeSource
                            ? " (starts-at)"
                            : type != null ? " (in types)" : dateSources.get(source) ? " (in date-columns)" : ""));
        }
    }

    /** JSON is compared in one form, and stored as it came. */
    private @Nullable String stored(ValueType type, @Nullable String value) {
        return type.kind() == ValueType.Kind.JSON ? value : spelling.canonical(type.label(), value);
    }

    private @Nullable String typed(int source, ValueType type, @Nullable String value) {
        return spelling.read(type, value, decimalMark(source, type, value));
    }

    /** Throws if the value shows that it is in doubt. */
    private char decimalMark(int source, @Nullable ValueType type, @Nullable String value) {
        if (given[source].form() == Schema.Form.TEXT_WITH_SEMICOLONS
                && settings.input().decimalSetting() == null
                && type != null
                && type.isNumber()
                && value != null
                && Numbers.hasAmbiguousComma(Names.trimmed(value))) {
            throw Failure.ambiguous(
                    "in a file with semicolons, the comma in " + Wording.quoted(value) + " may be the decimal mark.",
                    "Set input-decimal = \",\" if it is, or input-decimal = \".\" if it groups thousands.");
        }
        return given[source].isText() ? settings.input().decimalMark() : '.';
    }

    private void checkYear(int source, String value, Witness witness) {
        Moment moment = settings.dates().patterned(value);
        if (moment != null
                && moment.date().isAfter(LocalDate.now(ZoneOffset.UTC).plusYears(MOST_YEARS_AHEAD))) {
            witness.doubt(Guard.SHORT_YEAR.doubt(
                    header.get(source) + " is " + Wording.quoted(value) + ", which is read as " + moment.date() + ".",
                    "To read the years 50 to 99 as the last century, write rr in place of yy in input-date-format."));
        }
    }

    /** Null unless the field is a time that has an offset, and is to lose it. */
    private @Nullable Moment withOffset(int source, String value) {
        Dates dates = settings.dates();
        Moment moment = holdsTimes(source) && dates.mayHaveOffset(value) ? dates.find(value) : null;
        return moment == null || moment.offset() == null || moment.hasUnread() ? null : moment;
    }

    /** The one place where an input's times are converted. */
    private String onTheWallClock(int source, String value, Witness witness) {
        Moment moment = withOffset(source, value);
        if (moment == null) {
            return value;
        }
        Zone zone = settings.zone();
        LocalDateTime time = zone.wallClock(moment);
        witness.converted();
        ZoneOffsetTransition repetition =
                source == timeSource || keySources.get(source) ? zone.repetitionOf(time) : null;
        if (repetition != null) {
            boolean second = !moment.local().toInstant(moment.offset()).isBefore(repetition.getInstant());
            if (source == timeSource) {
                witness.startsInRepeatedHour(second);
            } else if (second) {
                witness.doubt(Guard.REPEATED_HOUR.doubt(
                        "the key's " + header.get(source) + " is stored as " + Ticks.text(time)
                                + ", the same as an earlier instant in " + zone.id() + ".",
                        "Keep such keys in a table with time-zone = \"UTC\"."));
            }
        }
        return Ticks.text(time);
    }

    private @Nullable String trimmed(String field) {
        String value = settings.input().trim() ? Names.trimmed(field) : field;
        // The feed has seen to a marker with no spaces around it.
        return (value.length() < field.length() && !areStored && isNullMarker(value))
                        || (value.isEmpty() && settings.emptyIsNull())
                ? null
                : value;
    }

    private boolean isNullMarker(String text) {
        return settings.engine().readsInputs
                && text.equals(settings.input().text().nullMarker());
    }

    /** Whether the row with these fields deletes its key. */
    public boolean deletes(IntFunction<@Nullable String> fields) {
        return (operationSource != Names.ABSENT && LogColumns.deletes(fields.apply(operationSource)))
                || (marker != null && marker.deletes(fields.apply(deleteSource)));
    }

    public boolean marksDeletes() {
        return marker != null || operationSource != Names.ABSENT;
    }

    public KeptFields keptFields() {
        return new KeptFields(settings, header);
    }

    public InputRow read(IntFunction<@Nullable String> fields, Witness witness) {
        return new InputRow(
                cleaned(sources, source -> clean(source, fields.apply(source), witness)),
                deletes(fields),
                cleaned(rankSources, source -> rank(source, fields.apply(source), witness)),
                0,
                0);
    }

    private static Row cleaned(int[] wanted, IntFunction<@Nullable String> cleaning) {
        @Nullable String[] values = new String[wanted.length];
        for (int i = 0; i < wanted.length; i++) {
            values[i] = wanted[i] == Names.ABSENT ? null : cleaning.apply(wanted[i]);
        }
        return new Row(values);
    }
}
