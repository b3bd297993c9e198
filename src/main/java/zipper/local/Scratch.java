package zipper.local;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.stream.Stream;

/** Makes working files. Each loses its name as it is opened, so not even a crash leaves one behind. */
record Scratch(Path table, Host host) {
    static final String PREFIX = ".zipper-spill-";

    FileChannel newFile() throws IOException {
        Path folder = Stream.of(LedgerFolder.of(table), table.resolveSibling(""))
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
