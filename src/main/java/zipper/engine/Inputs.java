package zipper.engine;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import zipper.history.Period;
import zipper.ledger.ErasedKeys;
import zipper.rows.InputRules;

/** Where one table's loads come from. */
public interface Inputs {

    /** The inputs that are there for the period, by their times. */
    NavigableMap<Long, Arrival> arrivals(Period period) throws IOException;

    /** Whether they are files whose names show their dates, so that it can be seen which have arrived. */
    default boolean showsArrivals() {
        return false;
    }

    /** Rows of the erased keys are left out. */
    Input read(long time, InputRules rules, ErasedKeys erased) throws IOException;

    /** Takes these keys out of zipper's own files of bad rows, the {@code recorded} ones too. Returns those that it could not write. */
    default List<String> eraseFromRejects(ErasedKeys erased, Collection<String> recorded) throws IOException {
        return List.of();
    }
}
