package zipper.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.database.dialect.Column;
import zipper.database.dialect.ColumnType;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Ticks;
import zipper.rows.StoredColumn;
import zipper.schema.JsonText;
import zipper.schema.Names;
import zipper.schema.Numbers;
import zipper.schema.Spelling;
import zipper.schema.ValueType;
import zipper.settings.Settings;
import zipper.time.Moment;
import zipper.time.TimeOfDay;

/**
 * The values of one column, in their three forms. An input's is <em>fitted</em> to give the one that the rules and the
 * answers have. That differs from the <em>stored</em> one only for an instant, which is stored in UTC.
 */
final class Values implements StoredColumn {
    private static final Pattern TIME_OF_DAY = Pattern.compile("(-?\\d{1,3}):([0-5]\\d)(?::([0-5]\\d)(\\.\\d{1,9})?)?");
    private static final Map<String, String> CHARSETS =
            Map.of("latin1", "windows-1252", "ascii", "US-ASCII", "gbk", "GBK", "gb2312", "GB2312", "big5", "Big5");

    final Column column;
    private final ColumnType type;
    private final @Nullable ValueType valueType;
    private final Settings settings;
    private final Spelling spelling;
    private final boolean isKey;

    Values(Column column, Settings settings) {
        this.column = column;
        this.type = column.type();
        this.valueType = type.valueType();
        this.settings = settings;
        this.spelling = settings.spelling();
        this.isKey = new Names(settings.key()).has(column.name());
    }

    @Override
    public @Nullable ValueType comparedAs() {
        return valueType;
    }

    @Override
    public boolean keepsOffsets() {
        return type.kind() == ColumnType.Kind.INSTANT;
    }

    @Override
    public boolean takesNull() {
        return !column.is(Column.Trait.NOT_NULL);
    }

    @Override
    public @Nullable String fit(String value, char decimalMark) {
        if (type.kind() == ColumnType.Kind.TEXT) {
            return text(value);
        }
        String text = type.kind() == ColumnType.Kind.ENUM ? value : Names.trimmed(value);
        if (text.isEmpty() && type.kind() != ColumnType.Kind.BINARY && type.kind() != ColumnType.Kind.ENUM) {
            return null;
        }
        String fitted =
                switch (type.kind()) {
                    case WHOLE -> whole(text, decimalMark);
                    case DECIMAL, NUMBER -> exact(text, decimalMark);
                    case FLOAT, DOUBLE -> nearest(text, decimalMark);
                    case DATE, TIMESTAMP, INSTANT -> time(text);
                    case TIME -> timeOfDay(text);
                    case BINARY -> binary(text);
                    case ENUM -> type.labels().contains(text) ? text : null;
                    default -> read(requireNonNull(valueType), text, decimalMark);
                };
        if (fitted == null) {
            throw unfit(value);
        }
        return fitted;
    }

    private Failure unfit(String value) {
        return Failure.refused(
                Wording.quoted(value) + " does not fit its column, which is "
                        + column.declaration().replaceFirst(" COLLATE .*", "") + ".",
                "zipper never rounds or cuts a value. Correct the value, or widen the column and run `zipper repair`. If the value stands for NULL, set input-null.");
    }

    private @Nullable String read(ValueType as, String text, char decimalMark) {
        try {
            return spelling.read(as, text, decimalMark);
        } catch (Failure unfit) {
            return null;
        }
    }

    private String text(String value) {
        String text = type.has(ColumnType.Quirk.FIXED_SIZE) ? StringUtils.stripEnd(value, " ") : value;
        if ((type.size() > 0 && text.length() > type.size() && text.codePointCount(0, text.length()) > type.size())
                || (type.has(ColumnType.Quirk.NO_NUL) && text.indexOf(0) >= 0)
                || !isEncodable(text)) {
            throw unfit(value);
        }
        return text;
    }

