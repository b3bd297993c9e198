package zipper.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import zipper.diagnostics.Wording;
import zipper.engine.Answer;
import zipper.history.Row;

/** An answer as aligned columns that fit the screen. The first rows set the widths, so that a long answer need not be held. */
public final class TerminalTable implements Answer {
    private static final int MEASURED_ROWS = 1000;
    private static final int MEASURED_CHARACTERS = 1 << 20;
    private static final int GAP = 2;

    /** A column is left out sooner than cut below this, which holds a date. */
    private static final int NARROWEST = 10;

    private static final int WIDEST_BAR = 20;

    private final OutputStream out;
    private final boolean colour;
    private final int screen;
    private final List<List<Cell>> held = new ArrayList<>();
    private final BitSet kept = new BitSet();
    private final BitSet hidden = new BitSet();
    private final Set<String> notes = new LinkedHashSet<>();
    private List<String> names = List.of();
    private List<Integer> favoured = List.of();

    /** Of each column's values; a header is cut before they are. */
    private int[] needed = {};

    private int[] widths = {};
    private long heldCharacters;
    private boolean flowing;

    public TerminalTable(OutputStream out, boolean colour, int screen) {
        this.out = new BufferedOutputStream(out);
        this.colour = colour;
        this.screen = screen;
    }

    @Override
    public void header(List<String> columns) {
        names = columns;
        needed = new int[columns.size()];
    }

    /** This column is cut or left out only after the ordinary ones. */
    public void keep(int column) {
        kept.set(column);
    }

    /** These columns outlast all others, and the first of them the rest. They are cut before a kept one is left out. */
    void favour(List<Integer> columns) {
        favoured = columns;
    }

    /** A line to print under the rows. */
    void note(String text) {
        notes.add(text);
    }

    /** How wide a bar can be beside these rows. */
    int barWidth(List<List<Cell>> rows) {
        int others = IntStream.range(0, names.size() - 1)
                .map(i -> GAP
                        + Math.max(
                                headerWidth(i),
                                rows.stream()
                                        .mapToInt(row -> row.get(i).width())
                                        .max()
                                        .orElse(0)))
                .sum();
        return Math.max(NARROWEST, Math.min(WIDEST_BAR, screen - others));
    }

    private int headerWidth(int column) {
        return Cell.of(names.get(column), Cell.Style.BOLD).width();
    }

    @Override
    public void row(Row row) {
        cells(IntStream.range(0, row.size())
                .mapToObj(i -> Cell.of(row.get(i), Cell.Style.PLAIN))
                .toList());
    }

    void cells(List<Cell> cells) {
        boolean grew = false;
        for (int i = 0; i < cells.size(); i++) {
            int width = cells.get(i).width();
            grew |= width > needed[i];
            needed[i] = Math.max(needed[i], width);
            heldCharacters += width + 1;
        }
        if (flowing) {
            widths = grew ? fitted() : widths;
            print(cells);
            return;
        }
        held.add(cells);
        if (held.size() >= MEASURED_ROWS || heldCharacters > MEASURED_CHARACTERS) {
            release();
        }
    }

    private void release() {
        flowing = true;
        int[] least = IntStream.range(0, needed.length).map(this::least).toArray();
        int total = IntStream.of(least).sum() + GAP * (least.length - 1);
        List<Integer> byWorth = Stream.of(
                        favoured.stream(),
                        Stream.of(0),
                        kept.stream().boxed(),
                        IntStream.range(0, least.length).boxed())
                .flatMap(columns -> columns)
                .filter(column -> column < least.length)
                .distinct()
                .toList();
        for (int place = byWorth.size() - 1; place > 0 && total > screen; place--) {
            int column = byWorth.get(place);
            hidden.set(column);
            total -= least[column] + GAP;
        }
        widths = fitted();
        print(names.stream().map(name -> Cell.of(name, Cell.Style.BOLD)).toList());
        print(IntStream.of(widths)
                .mapToObj(width -> Cell.of("-".repeat(width), Cell.Style.DIM))
                .toList());
        held.forEach(this::print);
        held.clear();
    }

    private int natural(int column) {
        return Math.max(Math.min(Math.max(needed[column], headerWidth(column)), screen), 1);
    }

    private int least(int column) {
        return Math.min(natural(column), Math.max(NARROWEST, kept.get(column) ? needed[column] : 0));
    }

    /** Takes from the column that loses least by it: a header's end first, and then the widest that is not favoured. */
    private int[] fitted() {
        int[] shown =
                IntStream.range(0, needed.length).filter(i -> !hidden.get(i)).toArray();
        int[] fitted = IntStream.range(0, needed.length)
                .map(i -> hidden.get(i) ? 0 : natural(i))
                .toArray();
        Comparator<Integer> bySpare = Comparator.<Integer, Boolean>comparing(i -> fitted[i] > least(i))
                .thenComparing(i -> fitted[i] > needed[i])
                .thenComparing(i -> !favoured.contains(i))
                .thenComparing(i -> fitted[i]);
        for (int excess = IntStream.of(fitted).sum() + GAP * (shown.length - 1) - screen; excess > 0; excess--) {
            fitted[IntStream.of(shown).boxed().max(bySpare).orElseThrow()]--;
        }
        return fitted;
    }

    private void print(List<Cell> cells) {
        StringBuilder line = new StringBuilder();
        for (int i = hidden.nextClearBit(0); i < cells.size(); i = hidden.nextClearBit(i + 1)) {
            line.append(cells.get(i).shown(widths[i], colour)).append(" ".repeat(GAP));
        }
        Uncheck.run(() -> out.write((line.toString().stripTrailing() + "\n").getBytes(UTF_8)));
    }

    @Override
    public void close() throws IOException {
        if (!flowing && !names.isEmpty()) {
            release();
        }
        if (IntStream.range(0, widths.length).anyMatch(i -> hidden.get(i) || needed[i] > widths[i])) {
            note((hidden.isEmpty() ? "Cut" : Wording.count(hidden.cardinality(), "column") + " left out")
                    + " to fit; a pipe or --output gets everything.");
        }
        for (String note : notes) {
            out.write((Cell.of(note, Cell.Style.DIM).shown(screen, colour).stripTrailing() + "\n").getBytes(UTF_8));
        }
        out.close();
    }
}
