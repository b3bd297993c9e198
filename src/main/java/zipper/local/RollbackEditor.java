package zipper.local;

import static zipper.history.Days.FOREVER;

import zipper.history.Rollback;
import zipper.history.Tally;
import zipper.text.Chunk;

/** Applies a rollback to the rows as they pass. */
final class RollbackEditor implements Rewrite.Editor {
    private final Rollback rollback;
    private final Tally total;
    private Tally tally = new Tally();

    RollbackEditor(Rollback rollback, Tally total) {
        this.rollback = rollback;
        this.total = total;
    }

    @Override
    public void edit(Chunk chunk, TableRow row, ChunkCopy copy) {
        for (int record = 0; record < chunk.count(); record++) {
            row.moveToDates(record);
            int until = row.until();
            if (until <= rollback.day()) {
                continue;
            }
            if (rollback.removes(row.from())) {
                copy.drop(record);
                tally.countEdits(1, -1, until == FOREVER ? -1 : 0);
            } else if (rollback.reopens(until)) {
                copy.setEnd(row, FOREVER);
                tally.countEdits(1, 0, 1);
            }
        }
    }

    @Override
    public void deliver() {
        total.add(tally);
        tally = new Tally();
    }
}
