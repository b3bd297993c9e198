package zipper.cli.terminal;

import java.util.List;
import java.util.stream.Stream;
import zipper.cli.terminal.Cell.Style;
import zipper.engine.Answer;
import zipper.history.Counts;
import zipper.history.Grain;
import zipper.history.Load;
import zipper.history.Row;

/** A line for each load and, on a terminal, a bar for its changes. */
public final class LoadList {
    private static final List<String> COLUMNS = List.of("date", "mode", "added", "changed", "deleted", "unchanged");

    private LoadList() {}

    public static void show(List<Load> loads, Grain grain, Answer output) {
        if (output instanceof TerminalTable table) {
            draw(loads, grain, table);
            return;
        }
        output.header(Stream.concat(COLUMNS.stream(), Stream.of("missed_days")).toList());
        for (int i = 0; i < loads.size(); i++) {
            output.row(new Row(
                    Stream.concat(fields(loads.get(i), grain), Stream.of(Long.toString(missedBefore(loads, i))))
                            .toArray(String[]::new)));
        }
    }

    private static Stream<String> fields(Load load, Grain grain) {
        Counts counts = load.counts();
        return Stream.<Object>of(
                        grain.text(load.time()),
                        load.mode().label(),
                        counts.added(),
                        counts.changed(),
                        counts.deleted(),
                        counts.unchanged())
                .map(String::valueOf);
    }

    private static long missedBefore(List<Load> loads, int i) {
        return i == 0
                ? 0
                : Math.max(
                        Grain.DAY.between(loads.get(i - 1).time(), loads.get(i).time()) - 1, 0);
    }

    private static void draw(List<Load> loads, Grain grain, TerminalTable table) {
        table.header(Stream.concat(COLUMNS.stream(), Stream.of("changes")).toList());
        table.keep(0);
        List<List<Cell>> lines = loads.stream()
                .map(load -> fields(load, grain)
                        .map(field -> Cell.of(field, Style.PLAIN))
                        .toList())
                .toList();
        int width = table.barWidth(lines);
        // The first load adds every key, and would flatten all the others.
        long scale = Math.max(
                loads.stream().skip(1).mapToLong(LoadList::changes).max().orElse(0), width);
        for (int i = 0; i < loads.size(); i++) {
            if (missedBefore(loads, i) > 0) {
                table.cells(List.of(Cell.of("  :", Style.DIM), Cell.of(missedBefore(loads, i) + " missed", Style.RED)));
            }
            Counts counts = loads.get(i).counts();
            long full = Math.max(scale, changes(loads.get(i)));

            Cell bar = Cell.of(bar("+", counts.added(), full, width), Style.GREEN)
                    .plus(bar("~", counts.changed(), full, width), Style.YELLOW)
                    .plus(bar("-", counts.deleted(), full, width), Style.RED);
            table.cells(Stream.concat(lines.get(i).stream(), Stream.of(bar)).toList());
        }
    }

    private static long changes(Load load) {
        return load.counts().added() + load.counts().changed() + load.counts().deleted();
    }

    /** A load has three, and each is rounded up. */
    private static String bar(String mark, long keys, long full, int width) {
        return mark.repeat((int) (full == width ? keys : (keys * (width - 2) + full - 1) / full));
    }
}
