package zipper.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import zipper.history.Load;
import zipper.ledger.Fingerprint;
import zipper.ledger.Ledger;
import zipper.ledger.LedgerFormat;

/**
 * The folder beside the table, and the commit. The table's rename is the one commit point: the next ledger is
 * published as pending before it, and after a crash counts exactly when the table has its checksum.
 */
final class LedgerFolder {
    private static final String KEPT_TABLE = "table-";
    private static final String TRASH = "trash-";

    private final Path table;
    private final Path folder;
    private final Path current;
    private final Path pending;
    private final Path nextLedger;
    private final Path staged;
    private final Disk disk;

    /** The two ledger files as they were read; null for one that is missing. */
    record Contents(@Nullable String current, @Nullable String pending) {
        boolean sameAs(Contents other) {
            return Objects.equals(current, other.current) && Objects.equals(pending, other.pending);
        }
    }

    /** The table's path has its symbolic links resolved. */
    LedgerFolder(Path table, Disk disk) {
        this.table = table;
        this.folder = of(table);
        this.current = folder.resolve("ledger.json");
        this.pending = folder.resolve("pending.json");
        this.nextLedger = folder.resolve("staged-ledger");
        this.staged = folder.resolve("staged-table");
        this.disk = disk;
    }

    static Path of(Path table) {
        return table.resolveSibling("." + table.getFileName() + ".zipper");
    }

    Path lockFile() {
        return folder.resolve("lock");
    }

    Path keysFile(Load load) {
        return folder.resolve(load.keysName());
    }

    Path keptTable(Fingerprint content) {
        return folder.resolve(KEPT_TABLE + content.size() + "-" + content.checksum());
    }

    Contents read() throws IOException {
        return new Contents(read(current), read(pending));
    }

    private static @Nullable String read(Path file) throws IOException {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (NoSuchFileException absent) {
            return null;
        }
    }

    /** The ledger that counts for this table. */
    Ledger ledgerFor(Contents contents, TableFile file) throws IOException {
        if (contents.pending() != null) {
            Ledger next = LedgerFormat.read(contents.pending(), pending.toString());
            if (next.current().table().equals(file.fingerprint())) {
                return next;
            }
        }
        return contents.current() == null ? Ledger.NONE : LedgerFormat.read(contents.current(), current.toString());
    }

    void create() throws IOException {
        if (!Files.isDirectory(folder)) {
            disk.createFolders(folder);
        }
    }

    /** Finishes or forgets a commit that was cut short, and deletes what the live ledger does not need. */
    void tidy(Ledger live) throws IOException {
        String next = read(pending);
        if (next != null && LedgerFormat.read(next, pending.toString()).serial() == live.serial()) {
            disk.force(table.resolveSibling(""));
            disk.rename(pending, current);
            disk.force(folder);
        } else if (next != null) {
            disk.delete(pending);
            disk.force(folder);
        }
        Set<String> needed = new HashSet<>(live.keysInUse());
        if (live.spare() != null && !live.spare().table().equals(live.current().table())) {
            needed.add(String.valueOf(keptTable(live.spare().table()).getFileName()));
        }
        for (Path file : files()) {
            String name = String.valueOf(file.getFileName());
            boolean ours = name.startsWith("staged-")
                    || name.startsWith("keys-")
                    || name.startsWith(KEPT_TABLE)
                    || name.startsWith(Scratch.PREFIX);
            if (name.startsWith(TRASH)) {
                disk.delete(file);
            } else if (ours && !needed.contains(name)) {
                disk.discard(file, folder.resolve(TRASH + System.nanoTime()));
            }
        }
    }

    private List<Path> files() throws IOException {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            entries.forEach(files::add);
        }
        return files;
    }

    /** Makes the ledger just as readable as the table, if the table's mode or group is not what it was. */
    void protect() throws IOException {
        if (Files.notExists(table)) {
            return;
        }
        PosixFileAttributes model = Files.readAttributes(table, PosixFileAttributes.class);
        String mode = PosixFilePermissions.toString(model.permissions());
        Set<PosixFilePermission> folderMode =
                PosixFilePermissions.fromString("rwx" + mode.substring(3).replaceAll("r(.).", "r$1x"));
        PosixFileAttributes now = Files.readAttributes(folder, PosixFileAttributes.class);
        if (!now.permissions().equals(folderMode) || !now.group().equals(model.group())) {
            for (Path file : files()) {
                boolean isLock = file.equals(lockFile());
                disk.protect(
                        file,
                        isLock ? PosixFilePermissions.fromString("rw-" + mode.substring(3)) : model.permissions(),
                        model);
            }
            disk.protect(folder, folderMode, model);
        }
    }

    StagedFile stageTable() throws IOException {
        return stage(staged);
    }

    StagedFile stage(Path file) throws IOException {
        StagedFile created = new StagedFile(disk.create(file), file, disk);
        try {
            protectLikeTable(file);
        } catch (IOException failure) {
            created.close();
            throw failure;
        }
        return created;
    }

    void stageKeptTable(Fingerprint content) throws IOException {
        disk.duplicate(keptTable(content), staged);
        protectLikeTable(staged);
    }

    private void protectLikeTable(Path file) throws IOException {
        if (Files.exists(table)) {
            PosixFileAttributes model = Files.readAttributes(table, PosixFileAttributes.class);
            disk.protect(file, model.permissions(), model);
        }
    }

    /**
     * Returns once the change is committed, and throws only if it is not. What was staged must be forced already, and
     * {@link #tidy} must follow.
     */
    void commit(Fingerprint old, Ledger next) throws IOException {
        try (StagedFile file = stage(nextLedger)) {
            LedgerFormat.write(next, file);
            file.force();
        }
        Fingerprint content = next.current().table();
        if (old.exists() && !content.equals(old)) {
            disk.duplicate(table, keptTable(old));
        }
        // Whatever the ledger names, and the folder itself, must last before the ledger does.
        disk.force(folder);
        if (Files.notExists(current)) {
            disk.force(table.resolveSibling(""));
        }
        disk.rename(nextLedger, pending);
        if (content.equals(old)) {
            // The table has the pending checksum already, so that rename was the commit.
            return;
        }
        disk.force(folder);
        disk.delete(table.resolveSibling("." + table.getFileName() + ".crc"));
        if (content.exists()) {
            disk.rename(staged, table);
        } else {
            disk.delete(table);
        }
    }
}
