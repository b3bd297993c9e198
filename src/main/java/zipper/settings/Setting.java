package zipper.settings;

import java.util.Locale;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.schema.Names;

/** Every setting. The file's keys, the flags, the help and {@code init}'s comments all come from here. */
public enum Setting {
    EXTENDS(Group.GENERAL, Shape.PATH, "", "Another settings file. It supplies the settings that this one leaves out."),
    ALLOW(Group.GENERAL, Shape.LIST, "", "Guards that never stop a run. `zipper help guards` lists them."),
    MAX_AGE(
            Group.GENERAL,
            Shape.NUMBER,
            "",
            "`zipper status` calls the table late if its last load is more days old than this."),

    TABLE(Group.TABLE, Shape.PATH, "", "A file or a folder, or a name in a database or on Spark."),
    KEY(Group.TABLE, Shape.LIST, "", "The key columns."),
    TABLE_FORMAT(Group.TABLE, Shape.TEXT, "csv", "csv (with a header), or hive (Hive TEXTFILE)."),
    TABLE_DELIMITER(
            Group.TABLE,
            Shape.TEXT,
            "",
            "The table's field delimiter. The default is a comma, a tab for .tsv, or \\001 for hive."),
    TABLE_COLUMNS(Group.TABLE, Shape.LIST, "", "For hive: every column, in file order."),
    START_COLUMN(Group.TABLE, Shape.TEXT, "link_start_date", "The column that holds a version's first day."),
    END_COLUMN(Group.TABLE, Shape.TEXT, "link_end_date", "The column that holds a version's end."),
    END_BOUND(
            Group.TABLE,
            Shape.TEXT,
            "inclusive",
            "inclusive ends a version on the day before the change. exclusive ends it on the day of the change."),
    OPEN_END(Group.TABLE, Shape.TEXT, "9999-12-31", "The end of an open version; empty means NULL."),
    DATE_FORMAT(
            Group.TABLE,
            Shape.TEXT,
            "yyyy-MM-dd",
            "How start and end are written. With a time, as in yyyy-MM-dd HH:mm:ss, you can load many times a day."),
    TIME_ZONE(
            Group.TABLE,
            Shape.TEXT,
            "",
            "The zone for the current time and for times with an offset, such as Asia/Shanghai. The default is the system's zone."),
    STARTS_AT(
            Group.TABLE,
            Shape.TEXT,
            "",
            "The input column with each row's own time. The row's version starts at that time."),
    LOG_POSITION(
            Group.TABLE,
            Shape.TEXT,
            "",
            "With starts-at: the column with each row's place in the source's log. It decides the order of a key's rows."),
    PARTITION_COLUMN(
            Group.TABLE,
            Shape.TEXT,
            "",
            "The column to partition the table by, such as dt. Each row goes in the partition named after its end date."),
    TABLE_NULL(
            Group.TABLE,
            Shape.TEXT,
            "",
            "For csv: how the table writes NULL, such as \\N, or \"\" for an unquoted empty field. An empty string then differs from NULL."),
    STATUS_COLUMN(Group.TABLE, Shape.TEXT, "", "A column that says whether a version is open."),
    STATUS_OPEN(Group.TABLE, Shape.TEXT, "active", "The status of an open version."),
    STATUS_CLOSED(Group.TABLE, Shape.TEXT, "expired", "The status of a closed version."),

