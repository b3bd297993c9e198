package zipper.history;

import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What happened to a key at one time, under {@code starts-at}.
 *
 * @param start that time, cut to the grain
 * @param nanos how long after {@code start} it was
 * @param fields a row's values. A delete has only its key and the columns that order it, or null if none does.
 * @param place where the input has it; {@link #STORED} for any other
 */
public record Event(
        long start, long nanos, Kind kind, @Nullable Row fields, long place) {
    public static final long STORED = -1;
    public static final Comparator<Event> BY_TIME =
            Comparator.comparingLong(Event::start).thenComparingLong(Event::nanos);

    /** A log's times run backward by seconds after a wait for a lock. More than this is something else. */
    private static final Duration LONGEST_STEP_BACK = Duration.ofHours(1);

    public enum Kind {
        ROW,
        DELETE,

        /** The time of an event with no position that lost to a change. It is ignored if it is sent again. */
        OVERTAKEN
    }

    public static Event at(LocalDateTime time, Grain grain, Kind kind, @Nullable Row fields, long place) {
        long start = grain.floor(Ticks.of(time));
        return new Event(start, Duration.between(Ticks.dateTime(start), time).toNanos(), kind, fields, place);
    }

    /** One that no input has, at the very start of a unit. Null values make it a delete. */
    public static Event opening(long start, @Nullable Row values) {
        return new Event(start, 0, values == null ? Kind.DELETE : Kind.ROW, values, STORED);
    }

    public Event with(Kind other, @Nullable Row others) {
        return new Event(start, nanos, other, others, place);
    }

    /** Null unless it is a row. */
    public @Nullable Row values() {
        return kind == Kind.ROW ? fields : null;
    }

    public boolean deletes() {
        return kind == Kind.DELETE;
    }

    boolean isAt(Event other) {
        return start == other.start && nanos == other.nanos;
    }

    /** Whether the two would be stored alike. */
    boolean isSameAs(@Nullable Event other) {
        return other != null && isAt(other) && kind == other.kind && Objects.equals(fields, other.fields);
    }

    /** Whether it is older by more than a log's times ever run backward. */
    public boolean isLongBefore(Event other) {
        return dateTime().isBefore(other.longAgo());
    }

    LocalDateTime longAgo() {
        return dateTime().minus(LONGEST_STEP_BACK);
    }

    public LocalDateTime dateTime() {
        return Ticks.dateTime(start).plusNanos(nanos);
    }

    public String time() {
        return Ticks.text(dateTime());
    }
}
