package zipper.input.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.history.InputStamp;
import zipper.rows.Partitions;
import zipper.settings.InputFormat;
import zipper.settings.InputSettings;
import zipper.time.DatePattern;
import zipper.time.TimeFormat;

/** The files that an input names: one, a folder's parts, or the matches of a pattern. */
public final class InputFiles {
    public static final Path STDIN = Path.of("-");

    /** By name, with each run of digits as a number. */
    static final Comparator<String> NAME_ORDER =
            Comparator.comparing(InputFiles::withSizedNumbers).thenComparing(Comparator.naturalOrder());

    private static final Pattern DIGITS = Pattern.compile("0*(\\d+)");

    private final Path path;
    private final List<DatePattern> notParts;
    private final List<Found> found;

    /** Of the files that were read to their ends. */
    private final Map<Path, Long> checksums = new HashMap<>();

    /** A file as it was when it was listed. Only a plain one has a size and a time. */
    private record Found(Path file, boolean isPlain, long size, long modified) {
        static Found of(Path file, BasicFileAttributes attributes) {
            return attributes.isRegularFile()
                    ? new Found(
                            file,
                            true,
                            attributes.size(),
                            attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS))
                    : new Found(file, false, 0, 0);
        }

        String describe(String name) {
            return name + " " + size + " " + modified;
        }
    }

    /** {@code matches} are those of the path, where the caller has listed them already. */
    InputFiles(Path path, List<DatePattern> notParts, @Nullable List<Path> matches) throws IOException {
        this.path = path;
        this.notParts = notParts;
        this.found = find(matches);
    }

    public static InputFiles ofDay(InputSettings settings, long day) throws IOException {
        DatePattern source = settings.requiredSource();
        return new InputFiles(source.fill(day).equals("-") ? STDIN : source.path(day), notParts(settings), null);
    }

    public static InputFiles at(Path path) throws IOException {
        return new InputFiles(path, List.of(), null);
    }

    /** Files of any date that may lie among the parts, and are none. */
    static List<DatePattern> notParts(InputSettings settings) {
        return Stream.of(settings.readyFile(), settings.rejects())
                .filter(Objects::nonNull)
                .map(DatePattern::absolute)
                .toList();
    }

    static boolean isAmong(List<DatePattern> patterns, Path file) {
        return !patterns.isEmpty()
                && patterns.stream()
                        .anyMatch(pattern -> pattern.timeOf(file.toAbsolutePath()
                                        .normalize()
                                        .toString()
                                        .replaceFirst("-at-\\d{6,12}(?=[^/]*$)", ""))
                                != TimeFormat.INVALID);
    }

    public boolean include(Path other) throws IOException {
        for (Path file : Files.exists(other) ? files() : List.<Path>of()) {
            if (Files.exists(file) && Files.isSameFile(file, other)) {
                return true;
            }
        }
        return false;
    }

    /** What the input names, with any wildcards. */
    Path path() {
        return path;
    }

    public List<Path> files() {
        return found.stream().map(Found::file).toList();
    }

    /** Reports the parts that are named like backups. The input's own path may be. */
    public void checkNames(Doubts doubts) {
        found.stream()
                .filter(part -> !part.file().equals(path))
                .forEach(part -> PartNames.checkBackup(part.file().toString(), path.toString(), doubts));
    }

    /** Reading it to the end learns its checksum on the way. */
    InputStream open(Path file) throws IOException {
        CRC32 checksum = new CRC32();
        // Unbuffered, the stream asks for its position, which a named pipe has not.
        return new ProxyInputStream(
                new CheckedInputStream(new BufferedInputStream(new FileInputStream(file.toFile())), checksum)) {
            @Override
            protected void afterRead(int count) {
                if (count < 0) {
                    checksums.put(file, checksum.getValue());
                }
            }
        };
    }

    /** Null unless all are plain files. {@code name} is the path as the ledger has it. */
    public @Nullable InputStamp stamp(String name, boolean summed) throws IOException {
        boolean isOne = found.size() == 1 && found.get(0).file().equals(path);
        long size = 0;
        long modified = 0;
        // Sums, since the order of the parts follows from their names.
        int listing = 0;
        int checksum = 0;
        for (Found part : found) {
            if (!part.isPlain() || path.equals(STDIN)) {
                return null;
            }
            size += part.size();
            modified = Math.max(modified, part.modified());
            long own = summed ? checksum(part.file()) : 0;
            String inner = isOne ? "" : path.relativize(part.file()).toString();
            listing += isOne ? 0 : checksum(part.describe(inner));
            checksum += isOne ? (int) own : checksum(inner + " " + own);
        }
        HexFormat hex = HexFormat.of();
        return new InputStamp(
                name, size, modified, isOne ? "" : hex.toHexDigits(listing), summed ? hex.toHexDigits(checksum) : "");
    }

    private long checksum(Path file) throws IOException {
        Long known = checksums.get(file);
        return known != null ? known : FileUtils.checksumCRC32(file.toFile());
    }

    private static int checksum(String text) {
        CRC32 checksum = new CRC32();
        checksum.update(text.getBytes(UTF_8));
        return (int) checksum.getValue();
    }

    /** Throws if a part has changed, come or gone since they were listed. */
    public void requireUnchanged() throws IOException {
        if (!describe(find(null)).equals(describe(found))) {
            throw Failure.noInput("the input " + path + " changed while it was read, so it is not complete.");
        }
    }

    private static List<String> describe(List<Found> parts) {
        return parts.stream().map(part -> part.describe(part.file().toString())).toList();
    }

    private List<Found> find(@Nullable List<Path> matches) throws IOException {
        if (path.equals(STDIN)) {
            // It may be a file that was redirected.
            File stdin = new File("/dev/stdin");
            return List.of(
                    stdin.isFile()
                            ? new Found(path, true, stdin.length(), stdin.lastModified())
                            : new Found(path, false, 0, 0));
        }
        List<Found> parts = new ArrayList<>();
        for (Path match : matches == null ? matches(path) : matches) {
            collect(match, List.of(), parts);
        }
        // With the marker, the job that writes the folder has finished and had nothing to write.
        if (parts.isEmpty() && !Files.exists(path.resolve(PartNames.SUCCESS))) {
            throw Failure.noInput(
                    Files.isDirectory(path)
                            ? "the input folder " + path
                                    + " has no parts, and no _SUCCESS file to say that it is complete."
                            : "the input " + path + " is not there.");
        }
        return parts;
    }

    /** A path that exists as it is written is no pattern. */
    private List<Path> matches(Path pattern) throws IOException {
        if (pattern.getFileName() == null || !Files.notExists(pattern, LinkOption.NOFOLLOW_LINKS)) {
            return List.of(pattern);
        }
        String name = pattern.getFileName().toString();
        List<Path> matches = new ArrayList<>();
        for (Path folder : matches(pattern.resolveSibling(""))) {
            if (Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                matches.add(folder.resolve(name));
            } else if (PartNames.isPattern(name) && Files.isDirectory(folder)) {
                matches.addAll(entries(folder, candidate -> PartNames.matches(name, candidate), false));
            }
        }
        return matches;
    }

    /** {@code above} are the folders around it, as far as the input's path. */
    private void collect(Path entry, List<Path> above, List<Found> parts) throws IOException {
        BasicFileAttributes attributes = attributes(entry);
        if (!attributes.isDirectory()) {
            requireFinished(entry, attributes.size());
            parts.add(Found.of(entry, attributes));
            return;
        }
        if (above.contains(entry.toRealPath())) {
            throw loop(entry);
        }
        List<Path> trail =
                Stream.concat(above.stream(), Stream.of(entry.toRealPath())).toList();
        boolean isMarked = above.stream().anyMatch(outer -> Files.exists(outer.resolve(PartNames.SUCCESS)));
        for (Path inner : entries(entry, name -> !Partitions.isHidden(name), isMarked)) {
            collect(inner, trail, parts);
        }
    }

    private static BasicFileAttributes attributes(Path entry) throws IOException {
        try {
            return Files.readAttributes(entry, BasicFileAttributes.class);
        } catch (NoSuchFileException gone) {
            throw Failure.noInput("the input " + entry + " is not there.");
        } catch (FileSystemException failure) {
            if (Files.isSymbolicLink(entry)) {
                throw loop(entry);
            }
            throw failure;
        }
    }

    private static Failure loop(Path link) {
        return Failure.refused(
                "the input " + link
                        + " is a symbolic link that leads in a loop, or to a place that zipper cannot reach.",
                "Remove or correct the link.");
    }

    /** A browser keeps an empty file under the real name while it downloads beside it. */
    private void requireFinished(Path file, long size) {
        Path download = size == 0 ? Path.of(file + ".part") : null;
        if (download != null && Files.exists(download)) {
            throw PartNames.unfinished(download.toString());
        }
        if (PartNames.isUnfinished(file.toString(), path.toString())) {
            throw PartNames.unfinished(file.toString());
        }
    }

    /** The wanted ones, and those that will have a wanted name once they are finished. {@code isMarked} if a folder around it has {@code _SUCCESS}. */
    private List<Path> entries(Path folder, Predicate<String> wanted, boolean isMarked) throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> all = Files.newDirectoryStream(folder)) {
            for (Path entry : all) {
                String name = String.valueOf(entry.getFileName());
                if (name.equals("_temporary") && !isMarked && Files.notExists(folder.resolve(PartNames.SUCCESS))) {
                    throw Failure.noInput("the input folder " + folder
                            + " has _temporary and no _SUCCESS file, so a job is still writing it, or has failed.");
                }
                String finished = PartNames.finished(name);
                if ((wanted.test(name) || wanted.test(finished))
                        && !isAmong(notParts, folder.resolve(finished))
                        && !isAmong(notParts, entry)) {
                    names.add(name);
                }
            }
        }
        return names.stream().sorted(NAME_ORDER).map(folder::resolve).toList();
    }

    /** By its name or, for a zip, by those of its members. Null for text. */
    public static @Nullable InputFormat formatOf(Path part) throws IOException {
        InputFormat format = InputFormat.byName(part.toString());
        return format == null && ZipArchive.isOne(part) && ZipArchive.holdsJson(part) ? InputFormat.JSON : format;
    }

    private static String withSizedNumbers(String name) {
        return DIGITS.matcher(name)
                .replaceAll(digits -> "0" + (char) (0x100 + digits.group(1).length()) + digits.group(1));
    }
}
