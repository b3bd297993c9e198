package zipper.engine;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.LongSupplier;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import zipper.history.InputStamp;
import zipper.history.Load;
import zipper.history.Rule;
import zipper.rows.Layout;
import zipper.rows.SpellingAdvice;
import zipper.schema.Schema;
import zipper.time.Zone;

/**
 * A day's input that has been read, and holds one row for each key.
 *
 * @param layout the table's, with any columns that this input adds
 * @param rows counts its data rows, repeated and rejected and erased ones included
 * @param erased how many of them have an erased key
 * @param schema what the source says of the table's columns
 * @param files null unless it is plain files
 * @param survey shows no values on Spark, where no type can be offered
 * @param stage applies a rule to the table and these rows
 * @param stageKeys stages its keys as those that a load listed
 */
public record Input(
        Layout layout,
        LongSupplier rows,
        long erased,
        Schema schema,
        Zone.Use zoneUse,
        @Nullable InputStamp files,
        SetAside rejects,
        SpellingAdvice.Survey survey,
        IOFunction<Rule.ForEachKey, Staged> stage,
        IOConsumer<Load> stageKeys,
        Closeable held)
        implements Closeable {
    /**
     * The rows that were set aside.
     *
     * @param mayHideKeys whether one of them may be some key's
     * @param write makes the day's {@code rejects} file show them
     */
    public record SetAside(long count, boolean mayHideKeys, IORunnable write) {
        public static final SetAside NONE = new SetAside(0, false, () -> {});
    }

    @Override
    public void close() throws IOException {
        held.close();
    }
}
