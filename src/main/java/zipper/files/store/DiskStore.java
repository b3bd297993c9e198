package zipper.files.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubt;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.engine.Access;
import zipper.engine.Publisher;
import zipper.ledger.Contents;
import zipper.ledger.Ledger;
import zipper.ledger.LedgerFile;
import zipper.ledger.LedgerReader;
import zipper.ledger.Part;
import zipper.ledger.State;
import zipper.ledger.StoredLedger;
import zipper.machine.Disk;
import zipper.machine.Drafts;
import zipper.machine.Host;
import zipper.machine.LockFile;
import zipper.machine.Permissions;
import zipper.machine.WholeFile;
import zipper.machine.Workspace;
import zipper.settings.TableSettings;
import zipper.spill.Scratch;

/**
 * What every local table shares: the ledger's folder beside it, with the lock and what is staged. The next ledger is
 * published there as pending, and promoted once the table is in place.
 */
public abstract class DiskStore implements Publisher, Closeable {
    private static final String KEPT = "table-";
    private static final String INDEX = "index-";
    private static final String NEXT_LEDGER = "ledger";

    public final StoredLedger stored;
    public final Path table;
    final Path folder;
    final Disk disk;
    private final Path current;
    private final Path pending;

    /** Is there while a table's first change is committed, whose files are no history. */
    private final Path firstChange;

    public final Staging staging;
    private final LockFile lock;

    public final Scratch scratch;
    private final Host host;

    final LedgerAccess access;

    // The last ledger that this run wrote, which it need not parse again.
    private byte[] prepared = {};
    private long preparedSerial;

    /** A ledger and the files that go with it; null if there is no table. */
    record Opened(Ledger ledger, @Nullable List<PartFile> files) {}

    DiskStore(Path table, Host host) {
        this.table = table;
        this.folder = table.resolveSibling("." + table.getFileName() + ".zipper");
        this.host = host;
        this.disk = new Disk(host.watcher());
        this.current = folder.resolve("ledger.json");
        this.pending = folder.resolve("pending.json");
        this.firstChange = folder.resolve("first-change");

        this.lock = new LockFile(folder.resolve("lock"));
        this.scratch = new Scratch(List.of(folder, table.resolveSibling("")), host.spoolMemory());
        this.access = new LedgerAccess(table, folder);
        this.staging =
                new Staging(folder.resolve("staging"), disk, scratch, new Drafts(folder.toString()), access::giveTo);
        this.stored = new StoredLedger(new LedgerFolder(folder, staging, disk), "ledger.json");
    }

    public static DiskStore of(TableSettings settings, Host host) throws IOException {
        Path table = Disk.followLinks(Path.of(settings.name()));
        String column = settings.partitionColumn();
        if (column == null && Files.isDirectory(table)) {
            throw Failure.usage(
                    settings.name() + " is a folder, but without partition-column a table is one file.",
                    "Set partition-column if it has partitions by end date. `zipper init --source FOLDER` imports any other kind of folder.");
        }
        if (column != null && Files.isRegularFile(table)) {
            throw Failure.usage(
                    settings.name() + " is a file, but with partition-column a table is a folder.",
                    "Name a folder. `zipper init --source FILE` moves a table there with its history.");
        }
        return at(table, column, settings.openPartition(), host);
    }

    /** {@code column} is null for a table in one file. */
    public static DiskStore at(Path path, @Nullable String column, String openPartition, Host host) throws IOException {
        Path table = Disk.followLinks(path);
        return column == null
                ? new FileStore(table, host)
                : new FolderStore(
                        String.valueOf(table.getFileName()).matches("\\.\\.?") ? table.toRealPath() : table,
                        column,
                        openPartition,
                        host);
    }

    /** A file of the table, whose permissions new ones get. */
    abstract Optional<Path> model() throws IOException;

    /** Opens the table with the ledger that counts for it. {@code next} is the pending one, if any. */
    abstract Opened open(@Nullable Ledger next) throws IOException;

    /** Puts in place what the live ledger, which is still pending, says. */
    abstract void settle(Ledger live) throws IOException;

    /** Takes from a file outside the table whatever access the table does not give. */
    public void limitAccess(Path file) throws IOException {
        Optional<Path> model = model();
        if (model.isPresent()) {
            Permissions.of(model.get()).limit(file, table);
        }
    }

    public Workspace workspace() {
        return new Workspace(
                host,
                scratch,
                staging::createFolder,
                new WholeFile(staging.drafts, this::limitAccess),
                this::owns,
                staging.writes());
    }

