package zipper.input.feed;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.history.Grain;
import zipper.history.Ticks;
import zipper.machine.Disk;
import zipper.settings.InputSettings;
import zipper.time.DatePattern;
import zipper.time.TimeFormat;

/** Reads dates off the names of the files that an input setting matches. */
public final class InputDates {
    /** Beside a wildcard, other digits in a name can pass for the date of an earlier year. */
    private static final long EARLIEST_BESIDE_A_WILDCARD = Ticks.of(LocalDate.of(1900, 1, 1));

    private final DatePattern whole;

    /** The stretch between wildcards that shows the date, and what its text can look like. */
    private final DatePattern dated;

    private @Nullable Pattern shapes;

    private InputDates(String text) {
        this.whole = new DatePattern(text, "");
        this.dated = datedStretch(whole)
                .orElseThrow(() -> Failure.usage(
                        "input does not show a whole date, so backfill cannot tell which file belongs to which day.",
                        "Use a pattern such as in/{date}.csv."));
    }

    private static Optional<DatePattern> datedStretch(DatePattern whole) {
        return Stream.of(whole.text().split("[*?](?![^{]*})", -1))
                .map(stretch -> new DatePattern(stretch, ""))
                .filter(stretch -> stretch.showsWholeDate()
                        && stretch.grain().ticks() == whole.grain().ticks())
                .findFirst();
    }

    /** Whether the names show each file's date. */
    public static boolean areShownBy(DatePattern source) {
        return datedStretch(source).isPresent();
    }

    private Pattern shapes() {
        if (shapes == null) {
            shapes = Pattern.compile(IntStream.range(0, 365)
                    .mapToObj(day -> Pattern.quote(dated.fill(Grain.DAY.plus(0, day) + Grain.DAY.ticks() / 365 * day))
                            .replaceAll("\\d", "\\\\E\\\\d\\\\Q"))
                    .distinct()
                    .sorted(Comparator.comparingInt(shape -> -shape.length()))
                    .collect(Collectors.joining("|")));
        }
        return shapes;
    }

    /** For each time at which the input names something that exists, what finds its files. */
    public static NavigableMap<Long, IOSupplier<InputFiles>> of(InputSettings settings) throws IOException {
        DatePattern source = settings.requiredSource();
        String text = Path.of(source.text()).toString();
        InputDates reader = new InputDates(text);
        String fixed = text.replaceFirst("(?s)[^/]*(\\{date|[*?]).*", "");
        Path root = source.folder().resolve(fixed);
        int depth = Path.of(reader.whole.fill(0).substring(fixed.length())).getNameCount();
        List<DatePattern> notParts = InputFiles.notParts(settings);
        Map<Long, List<Path>> matches = new HashMap<>();
        NavigableMap<Long, IOSupplier<InputFiles>> inputs = new TreeMap<>();
        for (String inner : below(root, "", depth)) {
            long time = reader.timeOf(fixed + inner);
            // One that is still being copied counts, so that a backfill stops there.
            time = time == TimeFormat.INVALID ? reader.timeOf(fixed + PartNames.finished(inner)) : time;
            Path path = root.resolve(inner);
            if (time != TimeFormat.INVALID && !InputFiles.isAmong(notParts, path)) {
                matches.computeIfAbsent(time, day -> {
                            List<Path> paths = new ArrayList<>(1);
                            inputs.put(day, () -> new InputFiles(source.path(day), notParts, paths));
                            return paths;
                        })
                        .add(path);
            }
        }
        return inputs;
    }

    /** The files of any time that a setting such as {@code rejects} names. */
    public static List<Path> filesOf(DatePattern setting) throws IOException {
        DatePattern files = setting.absolute();
        String fixed = files.text().replaceFirst("(?s)[^/]*\\{date.*", "");
        int depth = Path.of(files.fill(0).substring(fixed.length())).getNameCount();
        return below(Path.of(fixed), fixed, depth).stream()
                .map(Path::of)
                .filter(file -> InputFiles.isAmong(List.of(files), file))
                .toList();
    }

    /** Whether a load of some date would read a file of this name, as its input or as a part of that. */
    public static boolean wouldRead(InputSettings settings, Path file) throws IOException {
        DatePattern source = settings.source().absolute();
        return names(source, file.toAbsolutePath().normalize())
                || names(
                        new DatePattern(new File(source.text()).getCanonicalPath(), ""),
                        file.toFile().getCanonicalFile().toPath());
    }

    private static boolean names(DatePattern source, Path path) {
        Path pattern = Path.of(source.fill(0));
        if (path.getNameCount() < pattern.getNameCount() || pattern.getNameCount() == 0) {
            return false;
        }
        Path match = pattern.getRoot().resolve(path.subpath(0, pattern.getNameCount()));
        return areShownBy(source)
                ? new InputDates(source.text()).timeOf(match.toString()) != TimeFormat.INVALID
                : PartNames.matches(Path.of(source.text().replaceAll("\\{date[^}]*}", "*")), match);
    }

    /** The paths that lie so many levels below a folder, from there. */
    private static List<String> below(Path folder, String prefix, int depth) throws IOException {
        List<String> found = new ArrayList<>();
        for (String name : Disk.names(folder)) {
            found.addAll(
                    depth == 1 ? List.of(prefix + name) : below(folder.resolve(name), prefix + name + "/", depth - 1));
        }
        return found;
    }

    private long timeOf(String path) {
        if (dated.text().equals(whole.text())) {
            return whole.timeOf(path);
        }
        Matcher shape = shapes().matcher(path);
        for (int from = 0; shape.find(from); from = shape.start() + 1) {
            long day = dated.timeOf(shape.group());
            if (day >= EARLIEST_BESIDE_A_WILDCARD && PartNames.matches(Path.of(whole.fill(day)), Path.of(path))) {
                return day;
            }
        }
        return TimeFormat.INVALID;
    }
}
