package zipper.database;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.database.dialect.Column;
import zipper.diagnostics.Failure;
import zipper.history.Row;
import zipper.ledger.Fingerprint;
import zipper.ledger.Ledger;
import zipper.local.KeyFiles;
import zipper.schema.Names;
import zipper.spill.Scratch;
import zipper.text.Bytes;
import zipper.text.Cursor;

/**
 * The ledger's file from which undo takes a change back. Its first record names the columns. Each other has an identity,
 * the fingerprint of the rows that the change left there, and the whole rows that were there before.
 */
record KeptRows(KeyFiles files) {
    private static final String PREFIX = "rows-";

    static String nameOf(Ledger ledger) {
        return PREFIX + ledger.serial();
    }

    static boolean isOne(String name) {
        return name.startsWith(PREFIX);
    }

    /** {@code edits} are null for a change that left every row alone. */
    void stage(Ledger next, @Nullable Edits edits) throws IOException {
        files.stage(nameOf(next), out -> {
            if (edits == null) {
                return;
            }
            Bytes record = new Bytes();
            Bytes framed = new Bytes();
            record.addLong(edits.shape.columns.size());
            edits.shape.columns.forEach(column -> record.pack(column.name()));
            write(record, framed, out);
            edits.forEach(slot -> {
                Fingerprint left = edits.shape.fingerprint(slot.after());
                record.pack(slot.identity());
                record.addLong(left.rows());
                record.addLong(left.sum());
                record.addLong(slot.before().size());
                slot.before().forEach(record::pack);
                write(record, framed, out);
            });
        });
    }

    private static void write(Bytes record, Bytes framed, OutputStream out) throws IOException {
        KeyFiles.frame(record, 0, record.size(), framed);
        framed.writeTo(out);
        record.clear();
        framed.clear();
    }

    /** Plans the way back. Throws if a row is not as the change left it. */
    void reverse(Ledger live, StoredRows table, Edits into, Scratch scratch) throws IOException {
        Shape shape = table.shape();
        Edits.Writer writer = into.new Writer();
        Expectations<List<Row>> expected = new Expectations<>(
                table,
                scratch,
                identity -> Failure.unsound(
                        shape.layout.table.name() + " was changed outside zipper: the rows of key "
                                + shape.layout.describe(identity) + " are not as the last change left them.",
                        "Restore them, or check the table with `zipper verify` and accept it with `zipper repair`."),
                (identity, found, earlier) -> {
                    writer.add(new Slot(identity, found, earlier, false));
                    writer.deliverIfFull();
                });
        List<String> names = new ArrayList<>();
        List<Integer> sources = new ArrayList<>();
        files.read(nameOf(live), record -> {
            Cursor fields = new Cursor(record, 0);
            if (names.isEmpty()) {
                Stream.of(fields.nextRow((int) fields.nextLong()).toArray())
                        .forEach(name -> names.add(requireNonNull(name)));
                shape.columns.stream()
                        .map(Column::name)
                        .map(new Names(names)::positionOf)
                        .forEach(sources::add);
                return;
            }
            Row identity = fields.nextRow(shape.identity.length);
            Fingerprint left = new Fingerprint(fields.nextLong(), fields.nextLong());
            List<Row> earlier = Slot.rows(fields, fields.nextLong(), names.size()).stream()
                    .map(row -> new Row(sources.stream()
                            .map(source -> source == Names.ABSENT ? null : row.get(source))
                            .toArray(String[]::new)))
                    .toList();
            // The rows that are found are about as large as those that were.
            expected.expect(
                    identity,
                    left,
                    earlier,
                    2 * Math.max(earlier.stream().mapToLong(Batches::weight).sum(), 64L * names.size()));
        });
        expected.finish();
        writer.deliver();
    }
}
