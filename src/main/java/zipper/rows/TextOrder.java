package zipper.rows;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.schema.Numbers;

/** The order of two {@code latest-by} values that are no times: numbers, positions in a log, versions and words. */
final class TextOrder {
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,200}(\\.\\d{0,200})?|\\.\\d{1,200})([eE][-+]?\\d{1,4})?");
    private static final Pattern HEX = Pattern.compile("(0x)?\\p{XDigit}+");

    /** Hexadecimal for sure: with its prefix, or as PostgreSQL writes a position. */
    private static final Pattern MARKED_HEX = Pattern.compile("0x\\p{XDigit}+|\\p{XDigit}{1,8}/\\p{XDigit}{1,8}");

    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final Pattern WORDS = Pattern.compile("\\p{Alnum}+");

    /** A text of this length or more whose parts keep their widths is a code, such as a ULID, and no version. */
    private static final int SHORTEST_CODE = 8;

    private TextOrder() {}

    static boolean isNumber(String text) {
        return NUMBER.matcher(text).matches();
    }

    /** The sign of each way in which the two can be read, the likeliest first. The order is sure if all agree. */
    static int[] readings(String a, String b, @Nullable Character decimalMark) {
        boolean areHex = a.length() == b.length()
                && HEX.matcher(a).matches()
                && HEX.matcher(b).matches();
        int asHex = Integer.signum(a.compareToIgnoreCase(b));
        if (isNumber(a) && isNumber(b)) {
            int byValue = new BigDecimal(a).compareTo(new BigDecimal(b));
            return areHex ? new int[] {byValue, asHex} : new int[] {byValue};
        }
        int[] grouped = (a + b).contains(",") ? withCommas(a, b, decimalMark) : new int[0];
        if (grouped.length > 0) {
            return grouped;
        }
        if (areHex) {
            return new int[] {asHex};
        }
        int asText = Integer.signum(a.compareTo(b));
        if (!DIGITS.matcher(a + b).find()) {
            return new int[] {asText};
        }
        int byParts = compareRuns(WORDS, a, b);
        boolean isCode = a.length() >= SHORTEST_CODE && shape(a).equals(shape(b));
        if (isCode || (MARKED_HEX.matcher(a).matches() && MARKED_HEX.matcher(b).matches())) {
            return new int[] {isCode ? asText : byParts};
        }
        return new int[] {compareRuns(DIGITS, a, b), byParts};
    }

    /** A comma may group thousands, or be the decimal mark. */
    private static int[] withCommas(String a, String b, @Nullable Character decimalMark) {
        return (decimalMark == null ? ".," : decimalMark == ',' ? ",." : ".,")
                .chars()
                .flatMap(mark -> {
                    BigDecimal x = Numbers.parse(a, (char) mark);
                    BigDecimal y = Numbers.parse(b, (char) mark);
                    return x == null || y == null ? IntStream.empty() : IntStream.of(x.compareTo(y));
                })
                .limit(decimalMark == null ? 2 : 1)
                .toArray();
    }

    private static String shape(String text) {
        return text.replaceAll("\\p{Alnum}", "0");
    }

    /** As text, but of two runs the shorter is less, leading zeros aside. */
    private static int compareRuns(Pattern runs, String a, String b) {
        return Integer.signum(sized(runs, a).compareTo(sized(runs, b)));
    }

    private static String sized(Pattern runs, String text) {
        return runs.matcher(text).replaceAll(run -> {
            String bare = StringUtils.stripStart(run.group(), "0");
            return "0" + (char) (0x100 + Math.min(bare.length(), 0x1000)) + bare;
        });
    }
}
