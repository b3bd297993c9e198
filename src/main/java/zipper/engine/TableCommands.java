package zipper.engine;

import static zipper.history.Period.DAWN;

import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IORunnable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Examples;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.history.Census;
import zipper.history.Load;
import zipper.history.Remarks;
import zipper.history.RepairRule;
import zipper.history.Ticks;
import zipper.ledger.ErasedKeys;
import zipper.ledger.Generation;
import zipper.ledger.Journal;
import zipper.ledger.Ledger;
import zipper.ledger.LoadLog;
import zipper.ledger.State;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.rows.MatchingRules;
import zipper.settings.Settings;
import zipper.time.Zone;

/** The commands that put a whole table in place: init, repair, undo and redo. */
public final class TableCommands extends WritingCommands {
    private final String name = settings.table().name();

    public TableCommands(Committer committer, Settings settings, boolean force) throws IOException {
        super(committer, settings, force);
    }

    /**
     * A table that is staged from a source.
     *
     * @param origin the source's own ledger, if that comes along
     */
    public record Source(String name, Table table, Ledger origin, Zone.Use zoneUse) {}

    /**
     * Creates the table. If its guard is passed, it takes an unsound one as it is, for {@code repair} to mend.
     *
     * @param source stages it
     * @param prelude is run if, and before, it is committed
     */
    public Report create(IOFunction<Doubts, Source> source, IORunnable prelude) throws IOException {
        if (table.size() >= 0) {
            throw Failure.refused(
                    name + " exists already, and --source never replaces a table.",
                    "Choose another table, or leave --source out. " + MAY_BE_DONE);
        }
        check.currentOrEmpty();
        Source imported = guards.listing(doubts, () -> source.apply(doubts));
        Table staged = imported.table();
        NavigableMap<Long, Load> loads = imported.origin().current().loads().from(DAWN);
        Generation created;
        try {
            created = Generation.of(new LedgerCheck(staged, settings)
                    .adopted(
                            "These are lines of the table as it would be. Check date-format, open-end and end-bound. Faulty versions can be imported as they are, for `zipper repair` to mend.",
                            loads));
        } catch (Failure unsound) {
            List<String> lines = unsound.lines();
            doubts.add(
                    Guard.FAULTY_TABLE,
                    String.join(" ", lines.subList(0, lines.size() - 1)),
                    lines.get(lines.size() - 1));
            created = new Generation(staged.contents(), null);
        }
        if (created.state() != null && imported.origin().state() != null) {
            InputRules rules = new InputRules(settings);
            loads.replaceAll((time, load) -> load.with(new MatchingRules(settings)
                    .retyped(load.matching()
                            .renamed(column -> rules.renamed(List.of(column)).get(0)))));
            created = Generation.of(created.state()
                    .with(new LoadLog(loads, null))
                    .with(imported.origin().state().notes())
                    .with(State.Note.KEY_TYPES, created.state().note(State.Note.KEY_TYPES)));
        }
        created = created.state() == null ? created : Generation.of(withZone(created.state(), imported.zoneUse()));
        guards.judge(doubts);
        prelude.run();
        // The serial goes on from the source's too, since the names of keys hold it.
        Ledger origin = imported.origin();
        Ledger own = table.ledger();
        Ledger base =
                (origin.serial() > own.serial() ? origin : own).with((origin.serial() > 0 ? origin : own).permanent());
        committer.commit(base.changed(Generation.NONE, created), null, Journal.Line.of("init", "", imported.name()));
        return Report.ofGeneration(
                Journal.Line.of("init", "", ""), created, settings.table().grain());
    }

    public Report repair() throws IOException {
        State recorded = table.store().hasLostLedger() ? null : check.recorded();
        check.requireTable();
        int restored = table.restoreParts(guards);
        Examples faults = new Examples();
        Examples unreadable = new Examples();
        Census census = table.check(
                fault -> (fault.kind().isUnreadable() ? unreadable : faults).add(() -> fault.describe(name)));
        unreadable.refuseAny(
                Failure.Kind.UNSOUND,
                "rows cannot be read",
                "Correct these rows, or the settings, and run `zipper repair` again; it never drops a row that it cannot read.");
        Generation before = new Generation(table.contents(), recorded);
        LedgerDamage damage = LedgerDamage.of(table);
        checkForOrphanedLedger();
        Staged mends = null;
        State after;
        if (recorded != null
                && faults.total() == 0
                && recorded.contents().matches(before.contents())
                && recorded.rows() == census.rowsFound()
                && damage.whole()
                && (settings.table().startsAt() == null || (damage.keyless().isEmpty() && !damage.lostDeletes()))) {
            if (damage.failures().isEmpty()) {
                return withoutErased(restored, 0, recorded);
            }
            after = recorded.with(new LoadLog(damage.loads(), null));
        } else {
            checkNoRowsLost(census.rowsFound(), recorded == null ? 0 : recorded.rows());
            mends = faults.total() == 0 ? null : stageMends();
            after = check.inferred(mends == null ? before.contents() : mends.contents(), census, damage.loads());
            after = withZone(
                    recorded == null
                            ? after
                            : after.with(recorded.notes()).with(State.Note.KEY_TYPES, after.note(State.Note.KEY_TYPES)),
                    Zone.Use.NONE);
            after = after.with(new LoadLog(after.loads().from(after.expiredBefore()), null));
        }
        // Of such files, only the ledger knew which one counts.
        if (damage.lostDeletes()
                || (table.store().hasLostLedger()
                        && leftover(Ledger.DELETES_PREFIX).isPresent())) {
            after = after.with(State.Note.DELETES, "");
            doubts.add(LedgerDamage.FORGETTING_DELETES);
        }
        Ledger surviving = withSurvivingErasures(damage);
        guards.judge(doubts);
        commit(surviving.changed(before, Generation.of(after)), mends, Journal.Line.of("repair", "", ""));
        if (!damage.keyless().isEmpty()) {
            Log.warn("the keys of these loads are lost, so they count as inferred from now on: "
                    + Wording.list(damage.keyless()) + ".");
        }
        List<String> forgotten = damage.loads().tailMap(after.loads().last(), false).keySet().stream()
                .map(Ticks::text)
                .toList();
        if (!forgotten.isEmpty()) {
            Log.warn("loads after the table's last date are forgotten: " + Wording.list(forgotten)
                    + ". `zipper backfill` loads them again.");
        }
        return withoutErased(
                restored + faults.total() + damage.failures().size(), census.rowsFound() - census.rows(), after);
    }

