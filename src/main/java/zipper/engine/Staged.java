package zipper.engine;

import zipper.history.Tally;
import zipper.ledger.Fingerprint;
import zipper.rows.Layout;

/**
 * A change that is ready to commit.
 *
 * @param holding how many versions held on the night's day before it; not counted for the latest night
 */
public record Staged(Fingerprint table, Layout layout, Tally tally, long holding) {}
