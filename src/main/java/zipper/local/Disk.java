package zipper.local;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import zipper.diagnostics.Log;

/** Every file operation that a commit depends on, in one place, so that a test can fail each in turn. */
public final class Disk {
    private static final long LARGE = 128 << 20;
    private static final Path SHELL = Path.of("/bin/sh");

    /** Told of an operation before it happens. */
    public interface Watcher {
        void before(String operation, Path path) throws IOException;
    }

    private final Watcher watcher;

    public Disk(Watcher watcher) {
        this.watcher = watcher;
    }

    FileChannel create(Path file) throws IOException {
        watcher.before("create", file);
        return FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    void createFolders(Path folder) throws IOException {
        watcher.before("mkdir", folder);
        Files.createDirectories(folder);
    }

    void write(FileChannel channel, Path file, ByteBuffer bytes) throws IOException {
        watcher.before("write", file);
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    void force(FileChannel channel, Path file) throws IOException {
        watcher.before("force", file);
        channel.force(true);
    }

    /** For a folder, this is what makes its entries survive a power loss. */
    void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            force(channel, path);
        }
    }

    void rename(Path from, Path to) throws IOException {
        watcher.before("rename", to);
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Gives a file a second name: a hard link or, where the file system has none, a copy. */
    void duplicate(Path file, Path name) throws IOException {
        watcher.before("link", name);
        try {
            Files.createLink(name, file);
        } catch (FileSystemException | UnsupportedOperationException noLinks) {
            Files.copy(file, name, StandardCopyOption.COPY_ATTRIBUTES);
            force(name);
        }
    }

    void delete(Path file) throws IOException {
        if (Files.exists(file)) {
            watcher.before("delete", file);
            Files.deleteIfExists(file);
        }
    }

    /**
     * Deletes a large file without waiting for the file system to free its blocks, which can take a third as long as
     * writing them did. If that process fails, the file is left for the next run.
     */
    void discard(Path file, Path trash) throws IOException {
        if (file.toFile().length() < LARGE || !Files.isExecutable(SHELL)) {
            delete(file);
            return;
        }
        // Out of the way first, since a later change may want the name again.
        rename(file, trash);
        new ProcessBuilder(SHELL.toString(), "-c", "rm -f -- \"$0\" &", trash.toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** Gives a file the mode and the model's group, and its owner too if this user may. */
    void protect(Path path, Set<PosixFilePermission> mode, PosixFileAttributes model) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        PosixFileAttributes now = view.readAttributes();
        if (!now.permissions().equals(mode)) {
            watcher.before("chmod", path);
            view.setPermissions(mode);
        }
        if (!now.group().equals(model.group())) {
            watcher.before("chgrp", path);
            view.setGroup(model.group());
        }
        try {
            if (!now.owner().equals(model.owner())) {
                view.setOwner(model.owner());
            }
        } catch (FileSystemException onlyRootMay) {
            Log.detail(path + " cannot be given to " + model.owner());
        }
    }
}