    /** Whether writing this file would harm the table or its ledger. */
    public boolean owns(Path file) throws IOException {
        for (Path path = Disk.followLinks(file); path != null; path = path.getParent()) {
            for (Path ours : List.of(table, folder)) {
                if (Files.exists(path) && Files.exists(ours) && Files.isSameFile(path, ours)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Takes the lock, unless this is a dry run that may not. */
    public void lock(Access wanted, String name) throws IOException {
        boolean writes =
                !wanted.dryRun() && (wanted.mayCreate() || Files.exists(table) || Files.exists(folder.resolve("lock")));
        try {
            if (writes && !Files.isDirectory(folder)) {
                disk.createFolders(folder);
            }
            if (writes || Files.isWritable(folder.resolve("lock"))) {
                wanted.await(name, lock::tryTake);
            }
        } catch (AccessDeniedException denied) {
            throw Failure.machine(
                    "this user may not write to " + folder + ": permission denied.",
                    "Ask the folder's owner to run any command that writes, such as `zipper repair`. That gives the folder the table's permissions.");
        }
        if (writes) {
            staging.takeOver();
        }
    }

    /** Reads the ledger, and returns the files that go with it; null if there is no table. */
    public @Nullable List<PartFile> open() throws IOException {
        while (true) {
            byte[][] ledgers = {bytes(current), bytes(pending)};
            Opened opened = open(ledgers[1] == null ? null : stored.reader.read(ledgers[1], pending.toString()));
            stored.use(opened.ledger(), opened.ledger().serial() == 0 && holdsHistory(opened));
            if (staging.writes()) {
                access.forgetLostModel();
                access.follow(this::model);
            }
            // A commit changes the ledger's files before and after the table, so if they stood still, all belong
            // together.
            if (Arrays.deepEquals(ledgers, new byte[][] {bytes(current), bytes(pending)})) {
                return opened.files();
            }
            IOUtils.closeQuietly(
                    requireNonNullElse(opened.files(), List.<PartFile>of()).toArray(Closeable[]::new));
        }
    }

    /** What was last known of the table, found without opening it. Null if there is no ledger. */
    public @Nullable State peek() throws IOException {
        byte[] next = Files.exists(table) ? bytes(pending) : null;
        State state = next == null
                ? null
                : stored.reader.read(next, pending.toString()).state();
        return state == null ? promoted().state() : state;
    }

    Ledger promoted() throws IOException {
        byte[] bytes = bytes(current);
        return bytes == null ? Ledger.NONE : stored.reader.read(bytes, current.toString());
    }

    private static byte @Nullable [] bytes(Path file) throws IOException {
        try {
            return Files.readAllBytes(file);
        } catch (NoSuchFileException absent) {
            return null;
        }
    }

    private boolean holdsHistory(Opened opened) throws IOException {
        Set<String> files = Files.exists(firstChange) ? Set.of() : stored.files.list();
        // Format 1 had no such mark. Its first change had the serial 1, and left these if it was killed.
        boolean killed = Files.exists(pending) || files.stream().anyMatch(name -> name.startsWith("staged-"));
        return files.stream()
                .anyMatch(name -> LedgerFile.showsHistory(name)
                        || (!killed
                                && (name.startsWith(KEPT) || (opened.files() != null && LedgerFile.isOfLoads(name)))));
    }

    /** The name in the folder of a part that is not in the table. */
    static String keptName(Part part) {
        return KEPT + part.size() + "-" + part.checksum()
                + (part.name().isEmpty()
                        ? ""
                        : "-" + Integer.toHexString(part.name().hashCode()));
    }

    /** The name in the folder of a part's index. It lasts as long as the part is in the table or kept. */
    public static String indexName(Part part) {
        return INDEX + keptName(part);
    }

    /** Whether the ledger's folder has this file, or gets it with the next commit. */
    public boolean has(String name) {
        return staging.ready.containsKey(name) || Files.exists(folder.resolve(name));
    }

    /** For the source of an import that has no ledger to go by. */
    public @Nullable Doubt signOfLedger() throws IOException {
        if (stored.find(LedgerFile.ERASED).isPresent()) {
            return Guard.LOST_ERASURES.doubt(
                    folder + " has erased keys, but no ledger that describes " + table
                            + ", so they would be forgotten.",
                    "Run `zipper repair` on that table first.");
        }
        return Files.isDirectory(table)
                ? null
                : orphanedLedger(() -> {
                    try (PartFile file = PartFile.open("", table)) {
                        return PartFile.contents(file == null ? null : List.of(file));
                    }
                });
    }

    /** It takes two of three signs: the ledger matches, its own table is gone, and it has erased keys. */
    public @Nullable Doubt orphanedLedger(IOSupplier<Contents> contents) throws IOException {
        for (String name : requireNonNullElse(table.resolveSibling("").toFile().list(), new String[0])) {
            Path other = table.resolveSibling(name);
            Ledger ledger =
                    name.matches("(?s)\\..+\\.zipper") && !other.equals(folder) ? readQuietly(other) : Ledger.NONE;
            if (ledger.contents().exists()) {
                Path owner = table.resolveSibling(name.substring(1, name.lastIndexOf('.')));
                boolean isLeft = Files.notExists(owner);
                boolean hasErased = !ledger.permanent().erased().isEmpty();
                if ((isLeft && hasErased)
                        || ((isLeft || hasErased) && ledger.contents().matches(contents.get()))) {
                    return Guard.ORPHANED_LEDGER.doubt(
                            table + " has no ledger, but " + other
                                    + " seems to belong to it. Without that ledger, the table's loads and erased keys would be forgotten.",
                            isLeft
                                    ? "If the table was renamed, rename that folder to " + folder.getFileName()
                                            + ", in place of any that is there."
                                    : "To copy a table with its ledger, use `zipper init --source " + owner + "`.");
                }
            }
        }
        return null;
    }

    private Ledger readQuietly(Path otherFolder) {
        try {
            return new LedgerReader(otherFolder.toString(), name -> bytes(otherFolder.resolve(name)))
                    .read(Files.readAllBytes(otherFolder.resolve("ledger.json")), "ledger.json");
        } catch (IOException | UncheckedIOException | Failure notThisTables) {
            return Ledger.NONE;
        }
    }

    @Override
    public long latestSerial() throws IOException {
        return promoted().serial();
    }

    @Override
    public @Nullable String damagedSpare(Ledger live) throws IOException {
        for (Part kept : live.keptParts()) {
            try (PartFile file = PartFile.open(kept.name(), folder.resolve(keptName(kept)))) {
                if (file == null || !file.part().equals(kept)) {
                    return stored.files.locate(keptName(kept));
                }
            }
        }
        return null;
    }

    @Override
    public void prepare(Contents before, Ledger next, byte[] ledger) throws IOException {
        stored.files.stage(NEXT_LEDGER, out -> out.write(ledger));
        prepared = ledger;
        preparedSerial = next.serial();
        for (Part part : next.keptParts()) {
            staging.link(keptName(part), table.resolve(part.name()));
        }
    }

    @Override
    public boolean isLocked() throws IOException {
        return lock.isHeld();
    }

    /** Only renames what is staged, and so fails if another run has taken over. */
    void publishLedger() throws IOException {
        if (Files.notExists(current) && Files.notExists(firstChange)) {
            disk.create(firstChange).close();
        }
        Path ledger = requireNonNull(staging.ready.remove(NEXT_LEDGER));
        for (Map.Entry<String, Path> file : staging.ready.entrySet()) {
            disk.rename(file.getValue(), folder.resolve(file.getKey()));
        }
        staging.ready.clear();
        // Whatever the ledger names, and the folder itself, must last before the ledger does.
        disk.force(folder);
        if (Files.notExists(current)) {
            disk.force(table.resolveSibling(""));
        }
        disk.rename(ledger, pending);
    }

    /** Hadoop would hold the next file of that name to it. */
    void deleteHadoopsChecksum(Path file) throws IOException {
        disk.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
    }

    @Override
    public void finish(Ledger live) throws IOException {
        byte[] next = bytes(pending);
        if (next == null) {
            return;
        }
        if ((Arrays.equals(next, prepared) && live.serial() == preparedSerial)
                || stored.reader.read(next, pending.toString()).serial() == live.serial()) {
            settle(live);
            access.follow(this::model);
            disk.rename(pending, current);
        } else {
            disk.delete(pending);
        }
        disk.force(folder);
    }

    @Override
    public boolean isUntidy() {
        return Files.exists(staging.folder) || Files.exists(pending);
    }

    @Override
    public Predicate<String> leftovers(Ledger live) {
        Set<String> needed = keptNames(live);
        Stream.concat(live.contents().parts().stream(), live.keptParts().stream())
                .forEach(part -> needed.add(indexName(part)));
        // Format 1 left "staged-" and "trash-".
        return name -> !needed.contains(name)
                && Stream.of(KEPT, INDEX, "staged-", "trash-", Scratch.PREFIX).anyMatch(name::startsWith);
    }

    @Override
    public void release(Ledger previous, Ledger live) throws IOException {
        Set<String> needed = keptNames(live);
        Contents released = Contents.of(previous.keptParts().stream()
                .filter(part -> !needed.contains(keptName(part)))
                .toList());
        for (Part part : released.parts()) {
            stored.files.delete(keptName(part));
        }
        for (Part part : released.without(live.contents())) {
            stored.files.delete(indexName(part));
        }
    }

    private static Set<String> keptNames(Ledger ledger) {
        return ledger.keptParts().stream().map(DiskStore::keptName).collect(Collectors.toCollection(HashSet::new));
    }

    @Override
    public void end() throws IOException {
        if (lock.isHeld()) {
            disk.delete(firstChange);
        }
        staging.clear(lock);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(staging, lock);
    }
}
