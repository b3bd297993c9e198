package zipper.files;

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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.engine.Answer;
import zipper.engine.Arrival;
import zipper.engine.Input;
import zipper.engine.LedgerDamage;
import zipper.engine.LockedTable;
import zipper.engine.Staged;
import zipper.engine.TableCommands;
import zipper.files.parts.Rewrite;
import zipper.files.parts.TableText;
import zipper.files.store.DiskStore;
import zipper.files.store.KeysFile;
import zipper.history.EventRule;
import zipper.history.InputStamp;
import zipper.history.Load;
import zipper.history.Mode;
import zipper.history.Period;
import zipper.history.Rule;
import zipper.history.Ticks;
import zipper.input.Feeds;
import zipper.input.InputRows;
import zipper.input.RejectsFile;
import zipper.input.feed.InputDates;
import zipper.input.feed.InputFiles;
import zipper.ledger.ErasedKeys;
import zipper.ledger.Ledger;
import zipper.machine.Host;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.settings.Format;
import zipper.settings.Limit;
import zipper.settings.Settings;
import zipper.text.Bytes;
import zipper.time.DatePattern;

/** A table's files under their lock: reads inputs, and picks the pass for a rule. */
final class LockedFileTable extends FileTable implements LockedTable {
    private final Settings settings;
    private final Host host;
    private @Nullable TableText staged;

