package zipper.engine;

import org.jspecify.annotations.Nullable;
import zipper.history.Tally;
import zipper.ledger.Contents;
import zipper.rows.Layout;
import zipper.rows.NewKeys;

/**
 * A change that is ready to commit.
 *
 * @param holding how many versions held at the rule's time before it; not counted for the latest load
 * @param newKeys null where there is no input
 */
public record Staged(
        Contents contents,
        Layout layout,
        Tally tally,
        long holding,
        @Nullable NewKeys newKeys) {}
