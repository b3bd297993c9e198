package zipper.rows;

import java.util.regex.Pattern;

/** The texts that exports write where there is no value. */
final class NoValue {
    private static final Pattern WORD = Pattern.compile("(?i)\\(?null\\)?|\\\\N|none|nil|nan|nat|n/a");
    private static final Pattern ZERO_DATE =
            Pattern.compile("(0000[-/.]?00[-/.]?00|00[-/.]00[-/.]0000)([ T][0:.+Z]*)?");

    private NoValue() {}

    static boolean isWord(String text) {
        return WORD.matcher(text).matches();
    }

    static boolean isZeroDate(String text) {
        return ZERO_DATE.matcher(text).matches();
    }
}
