package zipper.engine;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.history.EraseRule;
import zipper.history.ExpireRule;
import zipper.history.Load;
import zipper.history.Period;
import zipper.history.Row;
import zipper.history.Tally;
import zipper.history.Ticks;
import zipper.ledger.ErasedKeys;
import zipper.ledger.Generation;
import zipper.ledger.Journal;
import zipper.ledger.Ledger;
import zipper.ledger.LoadLog;
import zipper.ledger.State;
import zipper.rows.Layout;
import zipper.settings.Database;
import zipper.settings.Settings;
import zipper.settings.Zone;

/** The commands that take history away for good: erase and expire. */
public final class RetentionCommands extends WritingCommands {
    private static final int NAMED_COPIES = 10;

    public RetentionCommands(Committer committer, Settings settings, boolean force) throws IOException {
        super(committer, settings, force);
    }

    public Report erase(List<Row> given) throws IOException {
        if (table.size() < 0 && table.ledger().use() == Ledger.SpareUse.REDO) {
            throw Failure.refused(
                    settings.table().name() + " was undone, and its ledger still has the rows.",
                    "Run `zipper redo` and erase then, or delete "
                            + table.store().locate("") + ".");
        }
        State before = check.current();
        if (!guards.force()) {
            throw Failure.refused(
                    "erasing " + Wording.count(given.size(), "key") + " cannot be undone.",
                    "See what would go with --force --dry-run, and then pass --force.");
        }
        List<Row> keys = new KeyTypes(table, settings).asStored(given);
        ErasedKeys erased = table.store().erasedKeys().setting(keys, true);
        Staged staged = stage(before, erased);
        State after = commit(before, staged, erased);
        Layout layout = staged.layout();
        List<String> absent = keys.stream()
                .filter(key -> !staged.tally().hasErased(key))
                .map(layout::describe)
                .toList();
        if (!absent.isEmpty()) {
            String marker = layout.key().length == 1 ? "" : settings.typedNull();
            Log.warn("the table had no rows of key " + Wording.list(absent) + ". Check the spelling"
                    + (marker.isEmpty() ? "" : ", in which NULL is " + marker)
                    + "; later loads leave it out all the same.");
        }
        List<String> copies = copies();
        if (!copies.isEmpty()) {
            Log.warn("erase leaves these, which may still have the rows: "
                    + String.join(", ", copies.subList(0, Math.min(copies.size(), NAMED_COPIES)))
                    + (copies.size() > NAMED_COPIES
                            ? " and more, which --json and `zipper log --changes` list."
                            : "."));
        }
        return Report.ofErase(keys.size(), staged.tally().dropped(), copies, after);
    }

    /** Changes nothing unless the table has rows of erased keys. */
    State eraseAgain(State before) throws IOException {
        ErasedKeys erased = table.store().erasedKeys();
        Staged staged = erased.isEmpty() ? null : stage(before, erased);
        if (staged == null || staged.tally().dropped() == 0) {
            return before;
        }
        Log.warn("the table had " + Wording.count(staged.tally().dropped(), "row")
                + " of erased keys. They are erased again, so there is nothing to undo.");
        return commit(before, staged, erased);
    }

    private Staged stage(State before, ErasedKeys erased) throws IOException {
        return check.trusting(before, () -> table.stage(new EraseRule(erased, table.layout()::keyOf)));
    }

    private State commit(State before, Staged staged, ErasedKeys erased) throws IOException {
        long serial = table.ledger().serial() + 1;
        NavigableMap<Long, Load> loads = before.loads().from(Period.DAWN);
        for (Map.Entry<Long, Load> load : loads.entrySet()) {
            Load edited = load.getValue().inEdition(serial);
            if (edited.hasKeys() && table.stageWithout(erased, load.getValue().keysName(), edited.keysName())) {
                load.setValue(edited);
            }
        }
        State after = after(before, staged).with(new LoadLog(loads, null));
        String deletes = before.note(State.Note.DELETES);
        if (!deletes.isEmpty()
                && table.stageWithout(erased, deletes, table.ledger().nextDeletes())) {
            after = after.with(State.Note.DELETES, table.ledger().nextDeletes());
        }
        return commit(before, withZone(after, Zone.Use.NONE), erased, "erase");
    }

