package zipper.spark;

import static zipper.spark.SparkCase.spark;
import static zipper.suite.Bounds.END;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.spark.sql.delta.DeltaLog;
import zipper.Folder;
import zipper.spark.catalog.Lake;
import zipper.suite.Design;

/** An Iceberg or Delta table that lies in the folder. Every other one is merged on read, and some are partitioned by their end. */
final class LakeFixture extends CatalogFixture {
    private static int tables;

    private final Lake lake;
    private Folder folder;

    LakeFixture(Lake lake) {
        this.lake = lake;
    }

    /** Creates a table in that folder's subfolder t, and gives its name. {@code rest} may have PARTITIONED BY. */
    static String create(Lake lake, Path place, String columns, String rest, boolean mergesOnRead) {
        String name = "lake" + tables++;
        if (lake == Lake.DELTA) {
            spark.sql("CREATE TABLE " + name + " (" + columns + ") USING delta " + rest + " LOCATION '"
                    + place.resolve("t") + "' TBLPROPERTIES ('delta.enableDeletionVectors' = '" + mergesOnRead + "')");
            return name;
        }
        Uncheck.run(() -> Files.createSymbolicLink(SparkCase.icebergs.resolve(name), place));
        spark.sql("CREATE TABLE lake." + name + ".t (" + columns + ") USING iceberg " + rest
                + " TBLPROPERTIES ('write.merge.mode' = '" + (mergesOnRead ? "merge-on-read" : "copy-on-write") + "')");
        return "lake." + name + ".t";
    }

    @Override
    public void create(Folder folder, Design design) {
        Uncheck.run(SparkCase::start);
        this.folder = folder;
        table = create(
                lake,
                folder.path,
                design.columns().stream()
                        .map(column -> definition(column, false))
                        .collect(Collectors.joining(", ")),
                design.variant() % 4 == 1 || design.variant() % 4 == 2 ? "PARTITIONED BY (" + END + ")" : "",
                design.variant() % 2 == 1);
        configure(folder, design, "time-zone = 'America/New_York'");
    }

    @Override
    public Runnable save() {
        Runnable files = folder.save();
        return () -> {
            files.run();
            DeltaLog.clearCache();
        };
    }

    /** The ledger's folder, and what zipper has added to the table's history. The format deletes its own orphans. */
    @Override
    public List<String> inventory() {
        Stream<String> history;
        if (lake == Lake.DELTA) {
            history = folder.names().stream().filter(name -> name.matches("t/_delta_log/\\d+\\.json"));
        } else {
            Table loaded = new HadoopTables().load(folder.path.resolve("t").toString());
            history = Stream.concat(
                    loaded.refs().keySet().stream(), Stream.of(loaded.history().size() + " commits"));
        }
        return Stream.concat(history, folder.names().stream().filter(name -> name.matches("t/_zipper/[^./][^/]*")))
                .map(name -> name.replaceFirst("(erased-\\d+)-.*", "$1"))
                .sorted()
                .toList();
    }
}
