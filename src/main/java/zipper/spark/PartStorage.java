package zipper.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static zipper.history.Period.DAWN;

import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Guards;
import zipper.engine.LedgerCheck;
import zipper.history.Rule;
import zipper.history.Tally.Count;
import zipper.ledger.Contents;
import zipper.ledger.Part;
import zipper.ledger.State;
import zipper.rows.Layout;
import zipper.rows.Partitions;
import zipper.schema.Names;
import zipper.spark.catalog.CatalogStore;
import zipper.spark.catalog.CatalogTable;
import zipper.spark.catalog.Generations;
import zipper.spark.catalog.Suitability;

/** A Hive table. The partitions that change are written anew, in another folder. */
final class PartStorage implements Storage {
    private static final long FILE_SIZE = 128 << 20;

    private final CatalogTable table;
    private final CatalogStore store;
    private final TableColumns columns;
    private Dataset<Row> rows;
    private Contents contents;

    PartStorage(CatalogTable table, CatalogStore store, TableColumns columns, Dataset<Row> named) throws IOException {
        this.table = table;
        this.store = store;
        this.columns = columns;
        this.rows = columns.opened(named);
        this.contents = store.contents();
        requireColumnsByName();
    }

    /** Files that zipper wrote or checked have the names that the ledger has. */
    private void requireColumnsByName() {
        State state = store.stored.ledger().state();
        Layout layout = columns.layout();
        if (state == null
                || !state.contents().matches(contents)
                || Collections.indexOfSubList(
                                layout.businessColumns(),
                                state.columns().stream()
                                        .filter(Predicate.not(new Names(layout.table.bookkeepingColumns())::has))
                                        .toList())
                        != 0) {
            new Suitability(table).requireFilesByName(store.generations().locate(contents));
        }
    }

    @Override
    public Dataset<Row> rows() {
        return rows;
    }

    @Override
    public Contents contents() {
        return contents;
    }

    @Override
    public boolean plainlyDiffersFrom(Contents recorded) {
        return contents.size() != recorded.size();
    }

    /** Only a ledger vouches that rows lie in their partitions. */
    private List<Part> partsEndingFrom(long time) {
        long vouched = store.stored.ledger().state() == null ? DAWN : time;
        return contents.parts().stream()
                .filter(part -> columns.layout().mayEndFrom(Partitions.value(part.name()), vouched))
                .toList();
    }

    private Column isIn(List<Part> parts) {
        return columns.isIn(
                parts.stream().map(part -> Partitions.value(part.name())).toList());
    }

    @Override
    public Column endingFrom(long time) {
        List<Part> parts = partsEndingFrom(time);
        return parts.size() == contents.parts().size() ? lit(true) : isIn(parts);
    }

    @Override
    public void checked(Map<String, Long> counted) {
        contents = Contents.of(contents.parts().stream()
                .map(part -> part.withRows(counted.getOrDefault(Partitions.value(part.name()), 0L)))
                .toList());
    }

    @Override
    public KeyRows keyRows() {
        return KeyRows.WHOLE;
    }

    @Override
    public Written stage(Rule rule, Column concerned, Dataset<Row> results, KeyEditor.Totals totals, boolean dryRun)
            throws IOException {
        Set<String> changing = totals.partitions();
        // The rows of the others are counted as they are written.
        requireRecordedRows(partsEndingFrom(rule.earliestEnd()).stream()
                .filter(part -> !changing.contains(Partitions.value(part.name())))
                .toList());
        Dataset<Row> next =
                rows.where(not(concerned)).union(results.select(columns.columns(col("values"), col("bookkeeping"))));
        if (changing.isEmpty()) {
            return new Written(contents, 0, Set.of(), next);
        }
        List<Part> replaced = contents.parts().stream()
                .filter(part -> changing.contains(Partitions.value(part.name())))
                .toList();
        List<Part> written = write(next, changing, replaced, dryRun);
        long growth = rowsOf(written) - rowsOf(replaced);
        if (growth != totals.tally().get(Count.ROW_GROWTH)) {
            // A damaged file is the likeliest cause, and this names it.
            requireRecordedRows(replaced);
        }
        return new Written(
                Contents.of(Stream.concat(contents.without(Contents.of(replaced)).stream(), written.stream())
                        .sorted(Comparator.comparing(Part::name))
                        .toList()),
                growth,
                replaced.stream().map(Part::name).collect(Collectors.toSet()),
                next);
    }

    private static long rowsOf(List<Part> parts) {
        return parts.stream().mapToLong(Part::rows).sum();
    }

    private void requireRecordedRows(List<Part> parts) {
        Map<String, Long> found = parts.isEmpty() ? Map.of() : columns.count(rows.where(isIn(parts)));
        for (Part part : parts) {
            long count = found.getOrDefault(Partitions.value(part.name()), 0L);
            if (count != part.rows()) {
                throw LedgerCheck.miscounted(
                        table.name() + (part.name().isEmpty() ? "" : "/" + part.name()), count, part.rows());
            }
        }
    }

    /** Writes those partitions of the next table, and reads them back to count their rows. */
    private List<Part> write(Dataset<Row> next, Set<String> changing, List<Part> replaced, boolean dryRun)
            throws IOException {
        String generation = Generations.newName(store.stored.ledger().serial() + 1);
        // Or else each night would leave the table in more files than the last.
        long files = 2
                * Math.max(
                        table.spark().sparkContext().defaultParallelism(),
                        Contents.of(replaced).size() / FILE_SIZE);
        Dataset<Row> changed = next.where(columns.isIn(changing));
        Map<String, Long> written = dryRun
                ? columns.count(changed)
                : table.writeLike(
                        columns.stored(changed).coalesce((int) files),
                        store.begin(generation),
                        twin -> columns.count(columns.opened(twin)));
        return store.generations().parts(generation, written);
    }

    @Override
    public int beginRepair(Guards guards, boolean dryRun) throws IOException {
        int restored = store.restorePartitions(guards, dryRun);
        if (restored > 0) {
            contents = store.contents();
            rows = columns.opened(table.rows());
        }
        return restored;
    }

    @Override
    public void advance(@Nullable Dataset<Row> rehearsed) {
        contents = store.stored.ledger().contents();
        rows = rehearsed == null ? columns.opened(table.rows()) : rehearsed;
    }
}
