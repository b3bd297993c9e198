package zipper.input;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.files.store.DiskStore;
import zipper.input.duckdb.DuckFeeds;
import zipper.input.feed.Feed;
import zipper.input.feed.FolderColumns;
import zipper.input.feed.InputFiles;
import zipper.input.feed.JsonFeed;
import zipper.input.feed.TextFeed;
import zipper.input.jdbc.JdbcFeed;
import zipper.ledger.State;
import zipper.machine.Host;
import zipper.rows.InputRules;
import zipper.settings.InputFormat;
import zipper.settings.InputSettings;
import zipper.settings.Settings;

/**
 * Picks the feed for an input.
 *
 * @param files null for a database
 * @param query with the load's time filled in; null if there is none
 * @param isTable whether the files are a zipper table
 */
public record Feeds(
        @Nullable InputFiles files, @Nullable String query, long time, boolean isTable, DiskStore store, Host host) {
    public static Feeds ofLoad(InputSettings input, long time, DiskStore store, Host host) throws IOException {
        return new Feeds(
                input.database() == null ? InputFiles.ofDay(input, time) : null,
                input.query() == null ? null : input.query().select(time),
                time,
                false,
                store,
                host);
    }

    public static Feeds ofSource(Path source, boolean isTable, DiskStore store, Host host) throws IOException {
        return new Feeds(InputFiles.at(source), null, 0, isTable, store, host);
    }

    /** {@code expected} are the table's columns that the input is to fill; none if there is no table yet. */
    Feed open(InputRules rules, List<String> expected, Rejects rejects) throws IOException {
        Settings settings = rules.settings();
        if (files == null) {
            ZoneId session =
                    settings.table().zone().orFixed(store.ledger().current().note(State.Note.TIME_ZONE));
            return new JdbcFeed(rules, requireNonNull(query), time, session);
        }
        InputFiles read = files;
        read.checkNames(rules.doubts());
        InputFormat format = formatOf(read, settings.input());
        InputRules first = query == null ? rules : rules.beforeQuery();
        FolderColumns folders = isTable ? FolderColumns.ofTable(first) : FolderColumns.ofRows(read, first);
        DuckFeeds duck = new DuckFeeds(settings, store.staging()::createFolder, host);
        Feed text = folders.addedTo(
                format == InputFormat.JSON
                        ? new JsonFeed(read, first, store.scratch(), host)
                        : new TextFeed(read, folders, first, expected, host));
        Feed feed = format == InputFormat.PARQUET
                ? duck.parquet(read, folders, query)
                : query == null ? text : duck.query(text, query, first, rejects::newBatch);
        return parts -> {
            try {
                feed.read(parts);
            } finally {
                // A file that is still being written looks damaged, too, but then the remedy is to wait.
                read.requireUnchanged();
            }
        };
    }

    /** Null for text, unless it is set. */
    public static @Nullable InputFormat formatOf(InputFiles files, InputSettings input) throws IOException {
        if (input.format() != null) {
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
