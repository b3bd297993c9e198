package zipper.settings;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Grain;
import zipper.history.Ticks;
import zipper.time.Dates;
import zipper.time.Moment;
import zipper.time.TimeFormat;
import zipper.time.Zone;

/**
 * Where the table is and what its rows mean.
 *
 * @param name the file's path from the working folder, or the catalog table's name
 * @param label the name as the setting has it
 * @param home the folder that it lies in or, for a table that is no file, that of the settings
 * @param columns for Hive text, which has no header
 * @param nullMarker how its files write NULL
 * @param quotesEmpty whether NULL is a bare nothing there, and empty is a pair of quotes
 * @param openEnd empty for NULL
 * @param roles the columns that zipper fills, by the settings that name them, in the order of a new table
 */
public record TableSettings(
        String name,
        String label,
        String home,
        List<String> key,
        Format format,
        char delimiter,
        String nullMarker,
        boolean quotesEmpty,
        List<String> columns,
        EndBound endBound,
        String openEnd,
        TimeFormat dateFormat,
        String statusOpen,
        String statusClosed,
        @Nullable String partitionColumn,
        @Nullable String startsAt,
        @Nullable String logPosition,
        Map<Setting, String> roles,
        Zone zone)
        implements Serializable {

    /** Hive's name for the partition whose value is NULL. */
    public static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

    /** What the ledger records as {@code table-null} for a table that quotes empty values. */
    public static final String BARE_NULL = "\"\"";

    private static final long LAST_DAY = Ticks.of(LocalDate.of(9999, 12, 31));

    /** Whether a closed version's end is its last day, or the first day after it. */
    public enum EndBound {
        INCLUSIVE,
        EXCLUSIVE
    }

    static TableSettings from(RawSettings given) {
        String name = given.text(Setting.TABLE);
        if (name.isEmpty()) {
            throw given.invalid(
                    Setting.TABLE,
                    "Pass --table and --key, run where zipper.toml is, or name that file with -c. `zipper init` writes one.");
        }
        if (name.matches("(?is)[\\s\"']*(jdbc:|[a-z][\\w+]+://).*")) {
            throw given.invalid(
                    Setting.TABLE,
                    "That is a URL, but table takes a name or a path. To keep the table in a database, put the URL in table-url. To read a database, put it in input.");
        }
        if (given.list(Setting.KEY).isEmpty()) {
            throw given.invalid(Setting.KEY, "Name the columns that identify a row, as in --key orderid.");
        }
        EngineTraits engine = EngineTraits.of(given);
        boolean isPath = engine.keepsFiles;
        Format format = isPath ? given.choice(Setting.TABLE_FORMAT, List.of(Format.values())) : Format.CSV;
        if (given.list(Setting.TABLE_COLUMNS).isEmpty() == (format == Format.HIVE) && isPath) {
            throw given.invalid(
                    Setting.TABLE_COLUMNS,
                    "A hive table needs it, with every column in file order; a csv table has its header instead.");
        }
        TimeFormat dateFormat = given.parse(
                Setting.DATE_FORMAT,
                TimeFormat::checked,
                "Use a pattern such as yyyy-MM-dd, yyyyMMdd or yyyy-MM-dd HH:mm:ss, with no zone and at most microseconds. The case of the letters matters: hours are H.");
        Zone zone = given.parse(
                Setting.TIME_ZONE,
                text -> Zone.of(text.strip(), given.variable("TZ")),
                "Use a name such as Asia/Shanghai or UTC, or an offset such as +08:00.");
        TableSettings table = new TableSettings(
                isPath ? given.folder(Setting.TABLE).resolve(name).toString() : name,
                name,
                (isPath
                                ? given.folder(Setting.TABLE)
                                        .resolve(name)
                                        .toAbsolutePath()
                                        .normalize()
                                        .resolveSibling("")
                                : given.folder(Setting.TABLE).toAbsolutePath().normalize())
                        .toString(),
                given.list(Setting.KEY),
                format,
                delimiter(given, format),
                nullMarker(given, format),
                isPath
                        ? format == Format.CSV
                                && given.has(Setting.TABLE_NULL)
                                && given.text(Setting.TABLE_NULL).isEmpty()
                        : engine.readsInputs,
                given.list(Setting.TABLE_COLUMNS),
                given.choice(Setting.END_BOUND, List.of(EndBound.values())),
                openEnd(given, dateFormat, zone),
                dateFormat,
                given.text(Setting.STATUS_OPEN),
                given.text(Setting.STATUS_CLOSED),
                given.optional(Setting.PARTITION_COLUMN),
                given.optional(Setting.STARTS_AT),
                given.optional(Setting.LOG_POSITION),
                roles(given),
                zone);
        table.checkBookkeeping(given);
        return table;
    }

    private static Map<Setting, String> roles(RawSettings given) {
        Map<Setting, String> roles = new EnumMap<>(Setting.class);
        Stream.of(Setting.START_COLUMN, Setting.END_COLUMN)
                .forEach(role -> roles.put(role, given.text(role).strip()));
        Stream.of(Setting.STATUS_COLUMN, Setting.ID_COLUMN, Setting.SEQUENCE_COLUMN, Setting.LOADED_AT_COLUMN)
                .filter(role -> given.optional(role) != null)
                .forEach(role -> roles.put(role, given.text(role)));
        return roles;
    }

    public String startColumn() {
        return requireNonNull(roles.get(Setting.START_COLUMN));
    }

    public String endColumn() {
        return requireNonNull(roles.get(Setting.END_COLUMN));
    }

    private boolean hasStatus() {
        return roles.containsKey(Setting.STATUS_COLUMN);
    }

    /** Those that say something of a version itself, and that an import may add. */
    public List<String> generatedColumns() {
        return bookkeepingColumns().subList(hasStatus() ? 3 : 2, roles.size());
    }

    private static char delimiter(RawSettings given, Format format) {
        if (given.optional(Setting.TABLE_DELIMITER) != null) {
            String text = given.characters(Setting.TABLE_DELIMITER);
            if (!text.matches("[\\p{ASCII}&&[^\"\r\n\\\\\\p{Alnum}]]")) {
                throw given.invalid(
                        Setting.TABLE_DELIMITER,
                        "Use one ASCII character that is not a letter, digit, quote, backslash or line break: ; or tab or \\001.");
            }
            return text.charAt(0);
        }
        boolean tabbed = EngineTraits.of(given).keepsFiles
                && given.text(Setting.TABLE).toLowerCase(Locale.ROOT).endsWith(".tsv");
        return format == Format.HIVE ? '\001' : tabbed ? '\t' : ',';
    }

    private static String nullMarker(RawSettings given, Format format) {
        String marker = given.text(Setting.TABLE_NULL);
        if (format == Format.HIVE && !marker.isEmpty() && !marker.equals("\\N")) {
            throw given.invalid(Setting.TABLE_NULL, "It is for csv. Hive text writes NULL as \\N.");
        }
        if (!marker.matches("[^\\s\"\\uFEFF]*") || marker.indexOf(delimiter(given, format)) >= 0) {
            throw given.invalid(
                    Setting.TABLE_NULL, "Use text such as \\N or NULL, with no delimiter, quote or white space.");
        }
        return format == Format.HIVE ? "\\N" : marker;
    }

    /** Whether a table whose ledger records this writes NULL as a bare nothing, and empty as a pair of quotes. */
    public static boolean quotesEmpty(Map<String, String> meaning) {
        return BARE_NULL.equals(meaning.get(Setting.TABLE_NULL.label()));
    }

    /** Whether it is a csv table that tells NULL from empty. */
    public boolean hasOwnNull() {
        return quotesEmpty || (format == Format.CSV && !nullMarker.isEmpty());
    }

    private static String openEnd(RawSettings given, TimeFormat format, Zone zone) {
        String last = format.format(format.grain().lastOfDay(LAST_DAY));
        String openEnd = given.has(Setting.OPEN_END) ? given.text(Setting.OPEN_END) : last;
        long time = timeOf(openEnd, format);
        if (time != TimeFormat.INVALID && !zone.isAfterTomorrow(time)) {
            throw given.invalid(
                    Setting.OPEN_END,
                    "Use a far future day, such as " + last + ", text that is not a date, or \"\" for NULL.");
        }
        return openEnd;
    }

    /** What a start or an end shows, also an open end that is a date; else {@link TimeFormat#INVALID}. */
    public long timeOf(String text) {
        return timeOf(text, dateFormat);
    }

    /** An open end may be year-first though the format is another. */
    private static long timeOf(String end, TimeFormat format) {
        long time = format.parse(end);
        Moment yearFirst = time == TimeFormat.INVALID ? Dates.ISO.find(end) : null;
        return yearFirst == null ? time : Ticks.of(yearFirst.local());
    }

    private void checkBookkeeping(RawSettings given) {
        Set<String> names = new HashSet<>();
        for (String column :
                Stream.concat(key.stream(), reservedColumns().stream()).toList()) {
            if (column.isEmpty() || !names.add(column.toLowerCase(Locale.ROOT))) {
                throw Failure.usage(
                        "the column " + Wording.quoted(column) + " is empty or named twice.",
                        "Use different names for key, start-column, end-column and the other columns that zipper fills.");
            }
        }
        if (logPosition != null && startsAt == null) {
            throw given.invalid(
                    Setting.LOG_POSITION,
                    "It orders events, so it needs starts-at. To order the rows of one load, set latest-by.");
        }
        for (Setting setting : List.of(Setting.STARTS_AT, Setting.LOG_POSITION)) {
            if (columnsIn(setting).stream().anyMatch(column -> !names.add(lower(column.strip())))) {
                throw given.invalid(
                        setting,
                        "Name a column of its own in the input: one that is not part of the key, and that zipper does not fill.");
            }
        }
        if (partitionColumn != null && openEnd.equals(NULL_PARTITION)) {
            throw given.invalid(
                    Setting.OPEN_END, "That is Hive's name for the partition of NULL. For a NULL end, use \"\".");
        }
        if (partitionIsEnd() && !grain().isDay()) {
            throw given.invalid(
                    Setting.PARTITION_COLUMN,
                    "With a time in date-format the partition is the end's day, so it needs a column of its own, such as dt.");
        }
        if (partitionColumn != null && partitionColumn.matches("(?s)[._].*") && EngineTraits.of(given).keepsFiles) {
            throw given.invalid(
                    Setting.PARTITION_COLUMN,
                    "Readers skip a folder whose name starts with . or _. Use a name such as dt.");
        }
        if (statusOpen.equals(statusClosed)) {
            throw given.invalid(
                    given.has(Setting.STATUS_OPEN) ? Setting.STATUS_OPEN : Setting.STATUS_CLOSED,
                    "status-open and status-closed must differ.");
        }
        String written = dateFormat.format(Grain.SAMPLE_TIME)
                + openEnd
                + (hasStatus() ? statusOpen + statusClosed : "")
                + (roles.containsKey(Setting.LOADED_AT_COLUMN) ? "- :" : "");
        if (format == Format.HIVE && written.chars().anyMatch(c -> c == delimiter || c == '\n' || c == '\r')) {
            throw Failure.usage(
                    "the dates or statuses contain the delimiter or a line break, which Hive text cannot hold.",
                    "Choose another table-delimiter.");
        }
        if (hasOwnNull()
                && !quotesEmpty
                && (dateFormat.parse(nullMarker) != TimeFormat.INVALID
                        || nullMarker.equals(statusOpen)
                        || nullMarker.equals(statusClosed))) {
            throw given.invalid(Setting.TABLE_NULL, "Use text that is neither a date nor a status.");
        }
        if (!nullMarker.isEmpty() && openEnd.equals(nullMarker)) {
            throw given.invalid(Setting.OPEN_END, "That is how the table writes NULL. For a NULL end, use \"\".");
        }
    }

    public String fromFolder(Path file) {
        return folder().relativize(file.toAbsolutePath().normalize()).toString();
    }

    /** The ledger's paths start there, so that they can move together. */
    public Path folder() {
        return Path.of(home);
    }

    public Grain grain() {
        return dateFormat.grain();
    }

    /** Whether a version may start or end at this time. */
    public boolean canWrite(long time) {
        long open = dateFormat.parse(openEnd);
        return dateFormat.holds(time) && (open == TimeFormat.INVALID || time < Grain.DAY.floor(open));
    }

    /** The value of the partition for a row with this end field; empty in a table without partitions. */
    public String partitionOf(@Nullable String endText) {
        if (partitionColumn == null || endText == null) {
            return "";
        }
        long end = grain().isDay() ? TimeFormat.INVALID : timeOf(endText, dateFormat);
        return end == TimeFormat.INVALID ? endText : Ticks.date(end).toString();
    }

    public String openPartition() {
        return partitionOf(openEnd);
    }

    /** Whether the partition is the end itself, so that a table's files lack that column. */
    public boolean partitionIsEnd() {
        return endColumn().equalsIgnoreCase(partitionColumn);
    }

    /** The names that no column of an input may bring into the table. */
    public List<String> reservedColumns() {
        return Stream.concat(
                        bookkeepingColumns().stream(), Stream.ofNullable(partitionIsEnd() ? null : partitionColumn))
                .toList();
    }

    /** The columns that zipper fills. */
    public List<String> bookkeepingColumns() {
        return List.copyOf(roles.values());
    }

    /** Those of {@code starts-at} and {@code log-position}, as far as they are set. */
    public List<String> orderingColumns() {
        return Stream.concat(Stream.ofNullable(startsAt), Stream.ofNullable(logPosition))
                .toList();
    }

    /** Those that a setting names: the key's, one that orders events, or one that zipper fills. */
    public List<String> columnsIn(Setting setting) {
        String name = setting == Setting.STARTS_AT
                ? startsAt
                : setting == Setting.LOG_POSITION ? logPosition : roles.get(setting);
        return setting == Setting.KEY ? key : name == null ? List.of() : List.of(name);
    }

    /**
     * The settings that fix what stored rows mean, spelled one way, for the ledger to hold later runs to. An absent one
     * is empty, so a setting that is added must spell its default that way.
     */
    public Map<String, String> meaning() {
        Map<Setting, String> meaning = new EnumMap<>(roles);
        meaning.put(Setting.KEY, String.join(",", key));
        meaning.put(Setting.TABLE_FORMAT, format.name());
        meaning.put(Setting.END_BOUND, endBound.name());
        meaning.put(Setting.PARTITION_COLUMN, Objects.toString(partitionColumn, ""));
        meaning.put(Setting.STARTS_AT, Objects.toString(startsAt, ""));
        meaning.put(Setting.LOG_POSITION, Objects.toString(logPosition, ""));
        meaning.replaceAll((setting, name) -> lower(name));
        meaning.put(Setting.TABLE_DELIMITER, String.valueOf(delimiter));
        meaning.put(Setting.OPEN_END, openEnd);
        meaning.put(Setting.DATE_FORMAT, dateFormat.pattern());
        meaning.put(Setting.STATUS_OPEN, hasStatus() ? statusOpen : "");
        meaning.put(Setting.STATUS_CLOSED, hasStatus() ? statusClosed : "");
        meaning.put(Setting.TABLE_NULL, quotesEmpty ? BARE_NULL : hasOwnNull() ? nullMarker : "");
        meaning.values().removeIf(String::isEmpty);
        Map<String, String> byLabel = new LinkedHashMap<>();
        meaning.forEach((setting, text) -> byLabel.put(setting.label(), text));
        return byLabel;
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    /** Throws if a new table's name promises a format that it would not have, unless {@code table-format} says so. */
    public void checkName(RawSettings given) {
        if (!given.has(Setting.TABLE_FORMAT)
                && name.matches(
                        "(?is).*\\.(parquet|orc|avro|xlsx?|ods|jsonl?|ndjson|duckdb|db|sqlite3?|gz|bz2|xz|zst|zip|snappy|lz4|deflate)")) {
            throw given.invalid(
                    Setting.TABLE,
                    "A table is plain text, but this name suggests another format. Name it .csv, or set table-format if you mean it. `zipper asof --output` writes Parquet and JSON.");
        }
    }

    /** Throws if a new table's statuses would not read back as they are written. */
    public void checkStatuses() {
        for (String status : List.of(statusOpen, statusClosed)) {
            if (hasStatus() && format == Format.HIVE && (status.equals("\\N") || status.startsWith("\uFEFF"))) {
                throw Failure.usage(
                        "status-open or status-closed is " + Wording.quoted(status)
                                + ", which Hive text does not read as text.",
                        "Choose another.");
            }
        }
    }
}
