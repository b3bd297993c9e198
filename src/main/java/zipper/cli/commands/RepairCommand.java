package zipper.cli.commands;

import java.io.IOException;
import zipper.engine.Repair;

final class RepairCommand extends Command {

    RepairCommand() {
        super(
                "repair",
                Kind.WRITES,
                "Mend what verify finds, and accept the table into the ledger. Versions that cover no day go, a later start ends every earlier version, and of equal starts the later row stays. undo brings the faulty file back.",
                "zipper repair --dry-run");
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        invocation.warnOfInput();
        invocation.change(
                false,
                committer -> invocation.report(new Repair(committer, invocation.settings(), invocation.force()).run()));
    }
}
