package zipper.history;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the input and the ledger know of one key's events.
 *
 * @param incoming the input's, by position and then by time, with those that have no position first. Of a row and a
 *     delete at one time, the winner is last.
 * @param remembered those that are no version: the deletes, and the times of overtaken events
 * @param steps those of the loads that are taken out
 * @param naming words an event of the input for a message
 */
public record KeyEvents(
        List<Event> incoming, List<Event> remembered, List<Step> steps, Function<Event, String> naming) {
    static final KeyEvents NONE = new KeyEvents(List.of(), List.of(), List.of(), Event::time);

    /**
     * A load changed the unit at {@code start}, where {@code displaced} or nothing was. If that is an overtaken event,
     * the load only began to remember it.
     */
    public record Step(long load, long start, @Nullable Event displaced) {}

    String name(Event event) {
        return event.place() == Event.STORED ? event.time() : naming.apply(event);
    }
}
