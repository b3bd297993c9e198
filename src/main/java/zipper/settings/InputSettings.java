package zipper.settings;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.history.Grain;
import zipper.history.Mode;
import zipper.history.Period;
import zipper.history.Ticks;
import zipper.schema.Names;
import zipper.schema.ValueType;
import zipper.time.DatePattern;
import zipper.time.Dates;

/**
 * Where a load comes from, and how its values are cleaned.
 *
 * @param format null where the files' names decide
 * @param logTable which table of a change log is read; null if it is not set
 * @param mode null if it is not set
 * @param decimalSetting null if it is not set
 * @param expectedRows null if any number will do
 * @param where on Spark, the condition that picks the input's rows
 */
public record InputSettings(
        DatePattern source,
        @Nullable Database database,
        @Nullable Query query,
        @Nullable InputFormat format,
        @Nullable String logTable,
        @Nullable Mode mode,
        TextSettings text,
        Map<String, ValueType> types,
        @Nullable Character decimalSetting,
        boolean trim,
        List<String> dateColumns,
        Dates dates,
        Map<String, String> renames,
        @Nullable DatePattern readyFile,
        @Nullable Long expectedRows,
        Limit maxRejects,
        @Nullable DatePattern rejects,
        SqlText where)
        implements Serializable {
    public static final String NO_SNAPSHOT =
            "A change feed lists only the keys that changed. To load a full extract, pass --input-format too, as in --input-format csv --mode snapshot.";

    static InputSettings from(RawSettings given, TableSettings table) {
        Map<String, String> renames = new LinkedHashMap<>();
        for (String rename : given.list(Setting.RENAME)) {
            Map.Entry<String, String> names = given.pair(Setting.RENAME, rename, "Company=Security");
            if (names.getValue().isEmpty() || renames.put(names.getKey(), names.getValue()) != null) {
                throw given.invalid(Setting.RENAME, "Give each input column one new name, as in Company=Security.");
            }
        }
        String expected = given.optional(Setting.EXPECT_ROWS);
        if (expected != null && !expected.matches("\\d{1,18}")) {
            throw given.invalid(Setting.EXPECT_ROWS, "Use a number of rows.");
        }
        Limit maxRejects = Limit.countOrShare(given, Setting.MAX_REJECTS);
        if (!maxRejects.isZero() && given.optional(Setting.REJECTS) == null) {
            throw given.invalid(Setting.REJECTS, "max-rejects needs it, as in rejects = \"rejects/{date}.csv\".");
        }
        if (!given.text(Setting.INPUT_DECIMAL).matches("[.,]")) {
            throw given.invalid(Setting.INPUT_DECIMAL, "Use a point or a comma.");
        }
        checkChangeLog(given);
        return new InputSettings(
                given.pattern(Setting.INPUT, table),
                Database.from(given),
                Query.from(given, table),
                InputFormat.from(given),
                given.optional(Setting.INPUT_TABLE),
                given.has(Setting.MODE) ? given.choice(Setting.MODE, List.of(Mode.INCREMENT, Mode.SNAPSHOT)) : null,
                TextSettings.from(given, table),
                types(given),
                given.has(Setting.INPUT_DECIMAL)
                        ? Character.valueOf(given.text(Setting.INPUT_DECIMAL).charAt(0))
                        : null,
                given.isOn(Setting.TRIM),
                given.list(Setting.DATE_COLUMNS),
                dates(given),
                renames,
                fileOfEachDay(given, Setting.READY_FILE, table),
                expected == null ? null : Long.valueOf(expected),
                maxRejects,
                fileOfEachDay(given, Setting.REJECTS, table),
                SqlText.from(given, Setting.INPUT_WHERE, table));
    }

    private static void checkChangeLog(RawSettings given) {
        InputFormat format = InputFormat.from(given);
        if (format == null || !format.isChangeLog()) {
            // A full extract joins a feed under the feed's settings, with another format for that one run.
            if (given.optional(Setting.INPUT_TABLE) != null
                    && (given.isFlag(Setting.INPUT_TABLE) || !given.isFlag(Setting.INPUT_FORMAT))) {
                throw given.invalid(Setting.INPUT_TABLE, "It needs input-format debezium, canal or maxwell.");
            }
        } else if (given.text(Setting.MODE).equalsIgnoreCase(Mode.SNAPSHOT.label())) {
            throw given.invalid(Setting.MODE, NO_SNAPSHOT);
        } else if (Database.isUrl(given.text(Setting.INPUT))) {
            throw given.invalid(Setting.INPUT_FORMAT, "The input is a database. Pass --input-format '' for this run.");
        }
    }

    public boolean isChangeLog() {
        return format != null && format.isChangeLog();
    }

    /** By column. */
    static Map<String, ValueType> types(RawSettings given) {
        Map<String, ValueType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String text : given.list(Setting.TYPES)) {
            Map.Entry<String, String> pair = given.pair(Setting.TYPES, text, "price=decimal(10,2)");
            ValueType type = ValueType.named(pair.getValue());
            if (type == null || type.kind() == ValueType.Kind.NUMBER || types.put(pair.getKey(), type) != null) {
                throw given.invalid(
                        Setting.TYPES,
                        "Give each column one of bigint, decimal(P,S) with P up to 38, double, date, timestamp, boolean, uuid and json.");
            }
            if (type.kind() == ValueType.Kind.JSON && new Names(given.list(Setting.KEY)).has(pair.getKey())) {
                throw given.invalid(
                        Setting.TYPES,
                        "A key needs one spelling, and a JSON value has many. Take the key column out of types.");
            }
        }
        return types;
    }

    private static Dates dates(RawSettings given) {
        return given.parse(
                Setting.INPUT_DATE_FORMAT,
                Dates::of,
                "Use a pattern such as M/d/yyyy h:mm a or dd.MM.yyyy HH:mm; the case of the letters matters.");
    }

    private static @Nullable DatePattern fileOfEachDay(RawSettings given, Setting setting, TableSettings table) {
        DatePattern path = given.optional(setting) == null ? null : given.pattern(setting, table);
        if (path != null && !path.showsWholeDate()) {
            throw given.invalid(setting, "Put {date} in it, so that each load has its own.");
        }
        return path;
    }

    public char decimalMark() {
        return decimalSetting == null ? '.' : decimalSetting;
    }

    /** Whether it is a database that gives the same rows whatever the load's date is. */
    public boolean isUndatedDatabase() {
        return database != null
                && !source.hasDate()
                && (query == null || !query.pattern().hasDate());
    }

    /** Throws unless an input is set. */
    public DatePattern requiredSource() {
        if (source.text().isEmpty()) {
            throw Failure.usage(
                    "input is not set.", "Pass --input, or set it in zipper.toml, as in input = \"in/{date}.csv\".");
        }
        return source;
    }

    /** Null if none is set. Where the setting gives several loads one path, the time of day goes before its extension. */
    public @Nullable Path rejectsOf(long time) {
        if (rejects == null || rejects.grain().floor(time) == time) {
            return rejects == null ? null : rejects.path(time);
        }
        String clock = Ticks.name(time).replaceAll(".*T|\\.", "");
        return Path.of(rejects.path(time).toString().replaceFirst("(\\.\\p{Alpha}\\w*)?$", "-at-" + clock + "$1"));
    }

    /** The times that {date} tells apart in a period, for an input that has no files to show them. */
    public Stream<Long> timesIn(Period period) {
        List<DatePattern> selections =
                List.of(requiredSource(), where.pattern(), query == null ? where.pattern() : query.pattern());
        if (period.from() == Period.DAWN
                || period.isOpen()
                || selections.stream().noneMatch(DatePattern::hasDate)) {
            throw database != null && !isUndatedDatabase()
                    ? Failure.usage(
                            "the table has no load yet, so backfill cannot tell which day is the first.",
                            "Pass --from, as in: zipper backfill --from 2015-08-01")
                    : database != null
                            ? Failure.usage(
                                    "input-query has no {date}, so backfill cannot ask the database for a past day.",
                                    "Put {date} in input-query. Or load today's rows with `zipper merge`, which needs no --from and --to.")
                            : Failure.usage(
                                    "this input has no files to show its dates, so backfill needs --from, --to, and {date} in input, input-where or input-query.",
                                    "As in: zipper backfill --from 2015-08-01 --to 2015-08-31");
        }
        Grain step = new Grain(selections.stream()
                .mapToLong(selection -> selection.grain().ticks())
                .min()
                .orElseThrow());
        return Stream.iterate(step.plus(step.floor(period.from() - 1), 1), period::holds, time -> step.plus(time, 1));
    }

    public boolean isReady(long time) {
        return readyFile == null || Files.exists(readyFile.path(time));
    }

    public void requireReady(long time) {
        if (!isReady(time)) {
            throw Failure.noInput("the ready-file " + requireNonNull(readyFile).path(time) + " is not there.");
        }
    }
}
