package zipper.engine;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubt;
import zipper.history.Census;
import zipper.history.Fault;
import zipper.history.Period;
import zipper.history.Row;
import zipper.ledger.Contents;
import zipper.ledger.Ledger;
import zipper.ledger.State;
import zipper.ledger.StoredLedger;
import zipper.rows.Layout;
import zipper.schema.Schema;

/** One content of a table, which stays the same while it is open, and the ledger that goes with it. */
public interface Table extends Closeable {
    StoredLedger stored();

    default Ledger ledger() {
        return stored().ledger();
    }

    Publisher publisher();

    KeyRecords keyRecords();

    /** For a table that has no ledger: the doubt, if one lies beside it that seems to be its. */
    default @Nullable Doubt orphanedLedger() throws IOException {
        return null;
    }

    boolean exists() throws IOException;

    /** Whether it differs from those contents in what is known without more reading. */
    boolean plainlyDiffersFrom(Contents recorded) throws IOException;

    /** May read the table, unless a scan just did. */
    Contents contents() throws IOException;

    Layout layout() throws IOException;

    /** Its columns with their types. A table of text has those that its last typed source gave. */
    default Schema schema() throws IOException {
        State state = ledger().state();
        return Schema.of(
                layout().columns(), state == null ? Map.of() : state.schema().types());
    }

    /** Checks every row, hands over each fault, and counts what a repair would keep. */
    Census check(Consumer<Fault> faults) throws IOException;

    /** Answers with the given columns of the versions that hold at some time of the period. */
    void select(Period period, int[] columns, Answer answer) throws IOException;

    /** Keys that someone typed, as the rows would have them. */
    default List<Row> asStored(List<Row> keys) {
        return keys;
    }

    /** Whether the times in its rows mean what they do only in the table's zone. */
    default boolean usesZone() {
        return false;
    }

    /** Answers with all columns of these few keys' versions, in no order. */
    void select(Set<Row> keys, Answer answer) throws IOException;

    /** Hands over the values at two times of each key that has not one version at both; null where it has none. */
    void compare(long first, long second, BiConsumer<@Nullable Row, @Nullable Row> pairs) throws IOException;
}
