package zipper.spark;

import static zipper.spark.SparkCase.spark;
import static zipper.suite.Bounds.END;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import zipper.Folder;
import zipper.suite.Column;
import zipper.suite.Design;

/** A Hive table, managed or external, in a database of its own that lies in the folder. */
final class SparkFixture extends CatalogFixture {
    private static final List<String> STORAGES = List.of("USING parquet", "STORED AS ORC", "STORED AS TEXTFILE");
    private static final short ALL = -1;
    private static int databases;

    private final boolean partitioned;
    private HiveMetaStoreClient client;
    private Folder folder;
    private String database;

    private interface Call<T> {
        T run() throws TException;
    }

    SparkFixture(boolean partitioned) {
        this.partitioned = partitioned;
    }

    @Override
    public void create(Folder folder, Design design) {
        Uncheck.run(SparkCase::start);
        this.folder = folder;
        database = "suite" + databases++;
        table = database + ".t";
        String storage = STORAGES.get(design.variant() % 3);
        // Hive text would need the executors in the session's zone.
        boolean timesAsText = storage.endsWith("TEXTFILE");
        byDt = partitioned && (design.bounds().bySecond() || design.variant() / 2 % 2 == 1);
        List<String> columns = new ArrayList<>();
        String partition = "dt STRING";
        for (Column column : design.columns()) {
            if (partitioned && !byDt && column.name().equals(END)) {
                partition = definition(column, timesAsText);
            } else {
                columns.add(definition(column, timesAsText));
            }
        }
        spark.sql("CREATE DATABASE " + database + " LOCATION '" + folder.path.resolve("db") + "'");
        spark.sql("CREATE TABLE " + table + " (" + String.join(", ", columns) + ") " + storage
                + (partitioned ? " PARTITIONED BY (" + partition + ")" : "")
                + (design.variant() % 2 == 1 ? " LOCATION '" + folder.path.resolve("t") + "'" : ""));
        client = ask(() ->
                new HiveMetaStoreClient(new HiveConf(spark.sparkContext().hadoopConfiguration(), HiveConf.class)));
        configure(
                folder,
                design,
                timesAsText ? "" : "time-zone = 'America/New_York'",
                partitioned ? "partition-column = '" + (byDt ? "dt" : END) + "'" : "");
    }

    private static <T> T ask(Call<T> call) {
        try {
            return call.run();
        } catch (TException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private List<Partition> partitions() {
        return partitioned ? ask(() -> client.listPartitions(database, "t", ALL)) : List.of();
    }

    @Override
    public Runnable save() {
        Table described = ask(() -> client.getTable(database, "t"));
        List<Partition> partitions = partitions();
        Runnable files = folder.save();
        return () -> ask(() -> {
            if (partitioned) {
                List<String> now = places(partitions());
                List<String> then = places(partitions);
                for (Partition partition : partitions()) {
                    if (!then.contains(place(partition))) {
                        client.dropPartition(database, "t", partition.getValues(), false);
                    }
                }
                client.add_partitions(partitions.stream()
                        .filter(partition -> !now.contains(place(partition)))
                        .map(Partition::deepCopy)
                        .toList());
            } else {
                client.alter_table(database, "t", described.deepCopy());
            }
            // The files come last, since the metastore makes and deletes folders too.
            files.run();
            return null;
        });
    }

    private static String place(Partition partition) {
        return partition.getValues() + " at " + partition.getSd().getLocation();
    }

    private static List<String> places(List<Partition> partitions) {
        return partitions.stream().map(SparkFixture::place).toList();
    }

    /** A generation is named after its time, a data file at random, and the erased keys after their salted checksum. */
    @Override
    public List<String> inventory() {
        return Stream.of(
                        ask(() -> client.getAllTables(database)),
                        List.of(ask(() -> client.getTable(database, "t"))
                                .getSd()
                                .getLocation()),
                        places(partitions()),
                        folder.names())
                .flatMap(List::stream)
                .filter(name -> !name.endsWith(".crc"))
                .map(name -> name.replaceAll("-\\d{13}|(?<=/part)-.*", "").replaceFirst("(erased-\\d+)-.*", "$1"))
                .sorted()
                .toList();
    }
}
