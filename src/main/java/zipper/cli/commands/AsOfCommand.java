package zipper.cli.commands;

import java.io.IOException;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.cli.options.When;

final class AsOfCommand extends Command {
    private static final Option<When> DATE = Option.date("--date", "By default, today.");

    AsOfCommand() {
        super(
                "asof",
                Kind.READS,
                "Show the rows as they stood on a day.",
                "zipper asof --date 2015-08-20 --excel --output orders-0820.csv",
                DATE,
                Flags.COLUMNS,
                Flags.LIMIT);
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        When when = invocation.get(DATE);
        long asked = when.last(invocation.table());
        long time = when.or("today").last(invocation.table());
        invocation.askForRows((questions, output) -> {
            questions.warnAbout(asked);
            Outputs outputs = invocation.outputs();
            questions.asOf(
                    time, outputs.columns(questions.layout(), questions.layout().business()), outputs.limited(output));
        });
    }
}
