package zipper.machine;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;

/** Every file operation that a commit depends on, in one place, so that a test can fail each in turn. */
public final class Disk {
    private static final int MOST_LINKS = 40;

    private final Host.Watcher watcher;

    public Disk(Host.Watcher watcher) {
        this.watcher = watcher;
    }

    public FileChannel create(Path file) throws IOException {
        watcher.before("create", file.toString());
        return FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    public void createFolders(Path folder) throws IOException {
        watcher.before("mkdir", folder.toString());
        Files.createDirectories(folder);
    }

    /** Makes a folder that is as open as the one around it. */
    public void createInner(Path folder) throws IOException {
        watcher.before("mkdir", folder.toString());
        Path outer = folder.resolveSibling("");
        // The copy brings an access control list along, but no mode unless this user could give the owner, too.
        Files.copy(outer, folder, StandardCopyOption.COPY_ATTRIBUTES);
        try {
            Files.setAttribute(folder, "unix:mode", Files.getAttribute(outer, "unix:mode"));
            Files.setAttribute(folder, "unix:gid", Files.getAttribute(outer, "unix:gid"));
        } catch (FileSystemException notInTheGroup) {
            Log.detail(folder + " keeps this user's group");
        }
    }

    public void write(FileChannel channel, Path file, ByteBuffer bytes) throws IOException {
        watcher.before("write", file.toString());
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    public void force(FileChannel channel, Path file) throws IOException {
        watcher.before("force", file.toString());
        channel.force(true);
    }

    /** For a folder, this is what makes its entries survive a power loss. */
    public void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            force(channel, path);
        }
    }

    public void rename(Path from, Path to) throws IOException {
        watcher.before("rename", to.toString());
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Gives a file a second name: a hard link or, where the file system has none, a copy. */
    public void duplicate(Path file, Path name) throws IOException {
        watcher.before("link", name.toString());
        try {
            Files.createLink(name, file);
        } catch (FileSystemException | UnsupportedOperationException noLinks) {
            Files.copy(file, name, StandardCopyOption.COPY_ATTRIBUTES);
            force(name);
        }
    }

    public void delete(Path file) throws IOException {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            watcher.before("delete", file.toString());
            Files.deleteIfExists(file);
        }
    }

    public void deleteTree(Path file) throws IOException {
        for (Path inner : Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS) ? list(file) : List.<Path>of()) {
            deleteTree(inner);
        }
        delete(file);
    }

    /** Unlike {@link Path#toRealPath}, this follows a link to a file that does not exist yet. */
    public static Path followLinks(Path file) throws IOException {
        Path target = file.toAbsolutePath();
        for (int i = 0; Files.isSymbolicLink(target); i++) {
            if (i == MOST_LINKS) {
                throw Failure.usage(file + " is a symbolic link that leads in a loop.", "Remove or correct the link.");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        return target;
    }

    /** None if it is no folder. One call, which for thousands of names is much quicker than a stream. */
    public static List<String> names(Path folder) throws IOException {
        String[] names = folder.toAbsolutePath().toFile().list();
        if (names == null && Files.isDirectory(folder) && !Files.isReadable(folder)) {
            throw new AccessDeniedException(folder.toString());
        }
        return names == null ? List.of() : Arrays.asList(names);
    }

    public static List<Path> list(Path folder) throws IOException {
        return names(folder).stream().map(folder::resolve).toList();
    }
}
