package zipper.engine;

import java.io.IOException;
import zipper.diagnostics.Failure;
import zipper.ledger.Generation;
import zipper.ledger.Journal;
import zipper.ledger.Ledger;

/** The commands that go to a table's other generation: undo and redo. */
public final class Undo extends WritingCommands {

    public Undo(Committer committer) throws IOException {
        super(committer);
    }

    public Report run(boolean redo) throws IOException {
        String action = redo ? "redo" : "undo";
        Ledger ledger = table.ledger();
        check.recorded();
        Generation spare = ledger.available() == Ledger.Available.NEITHER ? null : ledger.spare();
        if (spare == null) {
            check.requireTable();
        } else {
            check.requireMatch(ledger.contents());
        }
        if (spare == null || (ledger.available() == Ledger.Available.REDO) != redo) {
            throw Failure.refused(
                    "there is nothing to " + action + ".",
                    redo
                            ? "redo works only directly after undo. " + MAY_BE_DONE
                            : ledger.available() == Ledger.Available.NEITHER
                                    ? "erase keeps no earlier copy of the table."
                                    : "undo goes back one step; `zipper rollback` and `zipper revert` go further. "
                                            + MAY_BE_DONE);
        }
        Failure damage = LedgerDamage.ofSpare(table);
        if (damage != null) {
            throw damage;
        }
        table.stageSwap();
        Journal.Line line = ledger.permanent().journal().swapping(action);
        committer.commit(ledger.swapped(), null, line);
        return Report.ofGeneration(line, spare, settings.grain());
    }
}
