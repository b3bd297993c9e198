package zipper.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Guards;
import zipper.engine.Access;
import zipper.engine.Committer;
import zipper.engine.Engine;
import zipper.engine.LockedTable;
import zipper.engine.Questions;
import zipper.engine.Report;
import zipper.engine.Table;
import zipper.engine.TableCommands;
import zipper.files.store.DiskStore;
import zipper.input.feed.InputDates;
import zipper.machine.Host;
import zipper.settings.InputSettings;
import zipper.settings.Settings;

/** Opens a table that is kept in files. */
public record FileEngine(Settings settings, Host host) implements Engine {
    @Override
    public Table read() throws IOException {
        return open();
    }

    @Override
    public boolean hasTable() {
        return Files.exists(Path.of(settings.table().name()));
    }

    private FileTable open() throws IOException {
        DiskStore store = DiskStore.of(settings.table(), host);
        return new FileTable(store, FileTable.opener(store, settings.table(), host), new AtomicLong());
    }

    @Override
    public LockedTable lock(Access access) throws IOException {
        return lockFiles(access);
    }

    private LockedFileTable lockFiles(Access access) throws IOException {
        DiskStore store = DiskStore.of(settings.table(), host);
        try {
            store.lock(access, settings.table().name());
            return new LockedFileTable(store, settings, host);
        } catch (IOException | RuntimeException failure) {
            store.close();
            throw failure;
        }
    }

    /** Creates the table from a source file or folder, which only this engine can. */
    public Report create(Access access, boolean force, Path source, @Nullable String openedOn, IORunnable prelude)
            throws IOException {
        LockedFileTable table = lockFiles(access);
        try (Committer committer = new Committer(table, settings, access)) {
            return new TableCommands(committer, settings, force)
                    .create(doubts -> table.stageSource(source, openedOn, doubts), prelude);
        }
    }

    /** Whether writing this file would harm the table or its ledger. */
    public boolean owns(Path file) throws IOException {
        return DiskStore.of(settings.table(), host).owns(file);
    }

    /** Makes a file that shows the table's rows no more readable than the table. */
    public void limitAccess(Path file) throws IOException {
        DiskStore.of(settings.table(), host).limitAccess(file);
    }

    /** Whether a load of some date would read a file of this name. */
    public boolean wouldRead(Path file) throws IOException {
        InputSettings input = settings.input();
        return input.database() == null && !input.source().text().matches("-?") && InputDates.wouldRead(input, file);
    }

    /** A Hive statement that reads the table, with a warning for each way in which Hive would misread it. */
    public String ddl() throws IOException {
        try (FileTable table = open()) {
            new Questions(table, settings, new Guards(settings.allowed(), false)).warnIfChanged();
            return new HiveDdl(table.store.table().toRealPath(), table.text(), settings).statement();
        }
    }
}
