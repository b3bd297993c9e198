package zipper.database;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import zipper.database.dialect.Column;
import zipper.database.dialect.ForeignKey;
import zipper.database.dialect.Session;
import zipper.database.dialect.SqlDialect;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.history.Row;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.spill.Scratch;

/**
 * Applies edits with a few statements that each take many rows, and reads the rows back. Deleting and closing come before
 * appending, so a unique index on the open rows is never in the way.
 */
final class Application {
    private final Session session;
    private final SqlDialect dialect;
    private final Edits edits;
    private final Shape shape;
    private final StoredRows rows;
    private final Scratch scratch;
    private final List<Column> identity;

    /** The columns that closing or reopening a row changes. */
    private final int[] ends;

    /** All that an update may change. */
    private final int[] values;

    Application(Session session, Edits edits, Scratch scratch) {
        this.session = session;
        this.dialect = session.dialect;
        this.edits = edits;
        this.shape = edits.shape;
        this.rows = new StoredRows(session, shape);
        this.scratch = scratch;
        this.identity = shape.columns(shape.identity);
        Layout layout = shape.layout;
        this.ends = IntStream.of(layout.end, layout.status, layout.loadedAt)
                .filter(column -> column != Names.ABSENT)
                .toArray();
        this.values = IntStream.range(0, shape.zippers())
                .filter(column -> !ArrayUtils.contains(shape.identity, column))
                .toArray();
    }

    /** Reports each foreign key that would pass the change on to rows which undo cannot bring back. */
    void checkFacts(Doubts doubts) throws IOException {
        for (ForeignKey key :
                edits.altersRows() ? dialect.referringTo(session, session.table) : List.<ForeignKey>of()) {
            AtomicBoolean hasFacts = new AtomicBoolean();
            Batches batches = new Batches(
                    identity.size(), scratch, batch -> hasFacts.set(hasFacts.get() || hasFacts(key, batch)));
            Names targets = new Names(key.targets());
            int[] watched = IntStream.range(0, shape.columns.size())
                    .filter(i -> targets.has(shape.columns.get(i).name()))
                    .toArray();
            boolean isComputed = shape.columns(watched).stream().anyMatch(column -> column.is(Column.Trait.COMPUTED));
            if (key.followsDeletes() || key.followsUpdates()) {
                edits.forEach(slot -> {
                    if (slot.isUpdate()
                            ? key.followsUpdates() && (isComputed || differs(slot, watched))
                            : key.followsDeletes() && !slot.before().isEmpty()) {
                        batches.add(slot.identity());
                    }
                });
                batches.finish();
            }
            if (hasFacts.get()) {
                doubts.add(
                        Guard.CASCADE,
                        "this removes or alters rows that " + key.owner().schema() + "."
                                + key.owner().table()
                                + " points at, and its foreign key would then delete or change those facts. undo cannot bring them back.",
                        "Point the facts at other versions first, or make the foreign key one that refuses such a change.");
            }
        }
    }

    private boolean hasFacts(ForeignKey key, List<Row> batch) {
        String pointing = IntStream.range(0, key.columns().size())
                .mapToObj(i -> "f." + dialect.quote(key.columns().get(i)) + " = t."
                        + dialect.quote(key.targets().get(i)))
                .collect(Collectors.joining(" AND "));
        return !key.isReadable()
                || !session.rows(dialect.batch(session, identity, identity.size(), batch)
                                .within(
                                        "SELECT 1 FROM " + dialect.quote(session.table) + " AS t JOIN ",
                                        " ON " + rows.condition(identity, batch) + " JOIN " + dialect.quote(key.owner())
                                                + " AS f ON " + pointing + " LIMIT 1"))
                        .isEmpty();
    }

    private static boolean differs(Slot slot, int[] columns) {
        return !slot.before().get(0).select(columns).equals(slot.after().get(0).select(columns));
    }

