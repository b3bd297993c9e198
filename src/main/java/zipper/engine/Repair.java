package zipper.engine;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Examples;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.history.Census;
import zipper.history.Remark;
import zipper.history.RepairRule;
import zipper.history.Tally;
import zipper.history.Ticks;
import zipper.ledger.Generation;
import zipper.ledger.Journal;
import zipper.ledger.Ledger;
import zipper.ledger.LedgerFile;
import zipper.ledger.LoadLog;
import zipper.ledger.State;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.time.Zone;

/** The command that mends a table's faults, and accepts it into its ledger. */
public final class Repair extends WritingCommands {
    private final String name = settings.table().name();
    private final Dating dating = Dating.of(settings);

    public Repair(Committer committer) throws IOException {
        super(committer);
    }

    public Report run() throws IOException {
        State recorded = table.stored().isLost() ? null : check.recorded();
        check.requireTable();
        int restored = table.beginRepair(guards);
        Examples<String> faults = new Examples<>();
        Examples<String> unreadable = new Examples<>();
        Census census = table.check(
                fault -> (fault.kind().isUnreadable() ? unreadable : faults).add(() -> fault.describe(name)));
        unreadable.refuseAny(
                Failure.Kind.UNSOUND,
                "rows cannot be read",
                "Correct these rows, or the settings, and run `zipper repair` again; it never drops a row that it cannot read.");
        Generation before = new Generation(table.contents(), recorded);
        LedgerDamage damage = LedgerDamage.of(table);
        checkForOrphanedLedger();
        RepairPlan plan = RepairPlan.of(
                hasColumnsOf(recorded) ? recorded : null,
                before.contents(),
                census.rowsFound(),
                faults.total(),
                damage,
                dating);
        if (plan == RepairPlan.NOTHING) {
            return report(restored, 0, "", requireNonNull(recorded));
        }
        checkNoRowsLost(census.rowsFound(), recorded == null ? 0 : recorded.rows());
        Staged mends = plan == RepairPlan.MEND_ROWS ? stageMends() : null;
        State after = plan == RepairPlan.FORGET_FILES
                ? requireNonNull(recorded).with(new LoadLog(damage.loads(), null))
                : accepted(
                        recorded,
                        check.inferred(mends == null ? before.contents() : mends.contents(), census, damage.loads()));
        // Of such files, only the ledger knew which one counts.
        if (damage.lostDeletes()
                || (table.stored().isLost()
                        && table.stored().find(LedgerFile.DELETES).isPresent())) {
            after = after.with(State.Note.DELETES, "");
            doubts.add(LedgerDamage.FORGETTING_DELETES);
        }
        Ledger surviving = erasures.surviving(damage);
        guards.judge(doubts);
        commit(surviving.changed(before, Generation.of(after)), mends, Journal.Line.of("repair", "", ""));
        warnOfLoads(damage, after);
        return report(
                restored + faults.total() + damage.failures().size(),
                census.rowsFound() - census.rows(),
                mends == null
                        ? ""
                        : mends.tally().remarks(Remark.OPEN_AND_DELETED).list(),
                after);
    }

    /** A column that held only NULL can go from a database with no trace in the contents. */
    private boolean hasColumnsOf(@Nullable State recorded) throws IOException {
        return recorded != null
                && recorded.columns().stream().allMatch(new Names(table.layout().columns())::has);
    }

    /** With what the ledger knew besides the rows. */
    private State accepted(@Nullable State recorded, State inferred) throws IOException {
        State state = recorded == null
                ? inferred
                : inferred.inheriting(recorded.notes()).with(inferred.schema().typedBy(recorded.schema()));
        return withZone(state, Zone.Use.NONE);
    }

    private void checkNoRowsLost(long found, long recorded) {
        if (found < recorded) {
            doubts.add(
                    Guard.MISSING_ROWS,
                    name + " has " + Wording.count(found, "row") + ", but the ledger recorded " + recorded + "."
                            + dating.costOfMissingRows(),
                    "Check that it is not cut short or an old copy.");
        }
    }

    private Staged stageMends() throws IOException {
        Layout layout = table.layout();
        Staged staged = table.stage(new RepairRule(
                settings.engine().ordersRows,
                (remark, version) -> "key " + layout.describe(layout.keyOf(version.values()))
                        + (remark == Remark.TIE
                                ? " has differing versions that start on " + Ticks.text(version.from())
                                : " from " + Ticks.text(version.from()) + ", once open and once with the end "
                                        + layout.endText(version.until()))));
        Tally tally = staged.tally();
        if (tally.has(Remark.TIE)) {
            throw Failure.unsound(
                    name + ": " + tally.remarks(Remark.TIE).list() + ".",
                    "Rows have no order here, so repair cannot tell which is later. Delete the wrong ones with SQL, and run it again.");
        }
        if (tally.has(Remark.OPEN_AND_DELETED)) {
            doubts.add(
                    Guard.DROPPED_END,
                    name + " has the same version twice: "
                            + tally.remarks(Remark.OPEN_AND_DELETED).list()
                            + ". A repair keeps only the later row, so it drops either the key's deletion or its return.",
                    "If the key was deleted and came back, set the start of its open row to the time when it came back.");
        }
        return staged;
    }

    private static void warnOfLoads(LedgerDamage damage, State after) {
        if (!damage.keyless().isEmpty()) {
            Log.warn(
                    "the key lists of these loads are lost, so from now on these loads are inferred from the table's rows: "
                            + Wording.list(damage.keyless()) + ".");
        }
        List<String> forgotten = damage.loads().tailMap(after.loads().last(), false).keySet().stream()
                .map(Ticks::text)
                .toList();
        if (!forgotten.isEmpty()) {
            Log.warn("loads after the table's last date are forgotten: " + Wording.list(forgotten)
                    + ". `zipper backfill` loads them again.");
        }
    }

    /** A table that was restored may have erased keys again, so they go first. */
    private Report report(long faults, long removed, String twins, State mended) throws IOException {
        State state = table.ledger().permanent().erased().isEmpty() ? mended : new Erase(committer).again(mended);
        Report report = new Report("repair", "").count("faults", faults, "fault", "mended");
        report.removed(removed + mended.rows() - state.rows());
        return (twins.isEmpty() ? report : report.with("twins", twins).note("kept the later row of " + twins))
                .leaving(state);
    }
}
