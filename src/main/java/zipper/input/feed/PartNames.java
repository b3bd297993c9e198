package zipper.input.feed;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.rows.Partitions;

/** What the name of an input's part says of it. A pattern that ends in one of these suffixes asks for such files. */
final class PartNames {
    static final String SUCCESS = "_SUCCESS";

    private static final List<String> UNFINISHED =
            List.of("._COPYING_", ".part", ".tmp", ".crdownload", ".partial", ".filepart", ".inprogress");
    private static final List<String> BACKUPS = List.of(".bak", ".old", ".orig", "~");

    private PartNames() {}

    /** Empty if it has none of them. */
    private static String suffix(String name, List<String> suffixes) {
        for (String suffix : suffixes) {
            if (name.regionMatches(true, name.length() - suffix.length(), suffix, 0, suffix.length())) {
                return suffix;
            }
        }
        return "";
    }

    private static boolean hasUnasked(List<String> suffixes, String name, String asked) {
        String suffix = suffix(name, suffixes);
        return !suffix.isEmpty() && !suffix.equals(suffix(asked, suffixes));
    }

    /** Whether a program is still writing the file. {@code asked} is the input's path. */
    static boolean isUnfinished(String name, String asked) {
        return hasUnasked(UNFINISHED, name, asked);
    }

    /** The name that it will have. */
    static String finished(String name) {
        return name.substring(0, name.length() - suffix(name, UNFINISHED).length());
    }

    static Failure unfinished(String name) {
        return new Failure(
                Failure.Kind.NO_INPUT,
                "the input " + name + " is still being copied, as its name shows.",
                "Wait for it. If a run that failed left it there, delete it.");
    }

    static void checkBackup(String name, String asked, Doubts doubts) {
        if (hasUnasked(BACKUPS, name, asked)) {
            doubts.add(
                    Guard.BACKUP_PART,
                    name + " is named like a backup, and would be loaded as a part of the input.",
                    "Move it away, or pick the parts with a pattern such as *.csv.");
        }
    }

    static boolean isPattern(String name) {
        return name.contains("*") || name.contains("?");
    }

    /** A wildcard at the start never stands for the mark of a hidden name. */
    static boolean matches(String pattern, String name) {
        if (!isPattern(pattern)) {
            return pattern.equals(name);
        }
        String regex = Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
        return (Partitions.isHidden(pattern) || !Partitions.isHidden(name)) && name.matches("(?s)" + regex);
    }

    /** Level by level. */
    static boolean matches(Path pattern, Path path) {
        return pattern.getNameCount() == path.getNameCount()
                && IntStream.range(0, path.getNameCount())
                        .allMatch(level -> matches(
                                pattern.getName(level).toString(),
                                path.getName(level).toString()));
    }
}
