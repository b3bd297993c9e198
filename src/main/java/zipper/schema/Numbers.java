package zipper.schema;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as people write them, and floating-point ones in their one spelling. */
public final class Numbers {
    /** The longest double has some 330 digits. */
    private static final int LONGEST = 1200;

    private static final Pattern WRITTEN =
            Pattern.compile("[-+]?(?=\\.?\\d)([1-9]\\d{0,2}(,\\d{3})++|\\d*+)(\\.\\d*+)?([eE][-+]?\\d{1,4})?");

    private Numbers() {}

    /** Null if it is none. The mark that is not the decimal one may group thousands, and SAP puts the minus last. */
    public static @Nullable BigDecimal parse(String written, char mark) {
        String text = written.endsWith("-") ? "-" + written.substring(0, written.length() - 1) : written;
        String pointed = mark == '.'
                ? text
                : text.indexOf('_') >= 0
                        ? ""
                        : text.replace('.', '_').replace(',', '.').replace('_', ',');
        return pointed.length() <= LONGEST && WRITTEN.matcher(pointed).matches()
                ? new BigDecimal(pointed.replace(",", ""))
                : null;
    }

    /** Whether it is one number if its comma groups thousands, and another if that is the decimal mark. */
    public static boolean hasAmbiguousComma(String text) {
        return text.indexOf(',') >= 0 && text.matches("[-+]?[1-9]\\d{0,2},\\d{3}-?");
    }

    /** Zero for text that is no number, or one too great to count on from. */
    public static long wholePart(@Nullable String text) {
        if (text != null && isPlain(text, '.', 18, 0)) {
            return Long.parseLong(text);
        }
        BigDecimal number = text == null ? null : parse(text.strip(), '.');
        return number == null || number.abs().compareTo(BigDecimal.valueOf(Long.MAX_VALUE - (1L << 50))) > 0
                ? 0
                : number.longValue();
    }

    /** Tuned: whether it is a number above zero in its one spelling, with at most so many digits before that scale. */
    static boolean isPlain(String text, char mark, int mostWhole, int scale) {
        int whole = text.length() - (scale == 0 ? 0 : scale + 1);
        if (whole < 1 || whole > mostWhole || text.charAt(0) == '0') {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (i == whole ? (c != '.' || mark != '.') : (c < '0' || c > '9')) {
                return false;
            }
        }
        return true;
    }

    /** A database's text of a floating-point number, as Java can parse it. */
    public static String asJavas(String number) {
        return number.endsWith("inf") ? number.replace("inf", "Infinity") : number.replace("nan", "NaN");
    }

    /** The fewest digits that read back, and no exponent. Java 17's own text may have more. */
    public static String shortest(double value) {
        return shortest(
                value,
                Double.toString(value),
                Math.abs(value) < Double.MIN_NORMAL ? 0 : 15,
                digits -> digits.doubleValue() == value);
    }

    public static String shortest(float value) {
        return shortest(
                value,
                Float.toString(value),
                Math.abs(value) < Float.MIN_NORMAL ? 0 : 6,
                digits -> digits.floatValue() == value);
    }

    /** Numbers of up to {@code safe} digits all read back as they are, so no shorter one reads as the same. */
    private static String shortest(double value, String usual, int safe, Predicate<BigDecimal> readsBack) {
        if (!Double.isFinite(value) || value == 0) {
            return value == 0 ? "0" : usual;
        }
        BigDecimal digits = new BigDecimal(usual).stripTrailingZeros();
        if (digits.precision() <= safe) {
            return digits.toPlainString();
        }
        for (int precision = Math.max(safe, 1); ; precision++) {
            // Above a power of two the gaps are wider, so the nearest may fail where the next does not.
            for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
                digits = new BigDecimal(value).round(new MathContext(precision, mode));
                if (readsBack.test(digits)) {
                    return digits.stripTrailingZeros().toPlainString();
                }
            }
        }
    }
}
