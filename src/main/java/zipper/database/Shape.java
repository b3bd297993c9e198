package zipper.database;

import java.time.DateTimeException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import zipper.database.dialect.Column;
import zipper.database.dialect.ColumnType;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Grain;
import zipper.history.Row;
import zipper.history.Ticks;
import zipper.ledger.Fingerprint;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.settings.Setting;
import zipper.settings.Settings;
import zipper.settings.TableSettings;
import zipper.time.TimeFormat;

/**
 * A table's columns, and how a stored row shows as the fields of its {@link Layout}. A stored row has zipper's columns
 * in the layout's order, and then the database's own.
 */
final class Shape {
    final Layout layout;

    /** Those of a stored row. */
    final List<Column> columns;

    /** The positions of the key and then of the start, by which a row is found. */
    final int[] identity;

    private final TableSettings table;
    private final List<Values> values;
    private final long[] columnHashes;
    private final int[] key;
    private final @Nullable String storedOpenEnd;
    private final Map<String, String> statuses = new HashMap<>();

    Shape(List<Column> zippers, List<Column> others, Settings settings) {
        this.table = settings.table();
        this.layout = new Layout(table, zippers.stream().map(Column::name).toList());
        this.columns = Stream.concat(zippers.stream(), others.stream()).toList();
        this.values =
                zippers.stream().map(column -> new Values(column, settings)).toList();
        this.columnHashes = zippers.stream()
                .mapToLong(column -> Fingerprint.hashOfColumn(column.name()))
                .toArray();
        this.key = layout.key();
        this.identity = ArrayUtils.add(key, layout.start);
        for (int i = 0; i < zippers.size(); i++) {
            ColumnType.Kind kind = zippers.get(i).type().kind();
            boolean isKey = ArrayUtils.contains(key, i);
            if (kind == ColumnType.Kind.OTHER
                    || (isKey && (kind == ColumnType.Kind.JSON || kind == ColumnType.Kind.FLOAT))) {
                throw Failure.usage(
                        "zipper cannot compare the values of " + zippers.get(i).name() + (isKey ? " as a key" : "")
                                + ", which is " + zippers.get(i).declaration() + ".",
                        "Change the column's type, for instance to text. If zipper is to leave it alone, name it in database-columns.");
            }
        }
        this.storedOpenEnd = table.openEnd().isEmpty() ? null : required(Setting.OPEN_END, layout.end, table.openEnd());
        if (layout.status != Names.ABSENT) {
            statuses.put(required(Setting.STATUS_OPEN, layout.status, table.statusOpen()), table.statusOpen());
            statuses.put(required(Setting.STATUS_CLOSED, layout.status, table.statusClosed()), table.statusClosed());
        }
    }

    /** The stored form of what a setting has zipper write. */
    private @Nullable String required(Setting setting, int column, String text) {
        try {
            return storedBookkeeping(column, text);
        } catch (Failure unfit) {
            throw Failure.usage(
                    setting.label() + " gives " + Wording.quoted(text) + ", which does not fit the column "
                            + columns.get(column).name() + ", of the type "
                            + columns.get(column).declaration() + ".",
                    "Set " + setting.label() + " to what the table has, or change the column's type.");
        }
    }

    /** Throws unless the start and the end can hold every time of the table's grain. */
    void requireWritable() {
        for (int column : List.of(layout.start, layout.end)) {
            required(
                    Setting.DATE_FORMAT,
                    column,
                    table.dateFormat().format(table.grain().floor(Grain.SAMPLE_TIME)));
        }
    }

    int zippers() {
        return values.size();
    }

    Values values(int column) {
        return values.get(column);
    }

    List<Column> columns(int[] positions) {
        return IntStream.of(positions).mapToObj(columns::get).toList();
    }

    boolean usesZone() {
        return values.stream().anyMatch(Values::keepsOffsets);
    }

    /** Takes the texts that the database gave over. */
    Row stored(@Nullable String[] texts) {
        for (int i = 0; i < values.size(); i++) {
            String text = texts[i];
            texts[i] = text == null ? null : values.get(i).normal(text);
        }
        return new Row(texts);
    }

