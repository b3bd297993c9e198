package zipper.cli;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Census;

final class VerifyCommand extends Command {
    VerifyCommand() {
        super(
                "verify",
                Kind.READS,
                "List the table's faults; exit 5 if it has any.",
                "zipper verify --table orders.csv --key orderid");
    }

    @Override
    String details() {
        return "It works on any zipper table, with or without a ledger.";
    }

    @Override
    void run(Invocation invocation) throws IOException {
        AtomicReference<String> verdict = new AtomicReference<>();
        invocation.ask((questions, output) -> {
            try {
                Census census = questions.verify(output);
                verdict.set("No faults; " + census.open() + " open of " + Wording.count(census.rows(), "row") + ".");
            } catch (Stdout.ClosedPipe whileListingFaults) {
                throw Failure.unsound(
                        "the table has faults.", "`zipper repair --dry-run` shows what a repair would do.");
            }
        });
        if (invocation.surroundings().isTerminal("stderr")) {
            invocation.surroundings().err().println(verdict.get());
        }
    }
}
