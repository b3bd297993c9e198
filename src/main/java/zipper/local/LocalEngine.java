package zipper.local;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.engine.Access;
import zipper.engine.Engine;
import zipper.engine.Generations;
import zipper.engine.LockedTable;
import zipper.engine.Questions;
import zipper.engine.Report;
import zipper.engine.Table;
import zipper.settings.Settings;

/** Opens a table file: follows its symbolic links, takes its lock, and recovers from a crash. */
public final class LocalEngine implements Engine {
    private static final int MOST_LINKS = 40;

    private final Settings settings;
    private final Host host;
    private final Path path;
    private final LedgerFolder folder;
    private final Scratch scratch;

    public LocalEngine(Settings settings, Host host) throws IOException {
        this.settings = settings;
        this.host = host;
        this.path = resolved(Path.of(settings.table().name()));
        if (Files.isDirectory(path)) {
            throw Failure.usage(
                    settings.table().name() + " is a folder, but a table is one file.",
                    "Name a file. `zipper init --source FOLDER` imports a Hive table's folder.");
        }
        this.folder = new LedgerFolder(path, host.disk());
        this.scratch = new Scratch(path, host);
    }

    /** Unlike {@link Path#toRealPath}, this follows a link to a table that does not exist yet. */
    private static Path resolved(Path table) throws IOException {
        Path target = table.toAbsolutePath();
        for (int i = 0; i < MOST_LINKS && Files.isSymbolicLink(target); i++) {
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        return target;
    }

    @Override
    public Table read() throws IOException {
        return open();
    }

    private LocalTable open() throws IOException {
        while (true) {
            LedgerFolder.Contents contents = folder.read();
            TableFile file = TableFile.open(path, settings.table(), host);
            LocalTable table = null;
            try {
                // A commit changes the ledger files before and after the table, so if they stood still, all belong
                // together.
                table = contents.sameAs(folder.read())
                        ? new LocalTable(file, folder.ledgerFor(contents, file), scratch)
                        : null;
            } finally {
                if (table == null) {
                    file.close();
                }
            }
            if (table != null) {
                return table;
            }
        }
    }

    @Override
    public LockedTable lock(Access access) throws IOException {
        return lockFile(access);
    }

    private LockedLocalTable lockFile(Access access) throws IOException {
        boolean writes =
                !access.dryRun() && (access.mayCreate() || Files.exists(path) || Files.exists(folder.lockFile()));
        if (writes) {
            folder.create();
        }
        FileChannel lock = writes || Files.isWritable(folder.lockFile())
                ? FileChannel.open(folder.lockFile(), StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                : null;
        LocalTable table = null;
        try {
            if (lock != null) {
                access.await(settings.table().name(), () -> Access.tryLock(lock));
            }
            List<Object> stamp = LockedLocalTable.stamp(path);
            table = open();
            if (writes) {
                folder.tidy(table.ledger());
                folder.protect();
            }
            return new LockedLocalTable(table.file(), stamp, table.ledger(), settings, scratch, lock, !writes);
        } catch (IOException | RuntimeException failure) {
            IOUtils.closeQuietly(table, lock);
            throw failure;
        }
    }

    /** Creates the table from a source file or folder, which only this engine can. */
    public Report create(
            Access access, boolean force, String source, @Nullable String openedOn, Generations.Prelude prelude)
            throws IOException {
        try (LockedLocalTable table = lockFile(access)) {
            return new Generations(table, settings, force).create(() -> table.stageSource(source, openedOn), prelude);
        }
    }

    /** Whether writing this file would harm the table or its ledger. */
    public boolean owns(Path file) throws IOException {
        Path target = resolved(file);
        return isSame(target, path) || isSame(target.resolveSibling(""), LedgerFolder.of(path));
    }

    private static boolean isSame(Path a, Path b) throws IOException {
        return Files.exists(a) && Files.exists(b) && Files.isSameFile(a, b);
    }

    /** A Hive statement that reads the table, with a warning for each way in which Hive would misread it. */
    public String ddl() throws IOException {
        try (LocalTable table = open()) {
            new Questions(table, settings).warnAbout();
            return new HiveDdl(path.toRealPath(), table.file()).statement();
        }
    }
}
