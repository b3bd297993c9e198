package zipper.engine;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Guards;
import zipper.history.Rule;
import zipper.ledger.Ledger;
import zipper.schema.Spelling;

/**
 * A table that this run alone may change. A change is first staged, which no reader sees, and then committed. Staging
 * may trust that the table is sound: the caller checks its contents before it commits.
 */
public interface LockedTable extends Table {

    Inputs inputs();

    /** Applies a rule with no input. */
    Staged stage(Rule rule) throws IOException;

    /** Answers with these columns of every version, as the last staging leaves them. */
    void selectStaged(int[] columns, Answer answer) throws IOException;

    /** How its values are spelled as text, given how the settings spell them. */
    default Spelling spelling(Spelling ofSettings) {
        return ofSettings;
    }

    /** The greatest in {@code sequence-column} that this run has found or given. */
    default long greatestNumber() {
        return 0;
    }

    /** Settles what a catalog says against the ledger, before a repair reads the rows. Returns how many parts it put back. */
    default int beginRepair(Guards guards) throws IOException {
        return 0;
    }

    /** Stages the way to the other generation. A table that keeps whole parts for undo has nothing to stage. */
    default void stageSwap() throws IOException {}

    /** Why a dry run cannot try a further load, to start a sentence; null if it can. */
    default @Nullable String endOfRehearsal() {
        return null;
    }

    /** Stages whatever would only speed up the night after this ledger's. */
    default void stageCaches(Ledger next) throws IOException {}

    /** Moves on to what was staged. */
    void advance() throws IOException;
}