    /** Where the character set is not known here, the server's strict mode refuses the value. */
    private boolean isEncodable(String text) {
        ColumnType.Encoding encoding = type.encoding();
        String known = CHARSETS.get(encoding.name());
        Charset charset = known == null ? UTF_8 : Charset.forName(known);
        return (known == null || charset.newEncoder().canEncode(text))
                && (!(encoding.name().equals("utf8mb3") || encoding.name().equals("utf8"))
                        || text.codePointCount(0, text.length()) == text.length())
                && (encoding.bytes() == 0
                        || 4L * text.length() <= encoding.bytes()
                        || type.size() > 0
                        || text.getBytes(charset).length <= encoding.bytes());
    }

    /** MySQL's BOOLEAN is the smallest whole number. */
    private @Nullable String whole(String text, char decimalMark) {
        String truth = type.size() == 8 ? Spelling.truth(text) : null;
        String digits = truth != null
                ? (truth.equals("true") ? "1" : "0")
                : type.size() < 64 || requireNonNull(valueType).kind() == ValueType.Kind.BIGINT
                        ? read(requireNonNull(valueType), text, decimalMark)
                        : scaled(Numbers.parse(text, decimalMark), 0);
        if (digits == null || (digits.length() < type.size() / 4 && !digits.startsWith("-"))) {
            return digits;
        }
        BigInteger number = new BigInteger(digits);
        boolean isUnsigned = type.has(ColumnType.Quirk.UNSIGNED);
        return (isUnsigned
                        ? number.signum() >= 0 && number.bitLength() <= type.size()
                        : number.bitLength() < type.size())
                ? digits
                : null;
    }

    private static @Nullable String scaled(@Nullable BigDecimal number, int scale) {
        return number == null
                        || (number.signum() != 0 && number.stripTrailingZeros().scale() > scale)
                ? null
                : number.setScale(Math.max(scale, 0), RoundingMode.UNNECESSARY).toPlainString();
    }

    private @Nullable String exact(String text, char decimalMark) {
        if (type.has(ColumnType.Quirk.UNSIGNED) && text.contains("-")) {
            return null;
        }
        if (requireNonNull(valueType).kind() == ValueType.Kind.DECIMAL) {
            return read(valueType, text, decimalMark);
        }
        BigDecimal number = Numbers.parse(text, decimalMark);
        if (number == null || type.kind() == ColumnType.Kind.NUMBER) {
            return number == null ? null : normal(number.toPlainString());
        }
        return number.signum() == 0 || number.precision() - number.scale() <= type.size() - type.scale()
                ? scaled(number, type.scale())
                : null;
    }

    private @Nullable String nearest(String text, char decimalMark) {
        String wide = read(requireNonNull(valueType), text, decimalMark);
        if (wide == null || !Double.isFinite(Double.parseDouble(wide))) {
            return type.has(ColumnType.Quirk.FINITE) ? null : wide;
        }
        float narrow = Float.parseFloat(wide);
        return type.kind() == ColumnType.Kind.DOUBLE ? wide : Float.isFinite(narrow) ? Numbers.shortest(narrow) : null;
    }

    private @Nullable String time(String text) {
        if (text.endsWith("infinity")) {
            return text.matches("-?infinity") && !type.has(ColumnType.Quirk.FINITE) ? text : null;
        }
        if (type.kind() == ColumnType.Kind.DATE) {
            return read(requireNonNull(valueType), text, '.');
        }
        Moment moment = settings.dates().parseWhole(text, Failure.Kind.REFUSED);
        if (!hasScale(moment.local().get(ChronoField.NANO_OF_SECOND))) {
            return null;
        }
        if (type.kind() == ColumnType.Kind.TIMESTAMP) {
            return Ticks.text(settings.zone().wallClock(moment));
        }
        ZonedDateTime time =
                moment.local().atZone(moment.offset() == null ? settings.zone().id() : moment.offset());
        boolean isInRange = !type.has(ColumnType.Quirk.FINITE)
                || (time.toEpochSecond() > 0 && time.toEpochSecond() <= Integer.MAX_VALUE);
        // A time that the clocks skip has moved.
        return isInRange && time.toLocalDateTime().equals(moment.local()) ? onTheClock(time.toInstant()) : null;
    }

    private boolean hasScale(int nanos) {
        return nanos % (int) Math.pow(10, 9 - type.scale()) == 0;
    }

