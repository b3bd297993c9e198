package zipper.files.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.ledger.Part;
import zipper.machine.Disk;
import zipper.machine.Drafts;
import zipper.machine.LockFile;
import zipper.spill.Scratch;

/**
 * The files of a change that is under way. Their names are this run's own, and a run that takes the lock deletes all
 * others, so one whose lock file was deleted can neither mix its files with another's nor commit.
 */
public final class Staging implements Closeable {
    final Path folder;
    final Drafts drafts;
    private final Disk disk;
    private final Scratch scratch;
    private final IOConsumer<Path> protection;
    private final String token = ProcessHandle.current().pid() + "-" + System.nanoTime() + ".";

    /** By the name that each is to have in the ledger's folder. */
    final Map<String, Path> ready = new TreeMap<>();

    /** The files of keys that a dry run made, which the next load of a backfill may read. */
    final Map<String, StagedFile> rehearsed = new HashMap<>();

    private @Nullable FileChannel shared;
    private int created;
    private boolean writes;
    private IOConsumer<Path> restriction = IOConsumer.noop();

    Staging(Path folder, Disk disk, Scratch scratch, Drafts drafts, IOConsumer<Path> protection) {
        this.drafts = drafts;
        this.folder = folder;
        this.disk = disk;
        this.scratch = scratch;
        this.protection = protection;
    }

    /** Until this is called, the run is a dry one. */
    void takeOver() throws IOException {
        writes = true;
        for (Path file : Disk.list(folder)) {
            disk.deleteTree(file);
        }
    }

    public boolean writes() {
        return writes;
    }

    /** For a new table, whose source says who may read it. */
    public void restrict(IOConsumer<Path> limit) {
        restriction = limit;
    }

    /** A new file that is as readable as the table. */
    public StagedFile create() throws IOException {
        if (!writes) {
            FileChannel own = scratch.newFile();
            return new StagedFile.Nameless(own, own);
        }
        StagedFile.Named file = new StagedFile.Named(newPath(), disk);
        protection.andThen(restriction).accept(file.path);
        return file;
    }

    /** As {@link #create}, for one of maybe thousands, whose space a dry run need not free before it ends. */
    public StagedFile createOneOfMany() throws IOException {
        if (writes) {
            return create();
        }
        shared = shared == null ? scratch.newFile() : shared;
        return new StagedFile.Nameless(shared, () -> {});
    }

    /** For working files that need names. What a crash leaves of it goes with the rest, unless this is a dry run. */
    public Path createFolder() throws IOException {
        if (!writes) {
            return drafts.temporaryFolder();
        }
        Path inner = newPath();
        disk.createInner(inner);
        restriction.accept(inner);
        return inner;
    }

    private Path newPath() throws IOException {
        if (!Files.isDirectory(folder)) {
            disk.createInner(folder);
        }
        return folder.resolve(token + created++);
    }

    /** Makes a file that is written to its end last, as the one of this name. Returns its time. */
    public long add(String name, StagedFile file) throws IOException {
        if (file instanceof StagedFile.Named named) {
            ready.put(name, named.path);
        }
        return file.force();
    }

    /** The same for a part of the table. */
    public PartFile add(String name, String partition, StagedFile file) throws IOException {
        long modified = add(DiskStore.keptName(Part.ofFile(name, file.size(), file.checksum(), 0)), file);
        return new PartFile(
                name, partition, file.size(), name.isEmpty() ? 0 : modified, file.checksum(), file.source());
    }

    /** Stages a second name for a file. */
    Path link(String name, Path file) throws IOException {
        Path link = newPath();
        disk.duplicate(file, link);
        ready.put(name, link);
        return link;
    }

    /** Deletes this run's files or, under the lock, the whole folder. */
    void clear(LockFile lock) throws IOException {
        ready.clear();
        List<Path> files = Disk.list(folder);
        boolean held = lock.isHeld();
        for (Path file : files) {
            if (held || String.valueOf(file.getFileName()).startsWith(token)) {
                disk.deleteTree(file);
            }
        }
        if (held) {
            disk.delete(folder);
        }
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(shared, drafts);
    }
}
