package zipper.schema;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.history.Respellings;
import zipper.history.Row;
import zipper.time.Dates;
import zipper.time.LooseDates;

/** What counts as another spelling of a key or of a value. It stands here alone, for loads and for erasure. */
public final class Respelling {
    private static final int LONGEST_VALUE = 60;

    /** A spreadsheet shows a whole number of so many digits with an exponent. */
    private static final int DIGITS_WITH_EXPONENT = 12;

    /** And it keeps no more than so many. */
    private static final int DIGITS_KEPT = 15;

    /** In a class of their own, so that an ordinary night never compiles them. */
    private static final class Rare {
        static final Pattern EXPONENT = Pattern.compile("-?\\d([.,]\\d+[eE]\\+?|[eE]\\+)\\d\\d");
    }

    /** For a table in which a key's other spellings must be looked up one by one: those that are likely. */
    public static final List<UnaryOperator<String>> USUAL = List.of(
            Names::trimmed,
            Respelling::folded,
            part -> folded(part).toUpperCase(Locale.ROOT),
            part -> Names.trimmed(part).toLowerCase(Locale.ROOT),
            part -> Names.trimmed(part).toUpperCase(Locale.ROOT),
            part -> StringUtils.capitalize(Names.trimmed(part).toLowerCase(Locale.ROOT)));

    private Respelling() {}

    /** The same for keys that differ only in case, outer white space, leading zeros or a final {@code .0}. */
    public static Row folded(Row key) {
        return key.map(Respelling::folded);
    }

    public static String folded(String part) {
        String text = Names.trimmed(part).toLowerCase(Locale.ROOT);
        int zeros = text.length();
        while (zeros > 0 && text.charAt(zeros - 1) == '0') {
            zeros--;
        }
        int to = zeros > 1 && zeros < text.length() && text.charAt(zeros - 1) == '.' ? zeros - 1 : text.length();
        int sign = text.startsWith("-") ? 1 : 0;
        int from = sign;
        while (from < to - 1 && text.charAt(from) == '0') {
            from++;
        }
        return from == sign ? text.substring(0, to) : text.substring(0, sign) + text.substring(from, to);
    }

    /** Whether it is a long number as a spreadsheet shows it, such as {@code 1.23457E+11}. */
    public static boolean hasExponent(String text) {
        return Rare.EXPONENT.matcher(text).matches();
    }

    public static boolean isLetter(String text) {
        return text.length() == 1 && Character.isLetter(text.charAt(0));
    }

    /** Of two values that differ. */
    public static Respellings.Kind between(@Nullable String old, @Nullable String now, Dates dates) {
        if (differInSpaceAlone(Objects.toString(old, ""), Objects.toString(now, ""))) {
            return Respellings.Kind.SPACING;
        }
        if (old == null || now == null) {
            return Respellings.Kind.NONE;
        }
        String a = Names.trimmed(old);
        String b = Names.trimmed(now);
        return losesDigits(a, b)
                ? Respellings.Kind.LOSS
                : areOneValue(a, b, dates) ? Respellings.Kind.VALUE : Respellings.Kind.NONE;
    }

    private static boolean differInSpaceAlone(String a, String b) {
        for (int i = 0, j = 0; ; i++, j++) {
            while (i < a.length() && Names.isSpace(a.charAt(i))) {
                i++;
            }
            while (j < b.length() && Names.isSpace(b.charAt(j))) {
                j++;
            }
            if (i == a.length() || j == b.length() || a.charAt(i) != b.charAt(j)) {
                return i == a.length() && j == b.length();
            }
        }
    }

    private static boolean areOneValue(String a, String b, Dates dates) {
        if (areTwoIsoDates(a, b)) {
            return false;
        }
        if (areOneBoolean(a, b)) {
            return true;
        }
        if (!mayBeNumberOrTime(a, dates) || !mayBeNumberOrTime(b, dates)) {
            return false;
        }
        // Tuned: nearly every real change shows in the sum of the digits, and needs no parsing. A year may lose its 19
        // or 20.
        int sum = sumOfDigits(a);
        int other = sumOfDigits(b);
        int gap = Math.abs(sum - other);
        if (sum >= 0 && other >= 0 && gap != 0 && (a.length() == b.length() || (gap != 1 + 9 && gap != 2))) {
            return false;
        }
        return areOneNumber(plain(a), plain(b))
                || IntStream.of(LooseDates.of(a, dates).compare(LooseDates.of(b, dates)))
                        .anyMatch(sign -> sign == 0);
    }

