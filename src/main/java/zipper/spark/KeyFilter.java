package zipper.spark;

import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.udf;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.sketch.BloomFilter;
import org.jspecify.annotations.Nullable;

/**
 * Splits off the keys that an increment may list, with no shuffle and no keys on the driver, either of which a join
 * would need. It is a Bloom filter: the few keys that pass by mistake are grouped, and come out as they went in.
 */
final class KeyFilter implements UDF1<Long, Boolean> {
    private static final long serialVersionUID = 1;
    private static final int BITS_PER_KEY = 14;
    private static final long MOST_BITS = 1L << 29;

    private final Broadcast<BloomFilter> shared;
    private transient @Nullable BloomFilter filter;

    private KeyFilter(Broadcast<BloomFilter> shared) {
        this.shared = shared;
    }

    /** A condition on a key's hash that holds for all of these hashes, and for few others. */
    static UnaryOperator<Column> of(Dataset<Row> hashes) {
        JavaRDD<Row> rows = hashes.javaRDD();
        long count = rows.count();
        if (count == 0) {
            return hash -> lit(false);
        }
        long bits = Math.min(count * BITS_PER_KEY, MOST_BITS);
        BloomFilter all = rows.mapPartitions(some -> {
                    BloomFilter part = BloomFilter.create(count, bits);
                    some.forEachRemaining(hash -> part.putLong(hash.getLong(0)));
                    return List.of(part).iterator();
                })
                .treeReduce(BloomFilter::mergeInPlace);
        KeyFilter test = new KeyFilter(
                JavaSparkContext.fromSparkContext(hashes.sparkSession().sparkContext())
                        .broadcast(all));
        return hash -> udf(test, DataTypes.BooleanType).apply(hash);
    }

    @Override
    public Boolean call(Long hash) {
        // Asking the broadcast for each row would make an executor's tasks queue for its lock.
        if (filter == null) {
            filter = shared.value();
        }
        return filter.mightContainLong(hash);
    }
}
