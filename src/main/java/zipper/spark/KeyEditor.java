package zipper.spark;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubt;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Examples;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Wording;
import zipper.history.InputRow;
import zipper.history.KeyRunner;
import zipper.history.Listings;
import zipper.history.Outcome;
import zipper.history.Row;
import zipper.history.Rule;
import zipper.history.Tally;
import zipper.history.Version;
import zipper.ledger.ErasedKeys;
import zipper.rows.DuplicateResolver;
import zipper.rows.FoldedHash;
import zipper.rows.InputColumns;
import zipper.rows.Layout;
import zipper.rows.NewKeys;
import zipper.rows.Ranking;
import zipper.schema.Names;
import zipper.settings.Settings;
import zipper.spark.catalog.TextSyntax;

/**
 * Applies a rule to one key after another, on an executor, and gives the key's rows in the form of {@link KeyRows}. An entry
 * is a stored version (it has {@code bookkeeping}), a row of the input ({@code given}), or the time of an increment that
 * listed the key ({@code time}).
 */
final class KeyEditor implements Grouping.Work<KeyEditor.Totals>, KeyRunner.Editor {
    /** What is the same for every task. {@code mapping} is null where there is no input. */
    record Task(
            Settings settings,
            TableColumns columns,
            Rule rule,
            KeyRows results,
            @Nullable InputColumns mapping,
            @Nullable TextSyntax syntax,
            ErasedKeys erased,
            String now)
            implements Serializable {}

    /** The tally, the partitions that change, what the input may be refused for, and how many stored rows were replaced. */
    record Totals(
            Tally tally,
            Set<String> partitions,
            Examples<String> keyless,
            Examples<String> unfit,
            DuplicateResolver.Unresolved clashes,
            Doubts doubts,
            NewKeys newKeys,
            AtomicLong touched)
            implements Serializable {
        Totals(Task task) {
            this(
                    new Tally(),
                    new HashSet<>(),
                    new Examples<>(),
                    new Examples<>(),
                    new DuplicateResolver.Unresolved(),
                    new Doubts(),
                    new NewKeys(task.settings(), task.columns().layout()),
                    new AtomicLong());
        }

        static Totals accept(List<Totals> parts, Task task) {
            Totals all = new Totals(task);
            for (Totals part : parts) {
                all.tally.add(part.tally);
                all.partitions.addAll(part.partitions);
                all.keyless.addAll(part.keyless);
                all.unfit.addAll(part.unfit);
                all.clashes.addAll(part.clashes);
                all.doubts.addAll(part.doubts);
                all.touched.addAndGet(part.touched.get());
                all.newKeys.addAll(part.newKeys);
            }
            all.unfit.refuseAny(
                    Failure.Kind.REFUSED,
                    "rows have a value that the table cannot hold",
                    "Correct the input, or the column's type.");
            all.keyless.refuseAny(
                    Failure.Kind.REFUSED, "rows have an empty key", "Give every row a key, or leave it out.");
            all.clashes.refuseAny(task.settings());
            return all;
        }
    }

    private final Task task;
    private final Layout layout;
    private final List<String> names;
    private final int[] business;
    private final Names keyNames;
    private final Ranking ranking;
    private final Totals totals;
    private final KeyRunner runner;

    // Of the keys that came last, and that may all be spellings of one.
    private final List<Row> newcomers = new ArrayList<>();
    private final List<Row> unlisted = new ArrayList<>();
    private long foldedHash;

    // The key at hand. The rules see text, and each text stands for the typed values that it came with.
    private final Map<Row, org.apache.spark.sql.Row> typed = new HashMap<>();
    private final List<Version> versions = new ArrayList<>();
    private final List<org.apache.spark.sql.Row> stored = new ArrayList<>();
    private @Nullable DuplicateResolver duplicates;
    private org.apache.spark.sql.@Nullable Row typedWinner;
    private Listings listings = Listings.NONE;
    private final BitSet removed = new BitSet();
    private final List<KeyRows.Held> added = new ArrayList<>();

    KeyEditor(Task task) {
        this.task = task;
        this.totals = new Totals(task);
        this.runner = new KeyRunner(task.rule(), totals.tally());
        this.layout = task.columns().layout();
        this.names = layout.businessColumns();
        this.business = layout.business();
        this.keyNames = new Names(layout.table.key());
        this.ranking = new Ranking(task.settings(), layout);
    }

    @Override
    public void add(org.apache.spark.sql.Row entry) {
        Long time = entry.getAs("time");
        if (time != null) {
            listings = listings.listedAt(time, task.rule().time());
            return;
        }
        Row values = TableColumns.row(entry, "texts");
        if (entry.getAs("given") == null) {
            versions.add(task.columns().version(entry, values, versions.size()));
            stored.add(entry);
            typed.put(values, entry.getAs("values"));
            return;
        }
        enter(values, TableColumns.row(entry, "given"), entry.getAs("values"));
        if (duplicates != null && duplicates.winner().values().equals(values)) {
            typedWinner = entry.getAs("values");
        }
    }

