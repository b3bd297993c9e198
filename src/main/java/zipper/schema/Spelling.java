package zipper.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Comparison;
import zipper.history.Respellings;
import zipper.history.Ticks;
import zipper.time.Dates;
import zipper.time.Moment;
import zipper.time.Zone;

/** Reads the usual spellings of a typed value, and gives its one spelling. */
public final class Spelling implements Comparison.Values {
    private static final long serialVersionUID = 1;

    private static final int LONG_DIGITS = 19;
    private static final Set<String> NULL_WORDS = Set.of("null", "(null)", "\\n", "none", "nil", "nan", "nat", "n/a");

    /** An exponent shows that a number was a double, and beyond this those skip whole numbers. */
    private static final int EXACT_BITS = 53;

    private final Dates dates;
    private final Zone zone;
    private final char inputMark;
    private final ConcurrentHashMap<String, ValueType> named = new ConcurrentHashMap<>();

    /** The clock on which a stored time without an offset is meant; null for that of the table's zone. */
    private final @Nullable ZoneId clock;

    public Spelling(Dates dates, Zone zone, char inputMark) {
        this(dates, zone, inputMark, null);
    }

    public Spelling onTheClockOf(ZoneId other) {
        return new Spelling(dates, zone, inputMark, other);
    }

    private Spelling(Dates dates, Zone zone, char inputMark, @Nullable ZoneId clock) {
        this.clock = clock;
        this.dates = dates;
        this.zone = zone;
        this.inputMark = inputMark;
    }

    /** Empty is NULL. Throws if the value does not fit. */
    public @Nullable String read(ValueType type, @Nullable String written, char mark) {
        String text = written == null ? "" : Names.trimmed(written);
        if (text.isEmpty()) {
            return null;
        }
        String spelled =
                switch (type.kind()) {
                    case BIGINT, DECIMAL, NUMBER -> exact(type, text, mark);
                    case UUID -> uuid(text);
                    case JSON -> JsonText.whole(text, JsonText::next);
                    case DOUBLE -> nearest(text, mark);
                    case BOOLEAN -> truth(text);
                    case DATE, TIMESTAMP -> time(type, dates.parseWhole(text, Failure.Kind.REFUSED));
                };
        if (spelled == null) {
            throw Failure.refused(
                    Wording.quoted(text) + " does not fit " + type.label() + ".",
                    "zipper never rounds a value. Correct the value, or the column's entry in types. If the value stands for NULL, set input-null. If it has a decimal comma, set input-decimal.");
        }
        return spelled;
    }

    private static @Nullable String exact(ValueType type, String text, char mark) {
        if (type.kind() == ValueType.Kind.NUMBER) {
            BigDecimal number = Numbers.parse(text, mark);
            return number == null ? null : number.stripTrailingZeros().toString();
        }
        boolean isLong = type.kind() == ValueType.Kind.BIGINT;
        int mostWhole = isLong ? LONG_DIGITS : type.precision() - type.scale();
        if (Numbers.isPlain(text, mark, isLong ? mostWhole - 1 : mostWhole, type.scale())) {
            return text;
        }
        BigDecimal number = Numbers.parse(text, mark);
        // A spreadsheet gives a long id an exponent, and drops its last digits.
        if (number == null
                || (type.scale() == 0
                        && (text.contains("e") || text.contains("E"))
                        && (number.scale() < 0 || number.toBigInteger().bitLength() > EXACT_BITS))) {
            return null;
        }
        number = number.stripTrailingZeros();
        boolean fits = number.scale() <= type.scale()
                && (number.signum() == 0 || number.precision() - number.scale() <= mostWhole);
        return fits && !(isLong && number.toBigInteger().bitLength() >= Long.SIZE)
                ? number.setScale(type.scale(), RoundingMode.UNNECESSARY).toPlainString()
                : null;
    }

    private static @Nullable String nearest(String text, char mark) {
        BigDecimal number = Numbers.parse(text, mark);
        if (number != null) {
            double value = number.doubleValue();
            return Double.isFinite(value) ? Numbers.shortest(value) : null;
        }
        return text.matches("(?i)-?nan")
                ? "NaN"
                : !text.matches("(?i)[-+]?inf(inity)?") ? null : text.startsWith("-") ? "-Infinity" : "Infinity";
    }

    /** With or without its dashes and braces. */
    private static @Nullable String uuid(String text) {
        String digits = text.replaceAll("^\\{(.*)}$", "$1").replace("-", "").toLowerCase(Locale.ROOT);
        return digits.matches("\\p{XDigit}{32}")
                ? digits.replaceFirst("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-")
                : null;
    }

    public static boolean mayStandForNull(String text) {
        return NULL_WORDS.contains(text.toLowerCase(Locale.ROOT));
    }

    public static @Nullable String truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> "true";
            case "false", "f", "no", "n", "0" -> "false";
            default -> null;
        };
    }

    private @Nullable String time(ValueType type, Moment moment) {
        LocalDateTime time = zone.wallClock(moment);
        return type.kind() == ValueType.Kind.TIMESTAMP
                ? Ticks.text(time)
                : time.toLocalTime().equals(LocalTime.MIDNIGHT)
                        ? time.toLocalDate().toString()
                        : null;
    }

    /** As {@link #read}, for a value in the table. If it was stored before it had a type, it has the input's decimal mark. */
    public @Nullable String stored(ValueType type, @Nullable String text) {
        boolean hasInputsMark = inputMark != '.'
                && text != null
                && (type.kind() != ValueType.Kind.NUMBER || Numbers.parse(text, '.') == null)
                && Numbers.parse(text.strip(), inputMark) != null
                && !text.equals(type.kind() == ValueType.Kind.DOUBLE ? nearest(text, '.') : exact(type, text, '.'));
        return read(type, text, hasInputsMark ? inputMark : '.');
    }

    /** Whether a value fits, and is in its one spelling. */
    public boolean isCanonical(ValueType type, @Nullable String text) {
        try {
            return Objects.equals(read(type, text, '.'), text);
        } catch (Failure unfit) {
            return false;
        }
    }

    @Override
    public @Nullable String canonical(String type, @Nullable String text) {
        try {
            ValueType known = requireNonNull(named.computeIfAbsent(type, ValueType::named));
            return known.kind() == ValueType.Kind.JSON && text != null
                    ? requireNonNullElse(JsonText.whole(text, JsonText::comparable), text)
                    : stored(known, text);
        } catch (Failure unfit) {
            return text;
        }
    }

    @Override
    public Respellings.Kind likeness(@Nullable String old, @Nullable String now) {
        Respellings.Kind kind = Respelling.between(old, now, dates);
        return kind == Respellings.Kind.VALUE && (mayBeAnHourLater(old, now) || mayBeAnHourLater(now, old))
                ? Respellings.Kind.NONE
                : kind;
    }

    /** Whether its offset puts it in the second showing of an hour that the clock repeats, where the other has none. */
    private boolean mayBeAnHourLater(@Nullable String text, @Nullable String other) {
        Moment time = text == null ? null : dates.find(text);
        Moment beside = other == null ? null : dates.find(other);
        if (time == null || time.offset() == null || beside == null || beside.offset() != null) {
            return false;
        }
        ZoneOffsetTransition change =
                (clock == null ? zone.roughId() : clock).getRules().getTransition(time.local());
        return change != null && change.isOverlap() && change.getOffsetAfter().equals(time.offset());
    }
}
