package zipper.history;

import java.util.List;

/**
 * What a rule wants done for one key.
 *
 * @param steps under {@code starts-at}, what the new load did, so that it can be taken back
 * @param remembered and what {@link KeyEvents#remembered} is from now on
 */
public record Outcome(List<Edit> edits, List<KeyEvents.Step> steps, List<Event> remembered) {
    static final Outcome NONE = new Outcome(List.of());

    Outcome(List<Edit> edits) {
        this(edits, List.of(), List.of());
    }
}