    private @Nullable String timeOfDay(String text) {
        Matcher time = TIME_OF_DAY.matcher(text);
        String fraction = time.matches() ? TimeOfDay.withoutTrailingZeros(Objects.toString(time.group(4), "")) : null;
        if (fraction == null || fraction.length() > type.scale() + 1) {
            return null;
        }
        int hours = Math.abs(Integer.parseInt(time.group(1)));
        boolean isNegative = text.startsWith("-");
        return (type.has(ColumnType.Quirk.FINITE) ? hours > 838 : (isNegative || hours > 23))
                ? null
                : (isNegative ? "-" : "") + (hours < 10 ? "0" : "") + hours + ":" + time.group(2) + ":"
                        + Objects.toString(time.group(3), "00") + fraction;
    }

    private @Nullable String binary(String text) {
        String digits = text.replaceFirst("^(\\\\x|0x)", "").toLowerCase(Locale.ROOT);
        long most = type.size() > 0 ? type.size() : type.encoding().bytes();
        boolean fits = type.has(ColumnType.Quirk.FIXED_SIZE)
                ? digits.length() == 2 * most
                : (most == 0 || digits.length() <= 2 * most);
        return fits && digits.length() % 2 == 0 && digits.chars().allMatch(HexFormat::isHexDigit) ? digits : null;
    }

    /** The stored form of the text that the database gives. */
    String normal(String text) {
        return switch (type.kind()) {
            case WHOLE, DECIMAL ->
                text.startsWith("0") || text.startsWith(".") || text.startsWith("-.")
                        ? new BigDecimal(text).toPlainString()
                        : text;
            // Keys compare as text, and the database takes 1.0 for 1.
            case NUMBER ->
                isKey && text.contains(".")
                        ? new BigDecimal(text).stripTrailingZeros().toPlainString()
                        : text;
            case FLOAT -> Numbers.shortest(Float.parseFloat(Numbers.asJavas(text)));
            case DOUBLE -> Numbers.shortest(Double.parseDouble(Numbers.asJavas(text)));
            case BOOLEAN -> requireNonNullElse(Spelling.truth(text), text);
            case TIMESTAMP, INSTANT, TIME -> TimeOfDay.withoutTrailingZeros(text);
            case JSON -> JsonText.compact(text);
            case BINARY -> text.toLowerCase(Locale.ROOT);
            default -> text;
        };
    }

    /** What a row's hash takes in. A server may put the fields of JSON in another order. */
    @Nullable
    String hashed(@Nullable String stored) {
        return type.kind() == ColumnType.Kind.JSON ? spelling.canonical("json", stored) : stored;
    }

    /** The fitted form of a stored value. */
    String shown(String stored) {
        return keepsOffsets() && isCalendarTime(stored)
                ? onTheClock(parse(stored).toInstant(ZoneOffset.UTC))
                : stored;
    }

    /** The way back. */
    String stored(String fitted) {
        if (!keepsOffsets() || !isCalendarTime(fitted)) {
            return fitted;
        }
        String[] parts = fitted.split("(?<=:\\d\\d(\\.\\d{1,9})?)(?=[-+Z])", 2);
        ZonedDateTime time = parse(parts[0])
                .atZone(
                        parts.length > 1
                                ? ZoneOffset.of(parts[1])
                                : settings.zone().id());
        return text(LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC));
    }

    /** Only the second showing of an hour that repeats needs its offset. */
    private String onTheClock(Instant instant) {
        ZonedDateTime time = instant.atZone(settings.zone().id());
        return text(time.toLocalDateTime()) + (time.equals(time.withEarlierOffsetAtOverlap()) ? "" : time.getOffset());
    }

    private static boolean isCalendarTime(String text) {
        return !text.endsWith("infinity") && !text.contains("BC") && !text.startsWith("0000");
    }

    // The usual open end lies in the year 10000 in some zones.

    private static LocalDateTime parse(String text) {
        return LocalDateTime.parse((text.indexOf('-') > 4 ? "+" : "") + text.replace(' ', 'T'));
    }

    private static String text(LocalDateTime time) {
        return StringUtils.stripStart(Ticks.text(time), "+");
    }
}
