package zipper.database;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import zipper.database.dialect.Session;
import zipper.database.dialect.Sql;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guards;
import zipper.diagnostics.Wording;
import zipper.engine.Access;
import zipper.engine.Answer;
import zipper.engine.Publisher;
import zipper.engine.Staged;
import zipper.engine.Table;
import zipper.history.KeyRunner;
import zipper.history.Listings;
import zipper.history.Period;
import zipper.history.RepairRule;
import zipper.history.Row;
import zipper.history.Rule;
import zipper.history.Tally;
import zipper.input.InputRows;
import zipper.ledger.Contents;
import zipper.ledger.Fingerprint;
import zipper.ledger.Ledger;
import zipper.ledger.State;
import zipper.local.Change;
import zipper.local.FiledKeyHistory;
import zipper.local.KeyHistory;
import zipper.local.LocalTable;
import zipper.machine.Drafts;
import zipper.machine.WholeFile;
import zipper.machine.Workspace;
import zipper.rows.Layout;
import zipper.rows.NewKeys;
import zipper.rows.StoredColumn;
import zipper.schema.Names;
import zipper.settings.Settings;
import zipper.spill.Entries;
import zipper.spill.KeyGroups;

/** A table in a database, under its lock. It plans edits, and applies them when the change is committed or tried. */
final class LockedDatabaseTable extends DatabaseTable implements LocalTable {
    private final Access access;
    private final Workspace workspace;
    private final Drafts drafts;

    /** Whether it is there, but has no rows and no history, so that this run starts it. */
    private boolean isUnstarted;

    private @Nullable Edits staged;

    /** What the table's contents are after that. */
    private Contents stagedContents = Contents.NO_TABLE;

    private boolean isSwap;
    private @Nullable String endOfRehearsal;

    LockedDatabaseTable(Session session, DatabaseEngine engine, Access access) throws IOException {
        super(session, engine.settings(), true, engine.scratch());
        this.access = access;
        this.drafts = new Drafts(files.locate(""));
        this.workspace = new Workspace(
                engine.host(),
                scratch,
                drafts::temporaryFolder,
                new WholeFile(drafts, engine::limitAccess),
                engine::owns,
                !access.dryRun());
        definition().requireChangeable();
        if (definition().exists()) {
            this.isUnstarted =
                    access.mayCreate() && !ledger().contents().exists() && !stored.isLost() && rows().isEmpty();
        }
        session.whenResuming(this::requireSameLedger);
    }

