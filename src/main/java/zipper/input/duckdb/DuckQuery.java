package zipper.input.duckdb;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import zipper.input.feed.Feed;
import zipper.rows.InputRules;
import zipper.schema.Schema;
import zipper.settings.Settings;
import zipper.sql.DuckDb;
import zipper.time.Zone;

/** An {@code input-query} over files. It is planned first, so that the feed can tell what it will read. */
final class DuckQuery {
    private static final String NAME = "input-query";

    private final DuckDb duck;
    private final String query;

    private final List<DuckDb.Column> columns;

    /** The places of the result's columns that the load reads. */
    private final List<Integer> read;

    private final QueryPlan plan;
    private final boolean mayComputeWithKept;

    /** The input's columns that bear on those. */
    private final List<DuckDb.Column> used;

    /** {@code rows} selects the input. */
    DuckQuery(DuckDb duck, String rows, String query, InputRules rules) throws SQLException {
        List<String> placeholders = rules.settings().placeholders();
        // A query that names the placeholder sees to it.
        this.mayComputeWithKept = rules.keepsValues()
                && placeholders.stream().map(DuckDb::literal).noneMatch(query::contains);
        KeptValues.define(duck, placeholders);
        this.duck = duck;
        this.query = query;
        LongNumbers.define(duck);
        List<DuckDb.Column> input = duck.describe(rows);
        duck.fit(input.size());
        QueryPlan.standIn(duck, input, rows);
        this.columns = duck.describe(query);
        this.read = IntStream.range(0, columns.size())
                .filter(i -> rules.reads(columns.get(i).name()))
                .boxed()
                .toList();
        this.plan = new QueryPlan(duck, select("%s"));
        this.used = IntStream.range(0, input.size())
                .filter(plan::uses)
                .mapToObj(input::get)
                .toList();
    }

    /** Of {@code expression} for each column that the load reads. */
    private String select(String expression) {
        return "SELECT 0"
                + read.stream()
                        .map(i -> ", " + expression.replace("%s", "c" + i))
                        .collect(Collectors.joining()) + " FROM " + DuckDb.numbered(query, columns.size());
    }

    /** The input's columns that bear on what the load reads. */
    Set<String> used() {
        return used.stream().map(DuckDb.Column::name).collect(Collectors.toSet());
    }

    /** {@code texts} gives the type for a column of text, by its name. */
    Feed.Section part(String name, Function<String, Schema.Column> texts) {
        return new Feed.Section(
                name,
                name,
                new Schema(columns.stream()
                        .map(column -> column.type().equals("VARCHAR") ? texts.apply(column.name()) : column.typed())
                        .toList()),
                plan.mayConvertTimes() || read.stream().map(columns::get).anyMatch(DuckRows::showsZone)
                        ? Zone.Use.CONVERSION
                        : Zone.Use.NONE);
    }

    /** {@code rows} has the columns that it was planned with. */
    void deliver(String rows, Settings settings, Supplier<Feed.Sink> sinks) throws SQLException, IOException {
        List<String> names = read.stream().map(i -> columns.get(i).name()).toList();
        if (mayComputeWithKept) {
            new KeptValues(duck, rows, used).requirePassedOn(select(KeptValues.DIGEST), names);
        }
        if (plan.parsesJson()) {
            new LongNumbers(duck, rows, used)
                    .requireKept(select(LongNumbers.DIGEST), names, plan.writesLongDecimalsAsJson());
        }
        duck.run("CREATE OR REPLACE VIEW input AS " + rows);
        DuckRows.deliver(duck, NAME, query, columns, List.of(), settings, sinks);
    }
}
