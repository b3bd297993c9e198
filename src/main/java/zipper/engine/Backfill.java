package zipper.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static zipper.history.Period.DAWN;

import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Passwords;
import zipper.history.Load;
import zipper.history.Period;
import zipper.history.Ticks;
import zipper.ledger.Journal;
import zipper.ledger.State;
import zipper.settings.Settings;

/** Keeps the table true to its inputs: it loads the new nights, and names or amends the earlier ones that are late or have changed. */
public final class Backfill {
    private final LoadCommands commands;
    private final Settings settings;

    public Backfill(LoadCommands commands) {
        this.commands = commands;
        this.settings = commands.settings;
    }

    /** Each night is a change of its own. Returns how many there were. */
    public int run(Period asked, boolean amend, Consumer<Report> reports) throws IOException {
        State state = commands.currentOrEmpty();
        Period period = settings.input().database() == null ? asked : withDefaults(asked, state);
        NavigableMap<Long, Arrival> arrivals = commands.table.inputs().arrivals(period);
        NavigableSet<Long> nights = arrivals.isEmpty() && period.from() != asked.from()
                ? new TreeSet<>()
                : due(state, period, arrivals.navigableKeySet());
        EarlierNights earlier = new EarlierNights(commands);
        earlier.search(state, arrivals, amend);
        boolean amends = amend && commands.amendsEarlierNights();
        if (amends) {
            nights.addAll(earlier.missed);
            nights.addAll(earlier.outdated.keySet());
        }
        // What is learnt of the inputs is recorded with the next change, since a commit of its own would use up undo.
        State settled = earlier.settle(state, commands.guards.force() && !amends);
        Doubts doubts = amends ? new Doubts() : earlier.report(state);
        commands.guards.listing(doubts, () -> load(settled, nights, earlier.outdated, reports));
        if (nights.isEmpty()) {
            commands.check.requireMatch(state.contents());
        }
        if (!amends) {
            commands.guards.judge(doubts);
            if (nights.isEmpty() && earlier.areInDoubt() && commands.guards.force()) {
                commands.commit(state, settled, null, Journal.Line.of("backfill", "", ""));
            }
        }
        return nights.size();
    }

    /** A database has no files to show its days. They run from just after the last load through yesterday. */
    private Period withDefaults(Period asked, State state) {
        long last = Math.max(state.loads().last(), state.expiredBefore());
        return new Period(
                asked.from() == DAWN && last != DAWN ? settings.grain().plus(last, 1) : asked.from(),
                asked.isOpen() ? settings.zone().today() : asked.until());
    }

    /** {@code outdated} are the loads that some of these nights replace. */
    private State load(State first, Set<Long> nights, Map<Long, Load> outdated, Consumer<Report> reports)
            throws IOException {
        State state = first;
        for (long time : nights) {
            String obstacle = commands.table.endOfRehearsal();
            if (obstacle != null) {
                Log.warn(obstacle + ", so this dry run stops before " + commands.text(time) + ".");
                break;
            }
            commands.committer.recover();
            Load old = outdated.get(time);
            reports.accept(commands.merge(
                    state,
                    time,
                    time <= first.loads().last(),
                    old == null ? settings.input().mode() : old.modeOfInput()));
            state = requireNonNull(commands.table.ledger().state());
        }
        return state;
    }

    /** The nights after the last load, up to the first that is not ready. Throws if the period has nothing at all. */
    private NavigableSet<Long> due(State state, Period period, NavigableSet<Long> times) throws IOException {
        for (long time : times) {
            if (settings.grain().floor(time) != time) {
                throw Failure.usage(
                        "the input for " + Ticks.text(time) + " has a finer time than date-format keeps.",
                        "Put * in input in place of the finer part of the time, so that those files load together.");
            }
        }
        BackfillPlan plan = BackfillPlan.of(state, period, settings.grain(), times, settings.input()::isReady);
        Long waiting = plan.waiting();
        String notReady = waiting == null ? null : "the input for " + commands.text(waiting) + " has no ready-file yet";
        if (plan.findsNothing()) {
            throw Failure.noInput(requireNonNullElse(
                            notReady,
                            "nothing matches the input "
                                    + Passwords.hiddenInUrl(
                                            settings.input().source().text())
                                    + (period.equals(Period.ALWAYS) ? "" : " in that period"))
                    + ".");
        }
        if (notReady != null) {
            Log.warn(notReady + ", so the backfill stops before it.");
        }
        return plan.due();
    }
}
