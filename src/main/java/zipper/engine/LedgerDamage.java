package zipper.engine;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubt;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.history.Load;
import zipper.history.Ticks;
import zipper.ledger.LedgerFile;
import zipper.ledger.LedgerFiles;
import zipper.ledger.LoadLog;
import zipper.ledger.State;

/**
 * What is wrong with the files that a ledger names.
 *
 * @param loads those that can be read, with any whose keys are lost as inferred ones
 * @param keyless the dates of the latter
 * @param whole whether all loads could be read
 */
public record LedgerDamage(
        List<Failure> failures,
        NavigableMap<Long, Load> loads,
        List<String> keyless,
        boolean whole,
        boolean lostDeletes,
        boolean lostErased) {
    public static final Doubt FORGETTING_DELETES = Guard.LOST_DELETES.doubt(
            "the remembered deletes would be lost, except those that end a version. A late event could then reopen a deleted key.",
            "Restore the ledger from a backup, or send those deletes again afterwards.");

    static LedgerDamage of(Table table) throws IOException {
        List<Failure> failures = new ArrayList<>();
        NavigableMap<Long, Load> loads = new TreeMap<>();
        try {
            for (LoadLog log = table.ledger().loads();
                    log != null;
                    log = log.older() == null ? null : log.older().reader().get()) {
                loads.putAll(log.recent());
            }
        } catch (Failure damaged) {
            failures.add(damaged);
        }
        String deletes = table.ledger().note(State.Note.DELETES);
        boolean whole = failures.isEmpty();
        boolean lostErased = false;
        try {
            table.stored().erasedKeys();
        } catch (Failure lost) {
            failures.add(lost);
            lostErased = true;
        }
        LedgerDamage damage = new LedgerDamage(
                failures,
                loads,
                new ArrayList<>(),
                whole,
                !deletes.isEmpty() && !table.keyRecords().isIntact(deletes),
                lostErased);
        if (damage.lostDeletes) {
            failures.add(lost(table.stored().files, deletes));
        }
        for (Map.Entry<Long, Load> load : loads.entrySet()) {
            if (load.getValue().hasKeys() && !table.keyRecords().isIntact(LedgerFile.keysOf(load.getValue()))) {
                failures.add(lost(table.stored().files, LedgerFile.keysOf(load.getValue())));
                damage.keyless.add(Ticks.text(load.getKey()));
                load.setValue(load.getValue().inferred());
            }
        }
        Stream.ofNullable(ofSpare(table)).forEach(failures::add);
        return damage;
    }

    /** For any file of {@link KeyRecords}. */
    public static Failure lost(LedgerFiles files, String file) {
        boolean hasDeletes = LedgerFile.DELETES.matches(file);
        return Failure.unsound(
                files.locate(file) + " is missing or damaged; it "
                        + (hasDeletes ? "holds the remembered deletes." : "lists the keys of that day's load."),
                "Restore it from a backup. Or run `zipper repair`, which "
                        + (hasDeletes
                                ? "forgets the deletes that do not end a version."
                                : "infers that load from the table's rows instead."));
    }

    static @Nullable Failure ofSpare(Table table) throws IOException {
        String place = table.publisher().damagedSpare(table.ledger());
        return place == null
                ? null
                : Failure.unsound(
                        place + ", the copy of the table that undo or redo needs, is missing or was changed.",
                        "Use `zipper rollback` or `zipper revert` in place of undo. After `zipper repair`, or any other change, zipper no longer needs that copy.");
    }
}
