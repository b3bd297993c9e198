package zipper.files.store;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import zipper.ledger.Contents;
import zipper.ledger.Ledger;
import zipper.ledger.Part;
import zipper.machine.Host;

/** A table in one file. Its rename is the commit point: a pending ledger counts exactly when the file has its checksum. */
final class FileStore extends DiskStore {
    private List<Object> stamp = List.of();

    FileStore(Path table, Host host) {
        super(table, host);
    }

    @Override
    Optional<Path> model() {
        return Optional.of(table).filter(Files::exists);
    }

    /** Something that changes when anyone writes or replaces the file. */
    private List<Object> stamp() throws IOException {
        try {
            BasicFileAttributes file = Files.readAttributes(table, BasicFileAttributes.class);
            return List.of(requireNonNullElse(file.fileKey(), ""), file.size(), file.lastModifiedTime());
        } catch (NoSuchFileException absent) {
            return List.of();
        }
    }

    @Override
    Opened open(@Nullable Ledger next) throws IOException {
        stamp = stamp();
        PartFile file = PartFile.open("", table);
        List<PartFile> files = file == null ? null : List.of(file);
        return new Opened(next != null && next.contents().matches(PartFile.contents(files)) ? next : promoted(), files);
    }

    @Override
    public void prepare(Contents before, Ledger next, byte[] ledger) throws IOException {
        super.prepare(before, next, ledger);
        for (Part part : next.contents().without(before)) {
            if (!staging.ready.containsKey(keptName(part))) {
                stageKept(part);
            }
        }
    }

    /** The kept file stays where it is until the commit has passed. */
    private void stageKept(Part part) throws IOException {
        Path kept = folder.resolve(keptName(part));
        try {
            access.giveTo(staging.link(keptName(part), kept));
        } catch (FileSystemException notTheOwner) {
            stored.files.stage(keptName(part), out -> Files.copy(kept, out));
        }
    }

    @Override
    public boolean isUnchanged(Contents before, Ledger next) throws IOException {
        return stamp.equals(stamp());
    }

    @Override
    public void publish(Contents before, Ledger next) throws IOException {
        Contents after = next.contents();
        List<Path> replacement = after.without(before).stream()
                .map(part -> staging.ready.remove(keptName(part)))
                .toList();
        publishLedger();
        // If the table has the pending checksum already, that was the commit.
        if (!after.matches(before)) {
            disk.force(folder);
            deleteHadoopsChecksum(table);
            if (after.exists()) {
                disk.rename(replacement.get(0), table);
            } else {
                disk.delete(table);
            }
        }
    }

    @Override
    void settle(Ledger live) throws IOException {
        disk.force(table.resolveSibling(""));
    }
}
