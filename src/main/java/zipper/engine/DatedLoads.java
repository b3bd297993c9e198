package zipper.engine;

import static java.util.Objects.requireNonNull;
import static zipper.history.Period.DAWN;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.history.Comparison;
import zipper.history.Load;
import zipper.history.LoadRule;
import zipper.history.Mode;
import zipper.history.RollbackRule;
import zipper.history.Rule;
import zipper.history.Tally.Count;
import zipper.ledger.State;
import zipper.rows.Layout;
import zipper.rows.Ranking;

/** Loads that speak at their own date. Any of them can be replaced or taken out, and the later ones stay. */
final class DatedLoads extends LoadCommands {
    private static final String UNDATED =
            "Select that night's rows with {date} in input-query, or leave the night as it is.";

    DatedLoads(Committer committer) throws IOException {
        super(committer);
    }

    @Override
    Report load(State before, NavigableMap<Long, Load> loads, Load load, boolean amend, Input input)
            throws IOException {
        long time = load.time();
        Load old = loads.get(time);
        LoadRule rule = old == null || amend
                ? rule(before, time, load, loads, input.layout(), null)
                : retrying(before, loads, load, input);
        Staged staged = check.thenRequireMatch(before, () -> input.stage().apply(rule));
        if (old != null
                && isRetry(old, load, staged)
                && (!amend || old.matching().equals(load.matching()))) {
            return retried(before, time, amend, input, staged);
        }
        if (old != null && !amend) {
            doubts.clear();
            throw Failure.refused(
                    text(time) + " is already loaded, "
                            + (old.mode() == load.mode()
                                    ? "from another input."
                                    : "with mode " + old.mode().label() + "."),
                    remedy(
                            loads.higherKey(time) != null,
                            "Pass --amend to replace that load; the later loads are kept."));
        }
        if (loads.higherKey(time) != null && settings.input().isUndatedDatabase()) {
            doubts.add(
                    Guard.UNDATED_QUERY,
                    "input-query has no {date}, so it would write the database's current rows into " + text(time) + ".",
                    UNDATED);
        }
        checks.checkLaterLoads(time, loads);

        checks.checkShares(
                time,
                staged,
                rule.isLatest() ? before.open() : staged.holding().getAsLong(),
                load.mode() == Mode.SNAPSHOT);
        if (load.hasKeys()) {
            input.stageKeys().accept(load);
        }
        return loaded(before, loads, load, input, staged);
    }

    private String remedy(boolean isEarlier, String usual) {
        return isEarlier && settings.input().isUndatedDatabase()
                ? "The query gives the database's current rows, which do not belong in that night. " + UNDATED
                : usual;
    }

    @Override
    Likeness compare(State before, NavigableMap<Long, Load> loads, Load load, Input input) throws IOException {
        Staged staged = check.thenRequireMatch(before, () -> input.stage().apply(retrying(before, loads, load, input)));
        return isRetry(requireNonNull(loads.get(load.time())), load, staged)
                ? Likeness.SAME
                : staged.changes() ? Likeness.OTHER : Likeness.SAME_TABLE;
    }

    /** A retry is judged by the rules that the day was loaded with, whatever they are now. */
    private LoadRule retrying(State before, NavigableMap<Long, Load> loads, Load load, Input input) throws IOException {
        Load old = requireNonNull(loads.get(load.time()));
        return rule(
                before,
                load.time(),
                load.with(old.matching()),
                loads,
                input.layout(),
                settledSince(old, load, before, input.layout()));
    }

    /** A typed value may have any load's spelling. Once anything but plain merges has followed a load, an untracked column may hold another load's value. */
    private Comparison settledSince(Load old, Load now, State state, Layout layout) throws IOException {
        Set<String> unsettled = new HashSet<>();
        Map<String, String> types = new HashMap<>(old.matching().types());
        if (table.ledger().serial()
                != old.serial() + state.loads().from(old.time() + 1).size()) {
            unsettled.addAll(now.matching().ignored());
            for (Load load : state.loads().from(DAWN).values()) {
                unsettled.addAll(load.matching().ignored());
                load.matching().types().forEach(types::putIfAbsent);
            }
        }

        now.matching().types().forEach(types::putIfAbsent);
        return columns(state, layout).comparing(unsettled, types);
    }

    private LoadRule rule(
            State before,
            long time,
            @Nullable Load incoming,
            NavigableMap<Long, Load> loads,
            Layout layout,
            @Nullable Comparison settled) {

        return new LoadRule(time, incoming, loads, columns(before, layout), settled, new Ranking(settings, layout));
    }

    private static boolean isRetry(Load old, Load load, Staged staged) {
        return !staged.changes()
                && old.mode() == load.mode()
                && (!old.hasKeys() || staged.tally().get(Count.RELISTED) == 0);
    }

    @Override
    boolean amendsEarlierNights() {
        return true;
    }

    @Override
    void checkEarlierDate(long time, long last, boolean amend) {
        if (!amend) {
            throw Failure.refused(
                    text(time) + " was never loaded, and is before the last load, " + text(last) + ".",
                    remedy(true, "Pass --amend to put it in its place; the later loads are kept."));
        }
    }

    @Override
    Rule reverting(State before, long time, NavigableMap<Long, Load> loads) throws IOException {
        checks.checkLaterLoads(time, loads);
        return rule(before, time, null, loads, table.layout(), null);
    }

    @Override
    Rule rollingBack(State before, long time, NavigableMap<Long, Load> later) {
        return new RollbackRule(time);
    }

    @Override
    long holding(State before, Staged staged) {
        return staged.holding().getAsLong();
    }
}
