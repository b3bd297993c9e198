package zipper.cli.commands;

import java.io.IOException;
import zipper.cli.options.Option;
import zipper.cli.options.When;
import zipper.engine.LoadCommands;
import zipper.history.Period;

final class MergeCommand extends LoadingCommand {
    private static final Option<When> DATE = Option.requiredDate(
            "--date",
            "Such as 2015-08-21, 20150821 or yesterday. If date-format has a time, also '2015-08-21 14:00' or now.");
    private static final Option<Boolean> AMEND =
            Option.toggle("Replace that day's load, or add a missed one. Later loads are kept.", "--amend");

    MergeCommand() {
        super(
                "merge",
                "Load one day's input. Changed and deleted keys are closed, and new versions are appended. Running it again with the same input changes nothing.",
                "zipper merge --date 2015-08-21 --input orders-0821.csv",
                DATE,
                AMEND);
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        long time = invocation.get(DATE).first(invocation.table());
        boolean amend = invocation.get(AMEND);
        invocation.startWith(first -> first.areKnownToInput(Period.through(time, time)));
        invocation.change(
                true, committer -> invocation.report(LoadCommands.of(committer).merge(time, amend)));
    }
}
