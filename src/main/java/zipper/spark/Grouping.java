package zipper.spark;

import static org.apache.spark.sql.functions.col;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The one way of grouping by key on Spark: entries are shuffled by their column {@code key}, and a {@link Work} sees
 * each key's together. Its totals travel as one more row a partition; an accumulator would count a retried task twice.
 *
 * @param <T> the totals
 */
final class Grouping<T extends Serializable> implements AutoCloseable {
    private static final String TOTALS = "totals";

    /** Each task has its own. */
    interface Work<T> {
        void add(Row entry);

        /** Ends a key. Each result is the fields of one row. */
        List<@Nullable Object[]> finish(zipper.history.Row key);

        T totals();
    }

    /** Makes a task's work, on its executor. */
    interface Factory<T> extends Serializable {
        Work<T> create();
    }

    private final Dataset<Row> outcome;

    /**
     * Keys that agree in {@code kin} come one after another. With none there is no shuffle, and a key may come in several
     * groups.
     */
    Grouping(Dataset<Row> entries, @Nullable Column kin, StructType results, Factory<T> factory) {
        StructType schema = results.add(TOTALS, DataTypes.BinaryType);
        int width = schema.size();
        // By way of an RDD, because Spark leaves a cached shuffle in 200 parts however small it is.
        JavaRDD<Row> rows = (kin == null
                        ? entries
                        : entries.withColumn("kin", kin).repartition(col("kin")).sortWithinPartitions("kin", "key"))
                .javaRDD()
                .mapPartitions(sorted -> new Results<>(sorted, factory.create(), width));
        this.outcome = entries.sparkSession().createDataFrame(rows, schema).persist();
    }

    /** One for each partition. */
    List<T> totals() {
        return outcome.select(TOTALS).where(col(TOTALS).isNotNull()).collectAsList().stream()
                .map(row -> deserialize(row.getAs(0)))
                .toList();
    }

    /** Here and not in a library, whose class loader would not see this jar. */
    @SuppressWarnings("unchecked")
    private T deserialize(byte[] bytes) {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return (T) in.readObject();
        } catch (IOException | ClassNotFoundException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    Dataset<Row> results() {
        return outcome.where(col(TOTALS).isNull()).drop(TOTALS);
    }

    @Override
    public void close() {
        outcome.unpersist();
    }

    private static final class Results<T extends Serializable> implements Iterator<Row> {
        private final Iterator<Row> sorted;
        private final Work<T> work;
        private final int width;
        private final Deque<Row> ready = new ArrayDeque<>();
        private zipper.history.@Nullable Row key;
        private boolean ended;

        Results(Iterator<Row> sorted, Work<T> work, int width) {
            this.sorted = sorted;
            this.work = work;
            this.width = width;
        }

        @Override
        public boolean hasNext() {
            while (ready.isEmpty() && !ended) {
                Row entry = sorted.hasNext() ? sorted.next() : null;
                zipper.history.Row next = entry == null ? null : TableColumns.row(entry, "key");
                if (key != null && !key.equals(next)) {
                    work.finish(key).forEach(fields -> ready.add(RowFactory.create(Arrays.copyOf(fields, width))));
                }
                key = next;
                if (entry != null) {
                    work.add(entry);
                } else {
                    ended = true;
                    Object[] fields = new Object[width];
                    fields[width - 1] = SerializationUtils.serialize(work.totals());
                    ready.add(RowFactory.create(fields));
                }
            }
            return !ready.isEmpty();
        }

        @Override
        public Row next() {
            return hasNext() ? ready.remove() : Collections.<Row>emptyIterator().next();
        }
    }
}
