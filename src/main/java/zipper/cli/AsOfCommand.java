package zipper.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;
import zipper.history.Days;
import zipper.settings.Dates;

final class AsOfCommand extends Command {
    AsOfCommand() {
        super(
                "asof",
                Kind.READS,
                "Show the rows as they stood on a day.",
                "zipper asof --date 2015-08-20 --excel --output orders-0820.csv");
    }

    @Override
    List<ArgSpec> arguments() {
        return List.of(Flags.date("--date", "By default, today."));
    }

    @Override
    void run(Invocation invocation) throws IOException {
        int day = invocation.flags().day("--date");
        invocation.ask((questions, output) -> {
            questions.warnAbout(day);
            questions.asOf(day == Days.DAWN ? Dates.today() : day, output);
        });
    }
}
