package zipper.settings;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an engine is like, and which settings it refuses. Shared code asks for a trait, and never for the engine. */
public enum EngineTraits {
    LOCAL(true, true, true) {
        @Override
        @Nullable
        String objectionTo(Setting setting, RawSettings given) {
            if (setting.group == Setting.Group.DATABASE
                    && given.optional(setting) != null
                    && !given.isFlag(Setting.TABLE_URL)) {
                return "It needs table-url, which names the database that holds the table.";
            }
            return objectionOffSpark(setting, given);
        }
    },

    DATABASE(false, true, false) {
        @Override
        @Nullable
        String objectionTo(Setting setting, RawSettings given) {
            return switch (setting) {
                case TABLE_FORMAT, TABLE_DELIMITER, TABLE_COLUMNS, TABLE_NULL, PARTITION_COLUMN ->
                    given.has(setting)
                                    && !(given.isFlag(setting)
                                            && given.list(setting).isEmpty())
                            ? "It describes a table's file, and with table-url the table is in a database. Remove this setting."
                            : null;
                default -> objectionOffSpark(setting, given);
            };
        }
    },

    SPARK(false, false, false) {
        @Override
        @Nullable
        String objectionTo(Setting setting, RawSettings given) {
            String noDatabase = "On Spark the input is a catalog table, not a JDBC database. Use the local engine.";
            String noKeeping = "Only the local engine can keep a key's earlier values. Fill them in with input-query.";
            String text = given.has(setting) ? String.join(" ", given.list(setting)) : null;
            return switch (setting) {
                case TABLE_FORMAT,
                        TABLE_DELIMITER,
                        TABLE_COLUMNS,
                        TABLE_NULL,
                        INPUT_DECIMAL,
                        INPUT_FORMAT,
                        INPUT_DELIMITER,
                        INPUT_QUOTE,
                        INPUT_ESCAPE,
                        SKIP_LINES,
                        INPUT_COLUMNS,
                        INPUT_ENCODING,
                        INPUT_NULL ->
                    text == null ? null : "On Spark the catalog says how files are written. Remove this setting.";
                case TABLE_URL, TABLE_USER, TABLE_PASSWORD, DATABASE_COLUMNS ->
                    when(text, ".+", "On Spark the table is in the catalog. Remove this setting, or engine.");
                case INPUT_USER, INPUT_PASSWORD -> given.written(setting) == null ? null : noDatabase;
                case INPUT -> when(text, "jdbc:.*", noDatabase);
                case SPARK_ARG ->
                    when(
                            text,
                            "(.*deploy-?mode[ =]|(.*[ =])?yarn-)cluster.*",
                            "In cluster deploy mode the settings, the report and the exit code would be lost. Use client mode.");
                case TYPES -> when(text, ".+", "On Spark the catalog has the types. Remove this setting.");
                case STARTS_AT ->
                    when(text, ".+", "Only the local engine can place events by their own time. Remove this setting.");
                case LOG_POSITION -> when(text, ".+", "Only the local engine can order events. Remove this setting.");
                case INPUT_TABLE -> when(text, ".+", "Only the local engine reads change feeds. Remove this setting.");
                case MISSING_COLUMNS -> when(text, "keep", noKeeping);
                case KEEP_VALUE -> when(text, ".*", noKeeping);
                case SEQUENCE_COLUMN ->
                    when(text, ".+", "On Spark rows have no order to be numbered in. Use id-column.");
                case READY_FILE ->
                    when(text, ".+", "On Spark an input is there once its partition is. Remove this setting.");
                case MAX_REJECTS ->
                    when(text, ".+", "On Spark no row is set aside. Leave bad rows out with input-where.");
                case DUPLICATES -> when(text, "last", "On Spark rows have no order, so none is last. Set latest-by.");
                case NEW_COLUMNS ->
                    when(text, "add", "On Spark a column needs a type. Add it with ALTER TABLE ... ADD COLUMNS.");
                default -> null;
            };
        }
    };

    /** The table is text files at a path. Any other has a name, typed columns, and a NULL that is not empty. */
    public final boolean keepsFiles;

    /** zipper reads the inputs itself, in their order. Otherwise they are tables of a catalog. */
    public final boolean readsInputs;

    /** The stored rows have an order, so that one of two is the later. */
    public final boolean ordersRows;

    EngineTraits(boolean keepsFiles, boolean readsInputs, boolean ordersRows) {
        this.keepsFiles = keepsFiles;
        this.readsInputs = readsInputs;
        this.ordersRows = ordersRows;
    }

    static EngineTraits of(RawSettings given) {
        EngineTraits named = given.choice(Setting.ENGINE, List.of(LOCAL, SPARK));
        return named == LOCAL && !given.unfilled(Setting.TABLE_URL).isEmpty() ? DATABASE : named;
    }

    private static @Nullable String objectionOffSpark(Setting setting, RawSettings given) {
        return setting == Setting.INPUT_WHERE && given.optional(setting) != null
                ? "It needs engine = \"spark\". For files, put {date} in input."
                : null;
    }

    /** The remedy if this engine cannot do what the setting is given as; null if it can. */
    abstract @Nullable String objectionTo(Setting setting, RawSettings given);

    private static @Nullable String when(@Nullable String text, String pattern, String remedy) {
        return text != null && text.matches("(?is)" + pattern) ? remedy : null;
    }
}
