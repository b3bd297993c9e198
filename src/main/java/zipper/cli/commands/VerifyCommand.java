package zipper.cli.commands;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import zipper.cli.terminal.Stdout;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.engine.Questions;
import zipper.history.Census;
import zipper.schema.Schema;

final class VerifyCommand extends Command {

    VerifyCommand() {
        super(
                "verify",
                Kind.READS,
                "List the table's faults; exit 5 if it has any. It works on any zipper table, with or without a ledger.",
                "zipper verify --table orders.csv --key orderid");
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        AtomicReference<Questions.@Nullable Verdict> found = new AtomicReference<>();
        try {
            invocation.ask(Schema.ofCounts("line"), (questions, output) -> found.set(questions.verify(output)));
        } catch (Stdout.ClosedPipe nobodyReads) {
            Log.detail("the list of faults is cut short");
        }
        // Only faults fill a pipe before the verdict is reached.
        Questions.Verdict verdict = found.get();
        if (verdict == null) {
            throw Failure.unsound("the table has faults.", "`zipper repair --dry-run` shows what a repair would do.");
        }
        if (verdict.objection() != null) {
            throw verdict.objection();
        }
        if (invocation.environment.isTerminal("stderr")) {
            Census census = verdict.census();
            invocation
                    .environment
                    .err()
                    .println("No faults; " + census.open() + " open of " + Wording.count(census.rows(), "row") + ".");
        }
    }
}
