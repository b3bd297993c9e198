package zipper.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * POSIX access control lists. Java cannot see one, so {@code ls} says whether it is there, and {@code cp} copies it.
 * Where these cannot, as in BusyBox, {@code getfacl} and {@code setfacl} stand in.
 */
public final class AccessLists {
    public static final String REMEDY = "Install getfacl and setfacl (the package acl), or GNU coreutils";

    /** Whether there is a list. */
    public enum Presence {
        PRESENT,
        ABSENT,
        UNKNOWN;

        /** Under a list, the group's bits are the most that anyone named may do, and the group itself may have none. */
        public int safeMode(int mode) {
            return this == UNKNOWN ? mode & (~0070 | (mode & 0007) << 3) : mode;
        }
    }

    private AccessLists() {}

    public static Presence onAny(Path... paths) {
        // On Linux, an ls that lacks the long form of -q also lacks the + that marks a list.
        String oneLineEach = System.getProperty("os.name").equals("Linux") ? "--hide-control-chars" : "-q";
        try {
            return run(Stream.concat(Stream.of("ls", "-ldLn", oneLineEach, "--"), Stream.of(paths)))
                            .lines()
                            .anyMatch(line -> line.startsWith("+", 10))
                    ? Presence.PRESENT
                    : Presence.ABSENT;
        } catch (IOException lsCannotTell) {
            return byGetfacl(paths);
        }
    }

    private static Presence byGetfacl(Path... paths) {
        try {
            return run(Stream.concat(Stream.of("getfacl", "--skip-base", "--absolute-names", "--"), Stream.of(paths)))
                            .isEmpty()
                    ? Presence.ABSENT
                    : Presence.PRESENT;
        } catch (IOException noGetfacl) {
            return Presence.UNKNOWN;
        }
    }

    /** It does not write the file, but opens it in another process. */
    public static void copyToFile(Path model, Path file) throws IOException {
        copy(model, file);
    }

    /** No file can give a folder its list. An empty copy of another folder can, which is made at {@code scratch}. */
    public static void copyToFolder(Path model, Path folder, Path scratch) throws IOException {
        Files.copy(model, scratch, StandardCopyOption.COPY_ATTRIBUTES);
        try {
            copy(scratch, folder);
        } finally {
            Files.delete(scratch);
        }
    }

    private static void copy(Path model, Path target) throws IOException {
        try {
            run(Stream.of("cp", "-RHT", "--attributes-only", "--preserve=mode", "--", model, target));
        } catch (IOException cpCannot) {
            try {
                String entries = run(Stream.of(
                        "getfacl", "--omit-header", "--no-effective", "--numeric", "--absolute-names", "--", model));
                run(Stream.of(
                        "setfacl", "--remove-default", "--set", entries.strip().replace('\n', ','), "--", target));
            } catch (IOException norSetfacl) {
                throw new FileSystemException(
                        target.toString(),
                        null,
                        "neither cp nor setfacl could give it the access control list of " + model + " ("
                                + String.valueOf(cpCannot.getMessage())
                                        .lines()
                                        .findFirst()
                                        .orElse("") + "). " + REMEDY);
            }
        }
    }

    private static String run(Stream<?> words) throws IOException {
        List<String> command = words.map(String::valueOf).toList();
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(output.strip());
        }
        return output;
    }
}
