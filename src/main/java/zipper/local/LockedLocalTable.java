package zipper.local;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Log;
import zipper.engine.LockedTable;
import zipper.engine.Staged;
import zipper.engine.Table;
import zipper.history.Days;
import zipper.history.Load;
import zipper.history.Night;
import zipper.history.Rollback;
import zipper.history.Tally;
import zipper.ledger.Fingerprint;
import zipper.ledger.Ledger;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.rows.Names;
import zipper.settings.Format;
import zipper.settings.Settings;

/** A table file under its lock: stages each kind of change, and has the ledger's folder commit it. */
final class LockedLocalTable extends LocalTable implements LockedTable {
    private final Settings settings;
    private final Scratch scratch;
    private final LedgerFolder folder;
    private final @Nullable FileChannel lock;
    private final boolean dryRun;
    private List<Object> stamp;
    private @Nullable StagedFile staged;
    private boolean untidy;

    /** {@code stamp} was taken before the file was opened. */
    LockedLocalTable(
            TableFile file,
            List<Object> stamp,
            Ledger ledger,
            Settings settings,
            Scratch scratch,
            @Nullable FileChannel lock,
            boolean dryRun) {
        super(file, ledger, scratch);
        this.stamp = stamp;
        this.settings = settings;
        this.scratch = scratch;
        this.folder = new LedgerFolder(scratch.table(), scratch.host().disk());
        this.lock = lock;
        this.dryRun = dryRun;
    }

    /** Something that changes when anyone writes or replaces the file. */
    static List<Object> stamp(Path table) throws IOException {
        if (Files.notExists(table)) {
            return List.of();
        }
        BasicFileAttributes file = Files.readAttributes(table, BasicFileAttributes.class);
        return List.of(Objects.requireNonNullElse(file.fileKey(), ""), file.size(), file.lastModifiedTime());
    }

    @Override
    public NavigableSet<Integer> inputDays(int first, int last) throws IOException {
        return new TreeSet<>(InputFiles.days(settings.input()).subSet(first, true, last, true));
    }

    @Override
    public Staged stageLoad(int day, InputRules rules, Function<Layout, Night> nights) throws IOException {
        try (Input input = new Input(settings, InputFiles.forDay(settings.input(), day), knownLayout(), scratch)) {
            input.readByKey(rules, scratch.host());
            Log.detail("read the input for " + Days.text(day));
            return stage(nights.apply(input.layout()), input);
        }
    }

    @Override
    public Staged stageRevert(Night night) throws IOException {
        try (Input none = new Input(settings, List.of(), layout(), scratch)) {
            none.rows().index();
            return stage(night, none);
        }
    }

    private @Nullable Layout knownLayout() throws IOException {
        if (file().exists()) {
            return layout();
        }
        return settings.table().format() == Format.HIVE
                ? new Layout(settings.table(), settings.table().columns())
                : null;
    }

    private Staged stage(Night night, Input input) throws IOException {
        beginChange();
        Load incoming = night.incoming();
        if (incoming != null && incoming.hasKeys() && !dryRun) {
            try (StagedFile keys = folder.stage(folder.keysFile(incoming))) {
                KeysFile.write(input.rows(), keys);
                keys.force();
            }
        }
        try (Rewrite rewrite = new Rewrite(file(), input.layout(), scratch)) {
            if (night.isLatest()) {
                StagedFile out = stageTable();
                Tally tally = LatestNight.stage(night, input, rewrite, out);
                return new Staged(out.fingerprint(), input.layout(), tally, 0);
            }
            try (EarlierNight earlier = new EarlierNight(night, input, rewrite, scratch)) {
                Tally tally = earlier.plan(file(), folder::keysFile);
                if (tally.edited() == 0 && !rewrite.changesHeader()) {
                    return new Staged(fingerprint(), input.layout(), tally, earlier.holding());
                }
                StagedFile out = stageTable();
                earlier.write(out);
                return new Staged(out.fingerprint(), input.layout(), tally, earlier.holding());
            }
        }
    }

    @Override
    public Staged stageRollback(Rollback rollback) throws IOException {
        Tally tally = new Tally();
        return new Staged(stageEdits(() -> new RollbackEditor(rollback, tally)), layout(), tally, 0);
    }

    @Override
    public Fingerprint stageRepair() throws IOException {
        try (RowEdits mends = new RowEdits(scratch)) {
            Survey.run(file(), scratch, fault -> {}, mends);
            return stageEdits(mends.editors(layout().status() != Names.ABSENT));
        }
    }

    private Fingerprint stageEdits(Supplier<Rewrite.Editor> editors) throws IOException {
        beginChange();
        try (Rewrite rewrite = new Rewrite(file(), layout(), scratch)) {
            StagedFile out = stageTable();
            rewrite.writeOldRows(out, editors);
            return out.fingerprint();
        }
    }

    /** A new table of the source's rows as they are or, given a column, each opening on that column's date. */
    Table stageSource(String source, @Nullable String openedOn) throws IOException {
        beginChange();
        try (Input input = new Input(settings, InputFiles.parts(Path.of(""), source), knownLayout(), scratch)) {
            StagedFile out = stageTable();
            SourceImport.stage(settings, input, openedOn, file(), scratch, out);
            return new LocalTable(new TableFile(out.channel(), settings.table(), scratch.host()), Ledger.NONE, scratch);
        }
    }

    @Override
    public void stageSpare(Fingerprint spare) throws IOException {
        try (TableFile kept = TableFile.open(folder.keptTable(spare), settings.table(), scratch.host())) {
            if (!kept.fingerprint().equals(spare)) {
                throw Ledger.lostSpare(folder.keptTable(spare).toString());
            }
        }
        beginChange();
        if (spare.exists() && !dryRun) {
            folder.stageKeptTable(spare);
        }
    }

    /** In a backfill, the tidying after the previous commit may have failed. */
    private void beginChange() throws IOException {
        if (untidy) {
            folder.tidy(ledger());
        }
        untidy = !dryRun;
    }

    private StagedFile stageTable() throws IOException {
        staged = dryRun ? new StagedFile(scratch.newFile(), null, scratch.host().disk()) : folder.stageTable();
        return staged;
    }

    @Override
    public void commit(Ledger next) throws IOException {
        Fingerprint old = fingerprint();
        if (!dryRun) {
            untidy = true;
            if (staged != null && !next.current().table().equals(old)) {
                staged.force();
            }
            if (!stamp.equals(stamp(scratch.table()))) {
                throw Ledger.changedDuringRun(settings.table().name());
            }
            Log.detail("staged; committing");
            folder.commit(old, next);
        }
        TableFile before = file();
        StagedFile written = staged;
        boolean replaced = written != null && !next.current().table().equals(old);
        advance(
                written != null && replaced
                        ? new TableFile(written.channel(), settings.table(), scratch.host())
                        : before,
                next);
        staged = null;
        try {
            Closeable spent = replaced ? before : written;
            if (spent != null) {
                spent.close();
            }
            if (!dryRun) {
                stamp = stamp(scratch.table());
                folder.tidy(next);
                untidy = false;
                Log.detail("committed");
            }
        } catch (IOException failure) {
            Log.warn("the change is committed, but tidying up failed (" + failure.getMessage()
                    + "); the next run finishes that.");
        }
    }

    @Override
    public void close() {
        try {
            if (untidy) {
                folder.tidy(ledger());
            }
        } catch (IOException failure) {
            Log.detail("could not tidy up (" + failure.getMessage() + "); the next run does");
        } finally {
            IOUtils.closeQuietly(staged, file(), lock);
        }
    }
}
