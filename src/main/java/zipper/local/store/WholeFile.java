package zipper.local.store;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.commons.io.function.IOConsumer;

/** Replaces a file only once its new content is complete. */
public final class WholeFile {
    private WholeFile() {}

    /** Whether it is a device or a pipe. */
    public static boolean isStream(Path file) {
        Path absolute = file.toAbsolutePath().normalize();
        return absolute.startsWith("/dev/fd")
                || absolute.startsWith("/proc")
                || absolute.toString().startsWith("/dev/std")
                || (Files.exists(file) && !Files.isRegularFile(file));
    }

    public static void write(Path file, IOConsumer<OutputStream> content) throws IOException {
        if (isStream(file) || (Files.exists(file) && !Files.isWritable(file))) {
            // A device or a pipe; or else opening it says what is wrong.
            fill(file, content);
            return;
        }
        Path target = Disk.followLinks(file);
        Path beside = target.resolveSibling(".zipper-" + ProcessHandle.current().pid() + "-" + System.nanoTime());
        Path draft = beside;
        try {
            draft = prepare(beside, target) ? beside : Files.createTempFile("zipper-", null);
            fill(draft, content);
            if (draft.equals(beside)) {
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Path complete = draft;
                fill(target, out -> Files.copy(complete, out));
            }
        } finally {
            Files.deleteIfExists(beside);
            Files.deleteIfExists(draft);
        }
    }

    /** False if this user may write into the target, but not put a file like it in its place. */
    private static boolean prepare(Path draft, Path target) throws IOException {
        if (Files.notExists(target)) {
            if (!Files.isDirectory(target.resolveSibling(""))) {
                throw new NoSuchFileException(target.toString());
            }
            return true;
        }
        try {
            Permissions.of(target).giveTo(Files.createFile(draft));
            return Files.getOwner(draft).equals(Files.getOwner(target));
        } catch (FileSystemException notAllowed) {
            return false;
        }
    }

    private static void fill(Path file, IOConsumer<OutputStream> content) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            content.accept(out);
        }
    }
}
