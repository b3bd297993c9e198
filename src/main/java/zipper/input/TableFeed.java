package zipper.input;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;
import zipper.engine.Answer;
import zipper.engine.Table;
import zipper.history.Period;
import zipper.history.Row;
import zipper.input.feed.DecodedItem;
import zipper.input.feed.Feed;
import zipper.ledger.ErasedKeys;
import zipper.rows.Layout;
import zipper.settings.Settings;

/**
 * A table that zipper keeps, as a feed: every column of every version, but for the keys that it has erased.
 *
 * @param settings those of the table that takes the rows
 * @param keys is shown each key that is handed on
 * @param leftOut counts the rows of erased keys
 */
public record TableFeed(Table table, ErasedKeys erased, Settings settings, Consumer<Row> keys, AtomicLong leftOut)
        implements Feed {
    private static final int BATCH_ROWS = 1000;

    @Override
    public void read(Function<Section, Supplier<Sink>> parts) throws IOException {
        Layout layout = table.layout();

        // Its rows are counted, since it may have no lines.
        Sink sink = parts.apply(new Section(layout.table.name() + ", row", layout.table.name(), table.schema()))
                .get();
        AtomicLong rows = new AtomicLong();
        int[] key = layout.key();
        table.select(Period.ALWAYS, layout.all(), (Answer.Rows) stored -> {
            Row row = settings.emptyIsNull() ? stored.emptyAsNull() : stored;
            long number = rows.incrementAndGet();
            if (erased.has(stored.select(key))) {
                leftOut.incrementAndGet();
            } else {
                keys.accept(row.select(key));
                sink.take(new DecodedItem(number, null, row.toArray(), ""));
            }
            if (number % BATCH_ROWS == 0) {
                Uncheck.run(sink::deliver);
            }
        });
        sink.deliver();
    }
}
