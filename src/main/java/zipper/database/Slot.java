package zipper.database;

import java.util.ArrayList;
import java.util.List;
import zipper.history.Row;
import zipper.text.Bytes;
import zipper.text.Cursor;

/**
 * What a change does to the rows that have one key and one start. Only a faulty table has more than one there.
 *
 * @param identity their key and start, as they are stored
 * @param isFresh whether the new row is one that the database has never had, so that it fills its own columns
 */
record Slot(Row identity, List<Row> before, List<Row> after, boolean isFresh) {

    boolean isUpdate() {
        return before.size() == 1 && after.size() == 1;
    }

    /** Behind its length. */
    void pack(Bytes into) {
        int start = into.extend(Long.BYTES);
        into.addLong(before.size());
        into.addLong(isFresh ? -1 : after.size());
        into.pack(identity);
        before.forEach(into::pack);
        after.forEach(into::pack);
        into.setLong(start, into.size() - start);
    }

    static Slot unpack(Bytes packed, Shape shape) {
        Cursor fields = new Cursor(packed, Long.BYTES);
        long before = fields.nextLong();
        long after = fields.nextLong();
        return new Slot(
                fields.nextRow(shape.identity.length),
                rows(fields, before, shape.columns.size()),
                rows(fields, Math.abs(after), shape.columns.size()),
                after < 0);
    }

    static List<Row> rows(Cursor fields, long count, int columns) {
        List<Row> rows = new ArrayList<>(1);
        for (int i = 0; i < count; i++) {
            rows.add(fields.nextRow(columns));
        }
        return rows;
    }
}
