package zipper.files;

import static java.util.Objects.requireNonNull;
import static zipper.history.Period.FOREVER;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.engine.Answer;
import zipper.engine.Staged;
import zipper.engine.Table;
import zipper.files.parts.OpenRowIndex;
import zipper.files.parts.PickedRows;
import zipper.files.parts.Rewrite;
import zipper.files.parts.TableText;
import zipper.files.store.DiskStore;
import zipper.history.KeyRunner;
import zipper.history.Listings;
import zipper.history.Mode;
import zipper.history.Period;
import zipper.history.Rule;
import zipper.history.Tally;
import zipper.history.Tally.Count;
import zipper.input.InputRows;
import zipper.ledger.Ledger;
import zipper.local.Change;
import zipper.local.FiledKeyHistory;
import zipper.local.KeyHistory;
import zipper.local.LocalTable;
import zipper.machine.Host;
import zipper.machine.Workspace;
import zipper.rows.Layout;
import zipper.rows.NewKeys;
import zipper.settings.Format;
import zipper.settings.Settings;
import zipper.spill.Scratch;

/** A table's files under their lock: it picks the pass for a rule. */
final class LockedFileTable extends FileTable implements LocalTable {
    private final Settings settings;
    private @Nullable TableText staged;

    LockedFileTable(DiskStore store, Settings settings, Host host) throws IOException {
        super(store, opener(store, settings.table(), host), new AtomicLong());
        this.settings = settings;
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public Workspace workspace() {
        return store.workspace();
    }

    @Override
    public @Nullable Layout knownLayout() throws IOException {
        return exists()
                ? layout()
                : settings.table().format() == Format.HIVE
                        ? new Layout(settings.table(), settings.table().columns())
                        : null;
    }

    @Override
    public Staged stage(Rule rule) throws IOException {
        if (rule instanceof Rule.ForEachKey byKey) {
            return stageWithoutInput(byKey);
        }
        Tally total = new Tally();
        try (Rewrite rewrite = newRewrite(layout())) {
            rewrite.editOldRows(text().endingFrom(rule.earliestEnd()), () -> (row, copy) -> {
                KeyRunner runner = new KeyRunner(rule, new Tally());
                RowEdits edits = new RowEdits(rewrite, (place, until) -> copy.setEnd(row, until));
                for (int record = 0; record < row.chunk().count(); record++) {
                    row.moveToDates(record);
                    if (row.until() >= rule.earliestEnd() && rule.concerns(row.period())) {
                        row.moveTo(record);
                        runner.run(List.of(row.version(rule.readsValues())), Listings.NONE, edits);
                    }
                }
                return () -> {
                    edits.deliver();
                    total.add(runner.tally());
                };
            });
            return finish(rewrite, total, 0, null);
        }
    }

    @Override
    public Staged stage(Rule.ForEachKey rule, InputRows input) throws IOException {
        Scratch scratch = store.scratch;
        KeyHistory history =
                new FiledKeyHistory(rule, keyRecords(), ledger(), input.layout().business().length, scratch);
        try (Change change = new Change(rule, input, history, exists(), scratch);
                Rewrite rewrite = newRewrite(input.layout())) {
            if (rule.isLatest()) {
                return stageLatest(change, rewrite);
            }
            try (KeyPass pass = new KeyPass(change, rewrite, scratch)) {
                long holding = pass.plan(text());
                if (change.total.get(Count.EDITS) == 0 && rewrite.addedColumns() == 0) {
                    return Staged.nothing(contents(), input.layout(), change.total, holding, change.newKeys());
                }
                pass.write();
                return finish(rewrite, change.total, holding, change.newKeys());
            }
        }
    }

    private Staged stageLatest(Change change, Rewrite rewrite) throws IOException {
        OpenRowIndex index = change.rule.reachesUnlistedKeys() || rewrite.addedColumns() > 0
                ? null
                : OpenRowIndex.of(text(), ledger().contents(), store);
        try (PickedRows picked = index == null ? null : index.pick(change.newcomers::mayBeListed)) {
            rewrite.editOnly(picked);
            rewrite.editOldRows(text().endingFrom(FOREVER), () -> new OpenRowPass(change, rewrite));
            change.finish(() -> OpenRowPass.ofNewKeys(change, rewrite));
            Staged night = finish(rewrite, change.total, 0, change.newKeys());
            OpenRowIndex next = OpenRowIndex.of(requireNonNull(staged), night.contents(), store);
            if (index != null && picked != null && next != null && night.changes() && store.staging.writes()) {
                next.stageFrom(index, picked);
            }
            return night;
        }
    }

    /** Only an increment has a use for the index, and it is likely to follow any load but a snapshot. */
    @Override
    public void stageCaches(Ledger next) throws IOException {
        // What is staged may be left from a load that was only tried.
        TableText after = staged != null && staged.contents().matches(next.contents()) ? staged : text();
        OpenRowIndex index = OpenRowIndex.of(after, next.contents(), store);
        if (index != null
                && settings.table().startsAt() == null
                && next.loads().from(next.loads().last()).values().stream()
                        .noneMatch(last -> last.modeOfInput() == Mode.SNAPSHOT)) {
            index.stageIfMissing();
        }
    }

    /** It drops what a load that was only tried has staged. */
    private Rewrite newRewrite(Layout layout) throws IOException {
        if (staged != null) {
            staged.closeAllBut(text());
            staged = null;
        }
        return new Rewrite(text(), layout, store, greatestNumber);
    }

    private Staged finish(Rewrite rewrite, Tally tally, long holding, @Nullable NewKeys newKeys) throws IOException {
        TableText next = rewrite.finish();
        staged = next;
        boolean changes = !next.contents().matches(contents());
        return new Staged(next.contents(), changes, rewrite.layout, tally, rewrite.applied(), () -> holding, newKeys);
    }

    @Override
    public void restrict(IOConsumer<Path> limit) {
        store.staging.restrict(limit);
    }

    @Override
    public Table stageNew(Layout layout, long greatest, IOConsumer<Supplier<RowWriter>> filling) throws IOException {
        greatestNumber.accumulateAndGet(greatest, Math::max);
        try (Rewrite rewrite = newRewrite(layout)) {
            filling.accept(() -> rewrite.newRows.new Lines());
            staged = rewrite.finish();
        }
        return asStaged();
    }

    private Table asStaged() throws IOException {
        TableText next = staged == null ? text() : staged;
        return new FileTable(store, () -> next, greatestNumber);
    }

    @Override
    public void selectStaged(int[] columns, Answer answer) throws IOException {
        asStaged().select(Period.ALWAYS, columns, answer);
    }

    @Override
    public long greatestNumber() {
        return greatestNumber.get();
    }

    @Override
    public void advance() throws IOException {
        if (store.staging.writes()) {
            moveTo(null);
        } else if (staged != null && staged.contents().matches(ledger().contents())) {
            moveTo(staged);
        }
        staged = null;
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(staged, super::close);
    }
}
