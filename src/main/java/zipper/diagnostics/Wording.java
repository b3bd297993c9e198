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
        return value == null ? "NULL" : '"' + shortened(Passwords.hidden(value)) + '"';
    }

    public static String shortened(String whole) {
        // Before it is cut, since half a secret would not be found.
        String value = Secrets.hidden(whole);
        return value.codePointCount(0, value.length()) <= LONGEST_VALUE
                ? value
                : value.substring(0, value.offsetByCodePoints(0, LONGEST_VALUE)) + "...";
    }

    public static String list(Collection<String> names) {
        String first =
                names.stream().limit(LONGEST_LIST).map(Wording::shortened).collect(Collectors.joining(", "));
        return names.size() <= LONGEST_LIST ? first : first + " and " + (names.size() - LONGEST_LIST) + " more";
    }

    /** A list as the settings file has it, to be pasted there. */
    public static String array(Collection<String> items) {
        return items.stream()
                .map(item -> '"' + item.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(Collectors.joining(", ", "[", "]"));
    }

    /** A line of a message as it may be printed. */
    public static String shown(String line) {
        return escaped(Passwords.hidden(Secrets.hidden(line)));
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

    /** A question that offers the known name nearest to a mistyped one; empty if none is near. */
    public static String didYouMean(String typed, Collection<String> known) {
        String word = typed.replaceFirst("^-+", "").toLowerCase(Locale.ROOT);
        return known.stream()
                .filter(name -> isTypo(typed, name)
                        || (word.length() > 2 && name.toLowerCase(Locale.ROOT).contains(word)))
                .min(Comparator.comparingInt(name -> edits(typed, name)))
                .map(name -> "Did you mean " + shortened(name) + "?")
                .orElse("");
    }

    /** Whether one name is the other with a slip or two: the longer they are, the more. */
    public static boolean isTypo(String a, String b) {
        int letters = Math.max(a.replace("-", "").length(), b.replace("-", "").length());
        return edits(a, b) <= Math.min(Math.max(letters / 3, 1), 2);
    }

    /** How many letters to add, drop, change or swap, whatever their case. */
    public static int edits(String first, String second) {
        String a = shortened(first).toLowerCase(Locale.ROOT);
        String b = shortened(second).toLowerCase(Locale.ROOT);
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int changed = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(changed, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
