package zipper.spill;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.List;

/**
 * Makes working files. Each loses its name as it is opened, so not even a crash leaves one behind.
 *
 * @param folders the first of these that can be written to gets them, or else the system's temporary folder
 * @param memory how many bytes of one working set stay on the heap before it moves to disk
 */
public record Scratch(List<Path> folders, int memory) {
    public static final String PREFIX = ".zipper-spill-";

    public FileChannel newFile() throws IOException {
        Path folder = folders.stream()
                .filter(Files::isWritable)
                .findFirst()
                .orElse(Path.of(System.getProperty("java.io.tmpdir")));
        return FileChannel.open(
                folder.resolve(PREFIX + ProcessHandle.current().pid() + "-" + System.nanoTime()),
                EnumSet.of(
                        StandardOpenOption.CREATE_NEW,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
}
