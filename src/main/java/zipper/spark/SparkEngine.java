package zipper.spark;

import static java.util.Map.entry;

import java.io.IOException;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import zipper.engine.Access;
import zipper.engine.Engine;
import zipper.engine.LockedTable;
import zipper.engine.Table;
import zipper.machine.Host;
import zipper.settings.Settings;
import zipper.spark.catalog.CatalogStore;
import zipper.spark.catalog.CatalogTable;
import zipper.spark.catalog.SparkStore;
import zipper.spark.catalog.Suitability;
import zipper.spark.lake.LakeStore;

/** Opens a catalog table through the Spark that this JVM was started in. */
public record SparkEngine(SparkSession spark, Settings settings, Host.Watcher watcher) implements Engine {
    private static final String TIMESTAMP_TYPE = "spark.sql.parquet.outputTimestampType";

    /** What zipper's correctness depends on, whatever the cluster sets. */
    private static final Map<String, String> REQUIRED = Map.ofEntries(
            // A name or path with ${...} in it is text.
            entry("spark.sql.variable.substitute", "false"),
            entry("spark.sql.parser.escapedStringLiterals", "false"),
            // The old date classes shift some days on their way through a function.
            entry("spark.sql.datetime.java8API.enabled", "true"),
            // Each of these would leave rows out in silence.
            entry("spark.sql.files.ignoreCorruptFiles", "false"),
            entry("spark.sql.files.ignoreMissingFiles", "false"),
            entry("spark.sql.hive.verifyPartitionPath", "false"),
            entry("mapreduce.input.fileinputformat.input.dir.recursive", "true"),
            // Or Spark would look for partitions in the table's folder, and not where the catalog has them.
            entry("spark.sql.hive.manageFilesourcePartitions", "true"),
            // Or Spark would look for the partition hr=03 as hr=3.
            entry("spark.sql.legacy.skipTypeValidationOnAlterPartition", "true"),
            entry("hive.exec.dynamic.partition", "true"),
            entry("hive.exec.dynamic.partition.mode", "nonstrict"));

    /** What keeps a table readable and writable on every release, unless the user chose otherwise. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "spark.sql.orc.compression.codec", "snappy",
            "spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED",
            "spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED");

    public static Engine start(Settings settings, Host.Watcher watcher) {
        // Hive's reader and its client take these from the application, and not from a session.
        SparkSession spark = SparkSession.builder()
                .appName("zipper " + settings.table().name())
                .config("spark.files.ignoreCorruptFiles", "false")
                .config("spark.files.ignoreMissingFiles", "false")
                .config("spark.hadoop.hive.exec.max.dynamic.partitions", "1000000")
                .enableHiveSupport()
                .getOrCreate()
                .newSession();
        REQUIRED.forEach(spark.conf()::set);
        DEFAULTS.forEach((option, value) ->
                spark.conf().set(option, spark.sparkContext().getConf().get(option, value)));
        // This one would cut every time that zipper writes.
        if (spark.conf().get(TIMESTAMP_TYPE).equalsIgnoreCase("TIMESTAMP_MILLIS")) {
            spark.conf().set(TIMESTAMP_TYPE, "TIMESTAMP_MICROS");
        }
        // Encoders read these settings from the active session.
        SparkSession.setActiveSession(spark);
        return new SparkEngine(spark, settings, watcher);
    }

    @Override
    public Table read() throws IOException {
        CatalogTable table = describe();
        SparkStore store = storeOf(table);
        try {
            return new SparkTable(settings, table, store);
        } catch (IOException | RuntimeException failure) {
            store.close();
            throw failure;
        }
    }

    @Override
    public LockedTable lock(Access access) throws IOException {
        CatalogTable table = describe();
        if (table.lake() == null) {
            new Suitability(table).requireNoDiscovery();
            // Hive before 4 and Impala read no other DECIMAL.
            spark.conf().set("spark.sql.parquet.writeLegacyFormat", "true");
        }
        SparkStore store = storeOf(table);
        try {
            store.lock(access, settings);
            return new LockedSparkTable(settings, table, store, access.dryRun());
        } catch (IOException | RuntimeException failure) {
            store.close();
            throw failure;
        }
    }

    @Override
    public boolean hasTable() {
        return new CatalogTable(spark, settings.table().name()).exists();
    }

    private SparkStore storeOf(CatalogTable table) throws IOException {
        return table.lake() == null ? new CatalogStore(table, watcher) : new LakeStore(table, watcher);
    }

    private CatalogTable describe() throws IOException {
        CatalogTable table = new CatalogTable(spark, settings.table().name());
        new Suitability(table).requireKeepable(settings.table().partitionColumn());
        return table;
    }
}
