package zipper.engine;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubt;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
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
import zipper.machine.Drafts;
import zipper.rows.KeySpelling;
import zipper.rows.Layout;
import zipper.settings.Database;
import zipper.settings.Settings;
import zipper.time.DatePattern;
import zipper.time.Zone;

/** The commands that take history away for good: erase and expire. */
public final class RetentionCommands extends WritingCommands {
    private static final int NAMED_COPIES = 10;

    public RetentionCommands(Committer committer, Settings settings, boolean force) throws IOException {
        super(committer, settings, force);
    }

    public Report erase(List<Row> given) throws IOException {
        if (table.size() < 0 && table.ledger().available() == Ledger.Available.REDO) {
            throw Failure.refused(
                    settings.table().name() + " was undone, and its ledger still has the rows.",
                    "Run `zipper redo` and erase then, or delete "
                            + table.store().locate("") + ".");
        }
        State before = currentWithItsLedger();
        if (!guards.force()) {
            throw Failure.refused(
                    "erasing " + Wording.count(given.size(), "key") + " cannot be undone.",
                    "See what would go with --force --dry-run, and then pass --force.");
        }
        List<Row> keys = new KeyTypes(table, settings).asStored(given);
        ErasedKeys erased = table.store().erasedKeys().setting(keys, true);
        KeySpelling spelling = new KeySpelling(settings);
        HashSet<Row> likenesses = keys.stream().map(spelling::likeness).collect(Collectors.toCollection(HashSet::new));
        Staged staged = stage(before, erased, key -> likenesses.contains(spelling.likeness(key)));
        List<Row> absent =
                keys.stream().filter(key -> !staged.tally().hasErased(key)).toList();
        refuseMisspelt(absent, staged);
        List<String> unreached = purge(erased);
        State after = commit(before, staged, erased);
        Layout layout = staged.layout();
        if (!absent.isEmpty()) {
            String marker = layout.key().length == 1 ? "" : settings.typedNull();
            Log.warn("the table had no rows of key "
                    + Wording.list(absent.stream().map(layout::describe).toList()) + ". Check the spelling"
                    + (marker.isEmpty() ? "" : ", in which NULL is " + marker)
                    + "; later loads leave it out all the same.");
        }
        if (!staged.tally().spared().isEmpty() && !guards.allows(Guard.RESPELLED_KEYS)) {
            Log.warn("the table keeps the key "
                    + Wording.list(staged.tally().spared().stream()
                            .map(layout::quote)
                            .sorted()
                            .toList()) + ", which differs only in its spelling. If it is the same one, erase it too.");
        }
        List<String> copies = copies(unreached);
        if (!copies.isEmpty()) {
            Log.warn("erase leaves these, which may still have the rows: "
                    + String.join(", ", copies.subList(0, Math.min(copies.size(), NAMED_COPIES)))
                    + (copies.size() > NAMED_COPIES
                            ? " and more, which --json and `zipper log --changes` list."
                            : "."));
        }
        return Report.ofErase(keys.size(), staged.tally().dropped(), copies, after);
    }

    /** The {@code --force} that every erasure needs must not pass this: the other ledger would keep the key's rows. */
    private State currentWithItsLedger() throws IOException {
        State state = check.current();
        Doubt orphan = guards.allows(Guard.ORPHANED_LEDGER) ? null : orphanedLedger();
        if (orphan != null) {
            throw Failure.refused(orphan.problem(), orphan.remedy());
        }
        return state;
    }

    private void refuseMisspelt(List<Row> absent, Staged staged) {
        KeySpelling spelling = new KeySpelling(settings);
        Set<Row> sought = absent.stream().map(spelling::likeness).collect(Collectors.toSet());
        List<String> stored = staged.tally().spared().stream()
                .filter(key -> sought.contains(spelling.likeness(key)))
                .map(staged.layout()::quote)
                .sorted()
                .toList();
        if (!stored.isEmpty() && !guards.allows(Guard.RESPELLED_KEYS)) {
            throw Failure.refused(
                    "the table has no key as you spelled it, but it has " + Wording.list(stored)
                            + ". Nothing is erased.",
                    "Give the key as it is stored. If the two are distinct keys, pass --allow respelled-keys.");
        }
    }

