package zipper.settings;

import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.history.Mode;

/**
 * Where a load comes from and how it is written.
 *
 * @param folder where a relative {@code source} starts
 * @param delimiter null where it is to be read off the header
 * @param where on Spark, the condition that picks the input's rows
 */
public record InputSettings(
        DatePattern source,
        String folder,
        Mode mode,
        Format format,
        @Nullable Character delimiter,
        List<String> columns,
        String encoding,
        String nullMarker,
        boolean trim,
        List<String> dateColumns,
        Map<String, String> renames,
        DatePattern where)
        implements Serializable {

    static InputSettings from(Given given, TableSettings table) {
        Format format = given.optional(Setting.INPUT_FORMAT) == null
                ? table.format()
                : given.choice(Setting.INPUT_FORMAT, List.of(Format.values()));
        Map<String, String> renames = new LinkedHashMap<>();
        for (String rename : given.list(Setting.RENAME)) {
            Map.Entry<String, String> names = given.pair(Setting.RENAME, rename, "Company=Security");
            if (names.getValue().isEmpty() || renames.put(names.getKey(), names.getValue()) != null) {
                throw given.invalid(Setting.RENAME, "Give each input column one new name, as in Company=Security.");
            }
        }
        String nullMarker =
                given.has(Setting.INPUT_NULL) ? given.text(Setting.INPUT_NULL) : format == Format.HIVE ? "\\N" : "";
        return new InputSettings(
                DatePattern.from(given, Setting.INPUT),
                given.folder(Setting.INPUT).toString(),
                given.choice(Setting.MODE, List.of(Mode.INCREMENT, Mode.SNAPSHOT)),
                format,
                delimiter(given, format, table),
                given.list(Setting.INPUT_COLUMNS),
                encoding(given),
                nullMarker,
                given.isOn(Setting.TRIM),
                given.list(Setting.DATE_COLUMNS),
                renames,
                DatePattern.from(given, Setting.INPUT_WHERE));
    }

    private static @Nullable Character delimiter(Given given, Format format, TableSettings table) {
        if (given.optional(Setting.INPUT_DELIMITER) != null) {
            return given.delimiter(Setting.INPUT_DELIMITER);
        }
        if (format == Format.CSV) {
            return null;
        }
        return table.format() == Format.HIVE ? table.delimiter() : '\001';
    }

    private static String encoding(Given given) {
        try {
            return Charset.forName(given.text(Setting.INPUT_ENCODING)).name();
        } catch (IllegalArgumentException unknown) {
            throw given.invalid(
                    Setting.INPUT_ENCODING, "Use a name such as UTF-8, GBK, GB18030, UTF-16 or windows-1252.");
        }
    }

    /** Throws unless an input is set. */
    public DatePattern requiredSource() {
        if (source.text().isEmpty()) {
            throw Failure.usage(
                    "input is not set.", "Pass --input, or set it in zipper.toml, as in input = \"in/{date}.csv\".");
        }
        return source;
    }
}