    /** A lock that goes with its transaction is free for a moment between two nights of a backfill. */
    private void requireSameLedger() {
        byte[] bytes = Uncheck.get(() -> files.read(LedgerTable.LEDGER));
        if (bytes == null || stored.reader.read(bytes, stored.place).serial() != ledger().serial()) {
            throw new Failure(
                    Failure.Kind.LOCKED,
                    "another run has changed " + settings.table().name() + " since this run's last commit.",
                    "Run the command again.");
        }
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public Workspace workspace() {
        return workspace;
    }

    @Override
    public boolean exists() {
        return !isUnstarted && super.exists();
    }

    @Override
    public boolean usesZone() {
        return definition().exists() && shape().usesZone();
    }

    @Override
    public Publisher publisher() {
        return new Transaction(this, this::apply);
    }

    @Override
    public @Nullable Layout knownLayout() {
        return definition().exists() ? layout() : null;
    }

    @Override
    public StoredColumn.Finder storage() {
        return definition();
    }

    /** It drops what a load that was only tried has staged. */
    private Edits newEdits(Layout layout, boolean repairs) throws IOException {
        State state = ledger().state();
        List<String> gone = state == null || repairs
                ? List.of()
                : state.columns().stream()
                        .filter(Predicate.not(new Names(layout.columns())::has))
                        .toList();
        if (!gone.isEmpty()) {
            throw Failure.unsound(
                    settings.table().name() + " was changed outside zipper: its ledger records the column "
                            + Wording.list(gone) + ", which is gone or is now in database-columns.",
                    "Bring the column back, or accept the table as it is with `zipper repair`.");
        }
        IOUtils.close(staged);
        isSwap = false;
        Shape shape = definition().shapeFor(layout);
        shape.requireWritable();
        staged = new Edits(shape, repairs, greatestNumber, scratch);
        return staged;
    }

    @Override
    public Staged stage(Rule rule) throws IOException {
        if (rule instanceof Rule.ForEachKey byKey) {
            return stageWithoutInput(byKey);
        }
        Edits edits = newEdits(layout(), false);
        Edits.Writer writer = edits.new Writer();
        KeyRunner runner = new KeyRunner(rule, new Tally());
        scan(stored -> {
            FieldRow row = view(stored, 0);
            if (rule.concerns(row.period())) {
                runner.run(List.of(row.version()), Listings.NONE, writer.editorOf(stored));
                writer.deliverIfFull();
            }
        });
        writer.deliver();
        return finish(edits, runner.tally(), () -> 0, null);
    }

    @Override
    public Staged stage(Rule.ForEachKey rule, InputRows input) throws IOException {
        Layout layout = input.layout();
        Edits edits = newEdits(layout, rule instanceof RepairRule);
        KeyHistory history = new FiledKeyHistory(rule, keyRecords(), ledger(), layout.business().length, scratch);
        try (Change change = new Change(rule, input, history, false, scratch);
                Grouping versions = new Grouping(scratch, layout, rule.readsValues())) {
            new KeyPass(this, change, edits, versions).run();
            return finish(edits, change.total, () -> countAt(rule.time()), change.newKeys());
        }
    }

    private long countAt(long time) {
        AtomicLong count = new AtomicLong();
        Uncheck.run(() -> select(Period.through(time, time), new int[0], (Answer.Rows) row -> count.incrementAndGet()));
        return count.get();
    }

    private Staged finish(Edits edits, Tally tally, LongSupplier holding, @Nullable NewKeys newKeys)
            throws IOException {
        edits.seal();
        stagedContents = Fingerprint.of(contents()).plus(edits.difference()).contents();
        boolean changes = !edits.isEmpty()
                || !exists()
                || !definition().alterations(edits.shape).isEmpty();
        return new Staged(stagedContents, changes, edits.shape.layout, tally, edits.applied(), holding, newKeys);
    }

    @Override
    public void stageSwap() throws IOException {
        Edits edits = newEdits(layout(), true);
        new KeptRows(keyRecords()).reverse(ledger(), rows(), edits, scratch);
        edits.startEditing();
        edits.seal();
        stagedContents = requireNonNull(ledger().spare()).contents();
        isSwap = true;
    }

    /** The database's own rights say who may read a table. */
    @Override
    public void restrict(IOConsumer<Path> limit) {}

    @Override
    public Table stageNew(Layout layout, long greatest, IOConsumer<Supplier<RowWriter>> filling) throws IOException {
        greatestNumber.accumulateAndGet(greatest, Math::max);
        Edits edits = newEdits(layout, false);
        filling.accept(() -> edits.new Writer());
        finish(edits, new Tally(), () -> 0, null);
        return new DatabaseTable(this) {
            @Override
            Shape shape() {
                return edits.shape;
            }

            @Override
            void read(Period period, IOConsumer<Row> rows) throws IOException {
                edits.forEach(slot -> rows.accept(slot.after().get(0)));
            }

            @Override
            public boolean exists() {
                return true;
            }

            @Override
            public Contents contents() {
                return edits.difference().contents();
            }
        };
    }

    /** The rows as they are stored now. A key that the change adds is spelled as its type has it. */
    @Override
    public void selectStaged(int[] columns, Answer answer) throws IOException {
        select(Period.ALWAYS, columns, answer);
    }

    @Override
    public long greatestNumber() {
        return greatestNumber.get();
    }

    /** Within the open transaction. Returns the edits that lead to this ledger, or null if it needs none. */
    private @Nullable Edits apply(Ledger next) throws IOException {
        Edits edits = stagedContents.matches(next.contents()) ? staged : null;
        if (edits == null) {
            return null;
        }
        List<String> alterations = definition().alterations(edits.shape);
        if (access.dryRun() && !alterations.isEmpty()) {
            endOfRehearsal = "a dry run does not create " + settings.table().name() + " or add a column to it";
            return null;
        }
        Application application = new Application(session, edits, scratch);
        Doubts doubts = new Doubts();
        if (definition().exists()) {
            application.checkFacts(doubts);
        }
        new Guards(settings.allowed(), access.force()).judge(doubts);
        if (definition().exists() && next.serial() == 1) {
            definition().warnIfUnindexed();
        }
        for (String statement : alterations) {
            session.change(Sql.of(statement));
        }
        application.run();
        State state = next.state();
        if (isSwap && state != null && state.contents().matches(next.contents())) {
            requireSoundKeys(edits);
        }
        return edits;
    }

    /** Another program may have added a version beside one that comes back. */
    private void requireSoundKeys(Edits edits) throws IOException {
        int[] key = IntStream.range(0, settings.key().size()).toArray();
        try (KeyGroups keys = new KeyGroups(scratch);
                ListedKeys listed = new ListedKeys(this, row -> {}, absent -> {})) {
            Entries entries = new Entries();
            edits.forEach(slot -> {
                if (!slot.after().isEmpty()) {
                    entries.begin(0);
                    entries.bytes().pack(slot.identity().select(key));
                    entries.endKey();
                    entries.end();
                    keys.add(entries);
                }
            });
            keys.index();
            keys.visit(group -> {
                List<Row> found = new ArrayList<>();
                group.forEach(entry -> found.add(entry.key(key.length)));
                return () -> found.forEach(each -> Uncheck.accept(listed::add, each));
            });
            listed.finish();
        }
    }

    @Override
    public void advance() throws IOException {
        if (access.dryRun()) {
            apply(ledger());
        }
        IOUtils.close(staged);
        staged = null;
        isUnstarted = false;
        forget();
    }

    @Override
    public @Nullable String endOfRehearsal() {
        return endOfRehearsal;
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(staged, drafts, super::close);
    }
}
