package zipper.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.history.Comparison;
import zipper.history.Counts;
import zipper.history.Load;
import zipper.history.Mode;
import zipper.history.Row;
import zipper.history.Rule;
import zipper.history.Tally;
import zipper.history.Tally.Count;
import zipper.history.Unchanged;
import zipper.ledger.Journal;
import zipper.ledger.State;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.rows.MatchingRules;
import zipper.rows.NewKeys;
import zipper.schema.Schema;
import zipper.time.Zone;

/** The commands that put loads in and take them out: merge, amend, revert and rollback. */
public abstract class LoadCommands extends WritingCommands {
    final LoadChecks checks = new LoadChecks(settings, doubts);

    /** How a loaded night's input compares with its load. */
    enum Likeness {
        SAME,
        /** It gives the same table, but lists other keys. */
        SAME_TABLE,
        OTHER
    }

    LoadCommands(Committer committer) throws IOException {
        super(committer);
    }

    public static LoadCommands of(Committer committer) throws IOException {
        return Dating.of(committer.settings).loads(committer);
    }

    /** {@code loads} are those from the new one's time on. */
    abstract Report load(State before, NavigableMap<Long, Load> loads, Load load, boolean amend, Input input)
            throws IOException;

    /** Writes nothing that lasts. {@code loads} start with the one that it is compared with. */
    abstract Likeness compare(State before, NavigableMap<Long, Load> loads, Load load, Input input) throws IOException;

    /** For a time before the last load that has none itself. */
    abstract void checkEarlierDate(long time, long last, boolean amend);

    /** Whether a night before the last can be put in its place. */
    abstract boolean amendsEarlierNights();

    abstract Rule reverting(State before, long time, NavigableMap<Long, Load> loads) throws IOException;

    abstract Rule rollingBack(State before, long time, NavigableMap<Long, Load> later) throws IOException;

    /** The number of keys that the guards take their shares of. */
    abstract long holding(State before, Staged staged);

    public Report merge(long time, boolean amend) throws IOException {
        State before = currentOrEmpty();
        List<Long> missed = new EarlierNights(this).missedBefore(before, time);
        return merge(before.alsoSkipping(missed), time, amend, settings.input().mode());
    }

    /** With no {@code mode}, a load that is replaced or retried keeps its own. */
    Report merge(State before, long time, boolean amend, @Nullable Mode mode) throws IOException {
        NavigableMap<Long, Load> loads = before.loads().from(time);
        Load old = loads.get(time);
        boolean retry = old != null && !amend;
        InputRules rules = new InputRules(
                settings,
                retry ? InputRules.Purpose.RETRY : InputRules.Purpose.LOAD,
                mode != null ? mode : old != null ? old.modeOfInput() : Mode.INCREMENT,
                doubts);
        return guards.listing(doubts, () -> {
            try (Input input = check.blamingOutsideChange(before, () -> {
                if (!retry) {
                    checkDate(before, time, old != null, amend);
                }
                return read(before, time, rules);
            })) {
                check.requireZone(before, zoneUse(input));
                requireRowCount(input);
                Load load = newLoad(time, rules.mode(), input);
                State known = before.with(State.Note.EXCLUDED, String.join("\n", rules.confirmedExclusions()))
                        .with(State.Note.QUERY, queryOfAllLoads(before));
                Report report = load(retry ? before : withZone(known, zoneUse(input)), loads, load, amend, input);
                warnOfRejects(load, input);
                return report.with("rejected", input.rejects().count()).with("erased", input.erased());
            }
        });
    }

    /** So that an import can tell that the query has masked every row already. */
    private String queryOfAllLoads(State before) {
        String digest =
                settings.input().query() == null ? "" : settings.input().query().digest();
        return before.rows() == 0 || digest.equals(before.note(State.Note.QUERY)) ? digest : "";
    }

    private void checkDate(State before, long time, boolean isLoaded, boolean amend) {
        long last = before.loads().last();
        requireUnexpired(before, time, time);
        if (!isLoaded) {
            if (time < last) {
                checkEarlierDate(time, last, amend);
            }
            checks.checkNewDate(time, Math.max(last, before.expiredBefore()));
        }
    }

