package zipper.time;

import java.io.Serializable;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import zipper.history.Grain;
import zipper.history.Period;
import zipper.history.Ticks;

/** A pattern such as {@code yyyyMMdd}, applied strictly. Its smallest unit is its grain. */
public final class TimeFormat implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int MOST_REMEMBERED = 100_000;

    /** What {@link #parse} gives for text that is no date. */
    public static final long INVALID = Period.DAWN;

    public static final String ISO = "yyyy-MM-dd";

    private final String pattern;
    private final Grain grain;
    private final transient DateTimeFormatter formatter;
    private final transient @Nullable FixedDigits digits;

    // Tables repeat times.
    private final transient Map<String, Long> times = new ConcurrentHashMap<>();
    private final transient Map<Long, String> texts = new ConcurrentHashMap<>();

    /** Throws {@link IllegalArgumentException} or {@link DateTimeException} if the pattern is none. */
    public TimeFormat(String pattern) {
        this.pattern = pattern;
        this.formatter = strict(new DateTimeFormatterBuilder().appendPattern(pattern));
        this.grain = grainOf(formatter);
        this.digits = grain.isDay() ? null : FixedDigits.of(pattern);
    }

    /** Also throws for a pattern that would not read back what it writes. */
    public static TimeFormat checked(String pattern) {
        TimeFormat format = new TimeFormat(pattern);
        Validate.isTrue(format.holds(format.grain.floor(Grain.SAMPLE_TIME))
                && !(format.grain.isDay() ? pattern.contains("D") : misleads(pattern)));
        return format;
    }

    static DateTimeFormatter strict(DateTimeFormatterBuilder builder) {
        return builder.parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** A time that is optional leaves it a day. */
    static Grain grainOf(DateTimeFormatter formatter) {
        try {
            format(formatter, Grain.DAY, Grain.SAMPLE_TIME);
            return Grain.DAY;
        } catch (DateTimeException needsATime) {
            return Grain.shownBy(time -> formatter.format(Ticks.dateTime(time)));
        }
    }

    /** Whether it has a letter that people mistake for another, or one that is finer than a tick. */
    static boolean misleads(String pattern) {
        return pattern.replaceAll("'[^']*'", "").matches(".*([YDhkKaBAnN]|S{7}).*");
    }

    public Grain grain() {
        return grain;
    }

    public String pattern() {
        return pattern;
    }

    /** Whether this time reads back as it was. */
    public boolean holds(long time) {
        return parse(format(time)) == time;
    }

    public String format(long time) {
        if (digits != null) {
            return digits.format(Ticks.dateTime(time));
        }
        return texts.size() < MOST_REMEMBERED
                ? texts.computeIfAbsent(time, any -> format(formatter, grain, time))
                : format(formatter, grain, time);
    }

    static String format(DateTimeFormatter formatter, Grain grain, long time) {
        return formatter.format(grain.isDay() ? Ticks.date(time) : Ticks.dateTime(time));
    }

    public long parse(String text) {
        if (digits != null) {
            LocalDateTime time = digits.parse(text);
            return time == null ? INVALID : Ticks.of(time);
        }
        Long known = times.get(text);
        if (known != null) {
            return known;
        }
        long time = parse(formatter, grain, text);
        if (time != INVALID && times.size() < MOST_REMEMBERED) {
            times.put(text, time);
        }
        return time;
    }

    static long parse(DateTimeFormatter formatter, Grain grain, String text) {
        try {
            LocalDateTime time = grain.isDay()
                    ? LocalDate.parse(text, formatter).atStartOfDay()
                    : LocalDateTime.parse(text, formatter);
            return time.getYear() <= 9999 ? Ticks.of(time) : INVALID;
        } catch (DateTimeException notADate) {
            return INVALID;
        }
    }

    private Object readResolve() {
        return new TimeFormat(pattern);
    }
}
