package zipper.machine;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import zipper.diagnostics.Log;
import zipper.machine.AccessLists.Presence;
import zipper.spill.Scratch;

/**
 * Who may use a file, to be passed on to others.
 *
 * @param list whether the file has an access control list, or its folder one that new files would inherit
 */
public record Permissions(Path model, int mode, PosixFileAttributes attributes, Presence list) {
    private static final String MODE = "unix:mode";
    private static final int GROUP_WRITE = 0020;
    private static final int SET_GROUP_ID = 02000;

    public static Permissions of(Path model) throws IOException {
        int mode = mode(model) & 0777;
        Presence list = AccessLists.onAny(model, model.toAbsolutePath().resolveSibling(""));
        if (list.safeMode(mode) != mode) {
            Log.warn("this system cannot tell whether " + model
                    + " has an access control list, so new files give its group no more access than everyone has. "
                    + AccessLists.REMEDY + ", and then set the mode again.");
        }
        return new Permissions(
                model, list.safeMode(mode), Files.readAttributes(model, PosixFileAttributes.class), list);
    }

    /** What makes a file no more readable than a source: a file or a folder, with any {@code parts} that are known. */
    public static IOConsumer<Path> limitingTo(Path source, List<Path> parts) throws IOException {
        Path strictest = null;
        for (Path part : parts.isEmpty() && Files.exists(source) ? partsOf(source) : parts) {
            if (Files.isRegularFile(part) && (strictest == null || (mode(part) & 0044) < (mode(strictest) & 0044))) {
                strictest = part;
            }
        }
        Permissions model = strictest == null ? null : of(strictest);
        return model == null
                ? IOConsumer.noop()
                : file -> {
                    // A folder around the source may keep people out, unless the file lies in it too.
                    for (Path outer = source.toAbsolutePath().normalize();
                            outer != null && !file.toAbsolutePath().normalize().startsWith(outer);
                            outer = outer.getParent()) {
                        model.limit(file, outer);
                    }
                    model.limit(file, source);
                };
    }

    private static List<Path> partsOf(Path table) throws IOException {
        try (Stream<Path> all = Files.walk(table, FileVisitOption.FOLLOW_LINKS)) {
            return all.toList();
        }
    }

    private boolean listed() {
        return list == Presence.PRESENT;
    }

    private static int mode(Path path) throws IOException {
        return (Integer) Files.getAttribute(path, MODE) & 07777;
    }

    public void giveTo(Path file) throws IOException {
        giveTo(file, mode);
    }

    private void giveTo(Path file, int wanted) throws IOException {
        if (listed()) {
            AccessLists.copyToFile(model, file);
        }
        set(file, wanted);
    }

    /**
     * Makes a ledger's folder and files just as readable as this table, if they are not. Whoever may replace the
     * table may write there, and take the lock, which is never opened here: closing it would free it.
     */
    public void giveToLedger(Path folder, Path lock, Path table) throws IOException {
        Path outer = folder.resolveSibling("");

        int allowed = allowedBy(table);
        boolean shared =
                Files.readAttributes(outer, PosixFileAttributes.class).group().equals(attributes.group())
                        && (allowed & 0040) != 0;
        int lockMode = list.safeMode(allowed | 0600 | (shared ? mode(outer) & GROUP_WRITE : 0));
        // A list may name anyone, and each file keeps the others out by itself.
        int folderMode = lockMode | (lockMode & 0444) >> 2 | (listed() ? 0011 : 0) | (mode(outer) & SET_GROUP_ID);
        boolean asWanted = (mode(folder) & 0777) == (folderMode & 0777)
                && Files.readAttributes(folder, PosixFileAttributes.class)
                        .group()
                        .equals(attributes.group());
        if (asWanted && !listed()) {
            return;
        }
        if (listed()) {
            AccessLists.copyToFolder(outer, folder, folder.resolve(Scratch.PREFIX + System.nanoTime()));
            giveTo(lock, lockMode);
        }
        set(folder, folderMode);
        set(lock, lockMode);
        if (!asWanted) {
            for (Path file : Disk.list(folder)) {
                if (!file.equals(lock) && Files.isRegularFile(file)) {
                    giveTo(file);
                }
            }
        }
    }

    /** What the group and the others may do. A folder of partitions may keep out those whom its files would let in. */
    private int allowedBy(Path table) throws IOException {
        return mode & (Files.isDirectory(table) ? (mode(table) & 0011) * 6 : 0066);
    }

    /** Makes a file no more readable than this table. Under a list, the table's mode does not say what its group may do. */
    public void limit(Path file, Path table) throws IOException {
        int allowed = allowedBy(table);
        boolean everyone = (allowed & 0004) != 0;
        boolean group = everyone || ((allowed & 0040) != 0 && !listed() && joinsGroup(file));
        int wanted = mode(file) & (0700 | (group ? 0070 : 0) | (everyone ? 0007 : 0));
        if (wanted != mode(file)) {
            Files.setAttribute(file, MODE, wanted);
        }
    }

    private boolean joinsGroup(Path file) throws IOException {
        try {
            Files.getFileAttributeView(file, PosixFileAttributeView.class).setGroup(attributes.group());
            return true;
        } catch (FileSystemException notInTheGroup) {
            return false;
        }
    }

    private void set(Path path, int wanted) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        PosixFileAttributes now = view.readAttributes();
        if (!now.group().equals(attributes.group())) {
            view.setGroup(attributes.group());
        }
        if (mode(path) != wanted) {
            Files.setAttribute(path, MODE, wanted);
        }
        try {
            if (!now.owner().equals(attributes.owner())) {
                view.setOwner(attributes.owner());
            }
        } catch (FileSystemException onlyRootMay) {
            Log.detail(path + " cannot be given to " + attributes.owner());
        }
    }
}
