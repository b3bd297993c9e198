package zipper.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;

final class RollbackCommand extends Command {
    RollbackCommand() {
        super("rollback", Kind.WRITES, "Take out every load after a day.", "zipper rollback --to 2015-08-20");
    }

    @Override
    List<ArgSpec> arguments() {
        return List.of(Flags.requiredDate("--to", "The last day that stays."));
    }

    @Override
    void run(Invocation invocation) throws IOException {
        int day = invocation.flags().day("--to");
        invocation.change(
                false, table -> invocation.report(invocation.loads(table).rollback(day)));
    }
}
