package zipper.files.parts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static zipper.history.Period.DAWN;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import zipper.rows.Layout;
import zipper.text.Bytes;
import zipper.text.Chunk;
import zipper.text.Fields;
import zipper.text.Printer;

/** Copies a chunk of the table byte for byte, but for the rows that are dropped or get another end, named in order. */
public final class ChunkCopy {
    /** In place of an end: the row goes. */
    public static final long DROP = DAWN;

    private final Layout layout;
    private final Printer printer;
    private final byte[] padding;
    private final String now;

    private final Bytes out = new Bytes();
    private Chunk chunk = new Chunk();
    private int copied;
    private int padded;

    /** Nearly all edits of a change set the same end. */
    private @Nullable Ending ending;

    // Of the chunk at hand.
    /** For each edited row, where it started in the file and how many bytes the file grew by there. */
    final Bytes shifts = new Bytes();

    final NewRows.Lines moved;
    boolean edited;
    int touched;
    int gone;

    /** How an end is written: the fields that follow from it, bare and for use inside quotes, and its partition. */
    private final class Ending {
        final long until;
        final String partition;
        final byte[][] bare;
        final byte[][] quoted;

        Ending(TableRow row, long until) {
            this.until = until;
            this.partition = layout.partitionOf(until);
            this.bare = new byte[row.followingEnd.length][];
            this.quoted = new byte[bare.length][];
            for (int i = 0; i < bare.length; i++) {
                int field = row.followingEnd[i];
                String value =
                        field == row.end ? layout.endText(until) : field == row.status ? layout.statusText(until) : now;
                bare[i] = printer.bytesOf(value);
                quoted[i] = Objects.toString(value, layout.table.nullMarker())
                        .replace("\"", "\"\"")
                        .getBytes(UTF_8);
            }
        }
    }

    /** Every row gains {@code addedColumns} NULL fields. */
    ChunkCopy(Layout layout, int addedColumns, NewRows newRows, String now) {
        this.now = now;
        this.moved = newRows.new Lines();
        this.layout = layout;
        this.printer = TableText.printer(layout.table);
        this.padding = (layout.table.delimiter() + layout.table.nullMarker())
                .repeat(addedColumns)
                .getBytes(UTF_8);
    }

    void begin(Chunk next) {
        chunk = next;
        copied = 0;
        padded = 0;
        touched = 0;
        gone = 0;
        edited = padding.length > 0;
        out.clear();
        shifts.clear();
    }

    /**
     * Rewrites the row's end and what follows from it, and keeps their quotes, so that setting the old end gives the old bytes. If
     * that takes it out of its partition, it joins the new rows.
     */
    public void setEnd(TableRow row, long until) {
        int record = row.record();
        copyTo(chunk.start(record));
        int start = out.size();
        edited = true;
        touched++;
        if (until == DROP || !rewriteEnd(row, until, start)) {
            copied = chunk.afterLineEnding(record);
            padded = record + 1;
            gone++;
        }
        shifts.addLong(chunk.offset() + chunk.start(record));
        shifts.addLong(out.size() - start - (long) (copied - chunk.start(record)));
    }

    /** Whether the row, whose copy starts at that index, stays in its partition. */
    private boolean rewriteEnd(TableRow row, long until, int start) {
        Ending next = ending == null || ending.until != until ? new Ending(row, until) : ending;
        ending = next;
        Fields fields = row.fields();
        for (int i = 0; i < row.followingEnd.length; i++) {
            int field = row.followingEnd[i];
            copyTo(fields.start(field));
            out.add(fields.isQuoted(field) ? next.quoted[i] : next.bare[i]);
            copied = fields.end(field);
        }
        if (!row.leavesPartition(until)) {
            return true;
        }
        padRowsEndingBefore(chunk.end(row.record()) + 1);
        copyTo(chunk.end(row.record()));
        moved.add(next.partition, out, start);
        out.truncate(start);
        return false;
    }

    Bytes finish() {
        padRowsEndingBefore(chunk.size() + 1);
        copyTo(chunk.size());
        return out;
    }

    private void copyTo(int position) {
        padRowsEndingBefore(position);
        out.add(chunk.bytes(), copied, position);
        copied = position;
    }

    private void padRowsEndingBefore(int position) {
        for (; padding.length > 0 && padded < chunk.count() && chunk.end(padded) < position; padded++) {
            out.add(chunk.bytes(), copied, chunk.end(padded));
            out.add(padding);
            copied = chunk.end(padded);
        }
    }
}
