package zipper.machine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Log;

/**
 * The working files outside a table's ledger that have names, and may hold its rows. They go when the run ends, also by
 * a signal. What {@code kill -9} leaves, {@code erase} finds: by a note in the ledger's folder, or else by its name.
 */
public final class Drafts implements Closeable {
    private static final String NOTE = "draft-";

    private final @Nullable Path ledger;

    /** Starts the name of each of this table's. */
    private final String prefix;

    private final List<Path> made = new ArrayList<>();
    private @Nullable Thread hook;
    private boolean ended;

    /** For files that hold no table's rows. */
    public Drafts() {
        this.ledger = null;
        this.prefix = ".zipper-";
    }

    /** {@code ledger} is the place of the table's ledger, which need not be on this machine. */
    public Drafts(String ledger) {
        this.ledger = Path.of(ledger).normalize();
        this.prefix = ".zipper-" + Integer.toHexString(this.ledger.toString().hashCode()) + "-";
    }

    private static Path temporary() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** A new, empty file in that folder. */
    public Path fileIn(Path folder) throws IOException {
        return make(folder, Files::createFile);
    }

    /** A folder that only this user can enter. */
    public Path temporaryFolder() throws IOException {
        return make(
                temporary(),
                path -> Files.createDirectory(
                        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))));
    }

    private synchronized Path make(Path folder, IOConsumer<Path> creation) throws IOException {
        if (ended) {
            throw new InterruptedIOException("the run is ending");
        }
        if (hook == null) {
            hook = new Thread(this::end);
            Runtime.getRuntime().addShutdownHook(hook);
        }
        String number = ProcessHandle.current().pid() + "-" + System.nanoTime();
        Path draft = folder.toAbsolutePath().resolve(prefix + number);
        try {
            if (ledger != null) {
                made.add(Files.writeString(
                        ledger.resolve(NOTE + number), draft.toString(), StandardOpenOption.CREATE_NEW));
            }
        } catch (FileSystemException readOnly) {
            Log.detail("the ledger has no note of " + draft);
        }
        // Before its note, so that it is deleted first.
        made.add(0, draft);
        creation.accept(draft);
        return draft;
    }

    private synchronized void end() {
        ended = true;
        made.forEach(path -> FileUtils.deleteQuietly(path.toFile()));
    }

    /** Deletes those of all runs, and returns the ones that it cannot delete. */
    public List<String> sweep() throws IOException {
        List<String> left = new ArrayList<>();
        for (Path note : named(requireNonNull(ledger), NOTE)) {
            Path draft = Path.of(Files.isReadable(note) ? Files.readString(note) : "");
            // Others may write the ledger, so a note alone must not decide what is deleted.
            if (!String.valueOf(draft.getFileName()).matches("\\.zipper-\\p{XDigit}+-\\d+-\\d+")
                    || delete(draft, left)) {
                Files.deleteIfExists(note);
            }
        }
        for (Path folder : List.of(temporary(), ledger.resolveSibling(""), Path.of("."))) {
            named(folder, prefix).forEach(draft -> delete(draft, left));
        }
        return left;
    }

    private static boolean delete(Path draft, List<String> left) {
        FileUtils.deleteQuietly(draft.toFile());
        return Files.notExists(draft, LinkOption.NOFOLLOW_LINKS) || !left.add(draft.toString());
    }

    private static List<Path> named(Path folder, String start) {
        return Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
                .filter(name -> name.startsWith(start))
                .map(folder::resolve)
                .toList();
    }

    @Override
    public void close() {
        end();
        try {
            Stream.ofNullable(hook).forEach(Runtime.getRuntime()::removeShutdownHook);
        } catch (IllegalStateException shuttingDown) {
            Log.detail("a signal has ended the run");
        }
    }
}
