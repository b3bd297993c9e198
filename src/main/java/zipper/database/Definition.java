package zipper.database;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.database.dialect.Column;
import zipper.database.dialect.ColumnType;
import zipper.database.dialect.Description;
import zipper.database.dialect.Session;
import zipper.database.dialect.SqlDialect;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.rows.Layout;
import zipper.rows.StoredColumn;
import zipper.schema.Names;
import zipper.schema.Schema;
import zipper.schema.ValueType;
import zipper.settings.Setting;
import zipper.settings.Settings;
import zipper.settings.TableSettings;
import zipper.time.TimeFormat;

/** The table as the catalog has it, and the columns that a change would add. */
final class Definition implements StoredColumn.Finder {
    private final Session session;
    private final Settings settings;
    private final @Nullable Description found;
    private final List<Column> zippers = new ArrayList<>();
    private final List<Column> others = new ArrayList<>();

    /** Those that an input is to bring, by their names. */
    private final Map<String, Column> planned = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private @Nullable Shape shape;

    /** {@code recorded} are the ledger's columns. They keep their order, since its events are stored by position. */
    Definition(Session session, Settings settings, List<String> recorded) {
        this.session = session;
        this.settings = settings;
        this.found = session.dialect.describe(session, session.table);
        if (found == null) {
            return;
        }
        String name = settings.table().name();
        if (!found.isReadable()) {
            throw Failure.usage(
                    "this login may not read " + name + ".",
                    "Check table and table-user, or grant SELECT on the table.");
        }
        Names present = new Names(found.columns().stream().map(Column::name).toList());
        List<String> own = requireNonNull(settings.database()).ownColumns();
        own.forEach(column -> Setting.DATABASE_COLUMNS.requireIn(present, column, name));
        if (present.has("dbt_scd_id")
                && settings.table().columnsIn(Setting.ID_COLUMN).isEmpty()) {
            throw Failure.usage(
                    name + " has the column dbt_scd_id, so it is a snapshot of dbt, and id-column is not set.",
                    "Extend one of the settings files in zipper's samples/dbt: timestamp.toml or check.toml, after the snapshot's strategy.");
        }
        Names named = new Names(own);
        Names needed = new Names(Stream.concat(settings.key().stream(), settings.table().bookkeepingColumns().stream())
                .toList());
        for (Column column : found.columns()) {
            boolean isOwn = named.has(column.name())
                    || column.is(Column.Trait.COMPUTED)
                    || (column.is(Column.Trait.IDENTITY) && !needed.has(column.name()));
            if (isOwn && needed.has(column.name())) {
                throw Failure.usage(
                        "zipper must write the column " + column.name() + ", but the database fills it.",
                        "Take it out of database-columns. If the database computes it, take it out of the other settings.");
            }
            (isOwn ? others : zippers).add(column);
        }
        Names order = new Names(recorded);
        zippers.sort(Comparator.comparingInt(
                column -> order.has(column.name()) ? order.positionOf(column.name()) : recorded.size()));
    }

    boolean exists() {
        return found != null;
    }

    /** Of a table that exists. */
    Shape shape() {
        if (shape == null) {
            shape = new Shape(zippers, others, settings);
        }
        return shape;
    }

    /** Throws unless a change can be taken back if it fails. */
    void requireChangeable() {
        if (found != null && found.obstacle() != null) {
            throw Failure.usage(
                    settings.table().name() + " " + found.obstacle() + ", so zipper cannot change it safely.",
                    "Name a plain table. In MySQL, convert it with ALTER TABLE ... ENGINE = InnoDB.");
        }
    }

    /** What an input's values must fit. A column that zipper fills is seen to when its row is stored. */
    @Override
    public @Nullable StoredColumn of(Schema.Column source) {
        if (new Names(settings.table().bookkeepingColumns()).has(source.name())) {
            return null;
        }
        ValueType type = settings.input().types().getOrDefault(source.name(), source.type());
        boolean isKey = new Names(settings.key()).has(source.name());
        // JSON says only that a key is a number, and such a key is a whole one.
        ValueType chosen = isKey && type != null && type.kind() == ValueType.Kind.NUMBER
                ? new ValueType(ValueType.Kind.BIGINT)
                : type;
        return new Values(column(source.name(), chosen), settings);
    }

    @Override
    public boolean startsAreInstants() {
        return zippers.stream()
                .anyMatch(column ->
                        column.name().equalsIgnoreCase(settings.table().startColumn())
                                && column.type().kind() == ColumnType.Kind.INSTANT);
    }

    private Column column(String name, @Nullable ValueType typeIfNew) {
        for (Column column : zippers) {
            if (column.name().equalsIgnoreCase(name)) {
                return column;
            }
        }
        if (others.stream().anyMatch(column -> column.name().equalsIgnoreCase(name))) {
            throw Failure.refused(
                    "the input has the column " + name + ", which the database fills itself.",
                    "Leave it out with exclude, or rename it.");
        }
        if (session.dialect.cuts(name) || name.contains("\0")) {
            throw Failure.refused(
                    "the database cannot have a column named " + Wording.quoted(name) + ".",
                    "Give it a shorter name with rename.");
        }
        boolean isIndexed = new Names(settings.key()).has(name)
                || name.equalsIgnoreCase(settings.table().startColumn());
        return planned.computeIfAbsent(name, any -> session.dialect.newColumn(session, name, typeIfNew, isIndexed));
    }

    /** As it is once the table has all of these columns. */
    Shape shapeFor(Layout layout) {
        return new Shape(
                layout.columns().stream()
                        .map(name -> column(name, typeOfBookkeeping(name)))
                        .toList(),
                others,
                settings);
    }

    private @Nullable ValueType typeOfBookkeeping(String name) {
        TableSettings table = settings.table();
        Predicate<Setting> isIn = role -> new Names(table.columnsIn(role)).has(name);
        if (isIn.test(Setting.START_COLUMN) || isIn.test(Setting.END_COLUMN)) {
            return table.openEnd().isEmpty() || table.timeOf(table.openEnd()) != TimeFormat.INVALID
                    ? ValueType.of(table.grain())
                    : null;
        }
        return isIn.test(Setting.SEQUENCE_COLUMN)
                ? new ValueType(ValueType.Kind.BIGINT)
                : isIn.test(Setting.LOADED_AT_COLUMN) ? new ValueType(ValueType.Kind.TIMESTAMP) : null;
    }

    /** The statements that give the table that shape. */
    List<String> alterations(Shape wanted) {
        SqlDialect dialect = session.dialect;
        if (found == null) {
            return dialect.creation(session, session.table, wanted.columns, wanted.columns(wanted.identity));
        }
        return wanted.columns.stream()
                .filter(column -> !found.columns().contains(column))
                .map(column -> "ALTER TABLE " + dialect.quote(session.table) + " ADD COLUMN "
                        + dialect.quote(column.name()) + " " + column.declaration())
                .toList();
    }

    void warnIfUnindexed() {
        if (session.dialect.indexedColumns(session, session.table).stream().noneMatch(new Names(settings.key())::has)) {
            Log.warn("no index of " + settings.table().name()
                    + " starts with its key, so each night reads the whole table. To add one, run: "
                    + session.dialect.index(session.table, shape().columns(shape().identity)));
        }
    }
}
