package zipper.input;

import static java.util.Objects.requireNonNull;

import java.time.LocalDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;
import zipper.history.Event;
import zipper.time.Zone;

/**
 * Notices events of one key that the wall clock puts in the wrong order, or may. That takes one in the first showing of
 * a repeated hour whose clock is not behind one in the second. Of a stored event the showing is unknown.
 */
final class RepeatedHourOrder {
    private final Zone zone;

    // By the time at which the clocks went back.
    private final Map<LocalDateTime, Event> lastOfFirst = new HashMap<>();
    private final Map<LocalDateTime, Event> firstOfSecond = new HashMap<>();

    RepeatedHourOrder(Zone zone) {
        this.zone = zone;
    }

    public void add(Event incoming, boolean second) {
        LocalDateTime turn =
                requireNonNull(zone.repetitionOf(incoming.dateTime())).getDateTimeBefore();
        if (second) {
            firstOfSecond.merge(turn, incoming, BinaryOperator.minBy(Event.BY_TIME));
        } else {
            lastOfFirst.merge(turn, incoming, BinaryOperator.maxBy(Event.BY_TIME));
        }
    }

    /** One of the input's events whose place is in doubt; null if there is none. */
    @Nullable
    Event misplaced(List<Event> stored) {
        for (Map.Entry<LocalDateTime, Event> second : firstOfSecond.entrySet()) {
            if (!isBefore(lastOfFirst.get(second.getKey()), second.getValue())) {
                return second.getValue();
            }
        }
        for (Event event : stored) {
            ZoneOffsetTransition repetition = zone.repetitionOf(event.dateTime());
            if (repetition != null) {
                Event first = lastOfFirst.get(repetition.getDateTimeBefore());
                Event second = firstOfSecond.get(repetition.getDateTimeBefore());
                if (!isBefore(first, event) || !isBefore(event, second)) {
                    return isBefore(first, event) ? second : first;
                }
            }
        }
        return null;
    }

    private static boolean isBefore(@Nullable Event a, @Nullable Event b) {
        return a == null || b == null || Event.BY_TIME.compare(a, b) < 0;
    }
}
