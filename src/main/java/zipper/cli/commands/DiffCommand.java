package zipper.cli.commands;

import java.io.IOException;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.cli.options.When;
import zipper.settings.Setting;

final class DiffCommand extends Command {
    private static final Option<When> FROM = Option.requiredDate("--from", "The day of the old values.");
    private static final Option<When> TO = Option.requiredDate("--to", "The day of the new values.");

    private static final Option<Boolean> ROWS =
            Option.toggle("Show one line for each key, with all its values.", "--rows");

    DiffCommand() {
        super(
                "diff",
                Kind.READS,
                "Show the net change between two days.",
                "zipper diff --from 2015-08-20 --to 2015-08-21",
                FROM,
                TO,
                ROWS,
                Flags.LIMIT);
    }

    @Override
    Setting.Need need(Flags flags) {
        return Setting.Need.COMPARISON;
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        long from = invocation.get(FROM).last(invocation.table());
        long to = invocation.get(TO).last(invocation.table());
        invocation.askForRows((questions, output) -> {
            questions.warnAbout(from, to);
            questions.diff(from, to, invocation.get(ROWS), invocation.outputs().limited(output));
        });
    }
}
