package zipper.engine;

import java.io.IOException;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.ledger.ErasedKeys;
import zipper.ledger.Ledger;
import zipper.ledger.LedgerFile;
import zipper.settings.Settings;

/** Keeps erased keys out through every other command: a load, a repair and an import. {@link Erase} puts them there. */
record Erasures(Table table, Settings settings, Doubts doubts) {

    /** Throws if their file is lost. */
    ErasedKeys keys() throws IOException {
        return table.stored().erasedKeys().in(settings);
    }

    /** For a load. */
    void checkKeyTypes(boolean haveChanged) {
        if (haveChanged && !table.ledger().permanent().erased().isEmpty()) {
            doubts.add(
                    Guard.LOST_ERASURES,
                    "the key's entry in types has changed, so a key that was erased could come back in another spelling.",
                    "Keep the key's type. Or erase those keys again, as they would be stored now, and run this load once with --force.");
        }
    }

    /** The ledger for a repair. The file of the erased keys outlives a lost ledger. */
    Ledger surviving(LedgerDamage damage) throws IOException {
        String file = table.ledger().permanent().erased();
        if (table.stored().isLost()) {
            file = table.stored().find(LedgerFile.ERASED).orElse("");
        } else if (damage.lostErased()) {
            doubts.add(
                    Guard.LOST_ERASURES,
                    table.stored().files.locate(file)
                            + " is missing or damaged, so the erased keys would be forgotten, and later loads would add them again.",
                    "Restore it from a backup, or erase those keys again after the repair.");
            file = "";
        }
        return table.ledger().withErased(file);
    }

    /** Those of a table that is imported. */
    ErasedKeys of(Source source) throws IOException {
        try {
            return source.table() == null
                    ? ErasedKeys.NONE
                    : source.table().stored().erasedKeys();
        } catch (Failure lost) {
            doubts.add(
                    Guard.LOST_ERASURES,
                    lost.problem(),
                    "Restore it from a backup, or erase those keys again after the import.");
            return ErasedKeys.NONE;
        }
    }

    /**
     * Those that the imported table has. They are hashes, so they cannot follow a key that changes.
     *
     * @param brought the source's
     */
    ErasedKeys afterImport(Source source, ErasedKeys brought, Source.KeyChange change) throws IOException {
        if (!brought.isEmpty() && change != Source.KeyChange.NONE) {
            doubts.add(
                    Guard.LOST_ERASURES,
                    source.path() + " has erased keys, and the import "
                            + (change == Source.KeyChange.OTHER_KEYS
                                    ? "changes the keys"
                                    : "changes how the keys are spelled")
                            + ", so later loads could add the erased keys again.",
                    "Keep the keys as they are. Or pass --force, and erase those keys again as they are stored now.");
        }
        // The table has some of its own if an earlier import was undone.
        ErasedKeys own = keys();
        if (brought.isEmpty() || change == Source.KeyChange.OTHER_KEYS) {
            return own;
        }
        if (!brought.includes(own)) {
            doubts.add(
                    Guard.LOST_ERASURES,
                    "the ledger of " + settings.table().name()
                            + " has erased keys from an import that was undone, and they cannot be joined with those of "
                            + source.path() + ".",
                    "Erase them again after the import, or import into a table of another name.");
        }
        return brought;
    }
}
