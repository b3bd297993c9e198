package zipper.cli;

import static zipper.history.Days.FOREVER;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;
import zipper.engine.Report;

final class BackfillCommand extends Command {
    BackfillCommand() {
        super(
                "backfill",
                Kind.WRITES,
                "Merge every input that is later than the last load.",
                "zipper backfill --input 'in/{date}.csv' --to 2015-08-31");
    }

    @Override
    String details() {
        return "Each is a merge of its own, in date order. It stops at the first refusal, and keeps what went before.";
    }

    @Override
    List<ArgSpec> arguments() {
        return List.of(Flags.date("--from", "The first day to load."), Flags.date("--to", "The last day to load."));
    }

    @Override
    void run(Invocation invocation) throws IOException {
        Flags flags = invocation.flags();
        flags.checkPeriod();
        invocation.change(true, table -> {
            int loaded = invocation
                    .loads(table)
                    .backfill(flags.day("--from"), flags.day("--to", FOREVER), invocation::report);
            // JSON is one object a load, so none.
            if (loaded == 0 && !flags.isOn("--json")) {
                invocation.report(Report.plain("backfill", "no input is later than the last load"));
            }
        });
    }
}
