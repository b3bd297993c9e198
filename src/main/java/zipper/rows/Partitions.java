package zipper.rows;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import zipper.settings.TableSettings;

/** The names of Hive partitions, as in {@code dt=2015-08-20}. A value is an end as the table writes it, or empty for NULL. */
public final class Partitions {
    public static final String NULL = TableSettings.NULL_PARTITION;
    private static final String ESCAPED = "\"#%'*/:=?\\\177{[]^";

    private Partitions() {}

    public static String name(String column, String value) {
        return escaped(column) + "=" + (value.isEmpty() ? NULL : escaped(value));
    }

    /** Null if the name is no partition of that column. */
    public static @Nullable String value(String column, String name) {
        int equals = name.indexOf('=');
        if (equals < 0 || !unescaped(name.substring(0, equals)).equalsIgnoreCase(column)) {
            return null;
        }
        return value(name);
    }

    /** Of a name that is known to be a partition's; empty for the whole table. */
    public static String value(String name) {
        return name.endsWith("=" + NULL) ? "" : unescaped(name.substring(name.indexOf('=') + 1));
    }

    /** Of a name that is known to be a partition's. */
    public static String column(String name) {
        return unescaped(name.substring(0, name.indexOf('=')));
    }

    private static String escaped(String text) {
        StringBuilder name = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            name.append(
                    c < ' ' || ESCAPED.indexOf(c) >= 0
                            ? "%" + HexFormat.of().withUpperCase().toHexDigits((byte) c)
                            : c);
        }
        return name.toString();
    }

    private static String unescaped(String name) {
        return name.indexOf('%') < 0
                ? name
                : Pattern.compile("%(\\p{XDigit}{2})")
                        .matcher(name)
                        .replaceAll(code ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
    }

    /** Whether Hive skips a file or folder of this name. */
    public static boolean isHidden(String name) {
        return name.startsWith(".") || name.startsWith("_");
    }
}
