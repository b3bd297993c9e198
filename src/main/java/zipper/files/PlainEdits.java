package zipper.files;

import static zipper.history.Period.FOREVER;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import zipper.files.parts.ChunkCopy;
import zipper.files.parts.NewRows;
import zipper.files.parts.Rewrite;
import zipper.files.parts.TableRow;
import zipper.files.parts.TableText;
import zipper.history.PlainNight;
import zipper.history.Row;
import zipper.history.Tally;
import zipper.history.Version;
import zipper.input.InputPacker;
import zipper.input.InputRows;
import zipper.local.Change;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.spill.Entry;
import zipper.text.Bytes;
import zipper.text.Printer;
import zipper.text.RecordCutter;

/**
 * Tuned: makes the edits of a {@link PlainNight} on bytes. It decodes only the values that differ or need quotes, and
 * leaves every unusual row to the rule. Each thread has its own.
 */
final class PlainEdits {
    private final PlainNight night;
    private final InputRows input;
    private final Layout layout;
    private final Printer printer;
    private final String openPartition;
    private final int[] business;

    /** What a new row has before each of its values, and after the last: delimiters, and the columns that zipper fills. */
    private final byte[][] between;

    private final Bytes line = new Bytes();

    private PlainEdits(PlainNight night, InputRows input, Rewrite rewrite) {
        this.night = night;
        this.input = input;
        this.layout = rewrite.layout;
        this.printer = TableText.printer(layout.table);
        this.openPartition = layout.partitionOf(FOREVER);
        this.business = layout.business();
        this.between =
                between(rewrite.fields(new Version(new Row(new String[business.length]), night.time(), FOREVER)));
    }

    /** Null if the night is not plain, or each row needs an id or a number of its own. */
    static @Nullable PlainEdits of(Change change, Rewrite rewrite) {
        PlainNight night = change.rule.plainNight();
        return night == null || rewrite.layout.id != Names.ABSENT || rewrite.layout.sequence != Names.ABSENT
                ? null
                : new PlainEdits(night, change.input, rewrite);
    }

    private byte[][] between(Row filled) {
        List<byte[]> pieces = new ArrayList<>();
        Bytes piece = new Bytes();
        int[] columns = layout.inFiles();
        for (int column : columns) {
            if (column != columns[0]) {
                piece.add((byte) layout.table.delimiter());
            }
            if (Arrays.binarySearch(business, column) >= 0) {
                pieces.add(Arrays.copyOf(piece.array(), piece.size()));
                piece.clear();
            } else {
                piece.add(printer.bytesOf(filled.get(column)));
            }
        }
        pieces.add(Arrays.copyOf(piece.array(), piece.size()));
        return pieces.toArray(byte[][]::new);
    }

    /** For a key that has no open row. False if it did nothing. */
    boolean append(Entry listed, NewRows.Lines newRows, Tally tally) {
        if (!print(listed)) {
            return false;
        }
        night.countAdded(tally);
        newRows.add(openPartition, line, 0);
        return true;
    }

    /** For the open row at hand, whose packed values start at that index. False if it did nothing. */
    boolean closeAndAppend(
            TableRow row, Bytes stored, int values, Entry listed, ChunkCopy copy, NewRows.Lines newRows, Tally tally) {
        if (!print(listed) || !countChanged(row.period().from(), stored, values, listed, tally)) {
            return false;
        }
        copy.setEnd(row, night.time());
        newRows.add(openPartition, line, 0);
        return true;
    }

    private boolean countChanged(long openSince, Bytes stored, int values, Entry entry, Tally tally) {
        Bytes listed = entry.bytes();
        @Nullable String[] before = new String[business.length];
        @Nullable String[] after = new String[business.length];
        for (int i = 0, old = values, now = InputPacker.values(entry); i < business.length; i++) {
            int oldEnd = stored.endOfPacked(old);
            int nowEnd = listed.endOfPacked(now);
            if (!stored.hasAt(old, listed, now, nowEnd + 1)) {
                before[i] = stored.valueAt(old, oldEnd);
                after[i] = listed.valueAt(now, nowEnd);
            }
            old = oldEnd + 1;
            now = nowEnd + 1;
        }
        return night.countChanged(openSince, new Row(before), new Row(after), tally);
    }

    /** Writes the new row into {@link #line}. False if the rule may have more to say about it. */
    private boolean print(Entry entry) {
        if (!input.isPlain(entry)) {
            return false;
        }
        Bytes listed = entry.bytes();
        line.clear();
        for (int i = 0, start = InputPacker.values(entry); i < business.length; i++) {
            int end = listed.endOfPacked(start);
            line.add(between[i]);
            if (printer.isBare(listed.array(), start, end)) {
                line.add(listed.array(), start, end);
            } else if (!printDecoded(business[i], listed.valueAt(start, end))) {
                return false;
            }
            start = end + 1;
        }
        line.add(between[business.length]);
        return line.size() < RecordCutter.LONGEST_RECORD;
    }

    private boolean printDecoded(int column, @Nullable String value) {
        line.add(printer.bytesOf(value));
        return layout.objectionTo(column, value) == null;
    }
}