    Fingerprint fingerprint(Row stored) {
        return Fingerprint.ofRow(columnHashes, column -> values.get(column).hashed(stored.get(column)));
    }

    Fingerprint fingerprint(List<Row> rows) {
        Fingerprint sum = Fingerprint.EMPTY;
        for (Row row : rows) {
            sum = sum.plus(fingerprint(row));
        }
        return sum;
    }

    /** A row of the table as it is now, with NULL in the columns that this shape adds to that one. */
    Row widened(Row stored, Shape narrower) {
        int added = zippers() - narrower.zippers();
        return added == 0
                ? stored
                : new Row(ArrayUtils.insert(narrower.zippers(), stored.toArray(), new String[added]));
    }

    Row fields(Row stored) {
        @Nullable String[] fields = new String[values.size()];
        Arrays.setAll(fields, column -> field(column, stored.get(column)));
        return new Row(fields);
    }

    private @Nullable String field(int column, @Nullable String stored) {
        if (column == layout.status) {
            return statuses.getOrDefault(stored, stored);
        }
        if (stored == null || (column == layout.end && stored.equals(storedOpenEnd))) {
            return stored == null ? null : table.openEnd();
        }
        String shown = values.get(column).shown(stored);
        return (column == layout.start || column == layout.end)
                        && columns.get(column).type().isTime()
                ? formatted(shown)
                : shown;
    }

    /** A time that the format would cut stays as it is, and so is a bad date. */
    private String formatted(String time) {
        try {
            long tick = Ticks.parse(time);
            return table.grain().floor(tick) == tick ? table.dateFormat().format(tick) : time;
        } catch (DateTimeException | IllegalArgumentException | IndexOutOfBoundsException noTime) {
            // It may have the offset of an hour that repeats, which no date-format shows.
            String bare = time.replaceFirst("(?<=:\\d\\d(\\.\\d{1,9})?)[-+Z].*", "");
            return bare.equals(time) ? time : formatted(bare);
        }
    }

    /** A row as it is to be stored. Where it says the same as {@code old}, it keeps that row's very values. */
    Row stored(Row fields, @Nullable Row old) {
        @Nullable String[] stored = old == null ? new String[columns.size()] : old.toArray();
        int[] bookkeeping = layout.bookkeeping();
        for (int i = 0; i < values.size(); i++) {
            String field = fields.get(i);
            if (old == null || !Objects.equals(field, field(i, stored[i]))) {
                stored[i] = field == null
                        ? null
                        : ArrayUtils.contains(bookkeeping, i)
                                ? checked(i, field)
                                : values.get(i).stored(field);
            }
        }
        return new Row(stored);
    }

    private @Nullable String checked(int column, String field) {
        try {
            return column == layout.end && field.equals(table.openEnd())
                    ? storedOpenEnd
                    : storedBookkeeping(column, field);
        } catch (Failure unfit) {
            throw unfit.at(columns.get(column).name());
        }
    }

    private @Nullable String storedBookkeeping(int column, String field) {
        boolean isTime = (column == layout.start || column == layout.end)
                && columns.get(column).type().isTime();
        long time = isTime ? table.timeOf(field) : TimeFormat.INVALID;
        if (time != TimeFormat.INVALID && values.get(column).keepsOffsets()) {
            layout.requireOnTheClock(column, time);
        }
        String fitted = values.get(column).fit(time == TimeFormat.INVALID ? field : Ticks.text(time), '.');
        return fitted == null ? null : values.get(column).stored(fitted);
    }

    /** A key as the rules have it, from what someone typed. Null if the table cannot hold it. */
    @Nullable
    Row fittedKey(Row given) {
        @Nullable String[] parts = given.toArray();
        try {
            for (int i = 0; i < parts.length; i++) {
                String part = parts[i];
                parts[i] = part == null ? null : values.get(key[i]).fit(part, '.');
            }
            return new Row(parts);
        } catch (Failure unfit) {
            return null;
        }
    }

    Row storedKey(Row fitted) {
        @Nullable String[] parts = fitted.toArray();
        for (int i = 0; i < parts.length; i++) {
            String part = parts[i];
            parts[i] = part == null ? null : values.get(key[i]).stored(part);
        }
        return new Row(parts);
    }
}
