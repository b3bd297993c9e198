package zipper.engine;

import org.jspecify.annotations.Nullable;
import zipper.ledger.Contents;
import zipper.ledger.State;

/** How much a repair must do, from the least to the most. */
enum RepairPlan {
    NOTHING,
    /** The rows are as recorded. Only files of the ledger are lost, and are forgotten. */
    FORGET_FILES,
    /** The rows are sound, and are accepted with the loads that they show. */
    ACCEPT_ROWS,
    /** The same, once their faults are mended. */
    MEND_ROWS;

    /** {@code recorded} is null if there is no ledger. The table was found with these contents, rows and faults. */
    static RepairPlan of(
            @Nullable State recorded, Contents found, long rows, long faults, LedgerDamage damage, Dating dating) {
        if (faults > 0) {
            return MEND_ROWS;
        }
        if (recorded == null
                || !recorded.contents().matches(found)
                || recorded.rows() != rows
                || !dating.survives(damage)) {
            return ACCEPT_ROWS;
        }
        return damage.failures().isEmpty() ? NOTHING : FORGET_FILES;
    }
}
