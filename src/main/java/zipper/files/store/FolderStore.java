package zipper.files.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.ledger.Contents;
import zipper.ledger.Ledger;
import zipper.ledger.Part;
import zipper.machine.Disk;
import zipper.machine.Host;
import zipper.rows.Partitions;

/**
 * A table in a folder of partitions. The pending ledger is the commit point: it names every part, and a new one lies in
 * the ledger's folder until it is renamed into place.
 */
final class FolderStore extends DiskStore {
    /** Of the open partition's parts, so many are held open from the start. */
    private static final int MOST_HELD = 200;

    private final String column;
    private final String openPartition;
    private final Path success;
    private final Map<String, BasicFileAttributes> found = new HashMap<>();

    FolderStore(Path table, String column, String openPartition, Host host) {
        super(table, host);
        this.column = column;
        this.openPartition = openPartition;
        this.success = table.resolve("_SUCCESS");
    }

    @Override
    Optional<Path> model() throws IOException {
        String open = Partitions.name(column, openPartition);
        for (String partition : Files.isDirectory(table.resolve(open)) ? List.of(open) : visible(table)) {
            for (String part : visible(table.resolve(partition))) {
                return Optional.of(table.resolve(partition).resolve(part));
            }
        }
        return Optional.empty();
    }

    /** What Hive would read there. */
    private static List<String> visible(Path folder) throws IOException {
        List<String> visible = new ArrayList<>(Disk.names(folder));
        visible.removeIf(Partitions::isHidden);
        return visible;
    }

    @Override
    Opened open(@Nullable Ledger next) throws IOException {
        Ledger ledger = next != null ? next : promoted();
        Map<String, Part> recorded = new HashMap<>();
        ledger.contents().parts().forEach(part -> recorded.put(part.name(), part));
        List<PartFile> files = new ArrayList<>();
        int held = 0;
        found.clear();
        for (String name : new TreeSet<>(next != null ? recorded.keySet() : listed())) {
            PartFile file = find(name, recorded.get(name), next != null);
            try {
                if (file != null && file.partition.equals(openPartition) && held++ < MOST_HELD) {
                    file.hold();
                }
            } catch (Failure replacedMeanwhile) {
                Log.detail(name + " was replaced while the table was opened");
            }
            Stream.ofNullable(file).forEach(files::add);
        }
        boolean exists = !files.isEmpty() || (ledger.contents().exists() && (next != null || Files.isDirectory(table)));
        return new Opened(ledger, exists ? files : null);
    }

    private List<String> listed() throws IOException {
        List<String> names = new ArrayList<>();
        for (String partition : visible(table)) {
            List<String> parts = visible(table.resolve(partition));
            if (Partitions.value(column, partition) == null
                    || (parts.isEmpty() && Files.isRegularFile(table.resolve(partition)))) {
                throw stray(
                        partition,
                        "is no partition " + column + "=..., so other readers may take it for rows or fail on it");
            }
            parts.forEach(part -> names.add(partition + "/" + part));
        }
        return names;
    }

    private Failure stray(String name, String problem) {
        return Failure.unsound(
                table.resolve(name) + " " + problem + ".",
                "Move it out of the table's folder, or check partition-column.");
    }

    /** Null if it is gone. {@code moving} if it may still lie in the ledger's folder. */
    private @Nullable PartFile find(String name, @Nullable Part recorded, boolean moving) throws IOException {
        BasicFileAttributes waiting =
                moving && recorded != null ? attributes(folder.resolve(keptName(recorded))) : null;
        BasicFileAttributes file = waiting != null ? waiting : attributes(table.resolve(name));
        if (file == null) {
            return null;
        }
        if (file.isDirectory()) {
            throw stray(name, "is a folder inside a partition, whose rows not every reader sees");
        }
        found.put(name, file);
        String partition = requireNonNullElse(Partitions.value(column, name.substring(0, name.indexOf('/'))), "");
        long modified = file.lastModifiedTime().to(TimeUnit.NANOSECONDS);
        boolean trusted = recorded != null
                && !partition.equals(openPartition)
                && recorded.size() == file.size()
                && recorded.modified() == modified;
        return new PartFile(
                name,
                partition,
                file.size(),
                modified,
                recorded != null && trusted ? recorded.checksum() : null,
                PartFile.source(() -> reopen(name, recorded, file)));
    }

    /** A writer may have moved the file into place since it was found, or replaced it and kept it for undo. */
    private FileChannel reopen(String name, @Nullable Part recorded, BasicFileAttributes file) throws IOException {
        Path placed = table.resolve(name);
        for (Path path :
                recorded == null ? List.of(placed) : List.of(placed, folder.resolve(keptName(recorded)), placed)) {
            try {
                if (isSame(attributes(path), file)) {
                    FileChannel channel = FileChannel.open(path);
                    if (isSame(attributes(path), file)) {
                        return channel;
                    }
                    channel.close();
                }
            } catch (NoSuchFileException movedJustNow) {
                Log.detail(path + " has moved");
            }
        }
        throw Failure.machine(
                placed + " was replaced during this run, and the old file is gone.", "Run the command again.");
    }