    private Input read(State state, long time, InputRules rules) throws IOException {
        rules.confirmedExclusions()
                .addAll(state.note(State.Note.EXCLUDED).lines().toList());
        settings.input().requireReady(time);
        return table.inputs().read(time, rules, erasures.keys());
    }

    private Zone.Use zoneUse(Input input) {
        return settings.grain().isDay() && !table.usesZone() ? input.zoneUse() : Zone.Use.CONVERSION;
    }

    /** No guard: the user has said what the count is. */
    private void requireRowCount(Input input) {
        Long expected = settings.input().expectedRows();
        if (expected != null && input.rows().getAsLong() != expected) {
            throw Failure.refused(
                    "the input has " + Wording.count(input.rows().getAsLong(), "data row") + ", but expect-rows is "
                            + expected + ".",
                    "Check that the input is complete, and that the count leaves out its header.");
        }
    }

    /** Reads a loaded night's input again. Its doubts were settled when it was loaded. */
    Likeness compare(State state, Load old) throws IOException {
        InputRules rules = new InputRules(settings, InputRules.Purpose.RETRY, old.modeOfInput(), new Doubts());
        try (Input input = read(state, old.time(), rules)) {
            check.requireZone(state, zoneUse(input));
            return compare(state, state.loads().from(old.time()), newLoad(old.time(), rules.mode(), input), input);
        } finally {
            committer.recover();
        }
    }

    /** Nothing is written, so no doubt matters. */
    Report retried(State before, long time, boolean amend, Input input, Staged staged) throws IOException {
        doubts.clear();
        if (amend || input.rejects().count() > 0) {
            input.rejects().write().run();
        }
        return Report.ofLoad("retry", text(time), staged, before);
    }

    Report loaded(State before, NavigableMap<Long, Load> loads, Load load, Input input, Staged staged)
            throws IOException {
        String action = loads.isEmpty() ? "merge" : "amend";
        State typed = withKeyTypes(before)
                .with(Schema.of(input.layout().columns(), before.schema().types())
                        .typedBy(input.schema()));
        checks.checkRows(staged, input);
        NewKeys newKeys = staged.newKeys();
        if (newKeys != null && !newKeys.keys().isEmpty()) {
            Set<Row> known = new HashSet<>();
            if (before.rows() > 0) {
                int[] key = table.layout().key();
                table.select(newKeys.keys(), (Answer.Rows) row -> known.add(row.select(key)));
            }
            newKeys.report(known, doubts);
        }
        guards.judge(doubts);
        input.rejects().write().run();
        if (!loads.isEmpty()) {
            warnOfOverwrite(loads.values());
        }
        Journal.Line line = Journal.Line.of(action, text(load.time()), settings.describeInput(load.time()));
        Path rejects = settings.input().rejectsOf(load.time());
        if (rejects != null && input.rejects().count() > 0) {
            line = line.withRejects(settings.table().fromFolder(rejects));
        }
        Load counted = load.with(staged.tally().counts());
        loads.put(load.time(), staged.tally().get(Count.KEPT) > 0 ? counted.with(Load.Trait.KEPT) : counted);
        return Report.ofLoad(action, text(load.time()), staged, commit(typed, staged, load.time(), loads, line));
    }

    private State withKeyTypes(State before) throws IOException {
        KeyTypes types = new KeyTypes(table, settings);
        erasures.checkKeyTypes(types.differFrom(before));
        return types.required(before, table::selectStaged);
    }

    Comparison.Columns columns(State before, Layout layout) {
        return new Comparison.Columns(
                layout.businessColumns(),
                before.columns().size() - settings.table().bookkeepingColumns().size(),
                table.spelling(settings.spelling()));
    }

    private void warnOfRejects(Load load, Input input) {
        if (input.rejects().count() > 0) {
            Log.warn("max-rejects sets aside " + Wording.count(input.rejects().count(), "bad row") + ". See "
                    + settings.input().rejectsOf(load.time()) + ".");
        }
        if (load.is(Load.Trait.DEMOTED)) {
            Log.warn("the snapshot for " + text(load.time())
                    + " counts as an increment, so that no bad row deletes its key. "
                    + "Missing keys stay until the next snapshot, or an --amend with the mended file.");
        }
    }

