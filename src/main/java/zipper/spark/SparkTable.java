package zipper.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.first;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;
import static zipper.history.Period.DAWN;

import java.io.IOException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.engine.Answer;
import zipper.engine.KeyRecords;
import zipper.engine.Publisher;
import zipper.engine.Table;
import zipper.history.Census;
import zipper.history.Fault;
import zipper.history.Period;
import zipper.history.Row;
import zipper.ledger.Contents;
import zipper.ledger.StoredLedger;
import zipper.rows.Layout;
import zipper.schema.Schema;
import zipper.settings.Settings;
import zipper.spark.catalog.CatalogStore;
import zipper.spark.catalog.CatalogTable;
import zipper.spark.catalog.SparkStore;
import zipper.spark.lake.LakeStore;
import zipper.time.Zone;

/** One version of a catalog table, with its ledger, for questions. */
class SparkTable implements Table {
    static final String SESSION_ZONE = "spark.sql.session.timeZone";

    final CatalogTable table;
    final SparkStore store;
    final TableColumns columns;
    final Storage storage;
    private boolean usesZone;

    SparkTable(Settings settings, CatalogTable table, SparkStore store) throws IOException {
        this.table = table;
        this.store = store;
        store.open();
        Dataset<org.apache.spark.sql.Row> named = store instanceof LakeStore lake ? lake.rows() : table.rows();
        this.columns = new TableColumns(settings.table(), named.schema());
        if (columns.hasInstantIn(columns.layout().start, columns.layout().end)
                || settings.zone().isSet()) {
            useZone(settings.zone());
        }
        this.storage = store instanceof LakeStore lake
                ? new LakeStorage(lake, columns)
                : new PartStorage(table, (CatalogStore) store, columns, named);
    }

    @Override
    public StoredLedger stored() {
        return store.stored;
    }

    @Override
    public Publisher publisher() {
        return store;
    }

    @Override
    public KeyRecords keyRecords() {
        return new StoredKeys(table.spark(), store, columns, false);
    }

    @Override
    public boolean exists() {
        return true;
    }

    @Override
    public boolean plainlyDiffersFrom(Contents recorded) throws IOException {
        return storage.plainlyDiffersFrom(recorded);
    }

    @Override
    public Contents contents() throws IOException {
        return storage.contents();
    }

    @Override
    public Layout layout() {
        return columns.layout();
    }

    Dataset<org.apache.spark.sql.Row> rowsEndingFrom(long time) {
        return storage.rows().where(storage.endingFrom(time));
    }

    /** The table's zone says which instant a time on the wall clock is. */
    final void useZone(Zone zone) {
        if (usesZone) {
            return;
        }
        String session = table.spark().conf().get(SESSION_ZONE);
        if (!zone.isSet() && !zone.is(session)) {
            throw Failure.usage(
                    "the start, end or an erased key is a TIMESTAMP, and Spark's zone, " + session
                            + ", is not the system's.",
                    "Set time-zone to the zone that the table's times are in.");
        }
        if (table.isText() && columns.hasInstantIn(columns.layout().all())) {
            requireExecutorsIn(zone);
        }
        usesZone = true;
        table.spark().conf().set(SESSION_ZONE, zone.id().getId());
    }

    @Override
    public boolean usesZone() {
        return usesZone;
    }

    /** Hive text has a timestamp on the clock of the Java that reads or writes it, whatever the session's zone. */
    private void requireExecutorsIn(Zone zone) {
        UDF0<String> ofJava = () -> ZoneId.systemDefault().getId();
        String theirs = table.spark()
                .range(1)
                .select(udf(ofJava, DataTypes.StringType).asNondeterministic().apply())
                .first()
                .getString(0);
        if (!zone.is(theirs)) {
            throw Failure.usage(
                    table.name() + " is Hive text, whose TIMESTAMP columns Spark's executors keep in their own zone, "
                            + theirs + ", and not in " + zone.id() + ".",
                    "Run zipper with TZ=" + zone.id() + ", and on a cluster add --conf spark.executorEnv.TZ="
                            + zone.id() + " to spark-arg. Or store the table as ORC or Parquet.");
        }
    }

