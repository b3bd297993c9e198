package zipper.history;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks over a key's new events for those whose time or order cannot be right.
 *
 * @param horizon the first time that is after tomorrow
 * @param knowsOrder whether a log orders the events that have one time
 * @param staleness compares by {@code latest-by}; null if that is not stored, or if positions decide
 */
public record EventChecks(
        long horizon, boolean knowsOrder, @Nullable Staleness staleness) implements Serializable {

    /** Notices an event that is older by {@code latest-by} than the one before it. */
    public interface Staleness extends Serializable {
        void review(Row later, boolean deletes, Row earlier, Tally tally);
    }

    /** Before they are added to the log. */
    void review(List<Event> incoming, boolean isSnapshot, EventLog log, Tally tally) {
        Event previous = null;
        for (Event event : incoming) {
            Event held = log.events.get(event.start());
            if (event.start() >= horizon) {
                log.doubtful.putIfAbsent(Remark.FUTURE, event);
            }
            if (!knowsOrder && previous != null && previous.isAt(event)) {
                log.doubtful.putIfAbsent(Remark.WIPE, event.deletes() ? event : previous);
            } else if (!knowsOrder && held != null && held.deletes() != event.deletes() && held.isAt(event)) {
                // A snapshot deletes at its own time, which a key that comes back may well have.
                if (event.deletes() || !isSnapshot) {
                    log.doubtful.putIfAbsent(event.deletes() ? Remark.WIPE : Remark.REVIVAL, event);
                }
            }
            previous = event;
        }
        if (staleness != null && !incoming.isEmpty()) {
            reviewRanks(incoming, log, staleness, tally);
        }
    }

    /** Compares each new event with its neighbours in time, also one that will lose its unit. */
    private static void reviewRanks(List<Event> incoming, EventLog log, Staleness staleness, Tally tally) {
        List<Event> all = new ArrayList<>(log.events.values());
        for (Event event : incoming) {
            if (!event.isSameAs(log.events.get(event.start()))) {
                all.add(event);
            }
        }
        all.sort(Event.BY_TIME);
        Event earlier = null;
        for (Event event : all) {
            Row fields = event.fields();
            if (fields != null) {
                if (earlier != null && (event.place() != Event.STORED || earlier.place() != Event.STORED)) {
                    staleness.review(fields, event.deletes(), requireNonNull(earlier.fields()), tally);
                }
                earlier = event;
            }
        }
    }
}
