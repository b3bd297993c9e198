package zipper.engine;

import static zipper.history.Period.DAWN;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Wording;
import zipper.history.Grain;
import zipper.history.Load;
import zipper.history.Mode;
import zipper.history.Remark;
import zipper.history.Respellings;
import zipper.history.Tally;
import zipper.history.Tally.Count;
import zipper.history.Ticks;
import zipper.ledger.State;
import zipper.rows.SpellingAdvice;
import zipper.settings.Limit;
import zipper.settings.Settings;

/** Looks at what a load or a revert would do, and reports what is more likely a mistake. */
record LoadChecks(Settings settings, Doubts doubts) {
    /** Below so many keys, the default shares would stop ordinary nights. */
    private static final int SMALLEST_LARGE_TABLE = 100;

    private static final int FEWEST_DELETED_OF_A_SMALL_TABLE = 10;

    /** For a time that has no load yet. The first refusal is no guard. */
    void checkNewDate(long time, long last) {
        if (!settings.table().canWrite(time)) {
            throw Failure.refused(
                    Ticks.text(time) + " cannot be written with this date-format and open-end.", "Check the date.");
        }
        if (settings.zone().isAfterTomorrow(time)) {
            doubts.add(Guard.FUTURE, Ticks.text(time) + " is later than tomorrow.", "Check the date.");
        }
        long gap = last == DAWN ? 0 : Grain.DAY.between(last, time);
        if (gap > settings.rules().maxGap()) {
            doubts.add(
                    Guard.MAX_GAP,
                    Ticks.text(time) + " is " + gap + " days after the last load, " + Ticks.text(last) + "; max-gap is "
                            + settings.rules().maxGap() + ".",
                    "Load the missed days first.");
        }
    }

    /** {@link Period#DAWN} if there is none. */
    static long lastInferred(Map<Long, Load> loads) {
        return loads.values().stream()
                .filter(load -> load.mode() == Mode.INFERRED)
                .mapToLong(Load::time)
                .max()
                .orElse(DAWN);
    }

    /** For an amend or a revert. {@code loads} are those from that time on. */
    void checkLaterLoads(long time, NavigableMap<Long, Load> loads) {
        String rollback =
                "Run `zipper rollback --to '" + Ticks.text(settings.grain().plus(time, -1)) + "'`, and ";
        loads.tailMap(time, false).values().stream()
                .filter(load -> load.is(Load.Trait.KEPT))
                .findFirst()
                .ifPresent(load -> doubts.add(
                        Guard.KEPT_VALUES,
                        "the later load of " + Ticks.text(load.time())
                                + " kept values of earlier loads, and a change to " + Ticks.text(time)
                                + " would not reach them.",
                        rollback + "then `zipper backfill` with the right inputs."));
        long last = lastInferred(loads);
        if (time < last) {
            doubts.add(
                    Guard.BEFORE_INFERRED,
                    Ticks.text(time) + " is before " + Ticks.text(last)
                            + ", the last load that was inferred from the table. "
                            + "zipper does not know which keys an inferred load listed, so a change here may last longer than it should.",
                    rollback + "load the nights from there on again.");
        }
    }

    private void checkSnapshot(long time, Tally tally) {
        if (tally.get(Count.LISTED) == 0) {
            doubts.add(
                    Guard.EMPTY_SNAPSHOT,
                    "the snapshot for " + Ticks.text(time) + " has no rows, so it would delete every key.",
                    "Check the extract.");
        }
    }

    /** {@code holding} is how many keys existed on the day before the change. */
    void checkShares(long time, Staged staged, long holding, boolean isSnapshot) {
        Tally tally = staged.tally();
        if (isSnapshot) {
            checkSnapshot(time, tally);
        }
        Limit maxDelete = settings.rules().maxDelete();
        Limit maxChange = settings.rules().maxChange();
        long deleted = tally.counts().deleted();
        String of = " of " + Wording.count(holding, "key") + " on " + Ticks.text(time) + ", more than ";
        boolean isLarge = holding >= SMALLEST_LARGE_TABLE;
        if ((isLarge || maxDelete.isSet())
                ? maxDelete.isExceededBy(deleted, holding)
                : (isSnapshot && deleted >= FEWEST_DELETED_OF_A_SMALL_TABLE && 2 * deleted > holding)) {
            doubts.add(
                    Guard.MAX_DELETE,
                    "this would delete " + deleted + of + "max-delete, " + maxDelete.text() + ".",
                    "Check that the input is complete.");
        }
        if ((isLarge || maxChange.isSet())
                && holding > 0
                && maxChange.isExceededBy(tally.get(Count.DIFFERING), holding)) {
            Map.Entry<Integer, Tally.ColumnChange> most = Collections.max(
                    tally.columns().entrySet(),
                    Comparator.comparingLong(column -> column.getValue().keys()));
            doubts.add(
                    Guard.MAX_CHANGE,
                    "this would change " + tally.get(Count.DIFFERING) + of + "max-change, " + maxChange.text() + ". "
                            + staged.layout().businessColumns().get(most.getKey()) + " differs most, in "
                            + Wording.count(most.getValue().keys(), "key") + ", " + example(most.getValue()) + ".",
                    "Check whether the source now writes that column differently (see types, trim and untracked).");
        }
    }

