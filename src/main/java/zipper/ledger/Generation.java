package zipper.ledger;

import org.jspecify.annotations.Nullable;

/**
 * A table's content and what was known of it at the time. After {@code undo} of a repair the two disagree, or there
 * is no state at all, just as before that repair.
 */
public record Generation(Fingerprint table, @Nullable State state) {
    public static final Generation NONE = new Generation(Fingerprint.NO_TABLE, null);

    public static Generation of(State state) {
        return new Generation(state.table(), state);
    }
}
