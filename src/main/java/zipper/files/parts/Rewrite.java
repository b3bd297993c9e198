package zipper.files.parts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static zipper.history.Period.DAWN;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.engine.Staged;
import zipper.files.store.DiskStore;
import zipper.files.store.PartFile;
import zipper.files.store.StagedFile;
import zipper.files.store.Staging;
import zipper.history.Row;
import zipper.history.Version;
import zipper.rows.Layout;
import zipper.rows.Partitions;
import zipper.settings.Format;
import zipper.settings.TableSettings;
import zipper.text.Bytes;
import zipper.text.Heading;
import zipper.text.Printer;

/**
 * Stages the next table. A partition that changes becomes one part: its old bytes with some rows edited, and then its
 * new rows. A table in one file is one partition, which stays even if it is empty.
 */
public final class Rewrite implements Closeable {
    /** Decides what becomes of a chunk's rows, and returns what hands on its other results. Each thread has its own. */
    public interface Editor {
        IORunnable edit(TableRow row, ChunkCopy copy) throws IOException;
    }

    private static final class Partition {
        final List<Integer> files = new ArrayList<>(1);

        @Nullable
        StagedFile out;

        boolean changed;
        boolean hasRows;
    }

    public final NewRows newRows;
    /** For {@code loaded-at-column}. */
    private final String now;

    private final TableText table;
    public final Layout layout;
    private final TableSettings settings;
    private final Staging staging;
    private final byte[] lineEnding;
    private final byte[] head;
    private final Map<String, Partition> partitions = new HashMap<>();
    private final Set<String> read = new HashSet<>();
    private @Nullable PickedRows picked;
    private long touched;
    private long gone;

    /** The layout is the table's, or that with columns added at the end. */
    public Rewrite(TableText table, Layout layout, DiskStore store, AtomicLong greatestNumber) throws IOException {
        this.now = layout.now();
        this.table = table;
        this.layout = layout;
        this.settings = layout.table;
        this.staging = store.staging;
        this.lineEnding = (table.exists() ? table.head().lineEnding() : "\n").getBytes(UTF_8);
        this.head = head();
        this.newRows = new NewRows(layout, lineEnding, greatestNumber, store.scratch);
        for (int number = 0; number < table.files().size(); number++) {
            partition(table.files().get(number).partition).files.add(number);
        }
    }

    private Partition partition(String value) {
        return partitions.computeIfAbsent(value, any -> new Partition());
    }

    /** The whole row that stores a version. */
    public Row fields(Version version) {
        return layout.fields(version, now);
    }

    /** How many columns the table gains. */
    public int addedColumns() throws IOException {
        return layout.columns().size()
                - (table.exists() ? table.layout().columns().size() : 0);
    }

    /** Edits the partitions of the files with these numbers, and all others too if they gain a column. */
    public void editOldRows(BitSet wanted, Supplier<? extends Editor> editors) throws IOException {
        for (int number :
                (addedColumns() > 0 ? table.endingFrom(DAWN) : wanted).stream().toArray()) {
            String value = table.files().get(number).partition;
            if (partition(value).out == null) {
                begin(value, editors).close();
            }
        }
    }

    /** From now on, only these rows of the open partition's one file are shown to an editor. Null shows them all. */
    public void editOnly(@Nullable PickedRows rows) {
        picked = rows;
    }

    private boolean isOpen(String partition) {
        return settings.partitionColumn() == null || partition.equals(settings.openPartition());
    }

