package zipper.engine;

import static zipper.history.Period.DAWN;

import com.google.gson.JsonArray;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubt;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.history.EraseRule;
import zipper.history.Load;
import zipper.history.Row;
import zipper.history.Tally.Count;
import zipper.ledger.ErasedKeys;
import zipper.ledger.Generation;
import zipper.ledger.Journal;
import zipper.ledger.Ledger;
import zipper.ledger.LedgerFile;
import zipper.ledger.LoadLog;
import zipper.ledger.State;
import zipper.machine.Drafts;
import zipper.rows.KeySpelling;
import zipper.rows.Layout;
import zipper.time.Zone;

/** The command that takes a key out of the table, its ledger and every other file that zipper wrote, and keeps it out. */
public final class Erase extends WritingCommands {
    private static final int NAMED_COPIES = 10;

    private final KeySpelling spelling = new KeySpelling(settings);

    public Erase(Committer committer) throws IOException {
        super(committer);
    }

    public Report erase(List<Row> given) throws IOException {
        if (!table.exists() && table.ledger().available() == Ledger.Available.REDO) {
            throw Failure.refused(
                    settings.table().name() + " was undone, and its ledger still has the rows.",
                    "Run `zipper redo` and then erase again, or delete "
                            + table.stored().files.locate("") + ".");
        }
        State before = currentWithItsLedger();
        if (!guards.force()) {
            throw Failure.refused(
                    "erasing " + Wording.count(given.size(), "key") + " cannot be undone.",
                    "Pass --force --dry-run to see what would be erased. Then pass --force to erase it.");
        }
        List<Row> keys = new KeyTypes(table, settings).asStored(given);
        ErasedKeys erased = erasures.keys().setting(keys, true);
        Staged staged = stage(before, erased, spelling.resembling(keys));
        Set<Row> met = staged.tally().noted();
        List<Row> absent = keys.stream().filter(key -> !met.contains(key)).toList();
        List<Row> spared = guards.allows(Guard.RESPELLED_KEYS)
                ? List.of()
                : met.stream().filter(key -> !erased.has(key)).toList();
        refuseMisspelt(spared.stream().filter(spelling.resembling(absent)::has).toList());
        List<String> unreached = purge(erased);
        State after = commit(before, staged, erased);
        Layout layout = staged.layout();
        if (!absent.isEmpty()) {
            String marker = layout.key().length == 1 ? "" : settings.typedNull();
            Log.warn("the table had no rows of key "
                    + Wording.list(absent.stream().map(layout::describe).toList())
                    + ". Check the spelling" + (marker.isEmpty() ? "" : ", in which NULL is " + marker)
                    + ". Later loads will still leave that key out.");
        }
        if (!spared.isEmpty()) {
            Log.warn("the table keeps the key " + quote(spared)
                    + ", which differs only in its spelling. If it is the same key, erase it too.");
        }
        List<String> copies = copies(unreached);
        if (!copies.isEmpty()) {
            Log.warn("erase does not touch these inputs and copies, which may still have the rows: "
                    + String.join(", ", copies.subList(0, Math.min(copies.size(), NAMED_COPIES)))
                    + (copies.size() > NAMED_COPIES
                            ? " and more, which --json and `zipper log --changes` list."
                            : "."));
        }
        Report report = new Report("erase", "").count("keys", keys.size(), "key", "erased");
        report.removed(staged.tally().get(Count.DROPPED)).fields.add("copies", new JsonArray());
        copies.forEach(report.fields.getAsJsonArray("copies")::add);
        return report.leaving(after);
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

    private void refuseMisspelt(List<Row> stored) throws IOException {
        if (!stored.isEmpty()) {
            throw Failure.refused(
                    "the table has no key as you spelled it, but it has " + quote(stored) + ". Nothing is erased.",
                    "Give the key as it is stored. If the two are distinct keys, pass --allow respelled-keys.");
        }
    }

    private String quote(List<Row> keys) throws IOException {
        return Wording.list(keys.stream().map(table.layout()::quote).sorted().toList());
    }

    /** Clears zipper's own files outside the ledger, and returns those that it could not. It comes first, since it can be repeated. */
    private List<String> purge(ErasedKeys erased) throws IOException {
        if (committer.access.dryRun()) {
            return List.of();
        }
        List<String> rejects = table.stored().changes().stream()
                .map(Journal.Line::rejects)
                .filter(file -> !file.isEmpty())
                .toList();
        try (Drafts drafts = new Drafts(table.stored().files.locate(""))) {
            return Stream.concat(drafts.sweep().stream(), table.inputs().eraseFromRejects(erased, rejects).stream())
                    .toList();
        }
    }

    /** For a table that was restored. It changes nothing unless that has rows of erased keys. */
    State again(State before) throws IOException {
        ErasedKeys erased = erasures.keys();
        Staged staged = erased.isEmpty() ? null : stage(before, erased, key -> false);
        if (staged == null || !staged.changes()) {
            return before;
        }
        Log.warn("the table had " + Wording.count(staged.tally().get(Count.DROPPED), "row")
                + " of erased keys. They are erased again, so there is nothing to undo.");
        return commit(before, staged, erased);
    }

    private Staged stage(State before, ErasedKeys erased, EraseRule.Keys alike) throws IOException {
        return check.thenRequireMatch(before, () -> table.stage(new EraseRule(erased, alike, table.layout()::keyOf)));
    }

    private State commit(State before, Staged staged, ErasedKeys erased) throws IOException {
        KeyRecords records = table.keyRecords();
        NavigableMap<Long, Load> loads = before.loads().from(DAWN);
        for (Map.Entry<Long, Load> load : loads.entrySet()) {
            Load edited = load.getValue().inEdition(table.ledger().serial() + 1);
            if (edited.hasKeys()
                    && records.stageWithout(erased, LedgerFile.keysOf(load.getValue()), LedgerFile.keysOf(edited))) {
                load.setValue(edited);
            }
        }
        State after = after(before, staged).with(new LoadLog(loads, null));
        String deletes = before.note(State.Note.DELETES);
        if (!deletes.isEmpty()
                && records.stageWithout(erased, deletes, table.ledger().nextDeletes())) {
            after = after.with(State.Note.DELETES, table.ledger().nextDeletes());
        }
        return commit(before, withZone(after, Zone.Use.NONE), staged, erased, "erase");
    }

    private State commit(State before, State after, @Nullable Staged staged, ErasedKeys erased, String action)
            throws IOException {
        Ledger next = table.ledger().erasing(before.contents(), Generation.of(after));
        commit(committer.naming(next, erased), staged, Journal.Line.of(action, "", ""));
        return after;
    }

    private List<String> copies(List<String> unreached) throws IOException {
        Set<String> copies = new LinkedHashSet<>(unreached);
        copies.addAll(table.publisher().foreignCopies());
        copies.add(settings.describeInputs());
        table.stored().changes().forEach(change -> copies.add(change.input()));
        copies.removeAll(List.of("", "-"));
        return List.copyOf(copies);
    }

    /** Lets later loads have these keys again. */
    public Report lift(List<Row> given) throws IOException {
        State state = check.current();
        check.requireMatch(state.contents());
        ErasedKeys erased = erasures.keys();
        List<Row> keys = new KeyTypes(table, settings).asStored(given);
        List<Row> lifted = keys.stream().filter(erased::has).toList();
        List<String> others = keys.stream()
                .filter(key -> !erased.has(key))
                .map(table.layout()::describe)
                .toList();
        if (!others.isEmpty()) {
            Log.warn("key " + Wording.list(others) + " is not erased.");
        }
        if (!lifted.isEmpty()) {
            boolean hadUndo = table.ledger().available() != Ledger.Available.NEITHER;
            commit(state, state, null, erased.setting(lifted, false), "lift");
            if (hadUndo) {
                Log.tell(
                        "like erase, erase --lift keeps no earlier copy of the table, so undo cannot take back the change before it.");
            }
        }
        return new Report("lift", "")
                .count("keys", lifted.size(), "key", "let back in")
                .leaving(state);
    }
}
