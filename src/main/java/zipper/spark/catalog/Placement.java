package zipper.spark.catalog;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import zipper.machine.Host;

/** Where the catalog says that a table's parts lie. A table without partitions has one, whose name is empty. */
interface Placement {
    /** Asks the catalog, and gives each part's folder by its name. */
    Map<String, Path> locations() throws IOException;

    /** Points these parts at these folders, all or none. */
    void move(Map<String, Path> targets) throws IOException;

    /** Takes a partition out of the catalog, and leaves its folder. */
    void drop(String name) throws IOException;

    /** The table is its own part. */
    record Whole(CatalogTable table, Host.Watcher watcher) implements Placement {
        @Override
        public Map<String, Path> locations() throws IOException {
            table.describe();
            return Map.of("", new Path(table.location()));
        }

        @Override
        public void move(Map<String, Path> targets) throws IOException {
            String location = requireNonNull(targets.get("")).toString();
            watcher.before("move", location);
            table.moveTo(location);
        }

        @Override
        public void drop(String name) {
            throw new IllegalArgumentException("a whole table is never dropped");
        }
    }
}
