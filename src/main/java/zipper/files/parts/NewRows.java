package zipper.files.parts;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.history.Row;
import zipper.local.LocalTable;
import zipper.local.Numbering;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.schema.Numbers;
import zipper.spill.Scratch;
import zipper.spill.Spool;
import zipper.text.Bytes;
import zipper.text.Chunk;
import zipper.text.Printer;
import zipper.text.RecordCutter;

/** The rows that a change adds, by partition, in a heap that grows with neither their number nor the partitions'. */
public final class NewRows implements Closeable {
    private final Layout layout;
    private final int[] inFiles;
    private final byte[] lineEnding;
    private final Spool spool;
    private final Numbering numbering;
    private final int mostWaiting;
    private final Map<String, Bytes> waiting = new HashMap<>();

    /** Where each partition's stretches of the spool start and end. */
    private final Map<String, Bytes> stretches = new HashMap<>();

    private long waitingBytes;
    private long count;

    NewRows(Layout layout, byte[] lineEnding, AtomicLong greatestNumber, Scratch scratch) {
        this.numbering = new Numbering(layout, greatestNumber, scratch);
        this.layout = layout;
        this.inFiles = layout.inFiles();
        this.lineEnding = lineEnding;
        this.spool = new Spool(scratch);
        this.mostWaiting = scratch.memory();
    }

    /** One thread's rows, until it delivers them. */
    public final class Lines implements LocalTable.RowWriter {
        private final Map<String, Bytes> lines = new HashMap<>();
        private @Nullable Printer printer;
        private final Bytes unnumbered = new Bytes();
        private long greatest;
        private int added;

        @Override
        public void addNew(Row fields, long entry) {
            if (layout.sequence == Names.ABSENT) {
                add(fields);
            } else {
                Numbering.pack(fields, entry, unnumbered);
            }
        }

        @Override
        public void add(Row fields) {
            Bytes into =
                    lines.computeIfAbsent(layout.table.partitionOf(fields.get(layout.end)), partition -> new Bytes());
            int start = into.size();
            printer = printer == null ? TableText.printer(layout.table) : printer;
            printer.print(fields.select(inFiles), into);
            greatest = layout.sequence == Names.ABSENT
                    ? 0
                    : Math.max(greatest, Numbers.wholePart(fields.get(layout.sequence)));
            // Half the table's allowance is left for an end and a status that grow later.
            if (into.size() - start > (RecordCutter.LONGEST_RECORD + TableText.LONGEST_RECORD) / 2) {
                throw Failure.refused(
                        "the row of key " + layout.describe(fields.select(layout.key()))
                                + " would be longer than 16 MiB, which is the limit.",
                        "Shorten its values.");
            }
            into.add(lineEnding);
            added++;
        }

        /** Adds the row that these bytes end with. */
        public void add(String partition, Bytes written, int from) {
            Bytes into = lines.computeIfAbsent(partition, any -> new Bytes());
            into.add(written.array(), from, written.size());
            into.add(lineEnding);
            added++;
        }

        @Override
        public void deliver() throws IOException {
            numbering.add(unnumbered, greatest);
            for (Map.Entry<String, Bytes> partition : lines.entrySet()) {
                Bytes earlier = waiting.putIfAbsent(partition.getKey(), partition.getValue());
                if (earlier != null) {
                    earlier.add(
                            partition.getValue().array(),
                            0,
                            partition.getValue().size());
                }
                waitingBytes += partition.getValue().size();
            }
            lines.clear();
            count += added;
            added = 0;
            // Many partitions wait longer, so that their stretches are few.
            if (waitingBytes > Math.min(mostWaiting, (long) waiting.size() * Chunk.USUAL_SIZE)) {
                flush();
            }
        }
    }

    private void flush() throws IOException {
        for (Map.Entry<String, Bytes> partition : waiting.entrySet()) {
            Bytes bounds = stretches.computeIfAbsent(partition.getKey(), any -> new Bytes());
            bounds.addLong(spool.size());
            spool.append(partition.getValue());
            bounds.addLong(spool.size());
        }
        waiting.clear();
        waitingBytes = 0;
    }

    /** Ends the adding, and returns the partitions that gain rows. */
    Set<String> seal() throws IOException {
        Lines numbered = new Lines();
        numbering.release(row -> {
            numbered.add(row);
            numbered.deliver();
        });
        flush();
        spool.seal();
        return stretches.keySet();
    }

    /** How many were delivered. */
    long count() {
        return count;
    }

    void copyTo(OutputStream out, String partition) throws IOException {
        Bytes bounds = requireNonNull(stretches.get(partition));
        for (int i = 0; i < bounds.size(); i += 16) {
            spool.copyTo(out, bounds.longAt(i), bounds.longAt(i + 8));
        }
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(spool, numbering);
    }
}
