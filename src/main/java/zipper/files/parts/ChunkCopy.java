package zipper.files.parts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static zipper.history.Period.DAWN;

import java.util.HashMap;
import java.util.Map;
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
    private final Map<String, byte[]> printed = new HashMap<>();
    private final Bytes out = new Bytes();
    private Chunk chunk = new Chunk();
    private int copied;
    private int padded;

    // Of the chunk at hand.
    final NewRows.Lines moved;
    boolean edited;
    int touched;
    int gone;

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
        if (until != DROP) {
            for (int field : row.followingEnd) {
                replace(
                        row.fields(),
                        field,
                        field == row.end
                                ? layout.endText(until)
                                : field == row.status ? layout.statusText(until) : now);
            }
            if (!row.leavesPartition(until)) {
                return;
            }
            padRowsEndingBefore(chunk.end(record) + 1);
            copyTo(chunk.end(record));
            moved.add(layout.partitionOf(until), out, start);
            out.truncate(start);
        }
        copied = chunk.afterLineEnding(record);
        padded = record + 1;
        gone++;
    }

    private void replace(Fields fields, int field, @Nullable String value) {

        copyTo(fields.start(field));
        if (fields.isQuoted(field)) {
            out.add(Objects.toString(value, layout.table.nullMarker())
                    .replace("\"", "\"\"")
                    .getBytes(UTF_8));
        } else {
            out.add(printed.computeIfAbsent(value, text -> printer.bytesOf(text)));
        }
        copied = fields.end(field);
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
