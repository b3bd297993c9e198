package zipper.files;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import zipper.files.parts.TableRow;
import zipper.history.Period;
import zipper.history.Row;
import zipper.history.Version;
import zipper.rows.Inspector;
import zipper.rows.KeyMemory;
import zipper.rows.Layout;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.spill.Scratch;
import zipper.text.Cursor;

/** A table's versions by key, and among them the times at which increments listed the key. */
final class VersionGroups implements Closeable {
    private final KeyGroups groups;
    private final Layout layout;
    private final int columns;
    private final boolean hasMarks;

    /** One key's. */
    record Group(List<Version> versions, List<Long> listedAt) {}

    VersionGroups(Scratch scratch, Layout layout, boolean withValues) {
        this.groups = new KeyGroups(scratch);
        this.layout = layout;
        this.hasMarks = withValues && !layout.table().generated().names().isEmpty();
        this.columns = withValues ? layout.business().length : 0;
    }

    /** The number of a version's entry is its place, complemented if it is misfiled. A listing's entry has no payload. */
    void pack(TableRow row, int record, Entries into) {
        Period period = row.period();
        into.begin(row.isMisfiled() ? ~row.place(record) : row.place(record));
        row.packKey(into.bytes());
        into.endKey();
        into.bytes().addLong(period.from());
        into.bytes().addLong(period.until());
        if (columns > 0) {
            row.packValues(into.bytes());
        }
        if (hasMarks) {
            row.packMarks(into.bytes());
        }
        into.end();
    }

    KeyGroups entries() {
        return groups;
    }

    Group read(Entry entry) {
        Group group = new Group(new ArrayList<>(2), new ArrayList<>(0));
        KeyMemory memory = new KeyMemory();
        do {
            Cursor fields = entry.readPayload();
            long number = entry.number();
            if (!fields.hasMore()) {
                group.listedAt.add(number);
            } else if (group.versions.size() == Inspector.MOST_ROWS_PER_KEY) {
                throw new Inspector(layout).tooManyRows(entry.key(layout.key().length));
            } else {
                Period period = new Period(fields.nextLong(), fields.nextLong());
                Row values = fields.nextRow(columns);
                group.versions.add(new Version(
                        group.versions.size() < 2 ? values : memory.hold(values, layout),
                        period,
                        Math.max(number, ~number),
                        number < 0,
                        hasMarks ? fields.nextRow(2) : Version.UNMARKED));
            }
        } while (entry.moveToPrevious());
        return group;
    }

    @Override
    public void close() throws IOException {
        groups.close();
    }
}
