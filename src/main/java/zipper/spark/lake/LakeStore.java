package zipper.spark.lake;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.ledger.Contents;
import zipper.ledger.Fingerprint;
import zipper.ledger.Ledger;
import zipper.ledger.LedgerFile;
import zipper.ledger.Part;
import zipper.machine.Host;
import zipper.spark.catalog.CatalogTable;
import zipper.spark.catalog.Lake;
import zipper.spark.catalog.SparkStore;

/**
 * An Iceberg or Delta table, which a change reaches as one commit of its own. The next ledger is written first, as
 * pending, and counts exactly when the table's history has that commit.
 */
public final class LakeStore extends SparkStore {
    private static final String ANCHOR = "anchor-";
    private static final String SLOTS = "rows-";

    /** In bytes of Parquet. */
    private static final long SMALL_CHANGE = 16 << 20;

    /** How either format says that a column's constraint forbids a value. */
    private static final Pattern VIOLATION =
            Pattern.compile("InvariantViolationException|Null value appeared in non-nullable field|NOT_NULL_ASSERT");

    private final CatalogTable table;
    private final LakeFormat format;
    private final Host.Watcher watcher;

    // Of the table as it was last seen.
    private List<Commit> history = List.of();
    private @Nullable Dataset<Row> rows;
    private @Nullable Fingerprint scanned;
    private boolean overlooksHistory;

    // Of the change at hand.
    private @Nullable Merge merge;
    private @Nullable Anchor prepared;

    public LakeStore(CatalogTable table, Host.Watcher watcher) throws IOException {
        super(table, watcher);
        this.table = table;
        this.format = table.lake() == Lake.ICEBERG ? new Iceberg(table) : new Delta(table);
        this.watcher = watcher;
    }

    @Override
    public void open() throws IOException {
        Ledgers ledgers = readLedgers(this::look, () -> true);
        Ledger pending = ledgers.pending();
        Ledger ledger =
                pending.serial() > ledgers.promoted().serial() && hasLanded(pending) ? pending : ledgers.promoted();
        stored.use(ledger, ledger.serial() == 0 && list().stream().anyMatch(LakeStore::showsHistory));
    }

    /** A table's first change, if it was cut short, may have left the anchor with the serial 1. */
    private static boolean showsHistory(String name) {
        return LedgerFile.showsHistory(name) || (name.startsWith(ANCHOR) && !name.equals(ANCHOR + 1));
    }

    private void look() {
        history = format.history();
        rows = null;
        scanned = null;
        overlooksHistory = false;
    }

    private Commit head() {
        return history.get(0);
    }

    private boolean hasLanded(Ledger pending) throws IOException {
        Anchor own = anchorOf(pending.serial());
        if (pending.replacedParts().isEmpty() || (own != null && own.hasLandedIn(history))) {
            return true;
        }
        Anchor earlier = anchorOf(pending.serial() - 1);
        boolean historyIsWhole = own != null && earlier != null && earlier.holdsIn(history);
        return !historyIsWhole && scan().contents().matches(pending.contents());
    }

    private @Nullable Anchor anchorOf(long serial) throws IOException {
        return Anchor.of(read(ANCHOR + serial));
    }

    public Dataset<Row> rows() {
        rows = rows == null ? format.rows(head()) : rows;
        return rows;
    }

    /** Reads every row, once. From then on the rows say what the contents are, and not the ledger. */
    public Fingerprint scan() {
        if (scanned == null) {
            StructType schema = rows().schema();
            scanned = RowHash.total(rows().toDF(IntStream.range(0, schema.size())
                            .mapToObj(i -> "c" + i)
                            .toArray(String[]::new))
                    .agg(count(lit(1)), sum(RowHash.of(schema, i -> col("c" + i))))
                    .first());
        }
        return scanned;
    }

    /** The ledger's, if the history shows nothing but maintenance since. Where that has expired, it reads the rows. */
    public Contents contents() throws IOException {
        Ledger ledger = stored.ledger();
        Anchor anchor = overlooksHistory ? null : anchorOf(ledger.serial());
        if (ledger.state() == null || anchor == null || !anchor.holdsIn(history)) {
            return scan().contents();
        }
        Commit intruder = anchor.intruderIn(history);
        if (intruder != null) {
            Part commit = Part.ofFile("The commit " + intruder.version() + " (" + intruder.operation() + ")", 0, "", 0);
            return Contents.of(List.of(ledger.contents().parts().get(0), commit));
        }
        return scanned == null && anchor.equals(anchor.with(rows().schema())) ? ledger.contents() : scan().contents();
    }

    /** For a repair: from now on the rows alone decide. If they are the ledger's, others' commits are settled for good. */
    public void overlookHistory(boolean dryRun) throws IOException {
        overlooksHistory = true;
        Ledger ledger = stored.ledger();
        Anchor now = Anchor.at(head().mark()).with(rows().schema());
        if (!dryRun
                && !now.equals(anchorOf(ledger.serial()))
                && scan().contents().matches(ledger.contents())) {
            stage(ANCHOR + ledger.serial(), out -> out.write(now.bytes()));
        }
    }

