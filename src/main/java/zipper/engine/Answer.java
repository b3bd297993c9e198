package zipper.engine;

import java.io.Closeable;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;

/** Takes the rows that a question yields, in order, from one thread at a time. It is complete once it is closed. */
public interface Answer extends Closeable {
    void header(List<String> names);

    void row(Row row);

    /** Where rows may go as finished comma-separated lines, to spare decoding them; null if they must not. */
    default @Nullable OutputStream plainCsv() {
        return null;
    }

    /** Is shown, from any thread, each value that goes to {@link #plainCsv} and starts as a formula may. */
    default void inspect(int column, String value) {}

    /** One that only looks at the rows. */
    interface Rows extends Answer {
        @Override
        default void header(List<String> names) {}

        @Override
        default void close() {}
    }
}