    LockedFileTable(DiskStore store, Settings settings, Host host) throws IOException {
        super(store, opener(store, settings.table(), host), new AtomicLong());
        this.settings = settings;
        this.host = host;
    }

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
        Path folder = settings.table().folder();
        return new DatePattern(
                folder.relativize(Path.of(settings.input().source().absolute().text()))
                        .toString(),
                "");
    }

    @Override
    public Input read(long time, InputRules rules, ErasedKeys erased) throws IOException {
        Feeds feeds = Feeds.ofLoad(settings.input(), time, store, host);
        InputFiles files = feeds.files();
        Path rejects = settings.input().rejectsOf(time);
        if (rejects != null && (store.owns(rejects) || (files != null && files.include(rejects)))) {
            throw Failure.usage(
                    "rejects would overwrite the input, the table or its ledger: " + rejects + ".",
                    "Name another file.");
        }
        InputRows rows = newRows(settings.input().maxRejects(), rules.doubts());
        InputStamp stamp;
        rows.leaveOut(erased);
        try {
            rows.readByKey(feeds, rules, settings.table().startsAt() != null);
            stamp = files == null ? null : files.stamp(recordedPaths().fill(time), true);
        } catch (IOException | RuntimeException failure) {
            rows.close();
            throw failure;
        }
        Log.detail("read the input for " + Ticks.text(time));
        Input.SetAside setAside = rows.rejects().summary(store.staging().writes() ? rejects : null, store.wholeFiles());
        return new Input(
                rows.layout(),
                () -> rows.rows().size() + setAside.count() + rows.erased(),
                rows.erased(),
                rows.schema(),
                rows.findings().zoneUse(),
                stamp,
                setAside,
                (column, values) -> Uncheck.run(() -> rows.survey(column, values)),
                rule -> stage(rule, rows),
                load -> stageKeys(load, rows),
                rows);
    }

    private void stageKeys(Load load, InputRows input) throws IOException {
        if (store.staging().writes()) {
            store.staging().addKeys(load.keysName(), KeysFile.of(input.rows()));
        }
    }

    private InputRows newRows(Limit maxRejects, Doubts doubts) throws IOException {
        Layout known = text().exists()
                ? layout()
                : settings.table().format() == Format.HIVE
                        ? new Layout(settings.table(), settings.table().columns())
                        : null;
        return new InputRows(settings, known, maxRejects, doubts, store.scratch());
    }

    @Override
    public Staged stage(Rule rule) throws IOException {
        try (InputRows none = newRows(Limit.NONE, new Doubts())) {
            none.rows().index();
            return stage(rule, none);
        }
    }

    private Staged stage(Rule rule, InputRows input) throws IOException {
        dropStaged();
        boolean filters = rule instanceof Rule.ForEachKey byKey && !byKey.reachesUnlistedKeys() && text().exists();
        try (Rewrite rewrite = new Rewrite(text(), input.layout(), store, greatestNumber);
                Newcomers newcomers = new Newcomers(input, filters, store.scratch());
                EventFiles events =
                        rule instanceof EventRule splicing ? new EventFiles(splicing, input, store) : null) {
            Change change = new Change(rule, input, rewrite, newcomers, events);
            long holding = 0;
            if (!(rule instanceof Rule.ForEachKey byKey)) {
                change.editRows(text());
            } else if (byKey.isLatest()) {
                rewrite.editOldRows(text().endingFrom(rule.earliestEnd()), () -> new OpenRowPass(byKey, change));
                change.addUnsettled();
            } else {
                try (KeyPass pass = new KeyPass(byKey, change, store.scratch())) {
                    holding = pass.plan(text(), store);
                    if (change.total.edited() == 0 && rewrite.addedColumns() == 0) {
                        return new Staged(
                                contents(),
                                input.layout(),
                                change.total,
                                Staged.Applied.NOTHING,
                                holding,
                                change.newKeys());
                    }
                    pass.write();
                }
            }
            staged = rewrite.finish();
            return new Staged(
                    staged.contents(), input.layout(), change.total, rewrite.applied(), holding, change.newKeys());
        }
    }

    /** What a load that was only tried has staged. */
    private void dropStaged() throws IOException {
        if (staged != null) {
            staged.closeAllBut(text());
            staged = null;
        }
    }

    @Override
    public void selectStaged(int[] columns, Answer answer) throws IOException {
        TableText next = staged == null ? text() : staged;
        new FileTable(store, () -> next, greatestNumber).select(Period.ALWAYS, columns, answer);
    }

    /** A new table of the source's rows as they are or, given a column, each opening on that column's date. */
    TableCommands.Source stageSource(Path source, @Nullable String openedOn, Doubts doubts) throws IOException {
        try (InputRows input = newRows(Limit.NONE, doubts);
                SourceLedger origin = new SourceLedger(
                        source, new InputRules(settings, InputRules.Purpose.SOURCE, Mode.INCREMENT, doubts), host)) {
            SourceImport importing = new SourceImport(input, origin, openedOn, greatestNumber);
            TableText imported = importing.stage(
                    Feeds.ofSource(source, openedOn == null, store, host),
                    layout -> new Rewrite(text(), layout, store, greatestNumber));
            staged = imported;
            return new TableCommands.Source(
                    source.toString(),
                    new FileTable(store, () -> imported, greatestNumber),
                    openedOn == null ? origin.carry(input, store.staging()) : Ledger.NONE,
                    importing.zoneUse());
        }
    }

    @Override
    public long greatestNumber() {
        return greatestNumber.get();
    }

    @Override
    public boolean stageWithout(ErasedKeys erased, String file, String name) throws IOException {
        int parts = settings.table().key().size();
        Predicate<Bytes> isErased = record -> erased.has(record.unpack(0, parts));
        AtomicBoolean found = new AtomicBoolean();
        if (!store.readKeys(file, record -> found.set(found.get() || isErased.test(record)))) {
            throw LedgerDamage.lostFile(store, file);
        }
        if (found.get()) {
            Bytes framed = new Bytes();
            store.staging()
                    .addKeys(
                            name,
                            out -> store.readKeys(file, record -> {
                                if (!isErased.test(record)) {
                                    framed.clear();
                                    KeysFile.frame(record, 0, record.size(), framed);
                                    framed.writeTo(out);
                                }
                            }));
        }
        return found.get();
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
                new RejectsFile(settings, erased).erase(file, store.wholeFiles());
            } catch (IOException | UncheckedIOException outOfReach) {
                left.add(file.toString());
            }
        }
        return left;
    }

    @Override
    public void advance() throws IOException {
        if (store.staging().writes()) {
            moveTo(null);
        } else if (staged != null
                && staged.contents().matches(ledger().current().contents())) {
            moveTo(staged);
        }
        staged = null;
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(staged, super::close);
    }
}
