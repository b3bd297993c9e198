package zipper.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;

final class MergeCommand extends Command {
    MergeCommand() {
        super("merge", Kind.WRITES, "Load one day's input.", "zipper merge --date 2015-08-21 --input orders-0821.csv");
    }

    @Override
    String details() {
        return "Changed and deleted keys are closed, and new versions are appended. Running it again with the same input changes nothing.";
    }

    @Override
    List<ArgSpec> arguments() {
        return List.of(
                Flags.requiredDate("--date", "Such as 2015-08-21, 20150821 or yesterday."),
                Flags.toggle("Replace that day's load, or add a missed one. Later loads are kept.", "--amend"));
    }

    @Override
    void run(Invocation invocation) throws IOException {
        int day = invocation.flags().day("--date");
        invocation.change(
                true,
                table -> invocation.report(
                        invocation.loads(table).merge(day, invocation.flags().isOn("--amend"))));
    }
}