    @Override
    public Schema schema() {
        List<String> names = layout().columns();
        return new Schema(IntStream.range(0, names.size())
                .mapToObj(i ->
                        Schema.Column.ofSql(names.get(i), columns.type(i).type().sql()))
                .toList());
    }

    Column key() {
        return columns.texts(layout().key());
    }

    @Override
    public Census check(Consumer<Fault> faults) {
        TableColumns shipped = columns;
        Census census = new Census();
        try (var grouping = new Grouping<>(
                storage.rows().select(key().as("key"), columns.bookkeeping().as("bookkeeping")),
                xxhash64(col("key")),
                KeyCheck.faultSchema(),
                () -> new KeyCheck(shipped))) {
            Map<String, Long> counted = new HashMap<>();
            for (KeyCheck.Totals totals : grouping.totals()) {
                census.add(totals.census());
                totals.rows().forEach((partition, count) -> counted.merge(partition, count, Long::sum));
            }
            storage.checked(counted);
            stream(grouping.results(), row -> faults.accept(KeyCheck.fault(row)));
        }
        return census;
    }

    @Override
    public void select(Period period, int[] wanted, Answer answer) {
        var reaching = rowsEndingFrom(period.from() == DAWN ? DAWN : period.from() + 1);
        answer(reaching.where(columns.where(period::overlaps)), wanted, answer);
    }

    @Override
    public List<Row> asStored(List<Row> keys) {
        int[] parts = layout().key();
        List<List<@Nullable String>> spelled = IntStream.range(0, parts.length)
                .mapToObj(i -> columns.type(parts[i])
                        .readBack(
                                keys.stream()
                                        .<@Nullable String>map(key -> key.get(i))
                                        .toList(),
                                table.spark()))
                .toList();
        return IntStream.range(0, keys.size())
                .mapToObj(row -> new Row(IntStream.range(0, parts.length)
                        .mapToObj(i -> spelled.get(i).get(row) == null
                                ? keys.get(row).get(i)
                                : spelled.get(i).get(row))
                        .toArray(String[]::new)))
                .toList();
    }

    @Override
    public void select(Set<Row> keys, Answer answer) {
        HashSet<Row> wanted = new HashSet<>(keys);
        answer(storage.rows().where(StoredKeys.isIn(wanted::contains, key())), layout().all(), answer);
    }

    void answer(Dataset<org.apache.spark.sql.Row> picked, int[] wanted, Answer answer) {
        stream(picked.select(columns.texts(wanted).as("texts")), row -> answer.row(TableColumns.row(row, "texts")));
    }

    @Override
    public void compare(long first, long second, BiConsumer<@Nullable Row, @Nullable Row> pairs) {
        var versions = rowsEndingFrom(Math.min(first, second) + 1)
                .select(
                        key().as("key"),
                        columns.texts(layout().business()).as("texts"),
                        holdsAt(first).as("a"),
                        holdsAt(second).as("b"));
        var paired = versions.where(col("a").notEqual(col("b")))
                .groupBy("key")
                .agg(
                        first(when(col("a"), col("texts")), true).as("old"),
                        first(when(col("b"), col("texts")), true).as("new"));
        stream(
                paired,
                row -> pairs.accept(
                        row.isNullAt(1) ? null : TableColumns.row(row, "old"),
                        row.isNullAt(2) ? null : TableColumns.row(row, "new")));
    }

    Column holdsAt(long time) {
        return columns.where(period -> period.holds(time));
    }

    /** The driver holds one partition of an answer at a time. */
    static void stream(Dataset<org.apache.spark.sql.Row> answer, Consumer<org.apache.spark.sql.Row> sink) {
        answer.toLocalIterator().forEachRemaining(sink);
    }

    @Override
    public void close() throws IOException {
        store.close();
    }
}