    private void enter(Row values, Row given, org.apache.spark.sql.Row typedValues) {
        InputRow row;
        try {
            row = requireNonNull(task.mapping())
                    .read(
                            given::get,
                            doubt -> totals.doubts().add(doubt.at("key " + layout.describe(layout.keyOf(values)))));
        } catch (Failure failure) {
            if (!failure.isOfOneRow()) {
                throw failure.at("key " + layout.describe(layout.keyOf(values)));
            }
            totals.unfit().add(() -> "key " + layout.describe(layout.keyOf(values)) + ": " + failure.problem());
            return;
        }
        for (int i = 0; i < business.length; i++) {
            String objection = row.deletes() && !keyNames.has(names.get(i))
                    ? null
                    : objectionTo(i, row.values().get(i), values.get(i), typedValues.get(i));
            if (objection != null) {
                String problem = ": the value " + Wording.quoted(row.values().get(i)) + " of " + names.get(i) + " "
                        + objection + ".";
                totals.unfit().add(() -> "key " + layout.describe(layout.keyOf(row.values())) + problem);
                return;
            }
        }
        if (!row.deletes()) {
            checkTimes(row.values(), typedValues);
        }
        InputRow cast = new InputRow(values, row.deletes(), row.rank(), 0, 0);
        if (layout.keyOf(values).isBlank()) {
            totals.keyless()
                    .add(() -> "the key (" + Wording.list(layout.table.key()) + ") is empty in the row "
                            + Wording.shortened(values.toString()) + ".");
        } else if (duplicates == null) {
            duplicates = new DuplicateResolver(task.settings().rules(), ranking, cast);
        } else {
            duplicates.enter(cast);
        }
    }

    /** Reports the times that would be stored as others. */
    private void checkTimes(Row given, org.apache.spark.sql.Row typedValues) {
        for (int i = 0; i < business.length; i++) {
            String text = given.get(i);
            Doubt doubt = null;
            if (typedValues.get(i) instanceof Instant time && task.syntax() != null && !TextSyntax.keeps(time)) {
                doubt = Guard.REPEATED_HOUR.doubt(
                        names.get(i)
                                + " lies in the hour that the executors' clock shows twice, and Hive text would store another instant.",
                        "Store the table as ORC or Parquet, or run Spark in UTC.");
            } else if (typedValues.get(i) instanceof LocalDateTime
                    && !layout.table.zone().isSet()
                    && text != null
                    && text.matches(SparkInput.WITH_OFFSET)) {
                doubt = Guard.DROPPED_OFFSET.doubt(
                        names.get(i) + " is " + Wording.quoted(text) + ", and its TIMESTAMP_NTZ would drop the offset.",
                        "Set time-zone to the zone in which you want such times stored.");
            }
            if (doubt != null) {
                totals.doubts().add(doubt.at("key " + layout.describe(layout.keyOf(given))));
            }
        }
    }

    private @Nullable String objectionTo(
            int column, @Nullable String given, @Nullable String cast, @Nullable Object value) {
        String objection = task.columns().type(business[column]).objectionTo(given, cast);
        TextSyntax syntax = task.syntax();
        if (objection != null || syntax == null) {
            return objection;
        }
        return value instanceof Instant time ? syntax.objectionTo(time) : syntax.objectionTo(business[column], cast);
    }

    @Override
    public List<@Nullable Object[]> finish(Row key) {
        if (duplicates != null) {
            duplicates.check(layout, null, totals.clashes());
            typed.putIfAbsent(duplicates.winner().values(), requireNonNull(typedWinner));
            listings = listings.with(duplicates.winner());
        }
        Outcome outcome = runner.run(versions, listings, this);
        if (task.mapping() != null
                && (duplicates != null ? versions.isEmpty() : runner.leavesOpen(versions, outcome))) {
            noteSpelling(key, duplicates != null ? newcomers : unlisted);
        }
        List<KeyRows.Held> kept = new ArrayList<>();
        List<KeyRows.Held> gone = new ArrayList<>();
        for (int i = 0; i < stored.size(); i++) {
            (removed.get(i) ? gone : kept)
                    .add(new KeyRows.Held(
                            versions.get(i).from(),
                            stored.get(i).getAs("values"),
                            stored.get(i).getAs("bookkeeping")));
        }
        List<@Nullable Object[]> rows = task.results().results(kept, gone, added);
        added.clear();
        totals.touched().addAndGet(removed.cardinality());
        removed.clear();
        typed.clear();
        versions.clear();
        stored.clear();
        duplicates = null;
        listings = Listings.NONE;
        return rows;
    }

    @Override
    public void drop(Version old) {
        removed.set((int) old.place());
        totals.partitions()
                .add(requireNonNull(TableColumns.row(stored.get((int) old.place()), "bookkeeping")
                        .get(3)));
    }

    @Override
    public void append(Version version, long origin) {
        totals.partitions().add(layout.partitionOf(version.until()));
        added.add(new KeyRows.Held(
                version.from(), typed(version.values()), task.columns().bookkeeping(version, task.now())));
    }

    private void noteSpelling(Row key, List<Row> among) {
        long hash = FoldedHash.of(key);
        if (hash != foldedHash) {
            checkNewcomers();
            foldedHash = hash;
        }
        if (among.size() < NewKeys.MOST_SPELLINGS) {
            among.add(key);
        }
    }

    private void checkNewcomers() {
        newcomers.forEach(
                key -> totals.newKeys().check(key, unlisted, task.erased().resemble(key), () -> ""));
        newcomers.clear();
        unlisted.clear();
    }

    /** A rule may compose a row from several. Each value comes from one that has it; none is rebuilt from text. */
    private org.apache.spark.sql.Row typed(Row values) {
        return typed.containsKey(values)
                ? typed.get(values)
                : RowFactory.create(IntStream.range(0, values.size())
                        .mapToObj(i -> typed.entrySet().stream()
                                .filter(row -> !row.getKey().differsIn(i, values))
                                .findAny()
                                .orElseThrow()
                                .getValue()
                                .get(i))
                        .toArray());
    }

    @Override
    public Totals totals() {
        checkNewcomers();
        return totals;
    }
}