    /** Clears zipper's own files outside the ledger, and returns those that it could not. It comes first, since it can be repeated. */
    private List<String> purge(ErasedKeys erased) throws IOException {
        if (committer.isDryRun()) {
            return List.of();
        }
        List<String> rejects = table.store().changes().stream()
                .map(Journal.Line::rejects)
                .filter(file -> !file.isEmpty())
                .toList();
        try (Drafts drafts = new Drafts(table.store().locate(""))) {
            return Stream.concat(drafts.sweep().stream(), table.eraseFromRejects(erased, rejects).stream())
                    .toList();
        }
    }

    /** Changes nothing unless the table has rows of erased keys. */
    State eraseAgain(State before) throws IOException {
        ErasedKeys erased = table.store().erasedKeys();
        Staged staged = erased.isEmpty() ? null : stage(before, erased, key -> false);
        if (staged == null || staged.tally().dropped() == 0) {
            return before;
        }
        Log.warn("the table had " + Wording.count(staged.tally().dropped(), "row")
                + " of erased keys. They are erased again, so there is nothing to undo.");
        return commit(before, staged, erased);
    }

    private Staged stage(State before, ErasedKeys erased, EraseRule.Keys alike) throws IOException {
        return check.thenRequireMatch(before, () -> table.stage(new EraseRule(erased, alike, table.layout()::keyOf)));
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
        return commit(before, withZone(after, Zone.Use.NONE), staged, erased, "erase");
    }

    private State commit(State before, State after, @Nullable Staged staged, ErasedKeys erased, String action)
            throws IOException {
        String file = erased.name(table.ledger().serial() + 1);
        if (!file.isEmpty()) {
            committer.stage(file, erased.bytes());
        }
        commit(
                table.ledger().erasing(before.contents(), Generation.of(after), file),
                staged,
                Journal.Line.of(action, "", ""));
        return after;
    }

    private List<String> copies(List<String> unreached) throws IOException {
        Set<String> copies = new LinkedHashSet<>(unreached);
        copies.addAll(table.store().foreignCopies());
        DatePattern input = settings.input().source();
        if (!input.text().isEmpty()) {
            copies.add(
                    settings.input().database() != null
                            ? Database.name(input.text())
                            : settings.spark() != null
                                    ? input.text()
                                    : input.folder().resolve(input.text()).toString());
        }
        table.store().changes().forEach(change -> copies.add(change.input()));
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
        if (lifted.isEmpty()) {
            return Report.ofLift(0, state);
        }
        boolean hadUndo = table.ledger().available() != Ledger.Available.NEITHER;
        commit(state, state, null, erased.setting(lifted, false), "lift");
        if (hadUndo) {
            Log.tell(
                    "like erase, erase --lift keeps no earlier generation, so undo cannot take back the change before it.");
        }
        return Report.ofLift(lifted.size(), state);
    }

    public Report expire(long time, boolean keepRows) throws IOException {
        if (settings.table().startsAt() != null && !keepRows) {
            throw Failure.usage(
                    "with starts-at the versions are the record of all events, so an old event that came again would be taken for a new one.",
                    "Pass --keep-rows to trim the ledger alone.");
        }
        State before = current();
        if (time > before.loads().last()) {
            throw Failure.refused(
                    text(time) + " is after the last load"
                            + (before.loads().isEmpty()
                                    ? ""
                                    : ", " + text(before.loads().last())) + ".",
                    "Check the date.");
        }
        Staged staged = check.thenRequireMatch(
                before,
                () -> keepRows
                        ? new Staged(before.contents(), table.layout(), new Tally(), Staged.Applied.NOTHING, 0, null)
                        : table.stage(new ExpireRule(time)));
        NavigableMap<Long, Load> loads = before.loads().from(Period.DAWN);
        State after = after(before, staged)
                .with(new LoadLog(new TreeMap<>(loads.tailMap(time, true)), null))
                .with(State.Note.EXPIRED, Ticks.text(Math.max(time, before.expiredBefore())))
                .with(State.Note.DROPPED, dropped(before, staged.tally().dropped() > 0 ? time : Period.DAWN))
                .withSkipped(before.skipped().tailSet(time, false));
        if (time > before.expiredBefore() || staged.tally().edited() > 0) {
            commit(before, after, staged, Journal.Line.of("expire", text(time), ""));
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
