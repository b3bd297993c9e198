package zipper.ledger;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import zipper.history.Load;

/**
 * The current generation and one spare.
 *
 * @param serial how many changes were ever committed
 * @param undone whether the spare is what {@code undo} took back, and so is there for {@code redo}
 */
public record Ledger(
        long serial, Generation current, @Nullable Generation spare, boolean undone) {
    public static final Ledger NONE = new Ledger(0, Generation.NONE, null, false);

    public @Nullable State state() {
        return current.state();
    }

    public Ledger changed(Generation before, State after) {
        return new Ledger(serial + 1, Generation.of(after), before, false);
    }

    /** The ledger after {@code undo} or {@code redo}. */
    public Ledger swapped() {
        return new Ledger(serial + 1, requireNonNull(spare), current, !undone);
    }

    /** The names of the stored keys that either generation needs. */
    public Set<String> keysInUse() {
        Set<String> names = new HashSet<>();
        for (State state : Arrays.asList(current.state(), spare == null ? null : spare.state())) {
            for (Load load : state == null ? List.<Load>of() : state.loads().values()) {
                if (load.hasKeys()) {
                    names.add(load.keysName());
                }
            }
        }
        return names;
    }
}
