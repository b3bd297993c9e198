package zipper.engine;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.history.Counts;
import zipper.history.Days;
import zipper.history.Load;
import zipper.history.Mode;
import zipper.history.Night;
import zipper.history.Rollback;
import zipper.history.Tally;
import zipper.history.Unchanged;
import zipper.ledger.Generation;
import zipper.ledger.State;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.settings.DayFormat;
import zipper.settings.Settings;

/** The commands that put loads in and take them out: merge, amend, backfill, revert and rollback. */
public final class Loads {
    private final LockedTable table;
    private final Settings settings;
    private final Acceptance acceptance;
    private final Guards guards;

    public Loads(LockedTable table, Settings settings, boolean force) {
        this.table = table;
        this.settings = settings;
        this.acceptance = new Acceptance(table, settings);
        this.guards = new Guards(settings.rules(), force);
    }

    public Report merge(int day, boolean amend) throws IOException {
        return merge(acceptance.currentOrEmpty(), day, amend);
    }

    private Report merge(State before, int day, boolean amend) throws IOException {
        Load old = before.loads().get(day);
        boolean latest = day > before.lastDay();
        Staged staged = acceptance.trusting(before.table(), () -> {
            if (old == null && !latest && !amend) {
                throw Failure.refused(
                        Days.text(day) + " was never loaded, and is before the last load, "
                                + Days.text(before.lastDay()) + ".",
                        "Pass --amend to put it in its place; the later loads are kept.");
            }
            if (old == null) {
                checkNewDate(day, before);
            }
            if (old != null && !amend) {
                // A retry is judged by the rules that the day was loaded with, whatever they are now.
                Load again = newLoad(day, old.unchanged(), old.untracked());
                return table.stageLoad(
                        day,
                        new InputRules(settings, InputRules.Purpose.RETRY),
                        layout -> night(before, day, again, layout));
            }
            return table.stageLoad(
                    day, new InputRules(settings), layout -> night(before, day, newLoad(day, layout), layout));
        });
        Load load = newLoad(day, staged.layout()).with(staged.tally().counts());
        if (old != null && isRetry(before, old, load, staged) && (!amend || hasSameRules(old, load))) {
            return Report.ofNight("retry", day, staged, before);
        }
        if (old != null && !amend) {
            throw Failure.refused(
                    Days.text(day) + " is already loaded, "
                            + (old.mode() == load.mode()
                                    ? "from another input."
                                    : "with mode " + old.mode().label() + "."),
                    "Pass --amend to replace that load; the later loads are kept.");
        }
        guards.checkNotAmongInferred(day, before);
        if (load.mode() == Mode.SNAPSHOT) {
            guards.checkSnapshot(day, staged.tally());
        }
        guards.checkShares(day, staged, latest ? before.open() : staged.holding());
        if (!settings.input().trim()) {
            guards.warnOfSpaces(staged);
        }
        NavigableMap<Integer, Load> loads = new TreeMap<>(before.loads());
        loads.put(day, load);
        return Report.ofNight(
                latest ? "merge" : "amend",
                day,
                staged,
                commit(before, after(before, staged, staged.layout().columns(), loads)));
    }

    private void checkNewDate(int day, State before) {
        String openEnd = settings.table().openEnd();
        DayFormat format = settings.table().dateFormat();
        if (format.parse(format.format(day)) != day || (!openEnd.isEmpty() && day >= format.parse(openEnd))) {
            throw Failure.refused(
                    Days.text(day) + " cannot be written with this date-format and open-end.", "Check the date.");
        }
        guards.checkDate(day, before);
    }

    private Load newLoad(int day, Layout layout) {
        return newLoad(day, settings.rules().unchanged(), new InputRules(settings).untracked(layout));
    }

    private Load newLoad(int day, Unchanged unchanged, List<String> untracked) {
        return new Load(
                day,
                settings.input().mode(),
                unchanged,
                untracked,
                Counts.NONE,
                table.ledger().serial() + 1,
                false);
    }

    private Night night(State before, int day, @Nullable Load incoming, Layout layout) {
        int established =
                before.columns().size() - settings.table().bookkeepingColumns().size();
        return new Night(day, incoming, before.loads(), layout.businessColumns(), established);
    }

    private static boolean isRetry(State before, Load old, Load load, Staged staged) {
        return staged.table().equals(before.table())
                && old.mode() == load.mode()
                && (!old.hasKeys() || staged.tally().listsSameKeys());
    }

    private static boolean hasSameRules(Load old, Load load) {
        return old.unchanged() == load.unchanged() && old.untracked().equals(load.untracked());
    }

    /** Merges every input after the last load, each as a change of its own. Returns how many there were. */
    public int backfill(int first, int last, Consumer<Report> reports) throws IOException {
        State state = acceptance.currentOrEmpty();
        NavigableSet<Integer> days = table.inputDays(first, last);
        List<String> missed = new ArrayList<>();
        for (int day : days.headSet(state.lastDay(), true)) {
            if (!state.loads().containsKey(day)) {
                missed.add(Days.text(day));
            }
        }
        if (!missed.isEmpty()) {
            Log.warn("inputs before the last load were never loaded: " + Wording.list(missed)
                    + ". Load each with `zipper merge --date D --amend`.");
        }
        NavigableSet<Integer> due = days.tailSet(state.lastDay(), false);
        if (due.isEmpty()) {
            acceptance.requireMatch(state.table());
        }
        for (int day : due) {
            reports.accept(merge(state, day, false));
            state = requireNonNull(table.ledger().state());
        }
        return due.size();
    }

    public Report revert(int day) throws IOException {
        State before = acceptance.current();
        Staged staged = acceptance.trusting(before.table(), () -> {
            if (!before.loads().containsKey(day)) {
                throw Failure.refused("there is no load on " + Days.text(day) + ".", "`zipper log` lists the loads.");
            }
            guards.checkNotAmongInferred(day, before);
            return table.stageRevert(night(before, day, null, table.layout()));
        });
        NavigableMap<Integer, Load> loads = new TreeMap<>(before.loads());
        loads.remove(day);
        State after = after(before, staged, before.columns(), loads);
        guards.checkRowsRemain(before, after);
        guards.checkShares(day, staged, staged.holding());
        return Report.ofNight("revert", day, staged, commit(before, after));
    }

    public Report rollback(int day) throws IOException {
        State before = acceptance.current();
        int later = before.loads().tailMap(day, false).size();
        if (later == 0) {
            acceptance.requireMatch(before.table());
            return Report.ofRollback(day, 0, new Tally(), before);
        }
        Staged staged = acceptance.trusting(before.table(), () -> table.stageRollback(new Rollback(day)));
        State after = after(
                before, staged, before.columns(), new TreeMap<>(before.loads().headMap(day, true)));
        guards.checkRowsRemain(before, after);
        return Report.ofRollback(day, later, staged.tally(), commit(before, after));
    }

    private static State after(State before, Staged staged, List<String> columns, NavigableMap<Integer, Load> loads) {
        Tally tally = staged.tally();
        if (tally.edited() > 0 && staged.table().equals(before.table())) {
            // One change in four billion. Committing it would record the load and keep the old rows.
            throw new IllegalStateException("the changed table has the checksum of the old one");
        }
        return new State(
                staged.table(),
                before.meaning(),
                columns,
                before.rows() + tally.rowGrowth(),
                before.open() + tally.openGrowth(),
                loads);
    }

    private State commit(State before, State after) throws IOException {
        table.commit(table.ledger().changed(before.table().exists() ? Generation.of(before) : Generation.NONE, after));
        return after;
    }
}
