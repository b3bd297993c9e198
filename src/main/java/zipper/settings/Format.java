package zipper.settings;

/** The syntax of a text file. */
public enum Format {
    /** RFC 4180 with a header. Whether NULL and empty are one value depends on {@code table-null}. */
    CSV,
    /** Hive TEXTFILE: no header, no quotes, and {@code \N} for NULL. */
    HIVE
}
