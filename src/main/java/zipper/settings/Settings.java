package zipper.settings;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Wording;
import zipper.history.Mode;
import zipper.history.Unchanged;
import zipper.schema.Spelling;

/** Everything that the user set, checked. {@code spark} is null on the local engine. */
public record Settings(
        TableSettings table,
        InputSettings input,
        RuleSettings rules,
        Set<Guard> allowed,
        @Nullable Spark spark) implements Serializable {

    private static final List<Setting> FILE_SYNTAX = List.of(
            Setting.TABLE_FORMAT,
            Setting.TABLE_DELIMITER,
            Setting.TABLE_COLUMNS,
            Setting.TABLE_NULL,
            Setting.INPUT_DECIMAL,
            Setting.INPUT_FORMAT,
            Setting.INPUT_DELIMITER,
            Setting.INPUT_QUOTE,
            Setting.INPUT_ESCAPE,
            Setting.SKIP_LINES,
            Setting.INPUT_COLUMNS,
            Setting.INPUT_ENCODING,
            Setting.INPUT_NULL);

    private enum Engine {
        LOCAL,
        SPARK
    }

    /** What only the Spark engine needs. */
    public record Spark(List<String> arguments, boolean singleWriter) implements Serializable {}

    public static Settings from(RawSettings given) {
        Spark spark =
                isSpark(given) ? new Spark(given.list(Setting.SPARK_ARG), given.isOn(Setting.SINGLE_WRITER)) : null;
        RuleSettings rules = RuleSettings.from(given);
        if (spark != null) {
            refuseWhatSparkCannotDo(given, rules);
        } else if (given.optional(Setting.INPUT_WHERE) != null) {
            throw given.invalid(Setting.INPUT_WHERE, "It needs engine = \"spark\". For files, put {date} in input.");
        }
        TableSettings table = TableSettings.from(given);
        if (table.startsAt() != null) {
            refuseBesideEvents(given, table.startsAt().strip(), rules);
        }
        for (String column : table.reservedColumns()) {
            if (InputSettings.types(given).containsKey(column)) {
                throw given.invalid(Setting.TYPES, "zipper fills " + column + " itself. Take it out.");
            }
        }
        return new Settings(table, InputSettings.from(given, table), rules, allowed(given), spark);
    }

    /** For an answer that is about no one table. */
    public static Settings defaults() {
        RawSettings given = new RawSettings(Map.of(), setting -> false);
        Stream.of(Setting.TABLE, Setting.KEY)
                .forEach(required -> given.put(required, List.of("none"), "", Path.of(""), false));
        return from(given);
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

    private static void refuseBesideEvents(RawSettings given, String time, RuleSettings rules) {
        if (given.text(Setting.MODE).equalsIgnoreCase(Mode.SNAPSHOT.label())) {
            throw given.invalid(
                    Setting.MODE,
                    "With starts-at a missing key has no time at which it went. Load a full extract as an increment.");
        }
        if (given.has(Setting.UNCHANGED) && rules.unchanged() == Unchanged.SKIP) {
            throw given.invalid(
                    Setting.UNCHANGED,
                    "With starts-at every event is a version, even an equal one. Remove this setting.");
        }
        if (!rules.untracked().isEmpty() || !rules.overwrite().isEmpty()) {
            throw given.invalid(
                    rules.overwrite().isEmpty() ? Setting.UNTRACKED : Setting.OVERWRITE,
                    "With starts-at every event is a version, whatever differs. Remove one of the two.");
        }
        if (time.equalsIgnoreCase(rules.deleteColumn())
                || rules.exclude().stream().anyMatch(time::equalsIgnoreCase)) {
            throw given.invalid(
                    Setting.STARTS_AT, "That column must be stored, so take it out of exclude and delete-when.");
        }
    }

    static boolean isSpark(RawSettings given) {
        return given.choice(Setting.ENGINE, List.of(Engine.values())) == Engine.SPARK;
    }

    private static void refuseWhatSparkCannotDo(RawSettings given, RuleSettings rules) {
        for (Setting setting : FILE_SYNTAX) {
            if (given.has(setting)) {
                throw given.invalid(setting, "On Spark the catalog says how files are written. Remove this setting.");
            }
        }
        if ((" " + String.join(" ", given.list(Setting.SPARK_ARG)))
                .matches("(?is).*(deploy-?mode[ =]|[ =]yarn-)cluster.*")) {
            throw given.invalid(
                    Setting.SPARK_ARG,
                    "In cluster deploy mode the settings, the report and the exit code would be lost. Use client mode.");
        }
        if (!given.list(Setting.TYPES).isEmpty()) {
            throw given.invalid(Setting.TYPES, "On Spark the catalog has the types. Remove this setting.");
        }
        for (Setting setting : List.of(Setting.INPUT, Setting.INPUT_USER, Setting.INPUT_PASSWORD)) {
            if (setting == Setting.INPUT ? Database.isUrl(given.text(setting)) : given.written(setting) != null) {
                throw given.invalid(
                        setting, "On Spark the input is a catalog table, and no JDBC database. Use the local engine.");
            }
        }
        if (given.optional(Setting.STARTS_AT) != null) {
            throw given.invalid(Setting.STARTS_AT, "Only the local engine splices events in. Remove this setting.");
        }
        if (given.optional(Setting.SEQUENCE_COLUMN) != null) {
            throw given.invalid(
                    Setting.SEQUENCE_COLUMN, "On Spark rows have no order to be numbered in. Use id-column.");
        }
        if (given.optional(Setting.READY_FILE) != null) {
            throw given.invalid(
                    Setting.READY_FILE, "On Spark an input is there once its partition is. Remove this setting.");
        }
        if (given.optional(Setting.MAX_REJECTS) != null && given.has(Setting.MAX_REJECTS)) {
            throw given.invalid(
                    Setting.MAX_REJECTS, "On Spark no row is set aside. Leave bad rows out with input-where.");
        }
        if (rules.duplicates() == RuleSettings.Duplicates.LAST) {
            throw given.invalid(Setting.DUPLICATES, "On Spark rows have no order, so none is last. Set latest-by.");
        }
        if (rules.newColumns() == RuleSettings.NewColumns.ADD) {
            throw given.invalid(
                    Setting.NEW_COLUMNS, "On Spark a column needs a type. Add it with ALTER TABLE ... ADD COLUMNS.");
        }
    }

    /** Whether the table holds NULL and empty as one value, as a CSV file does. */
    public boolean emptyIsNull() {
        return spark == null && table.format() == Format.CSV && !table.hasOwnNull();
    }

    public Spelling spelling() {
        return new Spelling(input.dates(), table.zone(), input.decimalMark());
    }

    /** How people write NULL in a key. */
    public String typedNull() {
        return spark == null ? table.nullMarker() : "\\N";
    }

    /** Where a load's rows come from, with no password. */
    public String describeInput(long time) {
        String name = input.source().fill(time);
        return input.database() != null
                ? Database.name(name)
                : spark != null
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
