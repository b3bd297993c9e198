package zipper.history;

import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * What happened to a key at one time, under {@code starts-at}.
 *
 * @param start that time, cut to the grain
 * @param nanos how long after {@code start} it was
 * @param values null for a delete
 * @param place where the input has it; {@link #STORED} for any other
 */
public record Event(long start, long nanos, @Nullable Row values, long place) {
    public static final long STORED = -1;
    public static final Comparator<Event> BY_TIME =
            Comparator.comparingLong(Event::start).thenComparingLong(Event::nanos);

    public static Event at(LocalDateTime time, Grain grain, @Nullable Row values, long place) {
        long tick = Ticks.of(time);
        return new Event(
                grain.floor(tick),
                Duration.between(Ticks.dateTime(grain.floor(tick)), time).toNanos(),
                values,
                place);
    }

    public boolean deletes() {
        return values == null;
    }

    boolean isAt(Event other) {
        return start == other.start && nanos == other.nanos;
    }

    public LocalDateTime dateTime() {
        return Ticks.dateTime(start).plusNanos(nanos);
    }

    public String time() {
        return Ticks.text(dateTime());
    }
}