    private Load newLoad(long time, Mode mode, Input input) {
        boolean demoted = mode == Mode.SNAPSHOT && input.rejects().mayHideKeys();
        // A demoted snapshot still lists every key, and not just those that changed.
        Unchanged unchanged = demoted ? Unchanged.SKIP : settings.rules().unchanged();
        return new Load(
                time,
                demoted ? Mode.INCREMENT : mode,
                new MatchingRules(settings)
                        .ofLoad(input.layout(), unchanged, input.schema().types()),
                Counts.NONE,
                table.ledger().serial() + 1,
                demoted ? Set.of(Load.Trait.DEMOTED) : Set.of(),
                0,
                input.files());
    }

    public Report revert(long time) throws IOException {
        State before = current();
        NavigableMap<Long, Load> loads = before.loads().from(time);
        Staged staged = check.thenRequireMatch(before, () -> {
            requireUnexpired(before, time, time);
            if (!loads.containsKey(time)) {
                throw Failure.refused(
                        "there is no load on " + text(time) + ".", "`zipper log` lists the loads. " + MAY_BE_DONE);
            }
            return table.stage(reverting(before, time, loads));
        });
        checks.checkRowsRemain(before, staged);
        checks.checkShares(time, staged, holding(before, staged), false);
        guards.judge(doubts);
        warnOfOverwrite(loads.values());
        Journal.Line line = Journal.Line.of("revert", text(time), "");
        State after = commit(before.alsoSkipping(List.of(time)), staged, time, loads.tailMap(time, false), line);
        return Report.ofLoad("revert", text(time), staged, after);
    }

    public Report rollback(long time) throws IOException {
        State before = current();
        requireUnexpired(before, time, time + 1);
        NavigableMap<Long, Load> later = before.loads().from(time + 1);
        if (later.isEmpty()) {
            check.requireMatch(before.contents());
            return rolledBack(time, 0, new Tally(), before);
        }
        Staged staged = check.thenRequireMatch(before, () -> table.stage(rollingBack(before, time, later)));
        checks.checkRowsRemain(before, staged);
        guards.judge(doubts);
        warnOfOverwrite(later.values());
        State kept = before.withSkipped(before.skipped().headSet(time, true));
        State after = commit(kept, staged, time + 1, Map.of(), Journal.Line.of("rollback", text(time), ""));
        return rolledBack(time, later.size(), staged.tally(), after);
    }

    private Report rolledBack(long time, int loads, Tally tally, State after) {
        return new Report("rollback", text(time))
                .count("loads", loads, "later load", "taken out")
                .removed(tally.get(Count.DROPPED))
                .count("reopened", tally.get(Count.REOPENED))
                .leaving(after);
    }

    /** No guard: the versions that it would need are gone. {@code first} is the first time that would change. */
    private void requireUnexpired(State state, long time, long first) {
        if (first <= state.expiredBefore()) {
            throw Failure.refused(
                    text(time) + " is too early: history before " + text(state.expiredBefore()) + " has expired.",
                    "Only later loads can change. Right after `zipper expire`, `zipper undo` brings that history back.");
        }
    }

    private void warnOfOverwrite(Collection<Load> affected) {
        Set<String> columns = new LinkedHashSet<>();
        affected.forEach(load -> columns.addAll(load.matching().overwrite()));
        if (!columns.isEmpty() || !settings.rules().overwrite().isEmpty()) {
            Log.warn("overwrite keeps no history, so "
                    + Wording.list(columns.isEmpty() ? settings.rules().overwrite() : columns)
                    + " may now hold a value from any load. The next load that lists a key corrects that key's value.");
        }
    }

    /** {@code loads} take the place of those from {@code time} on. */
    private State commit(State before, Staged staged, long time, Map<Long, Load> loads, Journal.Line line)
            throws IOException {
        State after = after(before, staged).with(before.loads().replacingFrom(time, loads));
        after = withZone(
                staged.tally().get(Count.CHANGED_DELETES) > 0
                        ? after.with(State.Note.DELETES, table.ledger().nextDeletes())
                        : after,
                Zone.Use.NONE);
        commit(before, after, staged, line);
        return after;
    }
}
