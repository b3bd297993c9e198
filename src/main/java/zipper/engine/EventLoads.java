package zipper.engine;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.history.Comparison;
import zipper.history.EventChecks;
import zipper.history.EventRule;
import zipper.history.Grain;
import zipper.history.Load;
import zipper.history.Mode;
import zipper.history.Remark;
import zipper.history.Rule;
import zipper.history.Tally;
import zipper.history.Tally.Count;
import zipper.ledger.State;
import zipper.rows.EventTimes;
import zipper.rows.Layout;
import zipper.rows.MatchingRules;
import zipper.rows.Ranking;

/** Loads of events, which a date only names. Each builds on the one before, so they are taken out from the last. */
final class EventLoads extends LoadCommands {
    EventLoads(Committer committer) throws IOException {
        super(committer);
    }

    @Override
    Report load(State before, NavigableMap<Long, Load> loads, Load read, boolean amend, Input input)
            throws IOException {
        Load load = read.mode() == Mode.SNAPSHOT ? read.with(Load.Trait.STEPS) : read;
        long time = load.time();
        boolean retry = loads.containsKey(time) && !amend;
        EventRule rule = rule(
                before,
                retry ? null : load,
                retry ? loads.tailMap(time, false) : lastAlone(time, loads),
                retry ? load : null,
                input.layout(),
                input.schema().types());
        Staged staged = check.thenRequireMatch(before, () -> input.stage().apply(rule));
        Tally tally = staged.tally();
        if (tally.has(Remark.NEWS)) {
            doubts.clear();
            throw Failure.refused(
                    text(time) + " is already loaded, without these events: "
                            + tally.remarks(Remark.NEWS).list() + ".",
                    "Load them under a later date. zipper places each event by its own time. --amend replaces the last load.");
        }
        if (loads.containsKey(time) && !staged.changes() && staged.tally().get(Count.CHANGED_DELETES) == 0) {
            return retried(before, time, amend, input, staged);
        }
        checks.checkShares(time, staged, before.open(), load.mode() == Mode.SNAPSHOT);
        return loaded(before, loads, load, input, staged);
    }

    @Override
    Likeness compare(State before, NavigableMap<Long, Load> loads, Load load, Input input) throws IOException {
        EventRule rule =
                rule(before, null, loads, load, input.layout(), input.schema().types());
        Tally tally =
                check.thenRequireMatch(before, () -> input.stage().apply(rule)).tally();
        return tally.has(Remark.NEWS) || tally.has(Remark.GONE) ? Likeness.OTHER : Likeness.SAME;
    }

    private NavigableMap<Long, Load> lastAlone(long time, NavigableMap<Long, Load> loads) {
        if (loads.higherKey(time) != null) {
            throw Failure.refused(
                    "with starts-at only the last load can be replaced or taken out, and that is "
                            + text(loads.lastKey()) + ".",
                    "Use `zipper rollback`, and load the later ones again. Or send the corrected events under a new date.");
        }
        return loads;
    }

    private EventRule rule(
            State before,
            @Nullable Load incoming,
            NavigableMap<Long, Load> unwound,
            @Nullable Load tried,
            Layout layout,
            Map<String, String> sourceTypes) {
        for (Load load : unwound.values()) {
            if (load.mode() == Mode.INFERRED) {
                throw Failure.refused(
                        "the load of " + text(load.time())
                                + " holds the rows that the table had when zipper took it over or repaired it, so it cannot be taken out.",
                        "Send corrected events under a later date.");
            }
        }
        EventTimes times = new EventTimes(settings, layout);
        Comparison.Columns columns = columns(before, layout);
        Map<String, String> types = new MatchingRules(settings).types(columns.names());
        sourceTypes.forEach(types::putIfAbsent);
        Ranking ranking = new Ranking(settings, layout);
        boolean hasPositions = settings.table().logPosition() != null;
        return new EventRule(
                incoming,
                List.copyOf(unwound.values()),
                tried,
                new EventRule.Columns(
                        columns.comparing(List.of(), types),
                        columns.comparing(List.of(columns.names().get(times.column())), types),
                        times),
                new EventChecks(
                        Grain.DAY.plus(settings.zone().roughToday(), 2),
                        hasPositions || settings.input().isChangeLog(),
                        hasPositions || ranking.storedColumns().length == 0 ? null : ranking),
                settings.grain());
    }

    @Override
    boolean amendsEarlierNights() {
        return false;
    }

    @Override
    void checkEarlierDate(long time, long last, boolean amend) {
        throw Failure.refused(
                text(time) + " was never loaded, and is before the last load, " + text(last) + ".",
                "Load such an input under a date after the last load. zipper places each event by its own time. Or use `zipper rollback` first.");
    }

    @Override
    Rule reverting(State before, long time, NavigableMap<Long, Load> loads) throws IOException {
        return rollingBack(before, time, lastAlone(time, loads));
    }

    @Override
    Rule rollingBack(State before, long time, NavigableMap<Long, Load> later) throws IOException {
        return rule(before, null, later, null, table.layout(), Map.of());
    }

    @Override
    long holding(State before, Staged staged) {
        return before.open();
    }
}
