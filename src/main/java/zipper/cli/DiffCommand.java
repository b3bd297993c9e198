package zipper.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;

final class DiffCommand extends Command {
    DiffCommand() {
        super(
                "diff",
                Kind.READS,
                "Show the net change between two days.",
                "zipper diff --from 2015-08-20 --to 2015-08-21");
    }

    @Override
    List<ArgSpec> arguments() {
        return List.of(
                Flags.requiredDate("--from", "The day of the old values."),
                Flags.requiredDate("--to", "The day of the new values."));
    }

    @Override
    void run(Invocation invocation) throws IOException {
        int from = invocation.flags().day("--from");
        int to = invocation.flags().day("--to");
        invocation.ask((questions, output) -> {
            questions.warnAbout(from, to);
            questions.diff(from, to, output);
        });
    }
}
