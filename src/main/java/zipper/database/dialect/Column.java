package zipper.database.dialect;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A column of a table in a database.
 *
 * @param declaration its type as SQL has it
 */
public record Column(String name, String declaration, ColumnType type, Set<Trait> traits) {
    public enum Trait {
        NOT_NULL,

        /** The database numbers it. */
        IDENTITY,

        /** The database computes it, and takes no value for it. */
        COMPUTED,

        /** The database sets it in each update that leaves it out. */
        SELF_UPDATING,

        /** Its collation may take two texts for equal. */
        LOOSE
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Those that are true. */
    static Set<Trait> traits(Map<Trait, Boolean> answers) {
        return answers.keySet().stream()
                .filter(trait -> answers.getOrDefault(trait, false))
                .collect(Collectors.toSet());
    }
}