    private static String example(Tally.ColumnChange change) {
        return "as from " + Wording.quoted(change.oldValue()) + " to " + Wording.quoted(change.newValue());
    }

    /** For what the rule saw in the input's rows. */
    void checkRows(Staged staged, Input input) {
        checkRespellings(staged, input);
        Tally tally = staged.tally();
        String oldTime =
                "If the feed sends a deleted row's old time, set starts-at to a column that has the time of the change itself.";
        check(
                tally,
                Remark.FUTURE,
                Guard.FUTURE,
                " is later than tomorrow, and no real event could replace it.",
                "Check the column that starts-at names, and time-zone.");
        check(
                tally,
                Remark.WIPE,
                Guard.SAME_TIME,
                " is a delete at exactly the same time as a row of its key, and could wipe that version.",
                oldTime);
        check(
                tally,
                Remark.REVIVAL,
                Guard.SAME_TIME,
                " is a row at exactly the same time as an earlier load's delete, and would replace that delete.",
                oldTime);
        check(
                tally,
                Remark.UNORDERED,
                Guard.REPEATED_HOUR,
                " may be older than the stored row, whose time lies in the hour that the clock shows twice.",
                "Check in the source which row is later. A table with time-zone = \"UTC\" has no such hour.");
        checkLogOrder(tally);
        if (tally.has(Remark.UNSEEN)) {
            doubts.add(
                    Guard.UNSEEN_VALUE,
                    tally.remarks(Remark.UNSEEN).list()
                            + " has a placeholder for a value that did not change, but zipper has no earlier row of that key to take it from.",
                    "Load a full extract of the table first, or put the real value into the input. If you pass this guard, the value is stored as NULL.");
        }
        if (tally.has(Remark.STALE)) {
            doubts.add(
                    Guard.STALE_ROWS,
                    "a row would " + (settings.table().startsAt() == null ? "replace" : "replace or follow")
                            + " one that is greater in "
                            + Wording.list(settings.rules().latestBy()) + " (latest-by), in key "
                            + tally.remarks(Remark.STALE).list() + ".",
                    (settings.table().startsAt() == null
                                    ? "Check that the input is the right day's. If rows do arrive late, keep them in a new table with starts-at."
                                    : "If that column is a place in the source's log, whose times can run backward, import the table into a new one that names it in log-position.")
                            + " If latest-by only orders the rows of one load, allow this guard.");
        }
    }

    private void checkLogOrder(Tally tally) {
        check(
                tally,
                Remark.STEP_BACK,
                Guard.LOG_POSITION,
                " and another event of its key are more than an hour apart, and the later one has the smaller "
                        + settings.table().logPosition() + ", so it would be dropped.",
                "If the log has begun anew, as after a failover, make its positions greater than all earlier ones. To do that, have input-query put a long word in front of them from now on, as in 'failover20240501120000:' || "
                        + settings.table().logPosition() + ".");
        check(
                tally,
                Remark.OVERTAKING,
                Guard.LOG_POSITION,
                " is a change that overtakes a full load. It would drop a row with no position that is more than an hour later.",
                "If that row is really the newer one, take the full load out with `zipper rollback`, load these changes, and then send the full load again.");
    }

    private void check(Tally tally, Remark kind, Guard guard, String problem, String remedy) {
        if (tally.has(kind)) {
            doubts.add(guard, tally.remarks(kind).list() + problem, remedy);
        }
    }

    private void checkRespellings(Staged staged, Input input) {
        Respellings respellings = staged.tally().respellings();
        SortedMap<Integer, Tally.ColumnChange> prevailing = respellings.prevailing();
        if (prevailing.isEmpty() || settings.allowed().contains(Guard.RESPELLED_VALUES)) {
            return;
        }
        List<String> names = staged.layout().businessColumns();
        Map<String, Tally.ColumnChange> byName = new LinkedHashMap<>();
        prevailing.forEach((column, change) -> byName.put(names.get(column), change));
        String remedy = new SpellingAdvice(settings).forValues(byName, input.survey());
        prevailing.forEach((column, change) -> doubts.add(
                Guard.RESPELLED_VALUES,
                "only the spelling differs in " + change.keys() + " of "
                        + Wording.count(respellings.changes(column), "change") + " to " + names.get(column) + ", "
                        + example(change) + ".",
                remedy));
    }

    void checkRowsRemain(State before, Staged staged) {
        if (before.rows() + staged.tally().get(Count.ROW_GROWTH) == 0 && before.rows() > 0) {
            doubts.add(Guard.EMPTY_TABLE, "this would leave the table with no rows.", "Check the date.");
        }
    }
}
