package zipper.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;

final class RevertCommand extends Command {
    RevertCommand() {
        super(
                "revert",
                Kind.WRITES,
                "Take out one day's load, and keep the later ones.",
                "zipper revert --date 2015-08-21 --dry-run");
    }

    @Override
    List<ArgSpec> arguments() {
        return List.of(Flags.requiredDate("--date", "The load's day."));
    }

    @Override
    void run(Invocation invocation) throws IOException {
        int day = invocation.flags().day("--date");
        invocation.change(
                false, table -> invocation.report(invocation.loads(table).revert(day)));
    }
}
