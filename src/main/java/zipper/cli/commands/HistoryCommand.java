package zipper.cli.commands;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.cli.options.When;
import zipper.cli.terminal.TerminalTable;
import zipper.cli.terminal.TimelineChart;
import zipper.history.Period;
import zipper.history.Row;
import zipper.rows.Layout;

final class HistoryCommand extends Command {

    private static final Option<When> FROM = Option.date("--from", "Leave out versions that ended before this day.");
    private static final Option<When> TO = Option.date("--to", "Leave out versions that start after this day.");

    HistoryCommand() {
        super(
                "history",
                Kind.READS,
                "Show the versions of one key, or of all.",
                "zipper history 3 --from 2015-08-01",
                Flags.KEY,
                FROM,
                TO,
                Flags.COLUMNS,
                Flags.LIMIT);
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        Flags flags = invocation.flags;
        Period period = flags.get(FROM).through(flags.get(TO), invocation.table());
        invocation.askForRows((questions, output) -> {
            questions.warnAbout(period.from(), period.isOpen() ? Period.FOREVER : period.until() - 1);
            Layout layout = questions.layout();
            int[] columns = invocation.outputs().columns(layout, layout.all());
            if (output instanceof TerminalTable table) {
                IntStream.range(0, columns.length)
                        .filter(i -> columns[i] == layout.start || columns[i] == layout.end)
                        .forEach(table::keep);
            }
            if (flags.get(Flags.KEY).isEmpty()) {
                questions.history(period, columns, invocation.outputs().limited(output));
                return;
            }
            List<Row> all = questions.historyOf(Keys.of(flags.get(Flags.KEY), invocation.settings()));
            List<Row> rows = all.stream()
                    .filter(row -> layout.period(row).from() < period.until()
                            && layout.period(row).until() > period.from())
                    .limit(flags.get(Flags.LIMIT))
                    .toList();
            if (output instanceof TerminalTable table && !rows.isEmpty()) {
                new TimelineChart(layout, invocation.settings(), all).draw(rows, columns, table);
            } else {
                output.header(layout.names(columns));
                rows.forEach(row -> output.row(row.select(columns)));
            }
        });
    }
}
