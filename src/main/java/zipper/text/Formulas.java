package zipper.text;

import java.util.regex.Pattern;

/** Tells the values that a spreadsheet would run when it opens a CSV file. */
public final class Formulas {
    private static final String SIGNS = "[-=+@＝＋－＠]";

    /** A plain signed number is none. */
    private static final Pattern COMPUTED = Pattern.compile("(?![-+]\\d+(\\.\\d+)?\\z)([\t\r]|\\s*" + SIGNS + ")");

    private static final Pattern SIGNED = Pattern.compile("\\s*" + SIGNS);

    /** Signs alone, a number or an amount in any spelling, or a phone number. */
    private static final Pattern HARMLESS = Pattern.compile("(?i)\\s*(" + SIGNS
            + "+|[-+＋－]([-\\d\\h.,:/()%\\p{Sc}]+((e[-+]?|(x|ext\\.?) ?)\\d+)?|inf(inity)?|nan))\\s*");

    private Formulas() {}

    /** Quick, by the first byte of its UTF-8, and false for most values. */
    public static boolean mayStartWith(int initial) {
        return initial <= ' '
                || initial == '='
                || initial == '+'
                || initial == '-'
                || initial == '@'
                || initial == 0xEF;
    }

    /** Whether it could call a function or read another cell. */
    public static boolean isLive(String value) {
        return SIGNED.matcher(value).lookingAt() && !HARMLESS.matcher(value).matches();
    }

    /** With the mark that keeps a spreadsheet from computing it, if it would. */
    public static String asText(String value) {
        return COMPUTED.matcher(value).lookingAt() ? "'" + value : value;
    }
}
