package zipper.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.sketch.BloomFilter;

/**
 * Splits off the keys that an increment may list, with no shuffle and no keys on the driver, either of which a join
 * would need. It is a Bloom filter: the few keys that pass by mistake are grouped, and come out as they went in.
 */
final class KeyFilter {
    private static final int BITS_PER_KEY = 14;
    private static final long MOST_BITS = 1L << 29;

    private KeyFilter() {}

    /** A condition on a key that holds for all of the data set's column {@code key}, and for few others. */
    static UnaryOperator<Column> of(Dataset<Row> keys) {
        long count = keys.count();
        if (count == 0) {
            return key -> lit(false);
        }
        long bits = Math.min(count * BITS_PER_KEY, MOST_BITS);
        BloomFilter filter = keys.select(xxhash64(col("key")))
                .javaRDD()
                .mapPartitions(hashes -> {
                    BloomFilter part = BloomFilter.create(count, bits);
                    hashes.forEachRemaining(hash -> part.putLong(hash.getLong(0)));
                    return List.of(part).iterator();
                })
                .treeReduce(BloomFilter::mergeInPlace);
        Broadcast<BloomFilter> shared = JavaSparkContext.fromSparkContext(
                        keys.sparkSession().sparkContext())
                .broadcast(filter);
        UDF1<Long, Boolean> mayHave = hash -> shared.value().mightContainLong(hash);
        return key -> udf(mayHave, DataTypes.BooleanType).apply(xxhash64(key));
    }
}
