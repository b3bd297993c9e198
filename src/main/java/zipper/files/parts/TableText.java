package zipper.files.parts;

import static java.util.Objects.requireNonNullElse;
import static zipper.history.Period.DAWN;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.files.store.PartFile;
import zipper.ledger.Contents;
import zipper.machine.Host;
import zipper.rows.FileLines;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.settings.Format;
import zipper.settings.TableSettings;
import zipper.spill.Pipeline;
import zipper.text.Dialect;
import zipper.text.Heading;
import zipper.text.Printer;
import zipper.text.RecordCutter;
import zipper.text.SkippedLines;
import zipper.text.Utf8;

/** A table's files, or the lack of any, read as text. */
public final class TableText implements Closeable {
    /** A table's row may be longer than the input's by its dates. */
    static final int LONGEST_RECORD = RecordCutter.LONGEST_RECORD + (64 << 10);

    private static final int MOST_HELD = 200;

    private final @Nullable List<PartFile> files;
    public final TableSettings settings;
    private final Host host;
    private final List<String> recordedColumns;
    public final FileLines places = new FileLines();
    private @Nullable Head head;

    /** What comes before a file's first row, and the line ending that it uses. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Head(Layout layout, byte[] bytes, int nextLine, String lineEnding) {}

    /** {@code recordedColumns} are the ledger's, if it has any: a folder may have no file to show them. */
    public TableText(@Nullable List<PartFile> files, List<String> recordedColumns, TableSettings settings, Host host) {
        this.files = files;
        this.recordedColumns = recordedColumns;
        this.settings = settings;
        this.host = host;
        files().forEach(file -> places.add(name(file)));
    }

    TableText with(List<PartFile> others, Layout layout) {
        return new TableText(others, layout.columns(), settings, host);
    }

    private String name(PartFile file) {
        return file.name.isEmpty() ? settings.name() : settings.name() + "/" + file.name;
    }

    static Dialect dialect(TableSettings settings) {
        return Dialect.of(settings.format(), settings.delimiter());
    }

    public static Printer printer(TableSettings settings) {
        return new Printer(dialect(settings), settings.nullMarker(), settings.quotesEmpty());
    }

    public List<PartFile> files() {
        return requireNonNullElse(files, List.of());
    }

    public boolean exists() {
        return files != null;
    }

    public long size() {
        return exists() ? files().stream().mapToLong(file -> file.size).sum() : -1;
    }

    public Contents contents() throws IOException {
        return PartFile.contents(files);
    }

    public Layout layout() throws IOException {
        return head().layout();
    }

    /** That of the open partition, since a night opens no other. */
    public Head head() throws IOException {
        if (head == null) {
            PartFile model = files().stream()
                    .filter(file -> file.name.isEmpty()
                            || (file.size > 0
                                    && (file.partition.equals(settings.openPartition()) || recordedColumns.isEmpty())))
                    .max(Comparator.comparing(file -> file.partition.equals(settings.openPartition())))
                    .orElse(null);
            if (model == null && (settings.format() == Format.HIVE || !recordedColumns.isEmpty())) {
                head = new Head(
                        new Layout(settings, settings.format() == Format.HIVE ? settings.columns() : recordedColumns),
                        new byte[0],
                        1,
                        "\n");
            } else {
                PartFile file = model == null ? files().get(0) : model;
                try (InputStream in = file.read()) {
                    head = readHead(name(file), in.readNBytes(Heading.SEARCHED_BYTES));
                }
            }
        }
        return head;
    }

    private Head readHead(String file, byte[] first) {
        if (settings.format() == Format.HIVE) {
            Layout layout = head == null ? new Layout(settings, settings.columns()) : head.layout();
            return new Head(layout, Arrays.copyOf(first, Utf8.markLength(first)), 1, lineEnding(first, 0));
        }
        Heading heading = Heading.first(first, dialect(settings));
        if (heading == null) {
            throw Failure.unsound(
                    file + " does not start with a header.",
                    "Restore it, or delete it if it is empty. For Hive text, set table-format.");
        }
        if (heading.firstInvalidLine(first) > 0) {
            throw notUtf8(file, heading.firstInvalidLine(first));
        }
        List<String> columns = new ArrayList<>(heading.names());
        if (settings.partitionIsEnd()) {
            if (new Names(columns).has(settings.endColumn())) {
                throw Failure.usage(
                        file + " holds " + settings.endColumn() + ", which is partition-column.",
                        "Set partition-column to the column in the partition folders' names, such as dt.");
            }
            columns.add(new Names(columns).positionOf(settings.startColumn()) + 1, settings.endColumn());
        }
        if (head != null && !isLaidOutAs(head.layout(), heading.names())) {
            throw Failure.unsound(
                    file + " has the columns " + Wording.list(heading.names()) + ", unlike the table's other parts.",
                    "Give every part the same header, or import the folder with `zipper init --source`.");
        }
        return new Head(
                head == null ? new Layout(settings, columns) : head.layout(),
                Arrays.copyOf(first, heading.end()),
                Heading.lineAt(first, heading.end()),
                lineEnding(first, Math.max(heading.end() - 2, 0)));
    }

