package zipper.engine;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import zipper.diagnostics.Guards;
import zipper.history.Period;
import zipper.history.Rule;
import zipper.ledger.ErasedKeys;
import zipper.rows.InputRules;

/**
 * A table that this run alone may change. A change is first staged, which no reader sees, and then committed. Staging
 * may trust that the table is sound: the caller checks its contents before it commits.
 */
public interface LockedTable extends Table {
    /** The inputs that are there for the period, by their times. */
    NavigableMap<Long, Arrival> arrivals(Period period) throws IOException;

    /** Whether the inputs are files whose names show their dates, so that it can be seen which have arrived. */
    default boolean showsArrivals() {
        return false;
    }

    /** Rows of the erased keys are left out. */
    Input read(long time, InputRules rules, ErasedKeys erased) throws IOException;

    /** Applies a rule with no input. */
    Staged stage(Rule rule) throws IOException;

    /** Answers with these columns of every version, as the last staging leaves them. */
    void selectStaged(int[] columns, Answer answer) throws IOException;

    /** Stages a file of keys less the erased ones under a new name. False if it has none of them. */
    boolean stageWithout(ErasedKeys erased, String file, String name) throws IOException;

    /** Takes these keys out of zipper's own files of bad rows, the {@code recorded} ones too. Returns those that it could not write. */
    default List<String> eraseFromRejects(ErasedKeys erased, Collection<String> recorded) throws IOException {
        return List.of();
    }

    /** The greatest in {@code sequence-column} that this run has found or given. */
    default long greatestNumber() {
        return 0;
    }

    /** Puts back the ledger's parts that a catalog has dropped, and returns how many. */
    default int restoreParts(Guards guards) throws IOException {
        return 0;
    }

    /** Moves on to what was staged. */
    void advance() throws IOException;
}
