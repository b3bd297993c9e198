package zipper.spark;

import static java.util.Objects.requireNonNullElse;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static zipper.history.Period.DAWN;

import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Guards;
import zipper.engine.Answer;
import zipper.engine.Arrival;
import zipper.engine.Input;
import zipper.engine.Inputs;
import zipper.engine.KeyRecords;
import zipper.engine.LockedTable;
import zipper.engine.Staged;
import zipper.history.Load;
import zipper.history.Mode;
import zipper.history.Period;
import zipper.history.Rule;
import zipper.history.Tally.Count;
import zipper.ledger.ErasedKeys;
import zipper.ledger.State;
import zipper.rows.InputColumns;
import zipper.rows.InputRules;
import zipper.schema.Spelling;
import zipper.settings.Settings;
import zipper.spark.catalog.CatalogTable;
import zipper.spark.catalog.SparkStore;
import zipper.spark.catalog.TextSyntax;
import zipper.time.Zone;

/** A catalog table under its lock: it runs a rule over the keys, and has its {@link Storage} stage the results. */
final class LockedSparkTable extends SparkTable implements LockedTable, Inputs {

    private final Settings settings;
    private final StoredKeys keys;
    private final @Nullable TextSyntax syntax;
    private final boolean dryRun;
    private final List<Runnable> cached = new ArrayList<>();
    private @Nullable Dataset<Row> staged;

    LockedSparkTable(Settings settings, CatalogTable table, SparkStore store, boolean dryRun) throws IOException {
        super(settings, table, store);
        this.settings = settings;
        this.keys = new StoredKeys(table.spark(), store, columns, !dryRun);
        this.dryRun = dryRun;
        this.syntax = TextSyntax.of(table);
        if (!ledger().permanent().erased().isEmpty()) {
            useZoneOfKeys();
        }
        columns.requireWritable(table.spark(), syntax);
    }

    /** Erased keys are known by their text alone, so that must stay the same. */
    private void useZoneOfKeys() {
        if (columns.hasInstantIn(layout().key())) {
            useZone(settings.zone());
        }
    }

    @Override
    public List<zipper.history.Row> asStored(List<zipper.history.Row> typed) {
        useZoneOfKeys();
        return super.asStored(typed);
    }

    private ZoneId sessionZone() {
        return ZoneId.of(table.spark().conf().get(SESSION_ZONE), ZoneId.SHORT_IDS);
    }

    @Override
    public Spelling spelling(Spelling ofSettings) {
        return ofSettings.onTheClockOf(sessionZone());
    }

    @Override
    public Inputs inputs() {
        return this;
    }

    @Override
    public NavigableMap<Long, Arrival> arrivals(Period period) throws IOException {
        return blamingInput(
                null,
                () -> new TreeMap<>(settings.input()
                        .timesIn(period)
                        .filter(time -> new InputSelection(table.spark(), settings, time).hasArrived())
                        .collect(Collectors.toMap(time -> time, time -> Arrival.UNSEEN))));
    }

    @Override
    public Input read(long time, InputRules rules, ErasedKeys erased) throws IOException {
        return blamingInput(null, () -> open(time, rules, erased));
    }

    private Input open(long time, InputRules rules, ErasedKeys erased) throws IOException {
        Zone zone = settings.zone();
        String fixed = ledger().note(State.Note.TIME_ZONE);
        if (settings.input().query() != null && !fixed.isEmpty()) {
            table.spark().conf().set(SESSION_ZONE, zone.orFixed(fixed).getId());
        }
        InputSelection source = new InputSelection(table.spark(), settings, time);
        SparkInput.Bound input = SparkInput.bind(source, columns, rules);
        Dataset<Row> all = input.entries();
        Dataset<Row> entries = erased.isEmpty() ? all : all.where(not(StoredKeys.isIn(erased, col("key"))));
        if (rules.mode() == Mode.INCREMENT || settings.input().expectedRows() != null) {
            // The count, the filter, the stored keys and the grouping must all see the same rows.
            cached.add(all.persist()::unpersist);
        }
        LongSupplier count = () -> Uncheck.get(() -> blamingInput(all, all::count));
        source.requireRows(rules, count);
        IOConsumer<Load> stageKeys = dryRun ? load -> {} : load -> keys.write(entries, load);
        return new Input(
                layout(),
                count,
                erased.isEmpty() ? 0 : blamingInput(all, all.where(StoredKeys.isIn(erased, col("key")))::count),
                input.mapping().schemaAs(layout().businessColumns()),
                input.mayConvertTimes()
                                && fixed.isEmpty()
                                && zone.is(table.spark().conf().get(SESSION_ZONE))
                        ? Zone.Use.SESSION
                        : Zone.Use.NONE,
                null,
                Input.SetAside.NONE,
                (column, values) -> {},
                rule -> blamingInput(entries, () -> stage(rule, entries, input.mapping(), erased, rules.doubts())),
                stageKeys,
                () -> {});
    }

