package zipper.input;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.input.changelog.ChangeFeed;
import zipper.input.changelog.DroppedDeletes;
import zipper.input.duckdb.DuckFeeds;
import zipper.input.feed.Feed;
import zipper.input.feed.FolderColumns;
import zipper.input.feed.InputFiles;
import zipper.input.feed.JsonFeed;
import zipper.input.feed.TextFeed;
import zipper.input.jdbc.JdbcFeed;
import zipper.machine.Workspace;
import zipper.rows.InputRules;
import zipper.settings.InputFormat;
import zipper.settings.InputSettings;

/**
 * Picks the feed for an input. A new kind of input is added here.
 *
 * @param expected the table's columns that the input is to fill; none if there is no table yet
 */
public record Feeds(InputRules rules, List<String> expected, Rejects rejects, Workspace workspace) {

    /** The session runs in {@code zone}. */
    public Feed ofDatabase(long time, ZoneId zone) {
        return new JdbcFeed(
                rules, requireNonNull(rules.settings().input().query()).select(time), time, zone);
    }

    /** {@code query} is null if there is none. */
    public Feed ofFiles(InputFiles files, @Nullable String query, Function<InputRules, FolderColumns> folderColumns)
            throws IOException {
        files.checkNames(rules.doubts());
        InputFormat format = formatOf(files, rules.settings().input(), rules.purpose() == InputRules.Purpose.SOURCE);
        InputRules first = query == null ? rules : rules.beforeQuery();
        FolderColumns folders = folderColumns.apply(first);
        Feed feed = format == InputFormat.PARQUET
                ? duckDb().parquet(files, folders, query)
                : rules.readsChangeLog()
                        ? changeLog(files, folders, query)
                        : queried(
                                folders.addedTo(
                                        format == InputFormat.JSON
                                                ? new JsonFeed(files, rules, workspace.scratch(), workspace.host())
                                                : new TextFeed(files, folders, first, expected, workspace.host())),
                                query);
        return parts -> {
            try {
                feed.read(parts);
            } finally {
                // A file that is still being written looks damaged, too, but then the remedy is to wait.
                files.requireUnchanged();
            }
        };
    }

    private Feed changeLog(InputFiles files, FolderColumns folders, @Nullable String query) {
        Feed log = folders.addedTo(new ChangeFeed(files, rules, expected, workspace));
        return query == null ? log : DroppedDeletes.watching(log, source -> queried(source, query), rules);
    }

    /** What the query makes of a feed; with none, that feed. */
    public Feed queried(Feed feed, @Nullable String query) {
        return query == null ? feed : duckDb().query(feed, query, rejects::newBatch);
    }

    private DuckFeeds duckDb() {
        return new DuckFeeds(rules, workspace);
    }

    /** Null for text, unless it is set. The source of an import is no change log, whatever the nightly input is. */
    public static @Nullable InputFormat formatOf(InputFiles files, InputSettings input, boolean isSource)
            throws IOException {
        if (input.format() != null && !(isSource && input.isChangeLog())) {
            return input.format();
        }
        List<Path> parts = files.files();
        InputFormat format = parts.isEmpty() ? null : InputFiles.formatOf(parts.get(0));
        for (Path part : parts) {
            if (InputFiles.formatOf(part) != format) {
                throw Failure.refused(
                        "the names of " + parts.get(0) + " and " + part + " show different formats.",
                        "Pick the parts with a pattern such as *.parquet, or set input-format.");
            }
        }
        return format;
    }
}
