package zipper.settings;

import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * How an input of CSV or Hive text is written.
 *
 * @param delimiter null where it is to be read off the header
 * @param quote empty for none; null where it is not set
 * @param columns the names for an input that has no header
 */
public record TextSettings(
        Format format,
        @Nullable String delimiter,
        @Nullable String quote,
        boolean escapes,
        List<Pattern> skipLines,
        List<String> columns,
        String encoding,
        @Nullable String nullSetting)
        implements Serializable {
    static TextSettings from(RawSettings given, TableSettings table) {
        InputFormat set = InputFormat.from(given);
        Format format = set == null ? table.format() : set == InputFormat.HIVE ? Format.HIVE : Format.CSV;
        if (!given.text(Setting.INPUT_ESCAPE).matches("(?i)|none|\\\\")) {
            throw given.invalid(Setting.INPUT_ESCAPE, "Use one backslash, as in input-escape = '\\', or none.");
        }
        TextSettings text = new TextSettings(
                format,
                delimiter(given, format, table),
                quote(given),
                given.text(Setting.INPUT_ESCAPE).equals("\\"),
                skipLines(given),
                given.list(Setting.INPUT_COLUMNS),
                encoding(given),
                given.has(Setting.INPUT_NULL) ? given.withCodes(Setting.INPUT_NULL) : null);
        String taken = "\r\n" + text.quoteInUse() + (text.escapes ? "\\" : "");
        if (text.delimiter != null && text.delimiter.chars().anyMatch(c -> taken.indexOf(c) >= 0)) {
            throw given.invalid(Setting.INPUT_DELIMITER, "It cannot hold a line break, input-quote or input-escape.");
        }
        return text;
    }

    private static @Nullable String delimiter(RawSettings given, Format format, TableSettings table) {
        if (given.optional(Setting.INPUT_DELIMITER) != null) {
            return given.characters(Setting.INPUT_DELIMITER);
        }
        return format == Format.CSV ? null : table.format() == Format.HIVE ? String.valueOf(table.delimiter()) : "\001";
    }

    private static @Nullable String quote(RawSettings given) {
        if (given.optional(Setting.INPUT_QUOTE) == null) {
            return null;
        }
        String quote =
                given.text(Setting.INPUT_QUOTE).equalsIgnoreCase("none") ? "" : given.characters(Setting.INPUT_QUOTE);
        if (quote.length() > 1 || quote.matches("[\\s\\\\]")) {
            throw given.invalid(
                    Setting.INPUT_QUOTE, "Use one character other than white space or a backslash, or use none.");
        }
        return quote;
    }

    private static List<Pattern> skipLines(RawSettings given) {
        try {
            return given.list(Setting.SKIP_LINES).stream()
                    .filter(pattern -> !pattern.isEmpty())
                    .map(pattern -> Pattern.compile(pattern, Pattern.DOTALL))
                    .toList();
        } catch (PatternSyntaxException noPattern) {
            throw given.invalid(
                    Setting.SKIP_LINES,
                    "It takes regular expressions, and this one is not valid: " + noPattern.getDescription() + ".");
        }
    }

    private static String encoding(RawSettings given) {
        try {
            return Charset.forName(given.text(Setting.INPUT_ENCODING)).name();
        } catch (IllegalArgumentException unknown) {
            throw given.invalid(
                    Setting.INPUT_ENCODING, "Use a name such as UTF-8, GBK, GB18030, UTF-16 or windows-1252.");
        }
    }

    /** Empty for none. */
    public String quoteInUse() {
        return quote != null ? quote : format == Format.CSV ? "\"" : "";
    }

    public String nullMarker() {
        return nullSetting != null ? nullSetting : format == Format.HIVE ? "\\N" : "";
    }
}
