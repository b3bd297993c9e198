package zipper.spark.catalog;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.ledger.Part;
import zipper.machine.Host;
import zipper.rows.Partitions;

/**
 * The folder of a table's ledger and generations, and what is read and written on its file system. It is {@code
 * <first location>.zipper} for a table that moves, and {@code _zipper} inside any other. The
 * maintenance of Iceberg and Delta spares a folder whose name starts with an underscore.
 */
final class CatalogFolder {
    static final String GENERATION = "generation-";
    static final String EMPTY = "empty";
    static final String INNER = "_zipper";
    private static final String SUFFIX = ".zipper";

    final FileSystem files;
    final FolderAccess access;
    final Path path;

    /** The table's, when it was opened. */
    final Path location;

    final Host.Watcher watcher;
    final boolean partitioned;

    CatalogFolder(CatalogTable table, Host.Watcher watcher) throws IOException {
        Path shown = new Path(table.location());
        this.files = shown.getFileSystem(table.hadoop());
        this.access = new FolderAccess(files);
        this.location = files.makeQualified(shown);
        this.partitioned = table.lake() == null && !table.partitionColumns().isEmpty();
        boolean isGeneration = location.getName().startsWith(GENERATION)
                && location.getParent().getName().endsWith(SUFFIX);
        this.path = partitioned || table.lake() != null
                ? new Path(location, INNER)
                : isGeneration ? location.getParent() : location.suffix(SUFFIX);
        this.watcher = watcher;
    }

    Path file(String name) {
        return new Path(path, name);
    }

    /** Where the table's parts lay before any change moved them. */
    List<Path> firstLocations() throws IOException {
        return partitioned
                ? list(location).stream()
                        .map(FileStatus::getPath)
                        .filter(inner -> inner.getName().contains("="))
                        .toList()
                : List.of(new Path(
                        path.getParent(),
                        path.getName().substring(0, path.getName().length() - SUFFIX.length())));
    }

    /** Where a partition points just before it gains rows, and just after it has lost them. */
    Path empty(String partition) {
        return new Path(file(EMPTY), partition);
    }

    /** The name here of the generation that holds this part's folder; empty if zipper did not write it. */
    String generationOf(Path part) {
        Path generation = partitioned ? part.getParent() : part;
        // By name, since a file system's address can be spelled in more than one way.
        boolean inside = generation != null
                && !generation.isRoot()
                && generation.getParent().getName().equals(path.getName());
        return inside ? generation.getName() : "";
    }

    /** Makes the folder, as open as the table's own. */
    void create() throws IOException {
        if (!files.exists(path)) {
            files.mkdirs(path);
            if (files.exists(location)) {
                access.give(files.getFileStatus(location), files.getFileStatus(path));
            }
        }
    }

    void createInner(Path inner) throws IOException {
        if (!files.exists(inner)) {
            files.mkdirs(inner);
            access.offer(path, inner);
        }
    }

    Path locate(Part part) {
        return new Path(location, part.location());
    }

    /** As a part records it. Renaming a managed table moves its partitions along, so theirs start at the table's. */
    String spell(Path part) throws IOException {
        String whole = part.getFileSystem(files.getConf()).makeQualified(part).toString();
        return partitioned && whole.startsWith(location + "/")
                ? whole.substring(location.toString().length() + 1)
                : whole;
    }

    /**
     * From the names, sizes and times of the data files; reading their bytes would cost as much as the merge. Null for
     * a partition that has none.
     */
    @Nullable
    Part part(String name, Path root) throws IOException {
        StringBuilder manifest = new StringBuilder();
        long size = 0;
        for (FileStatus file : list(root).stream()
                .filter(file -> !Partitions.isHidden(file.getPath().getName()))
                .sorted()
                .toList()) {
            if (file.isDirectory()) {
                throw Failure.unsound(
                        "the table has the subfolder " + file.getPath() + ", whose rows Spark may not see.",
                        "Move its files up, under names of their own, and delete it.");
            }
            manifest.append(file.getPath().getName() + "\t" + file.getLen() + "\t" + file.getModificationTime() + "\n");
            size += file.getLen();
        }
        return partitioned && manifest.isEmpty()
                ? null
                : new Part(name, size, DigestUtils.sha256Hex(manifest.toString()), spell(root), 0, 0);
    }

    List<FileStatus> list(Path folder) throws IOException {
        try {
            return List.of(folder.getFileSystem(files.getConf()).listStatus(folder));
        } catch (FileNotFoundException absent) {
            return List.of();
        }
    }

    /** Ledgers are numbered and the highest counts, since not every file system can replace a file in one step. */
    NavigableMap<Long, Path> numbered(Path folder, String kind) throws IOException {
        Pattern pattern = Pattern.compile(kind + "-(\\d{1,18})\\.json");
        NavigableMap<Long, Path> ledgers = new TreeMap<>();
        for (FileStatus file : list(folder)) {
            Matcher name = pattern.matcher(file.getPath().getName());
            if (name.matches()) {
                ledgers.put(Long.valueOf(name.group(1)), file.getPath());
            }
        }
        return ledgers;
    }

    /** Null if there is no such file. */
    byte @Nullable [] read(Path file) throws IOException {
        try (InputStream in = files.open(file)) {
            return in.readAllBytes();
        } catch (FileNotFoundException absent) {
            return null;
        } catch (ChecksumException damaged) {
            return new byte[0];
        }
    }

    /** The file appears whole. */
    void write(Path file, byte[] bytes) throws IOException {
        Path staged = file("staged-ledger");
        watcher.before("write", file.toString());
        try (FSDataOutputStream out = files.create(staged, true)) {
            out.write(bytes);
            out.hsync();
        }
        access.offer(path, staged);
        rename(staged, file);
    }

    void rename(Path from, Path to) throws IOException {
        watcher.before("rename", to.toString());
        // Left by a run that crashed.
        files.delete(to, false);
        if (!files.rename(from, to)) {
            throw new IOException("could not rename " + from + " to " + to);
        }
    }

    void delete(Path file) throws IOException {
        if (files.exists(file)) {
            watcher.before("delete", file.toString());
            files.delete(file, true);
        }
    }
}
