package zipper.cli.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import zipper.cli.terminal.Cell.Style;
import zipper.history.Comparison;
import zipper.history.Grain;
import zipper.history.Matching;
import zipper.history.Period;
import zipper.history.Row;
import zipper.history.Unchanged;
import zipper.rows.Layout;
import zipper.rows.MatchingRules;
import zipper.schema.Names;
import zipper.settings.Settings;

/** One key's versions, each with a bar for its period and a star on the tracked cells that differ from the one before. */
public final class TimelineChart {
    private final Layout layout;
    private final Set<Long> starts;
    private final Comparison comparison;
    private final Names untracked;

    /** All the key's rows tell an end that is a deletion from one whose successor is not shown. */
    public TimelineChart(Layout layout, Settings settings, List<Row> all) {
        Matching matching = new MatchingRules(settings).of(layout, Unchanged.SKIP);
        List<String> names = layout.businessColumns();
        this.layout = layout;
        this.comparison = matching.tracked(new Comparison.Columns(names, names.size(), settings.spelling()));
        // An event's time differs in every version, and opens none by itself.
        this.untracked = new Names(Stream.concat(
                        matching.ignored().stream(),
                        Stream.ofNullable(settings.table().startsAt()))
                .toList());
        this.starts = all.stream().map(row -> layout.period(row).from()).collect(Collectors.toSet());
    }

    public void draw(List<Row> rows, int[] columns, TerminalTable table) {
        table.header(Stream.concat(layout.names(columns).stream(), Stream.of("timeline"))
                .toList());
        table.keep(columns.length);
        List<Set<Integer>> changes = IntStream.range(0, rows.size())
                .mapToObj(i -> changed(rows.get(Math.max(i - 1, 0)), rows.get(i)))
                .toList();
        table.favour(telling(columns, changes));
        List<List<Cell>> lines = IntStream.range(0, rows.size())
                .mapToObj(i -> cells(rows.get(i), changes.get(i), columns))
                .toList();
        Grain grain = layout.table.grain();
        long first = layout.period(rows.get(0)).from();
        Period last = layout.period(rows.get(rows.size() - 1));
        int width = table.barWidth(lines);
        int scale = isDeleted(last) ? width - 1 : width;
        long closed = grain.between(first, last.isOpen() ? last.from() : last.until());
        // An open version has no length, so it gets a quarter of the closed ones'.
        long length = Math.max(closed + (last.isOpen() ? Math.max(closed / 4, 1) : 0), 1);
        for (int i = 0; i < rows.size(); i++) {
            Period period = layout.period(rows.get(i));
            String mark = isDeleted(period) ? "×" : "";
            int most = width - mark.length();
            int left = (int) Math.min((double) grain.between(first, period.from()) * scale / length, most - 1);
            long units = period.isOpen() ? length : Math.min(grain.between(first, period.until()), length);
            int right = (int) Math.min(Math.max((double) units * scale / length, left + 1), most);
            Cell bar = Cell.of("·".repeat(left), Style.DIM)
                    .plus(
                            "█".repeat(right - left - 1) + (period.isOpen() ? "▶" : "█"),
                            period.isOpen() ? Style.GREEN : Style.CYAN)
                    .plus(mark, Style.RED)
                    .plus("·".repeat(most - right), Style.DIM);
            table.cells(Stream.concat(lines.get(i).stream(), Stream.of(bar)).toList());
            if (!mark.isEmpty()) {
                table.note("× deleted");
            }
        }
    }

    private boolean isDeleted(Period period) {
        return !period.isOpen() && !starts.contains(period.until());
    }

    /** The table's columns in which a tracked value differs. */
    private Set<Integer> changed(Row previous, Row row) {
        int[] business = layout.business();
        Row before = previous.select(business);
        Row after = row.select(business);
        return IntStream.range(0, business.length)
                .filter(i -> comparison.differsIn(i, before, after))
                .mapToObj(i -> business[i])
                .filter(column -> !untracked.has(layout.columns().get(column)))
                .collect(Collectors.toSet());
    }

    /** The places of the columns that changed. The start comes second, or many changes would leave no date. */
    private List<Integer> telling(int[] columns, List<Set<Integer>> changes) {
        List<Integer> places = IntStream.range(0, columns.length)
                .filter(i -> changes.stream().anyMatch(changed -> changed.contains(columns[i])))
                .boxed()
                .collect(Collectors.toCollection(ArrayList::new));
        IntStream.range(0, columns.length)
                .filter(i -> columns[i] == layout.start)
                .forEach(start -> places.add(Math.min(places.size(), 1), start));
        return places;
    }

    private static List<Cell> cells(Row row, Set<Integer> changed, int[] columns) {
        return IntStream.of(columns)
                .mapToObj(i -> changed.contains(i)
                        ? Cell.of("*" + Objects.toString(row.get(i), ""), Style.YELLOW)
                        : Cell.of(row.get(i), Style.PLAIN))
                .toList();
    }
}
