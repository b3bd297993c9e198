package zipper.spark;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.date_format;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.udf;

import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import zipper.engine.KeyRecords;
import zipper.engine.LedgerDamage;
import zipper.history.EraseRule;
import zipper.history.Load;
import zipper.history.Rule;
import zipper.ledger.ErasedKeys;
import zipper.ledger.LedgerFile;
import zipper.spark.catalog.SparkStore;

/** The keys that increments listed, as Parquet files in the ledger's folder. */
record StoredKeys(SparkSession spark, SparkStore store, TableColumns columns, boolean writes) implements KeyRecords {
    static final DataType TEXTS = DataTypes.createArrayType(DataTypes.StringType);

    /** No rows, with a key and one more column. */
    Dataset<Row> none(String name, DataType type) {
        return spark.createDataFrame(
                List.<Row>of(), new StructType().add("key", TEXTS).add(name, type));
    }

    /** A timestamp's text depends on the session's zone, so it is stored with its offset. */
    void write(Dataset<Row> entries, Load load) throws IOException {
        entries.select(respelled((type, time) -> date_format(time, "yyyy-MM-dd HH:mm:ss.SSSSSSxxxxx")))
                .write()
                .mode("overwrite")
                .parquet(store.begin(LedgerFile.keysOf(load)));
    }

    static Column isIn(EraseRule.Keys keys, Column key) {
        UDF1<Row, Boolean> test = entry -> keys.has(TableColumns.row(entry, "key"));
        return udf(test, DataTypes.BooleanType).apply(struct(key.as("key")));
    }

    @Override
    public boolean isIntact(String file) throws IOException {
        return store.hasIntactParquet(file);
    }

    @Override
    public boolean stageWithout(ErasedKeys erased, String file, String name) throws IOException {
        Dataset<Row> keys = open(file);
        Column isErased = isIn(erased, respelled(ColumnType::text));
        boolean found = writes && !keys.where(isErased).isEmpty();
        if (found) {
            keys.where(not(isErased)).write().mode("overwrite").parquet(store.begin(name));
        }
        return found;
    }

    private Dataset<Row> open(String file) throws IOException {
        if (!isIntact(file)) {
            throw LedgerDamage.lost(store, file);
        }
        return spark.read().schema(new StructType().add("key", TEXTS)).parquet(store.locate(file));
    }

    private Column respelled(BiFunction<ColumnType, Column, Column> timestamps) {
        int[] key = columns.layout().key();
        return array(IntStream.range(0, key.length)
                        .mapToObj(i -> columns.type(key[i]).is(DataTypes.TimestampType)
                                ? timestamps.apply(
                                        columns.type(key[i]),
                                        col("key").getItem(i).cast(DataTypes.TimestampType))
                                : col("key").getItem(i))
                        .toArray(Column[]::new))
                .as("key");
    }

    /** Of the increment that the rule replaces, or of the later ones, each with its load's time. */
    Dataset<Row> read(Rule.ForEachKey rule, boolean replaced) throws IOException {
        Dataset<Row> keys = none("time", DataTypes.LongType);
        for (Load load : rule.incrementsToConsult()) {
            if (rule.takesOut(load) == replaced) {
                Column time = lit(load.time()).as("time");
                keys = keys.union(open(LedgerFile.keysOf(load)).select(respelled(ColumnType::text), time));
            }
        }
        return keys;
    }
}
