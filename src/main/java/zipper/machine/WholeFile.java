package zipper.machine;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a file only once its new content is complete.
 *
 * @param protection is given each file before it has any of that content
 */
public record WholeFile(Drafts drafts, IOConsumer<Path> protection) {

    /** Whether it is a device or a pipe. */
    public static boolean isStream(Path file) {
        Path absolute = file.toAbsolutePath().normalize();
        return absolute.startsWith("/dev/fd")
                || absolute.startsWith("/proc")
                || absolute.toString().startsWith("/dev/std")
                || (Files.exists(file) && !Files.isRegularFile(file));
    }

    public void write(Path file, IOConsumer<OutputStream> content) throws IOException {
        if (isStream(file) || (Files.exists(file) && !Files.isWritable(file))) {
            // A device or a pipe; or else opening it says what is wrong.
            fill(file, content);
            return;
        }
        Path target = Disk.followLinks(file);
        Path beside = draftBeside(target);
        if (beside != null) {
            protection.accept(beside);
            fill(beside, content);
            Files.move(beside, target, StandardCopyOption.ATOMIC_MOVE);
            return;
        }
        Path draft = Files.createFile(drafts.temporaryFolder().resolve("draft"));
        fill(draft, content);
        protection.accept(target);
        fill(target, out -> Files.copy(draft, out));
    }

    /** Null if this user may write into the target, but not put a file like it in its place. */
    private @Nullable Path draftBeside(Path target) throws IOException {
        Path folder = target.resolveSibling("");
        if (Files.notExists(target)) {
            if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
                throw Files.isDirectory(folder)
                        ? new AccessDeniedException(target.toString())
                        : new NoSuchFileException(target.toString());
            }
            return drafts.fileIn(folder);
        }
        try {
            Path draft = drafts.fileIn(folder);
            Permissions.of(target).giveTo(draft);
            return Files.getOwner(draft).equals(Files.getOwner(target)) ? draft : null;
        } catch (FileSystemException notAllowed) {
            return null;
        }
    }

    /** It creates no file, so that a draft which a signal has deleted stays so. */
    private static void fill(Path file, IOConsumer<OutputStream> content) throws IOException {
        try (OutputStream out =
                Files.newOutputStream(file, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
            content.accept(out);
        }
    }
}
