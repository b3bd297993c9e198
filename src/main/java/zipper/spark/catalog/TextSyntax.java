package zipper.spark.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.text.Dialect;

/**
 * How a catalog table of Hive text writes its values.
 *
 * @param delimiter a line feed where the table escapes its own
 */
public record TextSyntax(byte delimiter, String nullMarker, String encoding) implements Serializable {
    /** Null for ORC and Parquet, which hold anything. */
    public static @Nullable TextSyntax of(CatalogTable table) {
        if (!table.isText()) {
            return null;
        }
        Map<String, String> properties = table.properties();
        String given =
                table.property(properties, "field.delim", table.property(properties, "serialization.format", "1"));
        // Hive reads a number here as a byte's code, and of anything else takes the first character's low byte.
        byte delimiter = (byte)
                (given.matches("-?\\d{1,3}") && Integer.parseInt(given) == (byte) Integer.parseInt(given)
                        ? Integer.parseInt(given)
                        : (given + "\001").charAt(0));
        String encoding = table.property(properties, "serialization.encoding", "UTF-8");
        if (delimiter < 0 && !encoding.equalsIgnoreCase("UTF-8")) {
            throw Failure.usage(
                    table.name() + " has a delimiter outside ASCII, which Hive garbles as it converts to " + encoding
                            + ".",
                    "Copy it into a table with another delimiter.");
        }
        return new TextSyntax(
                table.property(properties, "escape.delim", "").isEmpty() ? delimiter : (byte) '\n',
                table.property(properties, "serialization.null.format", Dialect.HIVE_NULL),
                encoding);
    }

    /** As for text, on an executor. It writes an instant in its own zone, and with four digits for the year. */
    public @Nullable String objectionTo(Instant time) {
        return time.atZone(ZoneId.systemDefault()).getYear() > 9999
                ? "is past the year 9999 in the executor's zone, so Hive text cannot hold it"
                : null;
    }

    /** Whether it reads back as the same instant. Hive text has no offset, and takes the later showing of a repeated hour. */
    public static boolean keeps(Instant time) {
        return time.atZone(ZoneId.systemDefault())
                .withLaterOffsetAtOverlap()
                .toInstant()
                .equals(time);
    }

    /** Why the value would not read back as it is; null if it would. */
    public @Nullable String objectionTo(int column, @Nullable String value) {
        if (value != null
                && !encoding.equalsIgnoreCase("UTF-8")
                && !Charset.forName(encoding).newEncoder().canEncode(value)) {
            return "has a character that " + encoding + " lacks";
        }
        if (value != null && delimiter < 0 && ArrayUtils.contains(value.getBytes(UTF_8), delimiter)) {
            return "contains the byte of the table's delimiter that Hive splits on, so Hive text cannot hold it";
        }
        return Dialect.objectionOfHiveText(value, column == 0, delimiter < 0 ? '\n' : (char) delimiter, nullMarker);
    }
}
