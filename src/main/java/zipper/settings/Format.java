package zipper.settings;

/** The syntax of a text file. */
public enum Format {
    /** RFC 4180 with a header. NULL and empty are one value. */
    CSV,
    /** Hive TEXTFILE: no header, no quotes, and {@code \N} for NULL. */
    HIVE
}
