package zipper.spark.catalog;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.thrift.TException;
import zipper.diagnostics.Failure;
import zipper.rows.Partitions;

/** A table's partitions, through the metastore's own client: Spark's SQL moves only one at a time. */
final class MetastorePartitions implements Placement {
    private static final short ALL = -1;
    private static final Pattern STATISTIC = Pattern.compile(
            "numRows|numFiles.*|totalSize|rawDataSize|COLUMN_STATS_ACCURATE|transient_lastDdlTime|(spark\\.sql\\.statistics|impala).*");

    private final CatalogTable table;
    private final String column;
    private final CatalogFolder folder;
    private final Metastore metastore;
    private final Map<String, Partition> known = new TreeMap<>();
    private StorageDescriptor storage = new StorageDescriptor();

    MetastorePartitions(CatalogTable table, CatalogFolder folder) {
        this.table = table;
        this.column = table.partitionColumns().get(0);
        this.folder = folder;
        this.metastore = new Metastore(table);
    }

    /** In batches, since a server may limit how many partitions one call gives. It does not limit their names. */
    private List<Partition> list(HiveMetaStoreClient client) throws TException {
        storage = client.getTable(table.database(), table.bareName()).getSd();
        List<String> names = client.listPartitionNames(table.database(), table.bareName(), ALL);
        List<Partition> partitions = new ArrayList<>();
        for (int from = 0, to; from < names.size(); from = to) {
            to = from + Math.min(metastore.batchSize(), names.size() - from);
            partitions.addAll(client.getPartitionsByNames(table.database(), table.bareName(), names.subList(from, to)));
        }
        return partitions;
    }

    @Override
    public Map<String, Path> locations() {
        known.clear();
        Map<String, Path> locations = new TreeMap<>();
        for (Partition partition : metastore.read(this::list)) {
            String value = partition.getValues().get(0);
            String name = Partitions.name(column, value.equals(Partitions.NULL) ? "" : value);
            if (!format(partition.getSd()).equals(format(storage))) {
                throw Failure.usage(
                        "the partition " + name + " of " + table.name()
                                + " has another SerDe than the table, or other options.",
                        "Drop it, and insert its rows again.");
            }
            known.put(name, partition);
            locations.put(name, new Path(partition.getSd().getLocation()));
        }
        return locations;
    }

    /** A partition that moves takes the table's, so its old files could not be read after an undo. */
    private Object format(StorageDescriptor stored) {
        SerDeInfo serde = stored.getSerdeInfo();
        return List.of(serde.getSerializationLib(), table.isText() ? serde.getParameters() : Map.of());
    }

    /** A new partition is added empty first, which changes no answer. */
    @Override
    public void move(Map<String, Path> targets) throws IOException {
        List<Partition> added = new ArrayList<>();
        List<Partition> moved = new ArrayList<>();
        for (Map.Entry<String, Path> target : targets.entrySet()) {
            if (!known.containsKey(target.getKey())) {
                added.add(partition(target.getKey(), folder.empty(target.getKey())));
            }
            moved.add(partition(target.getKey(), target.getValue()));
        }
        if (!added.isEmpty()) {
            folder.watcher.before("add", table.name());
            metastore.write(client -> client.add_partitions(added));
        }
        folder.watcher.before("move", table.name());
        metastore.write(client -> {
            client.alter_partitions(table.database(), table.bareName(), moved);
            return moved;
        });
    }

    /** It has the table's present columns, and no statistics: Hive would answer a count from stale ones. */
    private Partition partition(String name, Path location) {
        Partition old = known.get(name);
        Map<String, String> parameters = new HashMap<>(old == null ? Map.of() : old.getParameters());
        parameters.keySet().removeIf(STATISTIC.asMatchPredicate());
        StorageDescriptor stored = storage.deepCopy();
        stored.setLocation(location.toString());
        int created = old == null ? (int) Instant.now().getEpochSecond() : old.getCreateTime();
        return new Partition(values(name), table.database(), table.bareName(), created, 0, stored, parameters);
    }

    private static List<String> values(String name) {
        return List.of(Partitions.value(name).isEmpty() ? Partitions.NULL : Partitions.value(name));
    }

    @Override
    public void drop(String name) throws IOException {
        folder.watcher.before("drop", name);
        metastore.write(client -> client.dropPartition(table.database(), table.bareName(), values(name), false));
        known.remove(name);
    }
}
