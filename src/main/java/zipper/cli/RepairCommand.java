package zipper.cli;

import java.io.IOException;

final class RepairCommand extends Command {
    RepairCommand() {
        super(
                "repair",
                Kind.WRITES,
                "Mend what verify finds, and accept the table into the ledger.",
                "zipper repair --dry-run");
    }

    @Override
    String details() {
        return "Versions that cover no day go, a later start ends every earlier version, and of equal starts the later row stays. undo brings the faulty file back.";
    }

    @Override
    void run(Invocation invocation) throws IOException {
        invocation.change(
                false, table -> invocation.report(invocation.generations(table).repair()));
    }
}