    ID_COLUMN(Group.TABLE, Shape.TEXT, "", "A column for each version's id: the MD5 of its key and start."),
    SEQUENCE_COLUMN(Group.TABLE, Shape.TEXT, "", "A column that numbers the versions: 1, 2, 3 and so on."),
    LOADED_AT_COLUMN(Group.TABLE, Shape.TEXT, "", "A column for the time at which the row was last written."),
    INPUT(
            Group.INPUT,
            Shape.PATH,
            "",
            "A file, folder, pattern (* or ?), JDBC URL, or - for stdin. zipper fills in {date} and {date:yyyyMMdd}."),
    MODE(
            Group.INPUT,
            Shape.TEXT,
            "increment",
            "An increment lists only some keys. A snapshot lists all keys, so a missing key is deleted."),
    INPUT_FORMAT(
            Group.INPUT,
            Shape.TEXT,
            "",
            "csv, hive, json, parquet, debezium, canal or maxwell. By default zipper goes by the file's name, and then by table-format."),
    INPUT_TABLE(
            Group.INPUT,
            Shape.TEXT,
            "",
            "For debezium, canal and maxwell: the table whose messages are read, such as shop.customers."),
    INPUT_QUERY(
            Group.INPUT,
            Shape.TEXT,
            "",
            "One SELECT that gives the rows. It reads the database, or reads the files as a table named input."),
    INPUT_USER(Group.INPUT, Shape.TEXT, "", "The database's user."),
    INPUT_PASSWORD(Group.INPUT, Shape.TEXT, "", "The database password. Write {env:NAME} to take it from a variable."),
    TYPES(
            Group.INPUT,
            Shape.LIST,
            "",
            "Columns to compare by value, as in price=decimal(10,2). The other types are bigint, double, date, timestamp, boolean, uuid and json."),
    INPUT_DECIMAL(
            Group.INPUT,
            Shape.TEXT,
            ".",
            "The decimal mark in a text input. It applies to the columns named in types."),
    INPUT_DELIMITER(
            Group.INPUT,
            Shape.TEXT,
            "",
            "The input's delimiter, one or more characters. For csv, zipper by default picks the one of , ; tab | that finds the key in the header."),
    INPUT_QUOTE(Group.INPUT, Shape.TEXT, "", "The input's quote character, or none. The default for csv is \"."),
    INPUT_ESCAPE(
            Group.INPUT,
            Shape.TEXT,
            "",
            "Set it to a backslash if the input escapes with one, as exports from MySQL, PostgreSQL and Hive do."),
    SKIP_LINES(
            Group.INPUT,
            Shape.ARGUMENTS,
            "",
            "Regular expressions for whole lines to drop. On the command line, repeat the flag for each."),
    INPUT_COLUMNS(Group.INPUT, Shape.LIST, "", "Column names for an input that has no header."),
    INPUT_ENCODING(Group.INPUT, Shape.TEXT, "UTF-8", "The input's encoding, such as GBK or UTF-16."),
    INPUT_NULL(Group.INPUT, Shape.TEXT, "", "How the input writes NULL; by default empty for csv and \\N for hive."),
    TRIM(Group.INPUT, Shape.SWITCH, "false", "Strip white space around values."),
    DATE_COLUMNS(Group.INPUT, Shape.LIST, "", "Columns whose dates zipper rewrites as yyyy-MM-dd."),
    INPUT_DATE_FORMAT(
            Group.INPUT,
            Shape.TEXT,
            "",
            "The pattern of input dates that are not year-first, such as M/d/yyyy h:mm a."),
    READY_FILE(
            Group.INPUT,
            Shape.PATH,
            "",
            "A path with {date}. Until this file exists, zipper treats the input as missing."),
    EXPECT_ROWS(Group.INPUT, Shape.NUMBER, "", "How many data rows the input must have."),
    MAX_REJECTS(Group.INPUT, Shape.TEXT, "0", "How many bad rows a load may set aside, as a count or a percentage."),
    REJECTS(Group.INPUT, Shape.PATH, "", "A path with {date}, for the rows that are set aside."),
    RENAME(
            Group.INPUT,
            Shape.LIST,
            "",
            "Columns to rename, as in Company=Security. The input's name comes first, then the table's."),

    UNCHANGED(
            Group.RULES,
            Shape.TEXT,
            "skip",
            "skip ignores a row that has not changed. With version, every row of an increment opens a version."),
    UNTRACKED(
            Group.RULES,
            Shape.LIST,
            "",
            "Columns that are stored but not tracked. A change in only these opens no version."),
    OVERWRITE(
            Group.RULES,
            Shape.LIST,
            "",
            "Columns without history. A change in only these updates the open row, and opens no version."),
    EXCLUDE(Group.RULES, Shape.LIST, "", "Columns that are never stored."),
    DELETE_WHEN(
            Group.RULES, Shape.TEXT, "", "A row that matches this deletes its key, as in op=D,DELETE or deleted_at=*."),
    LATEST_BY(
            Group.RULES, Shape.LIST, "", "If rows share a key, the row with the greatest value in these columns wins."),
    DUPLICATES(
            Group.RULES,
            Shape.TEXT,
            "refuse",
            "What to do if differing rows share a key: refuse, or last to keep the last row."),
    NEW_COLUMNS(
            Group.RULES,
            Shape.TEXT,
            "refuse",
            "What to do with input columns that the table lacks: refuse, add or skip."),
    MISSING_COLUMNS(
            Group.RULES,
            Shape.TEXT,
            "refuse",
            "What to do with table columns that the input lacks: refuse, null, or keep the key's value."),
    KEEP_VALUE(
            Group.RULES,
            Shape.TEXT,
            "",
            "A text that means \"as before\", such as __unchanged. With \"\", NULL means that."),
    MAX_DELETE(Group.RULES, Shape.TEXT, "25%", "The share of keys that one load may delete."),
    MAX_CHANGE(Group.RULES, Shape.TEXT, "90%", "The share of keys that one load may change."),
    MAX_GAP(Group.RULES, Shape.NUMBER, "", "How many days may pass between one load and the next."),