    /**
     * Spark reads the table and the input in one job, so only the input alone can show whose the fault is. Work that
     * reads nothing else passes null.
     */
    private <T> T blamingInput(@Nullable Dataset<Row> input, IOSupplier<T> work) throws IOException {
        try {
            return work.get();
        } catch (Exception failure) {
            if (SparkFailures.isDamage(failure) || SparkFailures.isOfSql(failure, settings.input())) {
                if (input == null) {
                    throw SparkFailures.ofInput(failure, settings.input());
                }
                blamingInput(null, () -> input.javaRDD().count());
            }
            throw failure;
        }
    }

    @Override
    public Staged stage(Rule rule) throws IOException {
        return stage(rule, keys.none("given", StoredKeys.TEXTS), null, ErasedKeys.NONE, new Doubts());
    }

    @Override
    public void selectStaged(int[] wanted, Answer answer) {
        answer(requireNonNullElse(staged, storage.rows()), wanted, answer);
    }

    private Staged stage(
            Rule rule, Dataset<Row> input, @Nullable InputColumns mapping, ErasedKeys erased, Doubts doubts)
            throws IOException {

        Column concerned = columns.where(rule::concerns);
        Dataset<Row> listings = keys.none("time", DataTypes.LongType);
        long holding = 0;
        if (rule instanceof Rule.ForEachKey byKey) {
            Dataset<Row> listedBefore = keys.read(byKey, true);
            Column listedHash = columns.keyHash(col("key"));
            UnaryOperator<Column> reached = byKey.reachesUnlistedKeys()
                    ? hash -> lit(true)
                    : KeyFilter.of(input.select(listedHash).union(listedBefore.select(listedHash)));
            concerned = reached.apply(columns.keyHash()).and(concerned);
            listings = listedBefore.union(keys.read(byKey, false).where(reached.apply(listedHash)));
            holding = byKey.isLatest() || byKey.time() == DAWN
                    ? 0
                    : rowsEndingFrom(rule.earliestEnd())
                            .where(holdsAt(byKey.time()))
                            .count();
        }
        concerned = storage.endingFrom(rule.earliestEnd()).and(concerned);
        Dataset<Row> entries = storage.rows()
                .where(concerned)
                .select(
                        key().as("key"),
                        columns.values().as("values"),
                        columns.texts(layout().business()).as("texts"),
                        columns.bookkeeping().as("bookkeeping"))
                .unionByName(input, true)
                .unionByName(listings, true);
        KeyEditor.Task task = new KeyEditor.Task(
                settings, columns, rule, storage.keyRows(), mapping, syntax, erased, layout().now(this::sessionZone));
        Grouping<KeyEditor.Totals> grouping = new Grouping<>(
                entries,
                rule instanceof Rule.ForEachKey ? columns.keyHash(col("key")) : null,
                storage.keyRows()
                        .schema(new StructType()
                                .add("values", entries.schema().apply("values").dataType())
                                .add("bookkeeping", StoredKeys.TEXTS)),
                () -> new KeyEditor(task));
        cached.add(grouping::close);
        KeyEditor.Totals totals = KeyEditor.Totals.accept(grouping.totals(), task);
        doubts.addAll(totals.doubts());
        Storage.Written written = storage.stage(rule, concerned, grouping.results(), totals, dryRun);
        staged = written.rows();
        long held = holding;
        return new Staged(
                written.contents(),
                totals.tally().get(Count.EDITS) > 0,
                layout(),
                totals.tally(),
                new Staged.Applied(totals.touched().get(), written.rowGrowth(), written.partsRead()),
                () -> held,
                totals.newKeys());
    }

    @Override
    public void stageSwap() throws IOException {
        storage.stageSwap(dryRun);
    }

    @Override
    public KeyRecords keyRecords() {
        return keys;
    }

    @Override
    public int beginRepair(Guards guards) throws IOException {
        return storage.beginRepair(guards, dryRun);
    }

    @Override
    public void advance() {
        if (dryRun) {
            // Cut off from its plan, which would double with each night of a backfill.
            storage.advance(staged == null ? storage.rows() : staged.localCheckpoint(false));
        } else {
            storage.advance(null);
            release();
        }
        staged = null;
    }

    private void release() {
        cached.forEach(Runnable::run);
        cached.clear();
    }

    @Override
    public void close() throws IOException {
        try (store) {
            release();
        }
    }
}