    private static @Nullable BasicFileAttributes attributes(Path file) throws IOException {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class);
        } catch (NoSuchFileException absent) {
            return null;
        }
    }

    private static boolean isSame(@Nullable BasicFileAttributes a, @Nullable BasicFileAttributes b) {
        return (a == null || b == null)
                ? (a == null && b == null)
                : (a.size() == b.size() && a.lastModifiedTime().equals(b.lastModifiedTime()));
    }

    /** What other jobs left under names that readers skip. */
    @Override
    public List<String> foreignCopies() throws IOException {
        if (!Files.isDirectory(table)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.walk(table, 2, FileVisitOption.FOLLOW_LINKS)) {
            return entries.skip(1)
                    .filter(entry -> Partitions.isHidden(String.valueOf(entry.getFileName())) && !isMark(entry))
                    .map(Path::toString)
                    .sorted()
                    .toList();
        }
    }

    private static boolean isMark(Path file) {
        return String.valueOf(file.getFileName()).matches("_SUCCESS|\\..*\\.crc");
    }

    /** After the commit point there is no way back, so what would stop a rename for good is looked for now. */
    @Override
    public void prepare(Contents before, Ledger next, byte[] ledger) throws IOException {
        for (Path place : Stream.concat(
                        Stream.of(table, table.resolveSibling("")),
                        changing(before, next).stream()
                                .map(name -> table.resolve(name).resolveSibling("")))
                .filter(Files::exists)
                .toList()) {
            if (!Files.isWritable(place) && (place.startsWith(table) || Files.notExists(table))) {
                throw new AccessDeniedException(place.toString());
            }
            if (!Files.getAttribute(place, "unix:dev").equals(Files.getAttribute(folder, "unix:dev"))) {
                throw Failure.usage(
                        place + " is on another file system than " + folder + ".",
                        "Keep the table in a folder below the mount point.");
            }
        }
        super.prepare(before, next, ledger);
    }

    private static List<String> changing(Contents before, Ledger next) {
        Contents after = next.contents();
        return Stream.concat(before.without(after).stream(), after.without(before).stream())
                .map(Part::name)
                .toList();
    }

    @Override
    public boolean isUnchanged(Contents before, Ledger next) throws IOException {
        for (String name : changing(before, next)) {
            if (!isSame(attributes(table.resolve(name)), found.get(name))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void publish(Contents before, Ledger next) throws IOException {
        publishLedger();
    }

    @Override
    void settle(Ledger live) throws IOException {
        Contents after = live.contents();
        Contents before = requireNonNull(live.spare()).contents();
        disk.force(folder);
        if (!Files.isDirectory(table) && after.exists()) {
            disk.createFolders(table);
            disk.force(table.resolveSibling(""));
        }
        if (!after.matches(before) && Files.isDirectory(table)) {
            disk.delete(success);
            disk.force(table);
            List<Part> incoming = after.without(before);
            List<Part> outgoing = before.without(after);
            for (Part part : inSafeOrder(incoming, outgoing)) {
                putInPlace(part);
            }
            Set<String> replaced = incoming.stream().map(Part::name).collect(Collectors.toSet());
            for (Part part : outgoing) {
                if (!replaced.contains(part.name())) {
                    remove(table.resolve(part.name()));
                }
            }
            disk.force(table);
        }
        if (!after.exists()) {
            removeIfEmpty(table);
        } else if (Files.notExists(success)) {
            disk.create(success).close();
            disk.force(table);
        }
    }

    /** So that other readers miss no version: closed partitions that gain, then the open one, then those that lose. */
    private List<Part> inSafeOrder(List<Part> incoming, List<Part> outgoing) {
        Map<String, Long> sizes = outgoing.stream()
                .collect(Collectors.groupingBy(FolderStore::partitionName, Collectors.summingLong(Part::size)));
        return incoming.stream()
                .sorted(Comparator.comparingInt(
                        part -> openPartition.equals(Partitions.value(column, partitionName(part)))
                                ? 1
                                : part.size() >= sizes.getOrDefault(partitionName(part), 0L) ? 0 : 2))
                .toList();
    }

    private static String partitionName(Part part) {
        return part.name().substring(0, part.name().indexOf('/'));
    }

    private void putInPlace(Part part) throws IOException {
        Path waiting = folder.resolve(keptName(part));
        Path place = table.resolve(part.name());
        Path partition = place.resolveSibling("");
        if (Files.exists(waiting)) {
            if (!Files.isDirectory(partition)) {
                disk.createInner(partition);
                disk.force(table);
            }
            deleteHadoopsChecksum(place);
            disk.rename(waiting, place);
        }
        disk.force(partition);
    }

    private void remove(Path part) throws IOException {
        deleteHadoopsChecksum(part);
        disk.delete(part);
        removeIfEmpty(part.resolveSibling(""));
    }

    /** The marks and checksums that other writers left go with it. */
    private void removeIfEmpty(Path emptied) throws IOException {
        List<Path> left = Disk.list(emptied);
        if (left.stream().allMatch(FolderStore::isMark)) {
            for (Path file : left) {
                disk.delete(file);
            }
            disk.delete(emptied);
        } else {
            disk.force(emptied);
        }
    }
}