    private static boolean isLaidOutAs(Layout layout, List<String> header) {
        Names names = new Names(header);
        int[] columns = layout.inFiles();
        return header.size() == columns.length
                && IntStream.range(0, columns.length)
                        .allMatch(i -> names.positionOf(layout.columns().get(columns[i])) == i);
    }

    private static String lineEnding(byte[] bytes, int from) {
        int i = SkippedLines.endOfLine(bytes, from, bytes.length);
        if (i == bytes.length || bytes[i] == '\n' || i + 1 == Heading.SEARCHED_BYTES) {
            return "\n";
        }
        return i + 1 < bytes.length && bytes[i + 1] == '\n' ? "\r\n" : "\r";
    }

    static Failure notUtf8(String file, long line) {
        return Failure.unsound(
                file + ":" + line + ": these bytes are not UTF-8, and a table must be UTF-8.",
                "Convert or unpack the file, or import it with `zipper init --source` and input-encoding.");
    }

    /** The numbers of the files that may have a version which ends no earlier than this. */
    public BitSet endingFrom(long earliestEnd) throws IOException {
        BitSet wanted = new BitSet();
        for (int number = 0; number < files().size(); number++) {
            wanted.set(number, earliestEnd == DAWN || layout().mayEndFrom(files().get(number).partition, earliestEnd));
        }
        return wanted;
    }

    /** Hands every chunk of rows to a worker that threads share. */
    public void scan(Pipeline.Worker<TableRow> worker) throws IOException {
        scan(endingFrom(DAWN), layout(), () -> worker);
    }

    /** The layout is the table's, or that with columns added at the end. */
    public void scan(BitSet wanted, Layout layout, Supplier<? extends Pipeline.Worker<TableRow>> workers)
            throws IOException {
        // The latest are the likeliest for a writer to replace while a question reads the others.
        int[] numbers = wanted.stream().toArray();
        for (int i = Math.max(numbers.length - MOST_HELD, 0); i < numbers.length && numbers.length > 1; i++) {
            files().get(numbers[i]).hold();
        }
        for (int number : numbers) {
            scan(number, layout, null, workers);
        }
    }

    /** Whether an index would repay its cost. */
    boolean isLarge(int number) {
        return files().get(number).size >= 16L * host.chunkSize();
    }

    /** It finds only the rows at the {@code picked} offsets, if there are any. */
    void scan(
            int number,
            Layout layout,
            @Nullable LongSupplier picked,
            Supplier<? extends Pipeline.Worker<TableRow>> workers)
            throws IOException {
        PartFile file = files().get(number);
        try (InputStream in = host.progress().watch(name(file), file.size, file.read())) {
            byte[] first = in.readNBytes(Heading.SEARCHED_BYTES);
            // Spark leaves such a part for a task that had no rows.
            if (first.length == 0) {
                return;
            }
            Head start = readHead(name(file), first);
            InputStream rows =
                    new SequenceInputStream(new ByteArrayInputStream(first, start.bytes().length, first.length), in);
            RecordCutter cutter = cutter(file, rows, start.nextLine()).startingAt(start.bytes().length);
            work(number, layout, picked == null ? cutter : cutter.finding(picked), workers);
        }
    }

    /** Scans the last rows of a file, from the one at this offset on. Their lines are counted from there. */
    void scanFrom(int number, long offset, Pipeline.Worker<TableRow> worker) throws IOException {
        PartFile file = files().get(number);
        try (InputStream in = file.readFrom(offset)) {
            work(number, layout(), cutter(file, in, 1).startingAt(offset), () -> worker);
        }
    }

    private RecordCutter cutter(PartFile file, InputStream rows, int line) {
        RecordCutter.Options source = new RecordCutter.Options(name(file), LONGEST_RECORD, null);
        return new RecordCutter(rows, dialect(settings), source, line, host.chunkSize());
    }

    private void work(
            int number, Layout layout, RecordCutter cutter, Supplier<? extends Pipeline.Worker<TableRow>> workers)
            throws IOException {
        PartFile file = files().get(number);
        int width = layout().inFiles().length;
        Pipeline.scan(cutter, () -> {
            TableRow row = new TableRow(
                    layout, width, name(file), FileLines.first(number), file.name.isEmpty() ? null : file.partition);
            Pipeline.Worker<TableRow> worker = workers.get();
            return chunk -> worker.work(row.enter(chunk));
        });
    }

    /** Closes the files that the other does not have. */
    public void closeAllBut(TableText other) {
        Set<PartFile> shared = new HashSet<>(other.files());
        files().stream().filter(file -> !shared.contains(file)).forEach(IOUtils::closeQuietly);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(files().toArray(Closeable[]::new));
    }
}
