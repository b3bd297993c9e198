package zipper.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.ledger.ErasedKeys;
import zipper.ledger.Ledger;
import zipper.rows.InputRules;
import zipper.schema.Names;
import zipper.schema.Schema;
import zipper.settings.Query;
import zipper.settings.Setting;
import zipper.time.Zone;

/**
 * What {@code init --source} imports.
 *
 * @param table null unless it has a ledger. It is then read as that table, whatever the settings say of inputs.
 * @param openedOn for plain rows, the column on whose date each opens; null for a zipper table
 * @param query reshapes the rows on their way
 */
public record Source(
        Path path,
        @Nullable Table table,
        @Nullable String openedOn,
        @Nullable Query query) {

    /** What an import does to the keys of a source that has a ledger. */
    public enum KeyChange {
        NONE,
        SPELLING,
        OTHER_KEYS
    }

    /**
     * The new table, staged.
     *
     * @param schema what the source says of its columns
     * @param erased how many rows were left out for their keys
     * @param carry stages one of the source's files of keys, recast for the new table
     */
    public record Copy(
            Table table, Schema schema, Zone.Use zoneUse, KeyChange keyChange, long erased, IOConsumer<String> carry) {}

    /** A kind of table that can be created from a source. */
    public interface Receiver {
        /** Stages the new table, without the rows of keys that the source has {@code erased}, or the table itself. */
        Copy stageCopy(Source source, InputRules rules, ErasedKeys erased) throws IOException;
    }

    /** {@link Ledger#NONE} if it has none. */
    public Ledger ledger() {
        return table == null ? Ledger.NONE : table.ledger();
    }

    /** The new table's names for the columns that zipper fills in both, unless the source has a column of that name. */
    Map<String, String> newNames(InputRules rules) throws IOException {
        Map<String, String> names = new HashMap<>();
        if (table != null && openedOn == null) {
            Names present = new Names(rules.renamed(table.layout().columns()));
            Map<Setting, String> old = table.layout().table.roles();
            rules.settings().table().roles().forEach((role, name) -> {
                if (old.containsKey(role) && !present.has(name)) {
                    names.put(old.get(role), name);
                }
            });
        }
        return names;
    }

    /** Whether it has a ledger, and these settings name the same columns in both tables. */
    public boolean keeps(InputRules rules, Setting... settings) throws IOException {
        for (Setting setting : settings) {
            if (table == null
                    || !String.join(",", rules.renamed(table.layout().table.columnsIn(setting)))
                            .equalsIgnoreCase(
                                    String.join(",", rules.settings().table().columnsIn(setting)))) {
                return false;
            }
        }
        return true;
    }
}
