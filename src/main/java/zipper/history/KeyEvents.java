package zipper.history;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the input and the ledger know of one key's events.
 *
 * @param incoming the input's, by time; of a row and a delete at one time, the winner is last
 * @param deletes those that are remembered
 * @param steps those of the loads that are taken out
 * @param naming words an event of the input for a message
 */
public record KeyEvents(List<Event> incoming, List<Event> deletes, List<Step> steps, Function<Event, String> naming) {
    static final KeyEvents NONE = new KeyEvents(List.of(), List.of(), List.of(), Event::time);

    /** A load put an event into the unit at {@code start}, where {@code displaced} or nothing was. */
    public record Step(long load, long start, @Nullable Event displaced) {}
}