    private State commit(State before, State after, ErasedKeys erased, String action) throws IOException {
        String file = erased.name(table.ledger().serial() + 1);
        if (!file.isEmpty()) {
            committer.stage(file, erased.bytes());
        }
        committer.commit(
                table.ledger().erasing(before.contents(), Generation.of(after), file), Journal.Line.of(action, "", ""));
        return after;
    }

    private List<String> copies() throws IOException {
        Set<String> copies = new LinkedHashSet<>(table.store().foreignCopies());
        Stream.of(settings.input().rejects(), settings.input().source())
                .filter(place -> place != null && !place.text().isEmpty())
                .forEach(place -> copies.add(
                        settings.input().database() != null && place.text().startsWith("jdbc:")
                                ? Database.name(place.text())
                                : settings.spark() != null
                                        ? place.text()
                                        : place.folder().resolve(place.text()).toString()));
        List<Journal.Line> changes = table.store().changes();
        changes.forEach(change -> copies.add(change.rejects()));
        changes.forEach(change -> copies.add(change.input()));
        copies.removeAll(List.of("", "-"));
        return List.copyOf(copies);
    }

    /** Lets later loads have these keys again. */
    public Report lift(List<Row> given) throws IOException {
        State state = check.current();
        check.requireMatch(state.contents());
        ErasedKeys erased = table.store().erasedKeys();
        Map<Boolean, List<Row>> keys =
                new KeyTypes(table, settings).asStored(given).stream().collect(Collectors.partitioningBy(erased::has));
        List<Row> lifted = requireNonNull(keys.get(true));
        List<String> others = requireNonNull(keys.get(false)).stream()
                .map(table.layout()::describe)
                .toList();
        if (!others.isEmpty()) {
            Log.warn("key " + Wording.list(others) + " is not erased.");
        }
        return Report.ofLift(
                lifted.size(), lifted.isEmpty() ? state : commit(state, state, erased.setting(lifted, false), "lift"));
    }

    public Report expire(long time, boolean keepRows) throws IOException {
        if (settings.table().startsAt() != null && !keepRows) {
            throw Failure.usage(
                    "with starts-at the versions are the record of all events, so an old event that came again would be taken for a new one.",
                    "Pass --keep-rows to trim the ledger alone.");
        }
        State before = check.current();
        if (time > before.loads().last()) {
            throw Failure.refused(
                    text(time) + " is after the last load"
                            + (before.loads().isEmpty()
                                    ? ""
                                    : ", " + text(before.loads().last())) + ".",
                    "Check the date.");
        }
        Staged staged = check.trusting(
                before,
                () -> keepRows
                        ? new Staged(before.contents(), table.layout(), new Tally(), 0, null)
                        : table.stage(new ExpireRule(time)));
        NavigableMap<Long, Load> loads = before.loads().from(Period.DAWN);
        State after = after(before, staged)
                .with(new LoadLog(new TreeMap<>(loads.tailMap(time, true)), null))
                .with(State.Note.EXPIRED, Ticks.text(Math.max(time, before.expiredBefore())))
                .with(State.Note.DROPPED, dropped(before, staged.tally().dropped() > 0 ? time : Period.DAWN))
                .withSkipped(before.skipped().tailSet(time, false));
        if (time > before.expiredBefore() || staged.tally().edited() > 0) {
            commit(before, after, Journal.Line.of("expire", text(time), ""));
        }
        return Report.ofExpiry(
                text(time), loads.headMap(time).size(), staged.tally().dropped(), after);
    }

    /** The note of how far rows were dropped, once those before this time are too. Any that an earlier expiry dropped had ended sooner. */
    private static String dropped(State before, long time) {
        return time != Period.DAWN
                ? Ticks.text(time)
                : before.expiredBefore() == Period.DAWN ? State.NOTHING_DROPPED : before.note(State.Note.DROPPED);
    }
}
