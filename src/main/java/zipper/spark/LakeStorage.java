package zipper.spark;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static zipper.history.Period.DAWN;
import static zipper.history.Period.FOREVER;
import static zipper.spark.catalog.CatalogTable.literal;
import static zipper.spark.catalog.CatalogTable.quoted;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guards;
import zipper.history.Grain;
import zipper.history.Rule;
import zipper.history.Tally.Count;
import zipper.history.Ticks;
import zipper.ledger.Contents;
import zipper.ledger.Fingerprint;
import zipper.ledger.Ledger;
import zipper.rows.Layout;
import zipper.spark.lake.LakeStore;
import zipper.spark.lake.Slots;

/** An Iceberg or Delta table. Only the rows that change are staged, and the table's own commit applies them. */
final class LakeStorage implements Storage {
    private static final String ANY = "true";

    private final LakeStore store;
    private final TableColumns columns;
    private final Layout layout;
    private final StructType schema;
    private final List<Integer> identity;
    private @Nullable Dataset<Row> rehearsed;

    LakeStorage(LakeStore store, TableColumns columns) {
        this.store = store;
        this.columns = columns;
        this.layout = columns.layout();
        this.schema = store.rows().schema();
        this.identity = IntStream.concat(IntStream.of(layout.key()), IntStream.of(layout.start))
                .boxed()
                .toList();
    }

    @Override
    public Dataset<Row> rows() {
        return rehearsed == null ? columns.opened(store.rows()) : rehearsed;
    }

    @Override
    public Contents contents() throws IOException {
        return rehearsed == null ? store.contents() : store.stored.ledger().contents();
    }

    @Override
    public Column endingFrom(long time) {
        return expr(endingFrom(time, "c" + layout.end));
    }

    /** It is SQL on the bare column, since only that prunes files. Dates that are text may not sort as their times do. */
    private String endingFrom(long time, String end) {
        ColumnType type = columns.type(layout.end);
        String open = layout.endText(FOREVER);
        String isOpen = open != null
                ? end + " = " + typed(open)
                : end + " IS NULL" + (type.is(DataTypes.StringType) ? " OR " + end + " = ''" : "");
        if (time == FOREVER) {
            return "(" + isOpen + ")";
        }
        // A day earlier, which covers an inclusive end and an hour that the clock repeats.
        return time == DAWN || type.is(DataTypes.StringType)
                ? ANY
                : "(" + isOpen + " OR " + end + " >= " + typed(Ticks.text(Grain.DAY.plus(Grain.DAY.floor(time), -1)))
                        + ")";
    }

    private String typed(String end) {
        return "CAST(" + literal(end) + " AS " + columns.type(layout.end).type().sql() + ")";
    }

    @Override
    public void checked(Map<String, Long> counted) {
        store.scan();
    }

    @Override
    public KeyRows keyRows() {
        return KeyRows.CHANGED;
    }

    @Override
    public Written stage(Rule rule, Column concerned, Dataset<Row> results, KeyEditor.Totals totals, boolean dryRun)
            throws IOException {
        Contents before = contents();
        if (totals.tally().get(Count.EDITS) == 0) {
            return new Written(before, 0, Set.of(), rows());
        }
        Slots change = Slots.of(
                results, row -> columns.columns(row.getField("values"), row.getField("bookkeeping")), schema, identity);
        String end = quoted(List.of(layout.columns().get(layout.end)));
        Fingerprint growth = store.stage(change, target -> endingFrom(rule.earliestEnd(), target + end), dryRun);
        return new Written(Fingerprint.of(before).plus(growth).contents(), growth.rows(), Set.of(""), after(change));
    }

    /** Only a dry run reads these. */
    private Dataset<Row> after(Slots change) {
        Column slot =
                columns.texts(identity.stream().mapToInt(Integer::intValue).toArray());
        Dataset<Row> touched = TableColumns.numbered(change.rows(Slots.BEFORE)).select(slot.as("touched"));
        return rows().join(touched, slot.equalTo(col("touched")), "left_anti").union(change.rows(Slots.AFTER));
    }

    @Override
    public void stageSwap(boolean dryRun) throws IOException {
        Ledger ledger = store.stored.ledger();
        if (ledger.keptParts().isEmpty()) {
            return;
        }
        Fingerprint growth = store.stage(reversal(), target -> ANY, dryRun);
        if (!Fingerprint.of(ledger.contents())
                .plus(growth)
                .contents()
                .matches(requireNonNull(ledger.spare()).contents())) {
            throw noWayBack();
        }
    }

    private Slots reversal() {
        try {
            return new Slots(store.keptSlots(), schema, identity).reversed();
        } catch (Exception failure) {
            // Such as a STRUCT that has gained a field.
            if (failure instanceof AnalysisException) {
                throw noWayBack();
            }
            throw failure;
        }
    }

    private Failure noWayBack() {
        return Failure.unsound(
                "the rows that are kept in " + store.locate("") + " do not give the earlier table.",
                "Some are lost, or a column has changed since. Use `zipper rollback` or `zipper revert` instead.");
    }

    @Override
    public int beginRepair(Guards guards, boolean dryRun) throws IOException {
        store.overlookHistory(dryRun);
        return 0;
    }

    @Override
    public void advance(@Nullable Dataset<Row> rehearsed) {
        this.rehearsed = rehearsed;
    }
}
