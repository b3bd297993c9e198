package zipper.diagnostics;

import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts names, values and numbers into messages. */
public final class Wording {
    private static final int LONGEST_VALUE = 80;
    private static final int LONGEST_LIST = 12;

    private Wording() {}

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    public static String quoted(@Nullable String value) {
        return value == null ? "NULL" : '"' + shortened(value) + '"';
    }

    public static String shortened(String value) {
        return value.codePointCount(0, value.length()) <= LONGEST_VALUE
                ? value
                : value.substring(0, value.offsetByCodePoints(0, LONGEST_VALUE)) + "...";
    }

    public static String list(Collection<String> names) {
        String first =
                names.stream().limit(LONGEST_LIST).map(Wording::shortened).collect(Collectors.joining(", "));
        return names.size() <= LONGEST_LIST ? first : first + " and " + (names.size() - LONGEST_LIST) + " more";
    }

    /** Spells out control characters, which would otherwise drive the user's terminal. */
    public static String escaped(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            switch (c) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default ->
                    shown.append(isControl(c) ? "\\u" + HexFormat.of().toHexDigits((char) c) : Character.toString(c));
            }
        });
        return shown.toString();
    }

    private static boolean isControl(int c) {
        boolean reordersText = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
        return Character.isISOControl(c) || reordersText;
    }

    /** A question that offers the known name nearest to a mistyped one. */
    public static String didYouMean(String typed, Collection<String> known) {
        String wanted = shortened(typed).toLowerCase(Locale.ROOT);
        return known.stream()
                .map(Wording::shortened)
                .min(Comparator.comparingInt(name -> distance(wanted, name.toLowerCase(Locale.ROOT))))
                .map(name -> "Did you mean " + name + "?")
                .orElse("");
    }

    /** Letters to add or drop; unlike a plain edit distance, this favours names that share letters. */
    private static int distance(String a, String b) {
        int[][] shared = new int[a.length() + 1][b.length() + 1];
        for (int i = 1; i <= a.length(); i++) {
            for (int j = 1; j <= b.length(); j++) {
                shared[i][j] = a.charAt(i - 1) == b.charAt(j - 1)
                        ? shared[i - 1][j - 1] + 1
                        : Math.max(shared[i - 1][j], shared[i][j - 1]);
            }
        }
        return a.length() + b.length() - 3 * shared[a.length()][b.length()];
    }
}
