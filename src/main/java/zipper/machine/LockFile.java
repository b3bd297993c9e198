package zipper.machine;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;

/** A file that the operating system has locked for this process, until it is closed or the process dies. */
public final class LockFile implements Closeable {
    private final Path path;
    private @Nullable FileChannel channel;
    private @Nullable Object identity;

    public LockFile(Path path) {
        this.path = path;
    }

    /** Opens the file anew each time, since it may have been deleted during the wait. */
    public boolean tryTake() throws IOException {
        close();
        channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        identity = identity();
        try {
            return channel.tryLock() != null && isHeld();
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    /** False once the file is deleted: another run can then lock a new one. */
    public boolean isHeld() throws IOException {
        return identity != null && identity.equals(identity());
    }

    private @Nullable Object identity() throws IOException {
        try {
            return Objects.requireNonNullElse(
                    Files.readAttributes(path, BasicFileAttributes.class).fileKey(), path);
        } catch (NoSuchFileException deleted) {
            return null;
        }
    }

    public static Failure lost(Object file) {
        return new Failure(
                Failure.Kind.LOCKED,
                file + " was deleted during this run, so another run may have started. This run changes nothing.",
                "Run the command again. The lock file never needs deleting: it is free once its run has ended.");
    }

    @Override
    public void close() throws IOException {
        if (channel != null) {
            channel.close();
        }
    }
}