    private void checkNoRowsLost(long found, long recorded) {
        if (found < recorded) {
            doubts.add(
                    Guard.MISSING_ROWS,
                    name + " has " + Wording.count(found, "row") + ", but the ledger recorded " + recorded + "."
                            + (settings.table().startsAt() == null
                                    ? ""
                                    : " The events of the missing rows are lost, and `zipper backfill` does not load their inputs again. Send them under a new date."),
                    "Check that it is not cut short or an old copy.");
        }
    }

    /** Their file outlives a lost ledger. */
    private Ledger withSurvivingErasures(LedgerDamage damage) throws IOException {
        Ledger.Permanent permanent = table.ledger().permanent();
        String file = permanent.erased();
        if (table.store().hasLostLedger()) {
            file = leftover(ErasedKeys.PREFIX).orElse("");
        } else if (damage.lostErased()) {
            doubts.add(
                    Guard.LOST_ERASURES,
                    table.store().locate(file)
                            + " is missing or damaged, so the erased keys would be forgotten, and later loads would take them.",
                    "Restore it from a backup, or erase those keys again after the repair.");
            file = "";
        }
        return table.ledger().with(new Ledger.Permanent(permanent.sequence(), file, permanent.journal()));
    }

    private Optional<String> leftover(String prefix) throws IOException {
        return table.store().files(Ledger.NONE).stream()
                .filter(found -> found.startsWith(prefix))
                .findFirst();
    }

    /** A table that was restored may have erased keys again. */
    private Report withoutErased(long faults, long removed, State mended) throws IOException {
        State state = table.ledger().permanent().erased().isEmpty()
                ? mended
                : new RetentionCommands(committer, settings, true).eraseAgain(mended);
        return Report.ofRepair(faults, removed + mended.rows() - state.rows(), state);
    }

    private Staged stageMends() throws IOException {
        Layout layout = table.layout();
        Staged staged = table.stage(new RepairRule(
                settings.spark() == null
                        ? null
                        : version -> "key " + layout.describe(layout.keyOf(version.values()))
                                + " has differing versions that start on " + Ticks.text(version.from())));
        if (staged.tally().remarks().has(Remarks.Kind.TIE)) {
            throw Failure.unsound(
                    name + ": " + staged.tally().remarks().list(Remarks.Kind.TIE) + ".",
                    "Rows have no order here, so repair cannot tell which is later. Delete the wrong ones with SQL, and run it again.");
        }
        return staged;
    }

    /** Undoes the last change, or redoes the one that was undone. */
    public Report swap(boolean redo) throws IOException {
        String action = redo ? "redo" : "undo";
        Ledger ledger = table.ledger();
        check.recorded();
        Generation spare = ledger.available() == Ledger.Available.NEITHER ? null : ledger.spare();
        if (spare == null) {
            check.requireTable();
        } else {
            check.requireMatch(ledger.current().contents());
        }
        if (spare == null || (ledger.available() == Ledger.Available.REDO) != redo) {
            throw Failure.refused(
                    "there is nothing to " + action + ".",
                    redo
                            ? "redo works only directly after undo. " + MAY_BE_DONE
                            : ledger.available() == Ledger.Available.NEITHER
                                    ? "erase keeps no earlier generation."
                                    : "undo goes back one step; `zipper rollback` and `zipper revert` go further. "
                                            + MAY_BE_DONE);
        }
        Failure damage = LedgerDamage.ofSpare(table);
        if (damage != null) {
            throw damage;
        }
        Journal.Line line = ledger.permanent().journal().swapping(action);
        committer.commit(ledger.swapped(), null, line);
        return Report.ofGeneration(line, spare, settings.table().grain());
    }
}
