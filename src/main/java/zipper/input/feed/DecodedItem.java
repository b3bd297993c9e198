package zipper.input.feed;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.spill.Pipeline;
import zipper.text.Chunk;

/** A record whose values are text already. Those past its last are NULL. */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record DecodedItem(
        long line, @Nullable Failure flaw, @Nullable String[] values, String text) implements Feed.Item {
    private static final int BATCH_CHARACTERS = 64 << 10;

    @Override
    public @Nullable String value(int column) {
        return column < values.length ? values[column] : null;
    }

    private int size() {
        int size = text.length() + values.length;
        for (String value : values) {
            size += value == null ? 0 : value.length();
        }
        return size;
    }

    /** Hands the items to the sinks, which work on some while the next are read. The source gives null at its end. */
    public static void deliver(IOSupplier<@Nullable DecodedItem> source, Supplier<Feed.Sink> sinks) throws IOException {
        AtomicBoolean ended = new AtomicBoolean();
        IOFunction<@Nullable List<DecodedItem>, @Nullable List<DecodedItem>> batches = used -> {
            List<DecodedItem> batch = new ArrayList<>();
            for (int size = 0; size < BATCH_CHARACTERS && !ended.get(); ) {
                DecodedItem item = source.get();
                if (item == null) {
                    ended.set(true);
                } else {
                    batch.add(item);
                    size += item.size() + 1;
                }
            }
            return batch.isEmpty() ? null : batch;
        };
        Pipeline.<List<DecodedItem>>run(
                batches, batch -> batch.get(batch.size() - 1).size() > 8 * Chunk.USUAL_SIZE, () -> {
                    Feed.Sink sink = sinks.get();
                    return batch -> {
                        batch.forEach(sink::take);
                        return sink::deliver;
                    };
                });
    }
}
