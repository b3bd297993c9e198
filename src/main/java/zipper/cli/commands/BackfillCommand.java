package zipper.cli.commands;

import java.io.IOException;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.cli.options.When;
import zipper.engine.Backfill;
import zipper.engine.LoadCommands;
import zipper.engine.Report;
import zipper.history.Period;

final class BackfillCommand extends LoadingCommand {
    private static final Option<When> FROM = Option.date("--from", "The first day to load.");
    private static final Option<When> TO = Option.date("--to", "The last day; for a database, yesterday by default.");

    private static final Option<Boolean> AMEND = Option.toggle("Also load the late and the changed inputs.", "--amend");

    BackfillCommand() {
        super(
                "backfill",
                "Merge every input that is later than the last load. It stops at the first refusal. It also names earlier inputs that came late or have changed.",
                "zipper backfill --input 'in/{date}.csv' --to 2015-08-31",
                FROM,
                TO,
                AMEND);
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        Period period = invocation.get(FROM).through(invocation.get(TO), invocation.table());
        invocation.startWith(first -> first.areKnownToInput(period));
        invocation.change(true, committer -> {
            // JSON is one object a load, so none.
            if (new Backfill(LoadCommands.of(committer)).run(period, invocation.get(AMEND), invocation::report) == 0
                    && !invocation.get(Flags.JSON)) {
                invocation.report(Report.plain("backfill", "no input is later than the last load"));
            }
        });
    }
}
