package zipper.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guards;
import zipper.engine.Access;
import zipper.engine.Questions;
import zipper.engine.Table;
import zipper.files.store.DiskStore;
import zipper.input.feed.InputDates;
import zipper.ledger.State;
import zipper.local.LocalEngine;
import zipper.local.LocalTable;
import zipper.machine.Host;
import zipper.settings.InputSettings;
import zipper.settings.Settings;

/** Opens a table that is kept in files. */
public record FileEngine(Settings settings, Host host) implements LocalEngine {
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
    public LocalTable lock(Access access) throws IOException {
        DiskStore store = DiskStore.of(settings.table(), host);
        try {
            store.lock(access, settings.table().name());
            return new LockedFileTable(store, settings, host);
        } catch (IOException | RuntimeException failure) {
            store.close();
            throw failure;
        }
    }

    /**
     * Opens the source of an import as its ledger describes it, under its lock. Null if it has none, and then
     * {@code doubts} is told of any sign that it had one.
     */
    public @Nullable Table openSource(Path path, Doubts doubts) throws IOException {
        if (!Files.isRegularFile(path) && !Files.isDirectory(path)) {
            return null;
        }
        DiskStore store = DiskStore.at(path, null, "", host);
        State state = store.peek();
        if (state == null) {
            Stream.ofNullable(store.signOfLedger()).forEach(doubts::add);
            return null;
        }
        if (settings.engine().keepsFiles && store.owns(Path.of(settings.table().name()))) {
            throw Failure.usage(
                    settings.table().name() + " would lie inside the source, and break it.", "Name another place.");
        }
        return new FileEngine(Settings.ofLedger(path.toString(), state.meaning(), state.columns()), host)
                .lock(new Access(Duration.ZERO, true, false, false, 0));
    }

    @Override
    public boolean owns(Path file) throws IOException {
        return DiskStore.of(settings.table(), host).owns(file);
    }

    @Override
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
            return new HiveDdl(table.store.table.toRealPath(), table.text(), settings).statement();
        }
    }
}