    private StagedFile begin(String value, Supplier<? extends Editor> editors) throws IOException {
        Partition partition = partition(value);
        PickedRows only = isOpen(value) ? picked : null;
        StagedFile out = isOpen(value) ? staging.create() : staging.createOneOfMany();
        partition.out = out;
        partition.changed = addedColumns() > 0;
        out.write(head);
        int added = addedColumns();
        for (int number : partition.files) {
            if (table.files().size() > 1) {
                endLine(out);
            }
            read.add(table.files().get(number).name);
            table.scan(number, layout, only == null ? null : only.offsets(), () -> {
                Editor editor = editors.get();
                ChunkCopy copy = new ChunkCopy(layout, added, newRows, now);
                return row -> {
                    copy.begin(row.chunk());
                    IORunnable results = editor.edit(row, copy);
                    Bytes bytes = copy.finish();
                    return () -> {
                        bytes.writeTo(out);
                        partition.changed |= copy.edited;
                        touched += copy.touched;
                        gone += copy.gone;
                        partition.hasRows |= copy.gone < row.chunk().count();
                        copy.moved.deliver();
                        results.run();
                        if (only != null) {
                            only.shifts.append(copy.shifts);
                        }
                    };
                };
            });
        }
        partition.hasRows |= only != null && only.open > gone;
        return out;
    }

    /** A file may end without a line break, and a table that has only its header may too. */
    private void endLine(StagedFile out) throws IOException {
        if (!out.endsWithLineBreak() && (settings.format() == Format.CSV || out.size() > head.length)) {
            out.write(lineEnding);
        }
    }

    private byte[] head() throws IOException {
        byte[] old = table.exists() ? table.head().bytes() : new byte[0];
        if (settings.format() == Format.HIVE || (old.length > 0 && addedColumns() == 0)) {
            return old;
        }
        int end = old.length;
        while (end > 0 && (old[end - 1] == '\n' || old[end - 1] == '\r')) {
            end--;
        }
        Bytes header = new Bytes();
        header.add(old, 0, end);
        if (end > 0) {
            header.add((byte) settings.delimiter());
        }
        Stream<String> names = IntStream.of(layout.inFiles())
                .mapToObj(layout.columns()::get)
                .skip(end > 0 ? layout.inFiles().length - addedColumns() : 0);
        new Printer(TableText.dialect(settings)).print(new Row(names.toArray(String[]::new)), header);
        header.add(lineEnding);
        if (header.size() >= Heading.SEARCHED_BYTES) {
            throw Failure.refused(
                    "the table's header would be longer than 1 MiB, which is the limit.",
                    "Shorten the columns' names.");
        }
        return Arrays.copyOf(header.array(), header.size());
    }

    /** Appends the new rows, and gives the table as it is staged. */
    public TableText finish() throws IOException {
        Supplier<Editor> unedited = () -> (row, copy) -> () -> {};
        for (String value : newRows.seal()) {
            Partition partition = partition(value);
            try (StagedFile out = partition.out == null ? begin(value, unedited) : partition.out) {
                endLine(out);
                if (picked != null && isOpen(value)) {
                    picked.appendedAt = out.size();
                }
                newRows.copyTo(out, value);
            }
            partition.changed = true;
            partition.hasRows = true;
        }
        String column = settings.partitionColumn();
        if (column == null && partitions.isEmpty()) {
            begin("", unedited);
        }
        List<PartFile> files = new ArrayList<>();
        for (Map.Entry<String, Partition> entry : partitions.entrySet()) {
            Partition partition = entry.getValue();
            if (partition.out == null || !partition.changed) {
                partition.files.forEach(number -> files.add(table.files().get(number)));
            } else if (column == null || partition.hasRows) {
                String name = column == null
                        ? ""
                        : Partitions.name(column, entry.getKey()) + "/part-00000"
                                + (settings.format() == Format.CSV ? ".csv" : "");
                files.add(staging.add(name, entry.getKey(), partition.out));
                partition.out = null;
            }
        }
        files.sort(Comparator.comparing(file -> file.name));
        return table.with(files, layout);
    }

    /** Once it is finished. */
    public Staged.Applied applied() {
        return new Staged.Applied(touched, newRows.count() - gone, read);
    }

    @Override
    public void close() throws IOException {
        newRows.close();
        for (Partition partition : partitions.values()) {
            if (partition.out != null) {
                partition.out.discard();
            }
        }
    }
}
