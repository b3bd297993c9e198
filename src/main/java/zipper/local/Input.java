package zipper.local;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Examples;
import zipper.diagnostics.Failure;
import zipper.history.Row;
import zipper.rows.Contest;
import zipper.rows.InputRow;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.settings.Settings;
import zipper.text.Bytes;
import zipper.text.Dialect;

/** An input that has been read: its rows by key, in the table's terms. */
final class Input implements Closeable {
    private final Settings settings;
    private final List<Path> files;
    private final KeyGroups rows;
    private @Nullable Layout layout;
    private List<String> columns = List.of();

    /** An input with no rows yet. {@code layout} is null where the input is to shape a new table. */
    Input(Settings settings, List<Path> files, @Nullable Layout layout, Scratch scratch) {
        this.settings = settings;
        this.files = files;
        this.layout = layout;
        this.rows = new KeyGroups(scratch);
    }

    /** Reads rows of business columns, and keeps one for each key. */
    void readByKey(InputRules rules, Host host) throws IOException {
        if (layout != null) {
            rules.checkUnstored(layout);
            columns = layout.businessColumns();
        }

        new InputReader(settings, rules, host, rows).read(files, columns, header -> {
            layout = layout == null ? rules.newLayout(header) : rules.widen(layout, header);
            columns = layout.businessColumns();
            return columns;
        });
        rows.index();
        if (rows.hasRepeatedKeys()) {
            Examples clashes = new Examples();
            rows.visit(() -> new Referee(clashes));
            Contest.refuseAny(clashes, settings);
        }
    }

    /** Reads every row of a zipper table, with all its columns. */
    void readWhole(InputRules rules, Host host) throws IOException {
        new InputReader(settings, rules, host, rows)
                .read(files, settings.table().columns(), header -> {
                    layout = layout == null ? rules.importedLayout(header) : layout;
                    columns = layout.columns();
                    return columns;
                });
        rows.seal();
    }

    Layout layout() {
        if (layout == null) {
            throw Failure.refused(
                    "the input is empty, without even a header, so it cannot start a table.", "Check the extract.");
        }
        return layout;
    }

    KeyGroups rows() {
        return rows;
    }

    /** Whether the entry lists its key with just these packed values. */
    static boolean hasValues(Entry entry, Bytes values, int from, int to) {
        return !deletes(entry) && entry.bytes().hasAt(entry.payload() + 1, values, from, to);
    }

    private static boolean deletes(Entry entry) {
        return entry.bytes().array()[entry.payload()] != 0;
    }

    /** The entry's row, which the table's format must be able to hold. */
    InputRow row(Entry entry) {
        InputRow row = decode(entry);
        Dialect dialect = TableFile.dialect(settings.table());
        for (int i = 0; i < columns.size() && !row.deletes(); i++) {
            String objection = dialect.objectionTo(row.values().get(i));
            if (objection != null) {
                throw Failure.refused(
                                "the value of " + columns.get(i) + " " + objection + ".",
                                "Correct the value, or keep the table as csv. If it stands for NULL, set input-null.")
                        .at(place(row));
            }
        }
        return row;
    }

    private InputRow decode(Entry entry) {
        @Nullable String[] fields = entry.bytes().unpack(entry.payload() + 1, columns.size() + 1);
        return new InputRow(
                new Row(Arrays.copyOf(fields, columns.size())), deletes(entry), fields[columns.size()], entry.number());
    }

    /** File and line. */
    String place(InputRow row) {
        return fileOf(row) + ":" + lineOf(row);
    }

    private String fileOf(InputRow row) {
        return InputPart.nameOf(files.get((int) (row.place() >>> InputReader.LINE_BITS)));
    }

    private static long lineOf(InputRow row) {
        return row.place() & ((1L << InputReader.LINE_BITS) - 1);
    }

    /** Cuts each repeated key down to its winning row. */
    private final class Referee implements KeyGroups.Visitor {
        private final Examples allClashes;
        private final List<Long> winners = new ArrayList<>();
        private Examples clashes = new Examples();

        Referee(Examples allClashes) {
            this.allClashes = allClashes;
        }

        @Override
        public void visit(Entry entry) {
            if (!entry.hasPrevious()) {
                return;
            }
            Contest contest = new Contest(decode(entry));
            long winner = entry.address();
            while (entry.moveToPrevious()) {
                contest.enter(decode(entry));
                winner = contest.winner().place() == entry.number() ? entry.address() : winner;
            }
            winners.add(winner);
            InputRow rival = contest.refusedRival(settings.rules());
            if (rival != null) {
                InputRow last = contest.winner();
                clashes.add(() -> place(last) + ": key " + layout().describe(layout().keyOf(last.values()))
                        + " is also on " + (fileOf(rival).equals(fileOf(last)) ? "line " + lineOf(rival) : place(rival))
                        + ", " + contest.difference(layout()) + ".");
            }
        }

        @Override
        public void deliver() {
            winners.forEach(rows::keepOnly);
            winners.clear();
            allClashes.addAll(clashes);
            clashes = new Examples();
        }
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }
}
