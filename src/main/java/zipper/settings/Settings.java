package zipper.settings;

import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Wording;
import zipper.history.Grain;
import zipper.history.Unchanged;
import zipper.schema.Names;
import zipper.schema.Spelling;
import zipper.time.Dates;
import zipper.time.Zone;

/** Everything that the user set, checked. {@code maxAge} is in days, and {@link Period#FOREVER} if it is not set. */
public record Settings(
        TableSettings table,
        InputSettings input,
        RuleSettings rules,
        Set<Guard> allowed,
        long maxAge,
        EngineTraits engine,
        @Nullable DatabaseSettings database,
        Spark spark)
        implements Serializable {

    /** What only the Spark engine needs. */
    public record Spark(List<String> arguments, boolean singleWriter) implements Serializable {}

    public static Settings from(RawSettings given) {
        EngineTraits engine = EngineTraits.of(given);
        RuleSettings rules = RuleSettings.from(given);
        for (Setting setting : Setting.values()) {
            String objection = engine.objectionTo(setting, given);
            if (objection != null) {
                throw given.invalid(setting, objection);
            }
        }
        TableSettings table = TableSettings.from(given);
        if (table.startsAt() != null) {
            refuseBesideEvents(given, table, rules);
        }
        for (String column : table.reservedColumns()) {
            if (InputSettings.types(given).containsKey(column)) {
                throw given.invalid(Setting.TYPES, "zipper fills " + column + " itself. Take it out.");
            }
        }
        return new Settings(
                table,
                InputSettings.from(given, table),
                rules,
                allowed(given),
                given.days(Setting.MAX_AGE, 0),
                engine,
                DatabaseSettings.from(given),
                new Spark(given.list(Setting.SPARK_ARG), given.isOn(Setting.SINGLE_WRITER)));
    }

    /** Those of the table at that path, whose ledger records this {@link TableSettings#meaning} and these columns. */
    public static Settings ofLedger(String path, Map<String, String> meaning, List<String> columns) {
        RawSettings given = new RawSettings(Map.of(), Setting.Need.NOTHING);
        given.put(Setting.TABLE, path);
        given.put(Setting.KEY, meaning.getOrDefault(Setting.KEY.label(), "").split(",", -1));
        if (Format.HIVE.name().equalsIgnoreCase(meaning.get(Setting.TABLE_FORMAT.label()))) {
            given.put(Setting.TABLE_COLUMNS, columns.toArray(String[]::new));
        }
        if (TableSettings.quotesEmpty(meaning)) {
            given.put(Setting.TABLE_NULL, "");
        }
        for (Setting setting : Setting.values()) {
            // The ledger leaves out what is empty, and these have other defaults.
            if (meaning.containsKey(setting.label())
                    || setting == Setting.OPEN_END
                    || (setting.label().matches("status-(open|closed)")
                            && meaning.containsKey(Setting.STATUS_COLUMN.label()))) {
                given.put(setting, meaning.getOrDefault(setting.label(), ""));
            }
        }
        return from(given);
    }

    /** For an answer that is about no one table. */
    public static Settings defaults() {
        return ofLedger("none", Map.of(Setting.KEY.label(), "none"), List.of());
    }

    private static Set<Guard> allowed(RawSettings given) {
        Set<Guard> allowed = new HashSet<>();
        Map<String, Guard> known = new HashMap<>();
        for (Guard guard : Guard.values()) {
            known.put(guard.label(), guard);
        }
        for (String name : given.list(Setting.ALLOW)) {
            Guard guard = known.get(name);
            if (guard == null) {
                throw given.invalid(
                        Setting.ALLOW,
                        "There is no guard " + Wording.quoted(name) + ". "
                                + (Wording.didYouMean(name, known.keySet()) + " `zipper help guards` lists them.")
                                        .strip());
            }
            allowed.add(guard);
        }
        return allowed;
    }

    private static void refuseBesideEvents(RawSettings given, TableSettings table, RuleSettings rules) {

        if (given.has(Setting.UNCHANGED) && rules.unchanged() == Unchanged.SKIP) {
            throw given.invalid(
                    Setting.UNCHANGED,
                    "With starts-at every event opens a version, even if nothing has changed. Remove this setting.");
        }
        if (!rules.untracked().isEmpty() || !rules.overwrite().isEmpty()) {
            throw given.invalid(
                    rules.overwrite().isEmpty() ? Setting.UNTRACKED : Setting.OVERWRITE,
                    "With starts-at every event opens a version, no matter which columns have changed. Remove either this setting or starts-at.");
        }
        for (Setting setting : List.of(Setting.STARTS_AT, Setting.LOG_POSITION)) {
            if (table.columnsIn(setting).stream().anyMatch(new Names(rules.unstored())::has)) {
                throw given.invalid(setting, "That column must be stored, so take it out of exclude and delete-when.");
            }
        }
    }

    /** The input's columns that are never stored. */
    public List<String> unstored() {
        Names named = new Names(table.orderingColumns());
        return Stream.concat(
                        rules.unstored().stream(),
                        LogColumns.ALL.stream().filter(column -> input.isChangeLog() && !named.has(column)))
                .toList();
    }

    /** The texts that stand for a value that has not changed. */
    public List<String> placeholders() {
        return Stream.of(
                        rules.keepValue(),
                        input.format() == InputFormat.DEBEZIUM ? LogColumns.DEBEZIUM_PLACEHOLDER : null)
                .filter(StringUtils::isNotEmpty)
                .map(Objects::requireNonNull)
                .toList();
    }

    /** Whether the table holds NULL and empty as one value, as a CSV file does. */
    public boolean emptyIsNull() {
        return engine.keepsFiles && table.format() == Format.CSV && !table.hasOwnNull();
    }

    public Grain grain() {
        return table.grain();
    }

    public Zone zone() {
        return table.zone();
    }

    public List<String> key() {
        return table.key();
    }

    public Dates dates() {
        return input.dates();
    }

    public Spelling spelling() {
        return new Spelling(input.dates(), table.zone(), input.decimalMark());
    }

    /** How people write NULL in a key. */
    public String typedNull() {
        return engine.readsInputs ? table.nullMarker() : "\\N";
    }

    /** Where the rows of all loads come from, with no password. */
    public String describeInputs() {
        String text = input.source().text();
        return input.database() != null
                ? Database.name(text)
                : text.isEmpty() || !engine.readsInputs
                        ? text
                        : input.source().folder().resolve(text).toString();
    }

    /** Where a load's rows come from, with no password. */
    public String describeInput(long time) {
        String name = input.source().fill(time);
        return input.database() != null
                ? Database.name(name)
                : !engine.readsInputs
                        ? name
                                + (input.where().isEmpty()
                                        ? ""
                                        : " where " + input.where().shown(time))
                        : name.equals("-")
                                ? name
                                : input.source()
                                        .path(time)
                                        .toAbsolutePath()
                                        .normalize()
                                        .toString();
    }
}