    /** Tuned: the commonest change of all. A day has only one such spelling. */
    private static boolean areTwoIsoDates(String a, String b) {
        return looksLikeIsoDate(a) && looksLikeIsoDate(b);
    }

    private static boolean looksLikeIsoDate(String text) {
        return text.length() == "yyyy-MM-dd".length() && text.charAt(4) == '-' && text.charAt(7) == '-';
    }

    private static boolean areOneBoolean(String a, String b) {
        String truth = a.length() <= "false".length() ? Spelling.truth(a) : null;
        return truth != null
                && truth.equals(Spelling.truth(b))
                && !(isLetter(a) && isLetter(b) && !a.equalsIgnoreCase(b));
    }

    private static boolean mayBeNumberOrTime(String text, Dates dates) {
        return !text.isEmpty()
                && text.length() <= LONGEST_VALUE
                && ("0123456789+-−.(".indexOf(text.charAt(0)) >= 0
                        || LooseDates.month(text) > 0
                        || dates.patterned(text) != null);
    }

    /** Negative where a respelling may alter it: with an exponent, an offset or a word. */
    private static int sumOfDigits(String text) {
        int sum = 0;

        boolean clock = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean digit = c >= '0' && c <= '9';

            clock |= c == ':';
            if ((!digit && " -/.,:T".indexOf(c) < 0) || (clock && c == '-')) {
                return -1;
            }
            sum += digit ? c - '0' : 0;
        }
        return sum;
    }

    /** Without what accountants and typesetters add: brackets for a minus, and spaces or apostrophes between thousands. */
    private static String plain(String number) {
        String bare = StringUtils.replaceChars(number, "− '\u00a0\u202f", "-");
        return bare.startsWith("(") && bare.endsWith(")") ? "-" + bare.substring(1, bare.length() - 1) : bare;
    }

    /** A comma counts as the decimal mark only if one of them cannot be read otherwise. */
    private static boolean areOneNumber(String a, String b) {
        BigDecimal x = Numbers.parse(a, '.');
        BigDecimal y = Numbers.parse(b, '.');
        if (x != null && y != null) {
            return x.compareTo(y) == 0;
        }
        BigDecimal commaX = Numbers.parse(a, ',');
        BigDecimal commaY = Numbers.parse(b, ',');
        return areEqual(commaX, commaY) || areEqual(x, commaY) || areEqual(commaX, y);
    }

    private static boolean areEqual(@Nullable BigDecimal x, @Nullable BigDecimal y) {
        return x != null && y != null && x.compareTo(y) == 0;
    }

    /** Whether the new text is what a spreadsheet makes of a long whole number. */
    public static boolean losesDigits(String old, String now) {
        String digits = old.startsWith("-") ? old.substring(1) : old;
        if (digits.length() < DIGITS_WITH_EXPONENT || !StringUtils.isNumeric(digits)) {
            return false;
        }
        boolean zeroed = digits.length() > DIGITS_KEPT
                && now.length() == old.length()
                && now.endsWith("0".repeat(digits.length() - DIGITS_KEPT));
        BigDecimal whole = Numbers.parse(old, '.');
        BigDecimal shown = zeroed || hasExponent(now) ? Numbers.parse(now.replace(',', '.'), '.') : null;
        if (whole == null || shown == null) {
            return false;
        }
        int scale = zeroed ? DIGITS_KEPT - digits.length() : shown.scale();
        return Stream.of(RoundingMode.DOWN, RoundingMode.HALF_UP)
                .anyMatch(mode -> areEqual(whole.setScale(scale, mode), shown));
    }
}
