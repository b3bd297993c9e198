package zipper.spark.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import zipper.engine.Access;
import zipper.engine.Publisher;
import zipper.ledger.Contents;
import zipper.ledger.Ledger;
import zipper.ledger.LedgerFiles;
import zipper.ledger.StoredLedger;
import zipper.machine.Host;
import zipper.machine.LockFile;
import zipper.settings.Settings;

/**
 * What every table on Spark shares: the ledger's folder, with the lock and what is staged. The next ledger is written
 * there as pending before the table's own commit, and is promoted after it.
 */
public abstract class SparkStore implements Publisher, LedgerFiles, Closeable {
    static final String STAGING = "staging";
    static final String LEDGER = "ledger";
    static final String PENDING = "pending";

    public final StoredLedger stored;
    final CatalogFolder folder;
    private final CatalogLock lock;
    private final List<String> begun = new ArrayList<>();
    private byte[] nextLedger = {};

    /** The last ledger that was promoted, and the one that is pending. Either may be {@link Ledger#NONE}. */
    protected record Ledgers(Ledger promoted, Ledger pending) {}

    protected SparkStore(CatalogTable table, Host.Watcher watcher) throws IOException {
        this.folder = new CatalogFolder(table, watcher);
        this.stored = new StoredLedger(this, "ledger-N.json");
        this.lock = new CatalogLock(folder);
    }

    /** Looks at the table, and reads the ledger that counts for it. */
    public abstract void open() throws IOException;

    /** Reads the ledgers that go with what {@code looking} sees of the table. It may have to look more than once. */
    protected Ledgers readLedgers(IORunnable looking, IOSupplier<Boolean> looksTheSame) throws IOException {
        List<NavigableMap<Long, Path>> seen;
        byte[][] ledgers;
        // A commit changes the ledger's files before and after the table, so if they stood still, all belong together.
        do {
            seen = ledgerFiles();
            ledgers = new byte[][] {newest(seen.get(0)), newest(seen.get(1))};
            looking.run();
        } while ((!seen.get(1).isEmpty() && !looksTheSame.get()) || !seen.equals(ledgerFiles()));
        return new Ledgers(read(ledgers[0], seen.get(0)), read(ledgers[1], seen.get(1)));
    }

    @Override
    public void prepare(Contents before, Ledger next, byte[] ledger) throws IOException {
        begin(STAGING);
        for (String name : begun) {
            if (!name.equals(STAGING) && !name.startsWith(CatalogFolder.GENERATION) && isFolder(name)) {
                folder.access.giveTree(folder.path, folder.file(name));
            }
        }
        begun.clear();
        nextLedger = ledger;
    }

    private boolean isFolder(String name) throws IOException {
        return folder.files.exists(folder.file(name))
                && folder.files.getFileStatus(folder.file(name)).isDirectory();
    }

    protected void writePending(Ledger next) throws IOException {
        folder.write(file(PENDING, next), nextLedger);
    }

    /** Promotes the live ledger if it is pending, and forgets any other that is. */
    protected void promote(Ledger live) throws IOException {
        if (live.serial() > latestSerial()) {
            folder.rename(file(PENDING, live), file(LEDGER, live));
        }
        for (Path forgotten : folder.numbered(folder.path, PENDING).values()) {
            folder.delete(forgotten);
        }
    }

    /** Deletes the ledgers before the live one, each after {@code releasing} has deleted what only that one needed. */
    protected void deleteEarlierLedgers(Ledger live, IOConsumer<Ledger> releasing) throws IOException {
        for (Path older :
                folder.numbered(folder.path, LEDGER).headMap(live.serial()).values()) {
            releasing.accept(stored.reader.read(requireNonNull(folder.read(older)), older.toString()));
            folder.delete(older);
        }
    }

    public void lock(Access access, Settings settings) throws IOException {
        lock.take(access, settings);
    }

    List<NavigableMap<Long, Path>> ledgerFiles() throws IOException {
        return List.of(folder.numbered(folder.path, LEDGER), folder.numbered(folder.path, PENDING));
    }

    byte[] newest(NavigableMap<Long, Path> files) throws IOException {
        return requireNonNullElse(
                files.isEmpty() ? null : folder.read(files.lastEntry().getValue()), new byte[0]);
    }

    Ledger read(byte[] newest, NavigableMap<Long, Path> files) {
        return files.isEmpty()
                ? Ledger.NONE
                : stored.reader.read(newest, files.lastEntry().getValue().toString());
    }

    /** Where a file or folder that is about to be written is to lie. */
    public String begin(String name) throws IOException {
        // Keys have the same name in every run, so not even they may be written without the lock.
        if (!isLocked()) {
            throw LockFile.lost(locate("lock"));
        }
        folder.watcher.before("create", name);
        folder.createInner(folder.file(STAGING));
        begun.add(name);
        return locate(name);
    }

    @Override
    public long latestSerial() throws IOException {
        return folder.numbered(folder.path, LEDGER).keySet().stream().reduce(0L, Math::max);
    }

    /** Of the files in one of the ledger's folders. */
    protected long sizeOf(String name) throws IOException {
        return folder.list(folder.file(name)).stream()
                .mapToLong(FileStatus::getLen)
                .sum();
    }

    /** Parquet files end in their mark, and the file system checks their bytes as they are read. */
    public boolean hasIntactParquet(String name) throws IOException {
        List<FileStatus> parts = folder.list(folder.file(name)).stream()
                .filter(file -> file.getPath().getName().endsWith(".parquet"))
                .toList();
        for (FileStatus part : parts) {
            try (InputStream in = folder.files.open(part.getPath())) {
                IOUtils.skip(in, Math.max(part.getLen() - 4, 0));
                if (!new String(in.readAllBytes(), UTF_8).equals("PAR1")) {
                    return false;
                }
            } catch (ChecksumException | EOFException damaged) {
                return false;
            }
        }
        return !parts.isEmpty();
    }

    @Override
    public String locate(String name) {
        return folder.path + "/" + name;
    }

    @Override
    public @Nullable InputStream open(String name) throws IOException {
        byte[] bytes = folder.read(folder.file(name));
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    @Override
    public void stage(String name, IOConsumer<OutputStream> content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        content.accept(bytes);
        folder.write(new Path(begin(name)), bytes.toByteArray());
    }

    @Override
    public boolean isLocked() throws IOException {
        return lock.isHeld();
    }

    Path file(String kind, Ledger ledger) {
        return folder.file(kind + "-" + ledger.serial() + ".json");
    }

    @Override
    public boolean isUntidy() throws IOException {
        return folder.files.exists(folder.file(STAGING));
    }

    @Override
    public Set<String> list() throws IOException {
        return folder.list(folder.path).stream()
                .map(file -> file.getPath().getName())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    @Override
    public void delete(String name) throws IOException {
        folder.delete(folder.file(name));
    }

    @Override
    public void end() throws IOException {
        if (isLocked()) {
            delete(STAGING);
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
