package zipper.input.changelog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Validate;
import zipper.input.feed.HeldRows;
import zipper.schema.Numbers;
import zipper.time.TimeOfDay;

/** MySQL's types, as Canal writes their values: each as a string. */
final class CanalTypes {
    private static final Pattern LABEL = Pattern.compile("'((?:[^']++|'')*+)'");

    private CanalTypes() {}

    /** For a type such as {@code decimal(12,2) unsigned}. */
    static Decoder of(String declared) {
        String type = declared.toLowerCase(Locale.ROOT);
        List<Integer> sizes = Pattern.compile("\\d{1,3}")
                .matcher(type)
                .results()
                .map(size -> Integer.valueOf(size.group()))
                .toList();
        return switch (type.replaceFirst("(?s)[( ].*", "")) {
            case "tinyint", "smallint", "mediumint", "int", "integer", "year", "bool", "boolean" ->
                Decoder.WHOLE_NUMBER;
            case "bigint" ->
                type.contains("unsigned")
                        ? new Decoder("NUMBER", Decoder.WHOLE_NUMBER.spelling())
                        : Decoder.WHOLE_NUMBER;
            case "decimal", "numeric" ->
                sizes.isEmpty()
                        ? Decoder.ofText("NUMBER", text -> number(text).toPlainString())
                        : decimal(sizes.get(0), sizes.size() > 1 ? sizes.get(1) : 0);
            case "float" -> Decoder.FLOAT;
            case "double", "real" -> Decoder.DOUBLE;
            case "bit" -> sizes.isEmpty() || sizes.get(0) == 1 ? Decoder.BOOLEAN : bits(sizes.get(0));
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> Decoder.TEXT;
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
                Decoder.ofText(HeldRows.TEXT, CanalTypes::hex);
            case "date" -> Decoder.ofText("DATE", text -> text);
            case "datetime", "timestamp" -> Decoder.ofText("TIMESTAMP", TimeOfDay::withoutTrailingZeros);
            case "time" -> Decoder.ofText(HeldRows.TEXT, TimeOfDay::withoutTrailingZeros);
            case "json" -> Decoder.JSON;
            case "enum" ->
                labelled(declared, (labels, index) -> index == 0 ? "" : labels.get(Math.toIntExact(index - 1)));
            case "set" -> labelled(declared, CanalTypes::members);
            default -> Decoder.unknown(declared);
        };
    }

    private static BigDecimal number(String text) {
        return requireNonNull(Numbers.parse(text, '.'));
    }

    private static Decoder decimal(int precision, int scale) {
        return Decoder.ofText(
                "DECIMAL(" + precision + "," + scale + ")",
                text -> number(text).setScale(scale, RoundingMode.UNNECESSARY).toPlainString());
    }

    private static Decoder bits(int count) {
        return Decoder.ofText(
                HeldRows.TEXT,
                text -> StringUtils.leftPad(new BigInteger(text).toString(16), (count + 7) / 8 * 2, '0'));
    }

    /** Canal writes each byte as one character. */
    private static String hex(String text) {
        Validate.isTrue(ISO_8859_1.newEncoder().canEncode(text));
        return HexFormat.of().formatHex(text.getBytes(ISO_8859_1));
    }

    /** The log has a number in place of the labels. Without them in the type, that number stays. */
    private static Decoder labelled(String declared, BiFunction<List<String>, Long, String> lookup) {
        List<String> labels = LABEL.matcher(declared)
                .results()
                .map(label -> label.group(1).replace("''", "'"))
                .toList();
        return Decoder.ofText(
                HeldRows.TEXT,
                text -> labels.isEmpty() || !text.matches("-?\\d+")
                        ? text
                        : lookup.apply(labels, new BigInteger(text).longValue()));
    }

    private static String members(List<String> labels, long bits) {
        return BitSet.valueOf(new long[] {bits}).stream().mapToObj(labels::get).collect(Collectors.joining(","));
    }
}