    void run() throws IOException {
        if (edits.altersRows()) {
            delete();
            update();
        }
        insert();
        dialect.checkConstraints(session);
        readBack();
    }

    private void delete() throws IOException {
        Batches batches = new Batches(
                identity.size(),
                scratch,
                batch -> session.change(dialect.delete(
                        session.table,
                        dialect.batch(session, identity, identity.size(), batch),
                        rows.condition(identity, batch))));
        edits.forEach(slot -> {
            if (!slot.isUpdate() && !slot.before().isEmpty()) {
                batches.add(slot.identity());
            }
        });
        batches.finish();
    }

    private void update() throws IOException {
        int[] others = ArrayUtils.removeElements(values, ends);
        int[] endsAlone = ArrayUtils.addAll(shape.identity, ends);
        int[] whole = ArrayUtils.addAll(shape.identity, values);
        Batches closing = updates(endsAlone);
        Batches replacing = updates(whole);
        edits.forEach(slot -> {
            if (slot.isUpdate() && differs(slot, others)) {
                replacing.add(slot.after().get(0).select(whole));
            } else if (slot.isUpdate()) {
                closing.add(slot.after().get(0).select(endsAlone));
            }
        });
        closing.finish();
        replacing.finish();
    }

    /** For rows of these positions, which start with the identity's. */
    private Batches updates(int[] positions) {
        List<Column> columns = shape.columns(positions);
        Map<Column, String> set = new LinkedHashMap<>();
        IntStream.range(identity.size(), columns.size()).forEach(i -> set.put(columns.get(i), "e.c" + i));
        shape.columns.subList(0, shape.zippers()).stream()
                .filter(column -> column.is(Column.Trait.SELF_UPDATING))
                .forEach(column -> set.putIfAbsent(column, "t." + dialect.quote(column.name())));
        return new Batches(
                identity.size(),
                scratch,
                batch -> session.change(dialect.update(
                        session.table,
                        dialect.batch(session, columns, identity.size(), batch),
                        rows.condition(identity, batch),
                        set)));
    }

    /** A row that comes back has its values in the database's own columns again, so that facts still point at it. */
    private void insert() throws IOException {
        int[] zippers = IntStream.range(0, shape.zippers()).toArray();
        int[] all = IntStream.range(0, shape.columns.size())
                .filter(i -> !shape.columns.get(i).is(Column.Trait.COMPUTED))
                .toArray();
        Batches fresh = inserts(zippers);
        Batches returning = inserts(all);
        edits.forEach(slot -> {
            for (Row row : slot.isUpdate() ? List.<Row>of() : slot.after()) {
                (slot.isFresh() ? fresh : returning).add(row.select(slot.isFresh() ? zippers : all));
            }
        });
        returning.finish();
        fresh.finish();
    }

    private Batches inserts(int[] positions) {
        List<Column> columns = shape.columns(positions);
        String start = "INSERT INTO " + dialect.quote(session.table) + " ("
                + dialect.list(columns, column -> dialect.quote(column.name())) + ")"
                + dialect.overriding() + " SELECT "
                + IntStream.range(0, columns.size()).mapToObj(i -> "e.c" + i).collect(Collectors.joining(", "))
                + " FROM ";
        return new Batches(
                0,
                scratch,
                batch ->
                        session.change(dialect.batch(session, columns, 0, batch).within(start, "")));
    }

    private void readBack() throws IOException {
        Expectations<Boolean> expected = new Expectations<>(
                rows,
                scratch,
                found -> Failure.refused(
                        "the rows of key " + shape.layout.describe(found)
                                + " do not read back as zipper wrote them, so nothing is committed.",
                        "A trigger, a rule or a policy may change or hide them, or the column's type may round a value. If a trigger fills a column, name that in database-columns."),
                (identity, found, none) -> {});
        edits.forEach(slot -> expected.expect(
                slot.identity(),
                shape.fingerprint(slot.after()),
                true,
                slot.after().stream().mapToLong(Batches::weight).sum()));
        expected.finish();
    }
}
