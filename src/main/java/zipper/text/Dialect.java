package zipper.text;

import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;
import zipper.settings.Format;

/** The syntax of one file. */
public record Dialect(Format format, char delimiter) {
    public static final String HIVE_NULL = "\\N";

    /** What questions are answered in. */
    public static final Dialect COMMAS = new Dialect(Format.CSV, ',');

    public boolean quotes() {
        return format == Format.CSV;
    }

    /** The definition that the byte scanner follows: RFC 4180, with empty lines ignored. */
    public CSVFormat csv() {
        return CSVFormat.DEFAULT.builder().setDelimiter(delimiter).get();
    }

    /** Why a value cannot be written in this dialect, or null if it can. */
    public @Nullable String objectionTo(@Nullable String value) {
        if (value == null || format == Format.CSV) {
            return null;
        }
        if (value.indexOf('\n') >= 0 || value.indexOf('\r') >= 0) {
            return "has a line break";
        }
        return value.indexOf(delimiter) >= 0
                ? "has the table's delimiter"
                : value.equals(HIVE_NULL) ? "is the text \\N" : null;
    }
}
