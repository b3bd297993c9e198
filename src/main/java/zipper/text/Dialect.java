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
        return format == Format.CSV ? null : objectionOfHiveText(value, delimiter, HIVE_NULL);
    }

    public static @Nullable String objectionOfHiveText(@Nullable String value, char delimiter, String nullMarker) {
        if (value == null) {
            return null;
        }
        if (value.indexOf('\n') >= 0 || value.indexOf('\r') >= 0) {
            return "has a line break, which Hive text cannot hold";
        }
        if (value.indexOf(delimiter) >= 0) {
            return "has the table's delimiter, which Hive text cannot hold";
        }
        return value.equals(nullMarker) ? "is the table's NULL marker, so Hive text cannot hold it as text" : null;
    }
}
