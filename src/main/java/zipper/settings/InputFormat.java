package zipper.settings;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What an input's files hold. */
public enum InputFormat {
    CSV,
    HIVE,
    JSON,
    PARQUET,
    DEBEZIUM,
    CANAL,
    MAXWELL;

    /** Whether it has the messages of a tool that follows a database's log. */
    public boolean isChangeLog() {
        return this == DEBEZIUM || this == CANAL || this == MAXWELL;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Null if it is not set. */
    static @Nullable InputFormat from(RawSettings given) {
        return given.optional(Setting.INPUT_FORMAT) == null
                ? null
                : given.choice(Setting.INPUT_FORMAT, List.of(values()));
    }

    /** Null if the name says nothing, or that it is text. */
    public static @Nullable InputFormat byName(String file) {
        String name = file.toLowerCase(Locale.ROOT);
        return name.endsWith(".parquet")
                ? PARQUET
                : name.contains("json")
                                && name.matches("(?s).*\\.(jsonl?|ndjson)(\\.(gz|deflate|bz2|xz|zst|snappy|lz4|zip))?")
                        ? JSON
                        : null;
    }
}
