package zipper.input.feed;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.schema.Schema;
import zipper.text.Bytes;
import zipper.time.Zone;

/** An input, whatever it is read from: parts in order, each with named columns and records. */
public interface Feed {
    /** Announces each part, and hands its records to the sinks that it gets in return. */
    void read(Function<Section, Supplier<Sink>> parts) throws IOException;

    /**
     * One file or result.
     *
     * @param place where its columns are named, for a message
     *
     * @param zoneUse how its rows depend on the table's zone, before any of their values is converted
     */
    record Section(String name, String place, Schema schema, Zone.Use zoneUse) {
        public Section(String name, String place, Schema schema) {
            this(name, place, schema, Zone.Use.NONE);
        }

        public List<String> columns() {
            return schema.names();
        }
    }

    /** Takes records in batches. Each thread has its own. */
    interface Sink {
        void take(Item item);

        /** Hands on the last batch. Called in the records' order, by one thread at a time. */
        void deliver() throws IOException;
    }

    /** Sinks that show these another view of each record. */
    static Supplier<Sink> viewing(Supplier<Sink> sinks, UnaryOperator<Item> view) {
        return () -> {
            Sink sink = sinks.get();
            return new Sink() {
                @Override
                public void take(Item item) {
                    sink.take(view.apply(item));
                }

                @Override
                public void deliver() throws IOException {
                    sink.deliver();
                }
            };
        };
    }

    /** A record that is another, but for what it says otherwise. */
    interface View extends Item {
        Item item();

        @Override
        default long line() {
            return item().line();
        }

        @Override
        default @Nullable Failure flaw() {
            return item().flaw();
        }

        @Override
        default @Nullable String value(int column) {
            return item().value(column);
        }

        @Override
        default String text() {
            return item().text();
        }
    }

    /** A view of one record, valid until the next. */
    interface Item {
        long line();

        /** Why it is no row of the part's columns; null if it is one. */
        @Nullable
        Failure flaw();

        @Nullable
        String value(int column);

        /** Adds {@link #value} without decoding it, where that is possible. A negative column is NULL. */
        default void pack(int column, Bytes into) {
            into.pack(column < 0 ? null : value(column));
        }

        /** The column with which a file ends, if neither a quote nor a line break shows that its value is whole; else negative. */
        default int unendedColumn() {
            return -1;
        }

        /** For a query's result, which has an order of its own: whether this row came from a file's last. */
        default boolean endsFile() {
            return false;
        }

        /** The record as the input has it. */
        String text();
    }
}
