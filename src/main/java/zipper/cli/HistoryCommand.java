package zipper.cli;

import static zipper.history.Days.FOREVER;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import zipper.cli.TerminalTable.Cell;
import zipper.cli.TerminalTable.Style;
import zipper.history.Row;
import zipper.rows.Layout;

final class HistoryCommand extends Command {
    private static final int TIMELINE_WIDTH = 20;

    HistoryCommand() {
        super("history", Kind.READS, "Show the versions of one key, or of all.", "zipper history 3 --from 2015-08-01");
    }

    @Override
    List<ArgSpec> arguments() {
        return List.of(
                Flags.words(
                                "KEY-PART...",
                                "0..*",
                                "One value for each key column. Put -- before one that starts with a dash.")
                        .toBuilder()
                        .hideParamSyntax(true)
                        .build(),
                Flags.date("--from", "Leave out versions that ended before this day."),
                Flags.date("--to", "Leave out versions that start after this day."));
    }

    @Override
    void run(Invocation invocation) throws IOException {
        Flags flags = invocation.flags();
        flags.checkPeriod();
        int from = flags.day("--from");
        int to = flags.day("--to", FOREVER);
        int until = to == FOREVER ? FOREVER : to + 1;
        invocation.ask((questions, output) -> {
            questions.warnAbout(from, to);
            if (flags.words().isEmpty()) {
                questions.history(from, until, output);
                return;
            }
            List<Row> rows = questions.historyOf(flags.words(), from, until);
            if (output instanceof TerminalTable table && !rows.isEmpty()) {
                draw(rows, questions.layout(), table);
            } else {
                output.header(questions.layout().columns());
                rows.forEach(output::row);
            }
        });
    }

    /** Each version with a bar for its days, and a star on the cells that differ from the version before. */
    private static void draw(List<Row> rows, Layout layout, TerminalTable table) {
        int first = layout.from(rows.get(0).get(layout.start()));
        Row latest = rows.get(rows.size() - 1);
        int lastUntil = layout.until(latest.get(layout.end()));
        int lastFrom = layout.from(latest.get(layout.start()));
        // An open version has no length, so it gets a quarter of the closed ones'.
        int end =
                Math.max(lastUntil == FOREVER ? lastFrom + Math.max((lastFrom - first) / 4, 1) : lastUntil, first + 1);
        int[] business = layout.business();
        table.header(
                Stream.concat(layout.columns().stream(), Stream.of("timeline")).toList());
        Row previous = rows.get(0);
        for (Row row : rows) {
            List<Cell> cells = new ArrayList<>();
            for (int i = 0; i < row.size(); i++) {
                boolean changed = Arrays.binarySearch(business, i) >= 0 && row.differsIn(i, previous);
                cells.add(
                        changed
                                ? table.cell("*" + Objects.toString(row.get(i), ""), Style.YELLOW)
                                : table.cell(row.get(i), Style.PLAIN));
            }
            int until = layout.until(row.get(layout.end()));
            int left = Math.min(position(layout.from(row.get(layout.start())), first, end), TIMELINE_WIDTH - 1);
            int right = Math.max(position(Math.min(until, end), first, end), left + 1);
            String bar = "█".repeat(right - left - 1) + (until == FOREVER ? "▶" : "█");
            cells.add(table.cell("·".repeat(left), Style.DIM)
                    .plus(table.cell(bar, until == FOREVER ? Style.GREEN : Style.CYAN))
                    .plus(table.cell("·".repeat(TIMELINE_WIDTH - right), Style.DIM)));
            table.cells(cells);
            previous = row;
        }
    }

    private static int position(int day, int first, int end) {
        return (int) ((long) (day - first) * TIMELINE_WIDTH / (end - first));
    }
}