    TABLE_URL(
            Group.DATABASE,
            Shape.TEXT,
            "",
            "The JDBC URL of the database that holds the table: PostgreSQL, MySQL, MariaDB, or jdbc:duckdb:FILE."),
    TABLE_USER(Group.DATABASE, Shape.TEXT, "", "The user for table-url."),
    TABLE_PASSWORD(
            Group.DATABASE, Shape.TEXT, "", "That user's password. Write {env:NAME} to take it from a variable."),
    DATABASE_COLUMNS(
            Group.DATABASE,
            Shape.LIST,
            "",
            "Columns that the database fills, such as one with a default. zipper never compares or sets them."),

    ENGINE(Group.SPARK, Shape.TEXT, "local", "local for files, or spark for catalog tables."),
    INPUT_WHERE(Group.SPARK, Shape.TEXT, "", "A condition such as dt = '{date}' that picks the input's rows."),
    SPARK_ARG(
            Group.SPARK,
            Shape.ARGUMENTS,
            "",
            "Arguments for spark-submit. On the command line, repeat the flag for each."),
    SINGLE_WRITER(
            Group.SPARK,
            Shape.SWITCH,
            "false",
            "Promise that runs never overlap. Use it on a file system that has no locks.");

    /** The headings under which settings are shown. */
    public enum Group {
        GENERAL,
        TABLE,
        INPUT,
        RULES,
        DATABASE,
        SPARK
    }

    /** What a setting holds. A flag's {@code LIST} is split on commas; its {@code ARGUMENTS} are not. */
    public enum Shape {
        TEXT,
        PATH,
        NUMBER,
        SWITCH,
        LIST,
        ARGUMENTS
    }

    /** How much of the settings a command reads, from the least to the most. Only variables in those must be set. */
    public enum Need {
        NOTHING,
        TABLE,
        /** It compares rows, or may adopt a table and record how they are compared. */
        COMPARISON,
        /** It reads rows from a source. */
        ROWS,
        NIGHTLY_INPUT
    }

    public final Group group;
    public final Shape shape;

    /** The default, or empty where there is none or it depends on other settings. */
    public final String fallback;

    public final String help;

    Setting(Group group, Shape shape, String fallback, String help) {
        this.group = group;
        this.shape = shape;
        this.fallback = fallback;
        this.help = help;
    }

    /** The name in the file, and of the flag. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The position of a column that this setting names. {@code owner} is what should have it. */
    public int requireIn(Names columns, String name, String owner) {
        if (!columns.has(name)) {
            throw Failure.usage(
                    label() + " names the column " + Wording.quoted(name) + ", which " + owner + " does not have.",
                    columns.suggest(name));
        }
        return columns.positionOf(name);
    }

    boolean isPassword() {
        return this == INPUT_PASSWORD || this == TABLE_PASSWORD;
    }

    public boolean isList() {
        return shape == Shape.LIST || shape == Shape.ARGUMENTS;
    }

    /** What parts a list that is given as one text. */
    public String separator() {
        return shape != Shape.LIST ? "" : this == TYPES ? ",(?![^(]*\\))" : ",";
    }

    /** The least with which a command has a use for it. */
    Need need() {
        return switch (this) {
            case EXTENDS -> Need.NOTHING;
            case TYPES -> Need.TABLE;
            case UNCHANGED, UNTRACKED, OVERWRITE, MAX_DELETE, MAX_CHANGE -> Need.COMPARISON;
            case INPUT,
                    INPUT_QUERY,
                    INPUT_USER,
                    INPUT_PASSWORD,
                    INPUT_WHERE,
                    READY_FILE,
                    EXPECT_ROWS,
                    MAX_REJECTS,
                    REJECTS -> Need.NIGHTLY_INPUT;
            default -> group == Group.INPUT || group == Group.RULES ? Need.ROWS : Need.TABLE;
        };
    }
}
