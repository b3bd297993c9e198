package zipper.local;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.engine.Arrival;
import zipper.engine.Input;
import zipper.engine.Inputs;
import zipper.history.InputStamp;
import zipper.history.Period;
import zipper.history.Ticks;
import zipper.input.Feeds;
import zipper.input.InputRows;
import zipper.input.RejectsFile;
import zipper.input.feed.Feed;
import zipper.input.feed.FolderColumns;
import zipper.input.feed.InputDates;
import zipper.input.feed.InputFiles;
import zipper.ledger.ErasedKeys;
import zipper.ledger.State;
import zipper.machine.Workspace;
import zipper.rows.InputRules;
import zipper.settings.Query;
import zipper.settings.Settings;
import zipper.time.DatePattern;

/** The nightly inputs that zipper reads itself: files, a stream or a database. */
record LocalInputs(LocalTable table, Settings settings) implements Inputs {

    @Override
    public NavigableMap<Long, Arrival> arrivals(Period period) throws IOException {
        NavigableMap<Long, Arrival> arrivals = new TreeMap<>();
        if (settings.input().database() != null) {
            settings.input().timesIn(period).forEach(time -> arrivals.put(time, Arrival.UNSEEN));
            return arrivals;
        }
        DatePattern paths = recordedPaths();
        InputDates.of(settings.input())
                .subMap(period.from(), period.until())
                .forEach((time, files) -> arrivals.put(time, summed -> {
                    try {
                        return files.get().stamp(paths.fill(time), summed);
                    } catch (Failure notComplete) {
                        return null;
                    }
                }));
        return arrivals;
    }

    @Override
    public boolean showsArrivals() {
        return settings.input().database() == null
                && InputDates.areShownBy(settings.input().source());
    }

    /** The input's paths as the ledger has them: from the table's folder, so that the two can move together. */
    private DatePattern recordedPaths() {
        Path absolute = Path.of(settings.input().source().absolute().text());
        return new DatePattern(settings.table().folder().relativize(absolute).toString(), "");
    }

    @Override
    public Input read(long time, InputRules rules, ErasedKeys erased) throws IOException {
        Workspace workspace = table.workspace();
        InputFiles files = settings.input().database() == null ? InputFiles.ofDay(settings.input(), time) : null;
        Path rejects = settings.input().rejectsOf(time);
        if (rejects != null && (workspace.owns().test(rejects) || (files != null && files.include(rejects)))) {
            throw Failure.usage(
                    "rejects would overwrite the input, the table or its ledger: " + rejects + ".",
                    "Name another file.");
        }
        InputRows rows = table.newRows(rules, erased);
        InputStamp stamp;
        try {
            rows.readByKey(feeds -> open(feeds, files, time), settings.table().startsAt() != null);
            stamp = files == null ? null : files.stamp(recordedPaths().fill(time), true);
        } catch (IOException | RuntimeException failure) {
            rows.close();
            throw failure;
        }
        Log.detail("read the input for " + Ticks.text(time));
        Input.SetAside setAside = rows.rejects.summary(workspace.writes() ? rejects : null, workspace.wholeFiles());
        return new Input(
                rows.layout(),
                () -> rows.rows.size() + setAside.count() + rows.erased(),
                rows.erased(),
                rows.schema(),
                rows.findings.zoneUse(),
                stamp,
                setAside,
                (column, values) -> Uncheck.run(() -> rows.survey(column, values)),
                rule -> table.stage(rule, rows),
                workspace.writes() ? load -> table.keyRecords().stageListed(load, rows.rows) : load -> {},
                rows);
    }

    private Feed open(Feeds feeds, @Nullable InputFiles files, long time) throws IOException {
        Query query = settings.input().query();
        return files == null
                ? feeds.ofDatabase(time, settings.zone().orFixed(table.ledger().note(State.Note.TIME_ZONE)))
                : feeds.ofFiles(
                        files, query == null ? null : query.select(time), rules -> FolderColumns.ofNight(files, rules));
    }

    @Override
    public List<String> eraseFromRejects(ErasedKeys erased, Collection<String> recorded) throws IOException {
        Set<Path> files = recorded.stream()
                .map(file -> settings.table().folder().resolve(file).normalize())
                .collect(Collectors.toCollection(TreeSet::new));
        DatePattern pattern = settings.input().rejects();
        files.addAll(pattern == null ? List.of() : InputDates.filesOf(pattern));
        List<String> left = new ArrayList<>();
        for (Path file : files) {
            try {
                new RejectsFile(settings, erased).erase(file, table.workspace().wholeFiles());
            } catch (IOException | UncheckedIOException outOfReach) {
                left.add(file.toString());
            }
        }
        return left;
    }
}
