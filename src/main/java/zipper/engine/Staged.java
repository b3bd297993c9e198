package zipper.engine;

import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import zipper.history.Tally;
import zipper.ledger.Contents;
import zipper.rows.Layout;
import zipper.rows.NewKeys;

/**
 * A change that is ready to commit.
 *
 * @param changes whether any row or column is another than before
 * @param tally what the rule planned
 * @param holding how many versions held at the rule's time before it; not known for the latest load
 * @param newKeys null where there is no input
 */
public record Staged(
        Contents contents,
        boolean changes,
        Layout layout,
        Tally tally,
        Applied applied,
        LongSupplier holding,
        @Nullable NewKeys newKeys) {
    /** For a change that leaves every row as it is. */
    public static Staged nothing(
            Contents contents, Layout layout, Tally tally, long holding, @Nullable NewKeys newKeys) {
        return new Staged(contents, false, layout, tally, new Applied(0, 0, Set.of()), () -> holding, newKeys);
    }

    /**
     * What the engine did to the stored rows, by its own count.
     *
     * @param touched how many it dropped or altered
     * @param read the names of the parts that it read for that
     */
    public record Applied(long touched, long rowGrowth, Set<String> read) {}
}
