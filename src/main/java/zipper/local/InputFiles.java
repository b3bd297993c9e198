package zipper.local;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import zipper.diagnostics.Failure;
import zipper.history.Days;
import zipper.settings.DatePattern;
import zipper.settings.DayFormat;
import zipper.settings.InputSettings;

/** Finds the files that an input setting names. */
final class InputFiles {
    static final Path STDIN = Path.of("-");

    private InputFiles() {}

    static List<Path> forDay(InputSettings settings, int day) throws IOException {
        return parts(Path.of(settings.folder()), settings.requiredSource().fill(day));
    }

    /** One file, or a folder's parts in the order of their names. */
    static List<Path> parts(Path folder, String name) throws IOException {
        Path path = folder.resolve(name);
        if (name.equals("-")) {
            return List.of(STDIN);
        }
        if (Files.notExists(path)) {
            throw Failure.noInput("the input " + path + " is not there.");
        }
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        List<Path> parts = new ArrayList<>();
        collect(path, parts);
        // With the marker, the job that writes the folder has finished and had nothing to write.
        if (parts.isEmpty() && Files.notExists(path.resolve("_SUCCESS"))) {
            throw Failure.noInput(
                    "the input folder " + path + " has no parts, and no _SUCCESS file to say that it is complete.");
        }
        return parts;
    }

    private static void collect(Path folder, List<Path> parts) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.filter(entry -> !isHidden(entry)).sorted().toList()) {
                if (Files.isDirectory(entry)) {
                    collect(entry, parts);
                } else {
                    parts.add(entry);
                }
            }
        }
    }

    /** As Hive sees it. */
    static boolean isHidden(Path path) {
        String name = String.valueOf(path.getFileName());
        return name.startsWith(".") || name.startsWith("_");
    }

    /** The days for which the pattern names something that exists. */
    static NavigableSet<Integer> days(InputSettings settings) throws IOException {
        DatePattern source = settings.requiredSource();
        DatePattern pattern = new DatePattern(Path.of(source.text()).toString());
        if (pattern.dayOf(pattern.fill(Days.of(LocalDate.of(2015, 8, 21)))) == DayFormat.INVALID) {
            throw Failure.usage(
                    "input does not show a whole date, so backfill cannot tell which file is which day's.",
                    "Use a pattern such as in/{date}.csv.");
        }
        String fixed = pattern.text()
                .substring(0, pattern.text().lastIndexOf('/', pattern.text().indexOf("{date")) + 1);
        Path root = Path.of(settings.folder()).resolve(fixed);
        int depth = Path.of(pattern.fill(0).substring(fixed.length())).getNameCount();
        NavigableSet<Integer> days = new TreeSet<>();
        if (Files.isDirectory(root)) {
            try (Stream<Path> paths = Files.walk(root, depth, FileVisitOption.FOLLOW_LINKS)) {
                paths.forEach(path -> days.add(pattern.dayOf(fixed + root.relativize(path))));
            }
        }
        days.remove(DayFormat.INVALID);
        if (days.isEmpty()) {
            throw Failure.noInput(
                    "nothing matches the input " + Path.of(settings.folder()).resolve(source.text()) + ".");
        }
        return days;
    }
}
