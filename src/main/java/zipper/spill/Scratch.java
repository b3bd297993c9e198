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
 * @param windowBits a file is mapped in windows of two to this power, which must be more than {@code memory}
 * @param mostFiltered beyond so many entries, an index's filter would miss the cache as often as its slots do
 */
public record Scratch(List<Path> folders, int memory, int windowBits, long mostFiltered) {
    public static final String PREFIX = ".zipper-spill-";

    public Scratch(List<Path> folders, int memory) {
        this(folders, memory, 30, 2_000_000);
    }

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
