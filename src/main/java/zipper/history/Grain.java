package zipper.history;

import java.io.Serializable;
import java.time.LocalDateTime;
import java.util.function.LongFunction;

/** The unit in which a table keeps time, as so many ticks. */
public record Grain(long ticks) implements Serializable {
    public static final Grain DAY = new Grain(86_400 * Ticks.A_SECOND);

    /** Day, hour, minute, second and its fractions. */
    private static final long[] UNITS = {
        DAY.ticks, 3600 * Ticks.A_SECOND, 60 * Ticks.A_SECOND, Ticks.A_SECOND, 100_000, 10_000, 1000, 100, 10
    };

    /** No field of it is zero. */
    public static final long SAMPLE_TIME = Ticks.of(LocalDateTime.of(1987, 12, 28, 21, 47, 53, 123_456_000));

    /** The smallest unit that this way of writing a time shows. */
    public static Grain shownBy(LongFunction<String> writer) {
        String whole = writer.apply(SAMPLE_TIME);
        for (long unit : UNITS) {
            if (writer.apply(new Grain(unit).floor(SAMPLE_TIME)).equals(whole)) {
                return new Grain(unit);
            }
        }
        return new Grain(1);
    }

    public boolean isDay() {
        return ticks == DAY.ticks;
    }

    public long floor(long tick) {
        return tick - Math.floorMod(tick, ticks);
    }

    /** The last unit of the day that has this tick. */
    public long lastOfDay(long tick) {
        return DAY.floor(tick) + DAY.ticks - ticks;
    }

    public long plus(long tick, long units) {
        return tick + units * ticks;
    }

    /** How many units start after one time, up to the other. */
    public long between(long earlier, long later) {
        return (floor(later) - floor(earlier)) / ticks;
    }

    /** As reports write a load's time. */
    public String text(long tick) {
        return isDay() ? Ticks.text(tick) : Ticks.text(Ticks.dateTime(tick));
    }
}
