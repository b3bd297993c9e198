package zipper.database;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import zipper.diagnostics.Failure;
import zipper.history.Row;
import zipper.ledger.Fingerprint;
import zipper.spill.Scratch;

/** Compares the rows that the table has under some identities with what should be there. It asks for many at once. */
final class Expectations<T> {
    /** Gets the rows that were found, if they are as expected. */
    interface Receiver<T> {
        void take(Row identity, List<Row> found, T attachment) throws IOException;
    }

    private record Expected<T>(Fingerprint rows, List<Row> found, T attachment) {}

    private final StoredRows table;
    private final Function<Row, Failure> mismatch;
    private final Receiver<T> receiver;
    private final Map<Row, Expected<T>> waiting = new HashMap<>();
    private final Batches batches;

    Expectations(StoredRows table, Scratch scratch, Function<Row, Failure> mismatch, Receiver<T> receiver) {
        this.table = table;
        this.mismatch = mismatch;
        this.receiver = receiver;
        this.batches = new Batches(table.shape().identity.length, scratch, this::check);
    }

    /** {@code weight} is about what its rows take of the heap while they wait. */
    void expect(Row identity, Fingerprint rows, T attachment, long weight) throws IOException {
        waiting.put(identity, new Expected<>(rows, new ArrayList<>(1), attachment));
        batches.add(identity, weight);
    }

    void finish() throws IOException {
        batches.finish();
    }

    private void check(List<Row> batch) throws IOException {
        Shape shape = table.shape();
        table.matching(shape.identity, batch, row -> {
            Expected<T> expected = waiting.get(row.select(shape.identity));
            if (expected == null) {
                throw mismatch.apply(row.select(shape.identity));
            }
            expected.found().add(row);
        });
        for (Row identity : batch) {
            Expected<T> expected = requireNonNull(waiting.remove(identity));
            if (!shape.fingerprint(expected.found()).minus(expected.rows()).isEmpty()) {
                throw mismatch.apply(identity);
            }
            receiver.take(identity, expected.found(), expected.attachment());
        }
    }
}
