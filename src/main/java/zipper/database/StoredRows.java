package zipper.database;

import static zipper.history.Period.DAWN;
import static zipper.history.Period.FOREVER;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.database.dialect.Column;
import zipper.database.dialect.Session;
import zipper.database.dialect.Sql;
import zipper.database.dialect.SqlDialect;
import zipper.history.Period;
import zipper.history.Row;
import zipper.history.Ticks;

/** The statements that read a table's rows. Each hands over whole stored rows. */
record StoredRows(Session session, Shape shape) {
    private static final int KEYS_IN_A_CONDITION = 200;

    private SqlDialect dialect() {
        return session.dialect;
    }

    private String of(Column column) {
        return "t." + dialect().quote(column.name());
    }

    private String select() {
        return "SELECT " + dialect().list(shape.columns, column -> dialect().reading(column, of(column))) + " FROM "
                + dialect().quote(session.table) + " AS t";
    }

    private void read(Sql query, IOConsumer<Row> rows) {
        session.query(query, texts -> rows.accept(shape.stored(texts)));
    }

    boolean isEmpty() {
        return session.rows(Sql.of("SELECT 1 FROM " + dialect().quote(session.table) + " LIMIT 1"))
                .isEmpty();
    }

    /** All that hold in the period, and maybe others. Two days to spare cover any zone and any end-bound. */
    void around(Period period, IOConsumer<Row> rows) {
        Column start = shape.columns.get(shape.layout.start);
        Column end = shape.columns.get(shape.layout.end);
        StringJoiner conditions = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
        if (start.type().isTime() && isOrdinary(period.until())) {
            conditions.add(of(start) + " < DATE '" + Ticks.date(period.until()).plusDays(2) + "'");
        }
        if (end.type().isTime() && isOrdinary(period.from())) {
            conditions.add("(" + of(end) + " IS NULL OR " + of(end) + " > DATE '"
                    + Ticks.date(period.from()).minusDays(2) + "')");
        }
        read(Sql.of(select() + conditions), rows);
    }

    /** An open end may be any time after tomorrow. */
    private boolean isOrdinary(long time) {
        return time != DAWN
                && time != FOREVER
                && Ticks.date(time).getYear() > 1970
                && !shape.layout.table.zone().isAfterTomorrow(time);
    }

    /** For a few keys, in their stored form. It needs no right but to select. */
    void ofKeys(List<Row> keys, IOConsumer<Row> rows) {
        List<Column> columns = shape.columns(shape.layout.key());
        for (int from = 0; from < keys.size(); from += KEYS_IN_A_CONDITION) {
            List<Row> some = keys.subList(from, Math.min(from + KEYS_IN_A_CONDITION, keys.size()));
            List<@Nullable Object> values = new ArrayList<>();
            StringJoiner any = new StringJoiner(") OR (", " WHERE (", ")");
            for (Row key : some) {
                any.add(IntStream.range(0, key.size())
                        .mapToObj(i -> of(columns.get(i))
                                + (key.get(i) == null
                                        ? " IS NULL"
                                        : " = " + dialect().writing(columns.get(i), "?")))
                        .collect(Collectors.joining(" AND ")));
                Stream.of(key.toArray()).filter(Objects::nonNull).forEach(values::add);
            }
            Set<Row> wanted = Set.copyOf(some);
            read(new Sql(select() + any, values), row -> {
                if (wanted.contains(row.select(shape.layout.key()))) {
                    rows.accept(row);
                }
            });
        }
    }

    /** Those that have exactly these values at those positions. They are one of {@link Batches}. */
    void matching(int[] positions, List<Row> batch, IOConsumer<Row> rows) {
        List<Column> columns = shape.columns(positions);
        read(
                dialect()
                        .batch(session, columns, columns.size(), batch)
                        .within(select() + " JOIN ", " ON " + condition(columns, batch)),
                rows);
    }

    /** Joins the table to the first columns of a batch. */
    String condition(List<Column> columns, List<Row> batch) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> batch.get(0).get(i) == null
                        ? of(columns.get(i)) + " IS NULL"
                        : dialect().equality(columns.get(i), "e.c" + i))
                .collect(Collectors.joining(" AND "));
    }
}