    /** Stages a change, and gives what it adds to the fingerprint. {@code scope} is as in {@link Merge}. */
    public Fingerprint stage(Slots change, Function<String, String> scope, boolean dryRun) throws IOException {
        String folder = SLOTS + (stored.ledger().serial() + 1);
        Slots kept = dryRun ? change : change.storedIn(begin(folder));
        Slots.Effect effect = kept.effect(format.losingEmptyStrings());
        if (effect.emptyIn() != null) {
            throw Failure.refused(
                    "a row has an empty string in " + effect.emptyIn() + ", by which " + table.name()
                            + " is partitioned. Delta would store it as NULL.",
                    "Turn it into NULL yourself, for instance with nullif in input-query.");
        }
        merge = new Merge(kept, sizeOf(folder) <= SMALL_CHANGE, effect.hasNullKeyPart(), scope);
        return effect.growth();
    }

    /** The slots of the last change. */
    public Dataset<Row> keptSlots() {
        return table.spark().read().parquet(locate(SLOTS + stored.ledger().serial()));
    }

    @Override
    public void prepare(Contents before, Ledger next, byte[] ledger) throws IOException {
        super.prepare(before, next, ledger);
        merge = next.contents().matches(before) ? null : requireNonNull(merge);
        StructType schema = rows().schema();
        prepared = Anchor.at(head().mark());
        Merge change = merge;
        if (change != null) {
            watcher.before("prepare", table.name());
            explaining(() -> prepared = format.prepare(head(), change::into));
        }
        stage(
                ANCHOR + next.serial(),
                out -> out.write(requireNonNull(prepared).with(schema).bytes()));
    }

    @Override
    public boolean isUnchanged(Contents before, Ledger next) {
        return Anchor.at(head().mark()).intruderIn(format.history()) == null;
    }

    @Override
    public void publish(Contents before, Ledger next) throws IOException {
        // If no row changes, this is the commit.
        writePending(next);
        Merge change = merge;
        Anchor anchor = requireNonNull(prepared);
        merge = null;
        if (change != null) {
            watcher.before("commit", table.name());
            explaining(() -> format.publish(anchor, change::into));
        }
        look();
        if (!anchor.hasLandedIn(history) || anchor.intruderIn(since(anchor)) != null) {
            throw Failure.machine(
                    "someone else wrote to " + table.name() + " while zipper committed its change.",
                    "Find what else writes to it. Check the table with `zipper verify`, and accept it with `zipper repair`.");
        }
    }

    /** The history from zipper's own commit back. What came after that is the next run's to notice. */
    private List<Commit> since(Anchor anchor) {
        return history.stream()
                .dropWhile(commit -> !commit.mark().equals(anchor.own()))
                .toList();
    }

    private void explaining(Runnable statements) {
        try {
            statements.run();
        } catch (Exception failure) {
            String words = ExceptionUtils.getThrowableList(failure).toString();
            String cause = ExceptionUtils.getRootCauseMessage(failure)
                    .lines()
                    .findFirst()
                    .orElse("");
            if (cause.contains(Merge.NOT_AS_READ)) {
                throw Failure.unsound(
                        table.name() + " was changed outside zipper during this run: " + Merge.NOT_AS_READ + ".",
                        "Find what else writes to it, and run `zipper repair`.");
            }
            if (VIOLATION.matcher(words).find()) {
                throw Failure.refused(
                        "a constraint of " + table.name() + " forbids this change: " + cause,
                        "Correct the input, or drop the constraint.");
            }
            if (words.matches("(?s).*(Cannot fast-forward|Concurrent\\w+Exception|CommitFailedException).*")) {
                throw Failure.machine(
                        "another commit to " + table.name() + " came first, so zipper's was not made: " + cause,
                        "If that was maintenance, such as a compaction, run the command again.");
            }
            throw failure;
        }
    }

    @Override
    public void finish(Ledger live) throws IOException {
        promote(live);
        watcher.before("tidy", table.name());
        format.tidy();
        deleteEarlierLedgers(live, earlier -> {
            delete(SLOTS + earlier.serial());
            delete(ANCHOR + earlier.serial());
        });
    }

    @Override
    public Predicate<String> leftovers(Ledger live) {
        return name -> name.startsWith(ANCHOR)
                ? !name.equals(ANCHOR + live.serial())
                : name.startsWith(SLOTS) && (live.keptParts().isEmpty() || !name.equals(SLOTS + live.serial()));
    }

    @Override
    public @Nullable String damagedSpare(Ledger live) throws IOException {
        String name = SLOTS + live.serial();
        return live.keptParts().isEmpty() || hasIntactParquet(name) ? null : locate(name);
    }

    @Override
    public List<String> foreignCopies() {
        return format.remains();
    }
}
