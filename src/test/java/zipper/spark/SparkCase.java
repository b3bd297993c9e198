package zipper.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import zipper.Folder;
import zipper.rows.Partitions;
import zipper.spark.catalog.CatalogTable;

/** The command line against a Spark and a Hive metastore inside this JVM. */
@Tag("slow")
@Tag("spark")
abstract class SparkCase {
    static final String DATES = "link_start_date STRING, link_end_date STRING";

    static SparkSession spark;

    /** Where the Iceberg catalog named lake keeps its tables. */
    static Path icebergs;

    private static int tables;

    @TempDir
    Path path;

    Folder folder;
    String table;

    @BeforeAll
    static void start() throws IOException {
        if (spark != null) {
            return;
        }
        // One Spark serves every subclass, so its folder must outlive each.
        Path warehouse = Files.createTempDirectory(Path.of("target"), "spark").toAbsolutePath();
        System.setProperty(
                "derby.stream.error.file", warehouse.resolve("derby.log").toString());
        // Hive starts anew at each turn between two clients whose settings differ, as they would through spark.hadoop.
        System.setProperty("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
        System.setProperty("hive.metastore.schema.verification", "false");
        System.setProperty("datanucleus.schema.autoCreateAll", "true");
        icebergs = Files.createDirectory(warehouse.resolve("icebergs"));
        spark = SparkSession.builder()
                .master("local[2]")
                .enableHiveSupport()
                .config(
                        "spark.sql.warehouse.dir",
                        warehouse.resolve("it's here").toString())
                .config("spark.sql.codegen.cache.maxEntries", 2000)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.sql.ui.explainMode", "simple")
                .config("spark.sql.shuffle.partitions", 2)
                .config(
                        "spark.sql.extensions",
                        "io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
                .config("spark.sql.catalog.lake.type", "hadoop")
                .config("spark.sql.catalog.lake.warehouse", icebergs.toString())
                .config("spark.databricks.delta.snapshotPartitions", 1)
                .config("spark.sql.sources.parallelPartitionDiscovery.parallelism", 2)
                // As some clusters have it.
                .config("spark.sql.files.ignoreCorruptFiles", true)
                .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MILLIS")
                .config("spark.sql.session.timeZone", "America/New_York")
                .getOrCreate();
        spark.sparkContext().setLogLevel("OFF");
    }

    @BeforeEach
    void name() {
        folder = new Folder(path);
        table = "t" + tables++;
    }

    void create(String definition, String... settings) {
        spark.sql("CREATE TABLE " + table + " " + definition);
        folder.configure(
                "engine = 'spark'", "table = 'default." + table + "'", "input = 'feed'", String.join("\n", settings));
    }

    /** The input is a view, which is much quicker to replace than a table. */
    static void feed(String query) {
        spark.sql("CREATE OR REPLACE VIEW feed AS " + query);
    }

    static void feed(String columns, List<List<String>> rows) {
        feed(select(List.of(columns.split(",", -1)), rows));
    }

    /** A query that gives these rows as text. */
    static String select(List<String> columns, List<List<String>> rows) {
        String values = (rows.isEmpty() ? List.of(columns) : rows)
                .stream()
                        .map(row -> row.stream()
                                .map(value -> value == null ? "string(NULL)" : "'" + value + "'")
                                .collect(Collectors.joining(",", "(", ")")))
                        .collect(Collectors.joining(","));
        return "SELECT * FROM VALUES " + values + " AS v(" + String.join(",", columns) + ")"
                + (rows.isEmpty() ? " WHERE false" : "");
    }

    List<String> rows() {
        spark.catalog().refreshTable(table);
        return spark.table(table).collectAsList().stream()
                .map(row -> row.mkString(","))
                .sorted()
                .toList();
    }

    List<String> briefRows() {
        return rows().stream().map(Folder::brief).toList();
    }

    Path location() throws IOException {
        CatalogTable described = new CatalogTable(spark, table);
        described.describe();
        return Path.of(described.location().replaceFirst("^file:", ""));
    }

    /** Each partition's folder, as plain SQL shows it. */
    Map<String, Path> partitions() {
        Map<String, Path> folders = new TreeMap<>();
        for (var row : spark.sql("SHOW PARTITIONS " + table).collectAsList()) {
            String spec = row.getString(0).replaceFirst("=.*", "") + " = '"
                    + Partitions.value(row.getString(0)).replaceFirst("^$", Partitions.NULL) + "'";
            String location =
                    spark.sql("DESCRIBE EXTENDED " + table + " PARTITION (" + spec + ")").collectAsList().stream()
                            .filter(line -> line.getString(0).equals("Location"))
                            .findFirst()
                            .orElseThrow()
                            .getString(1);
            folders.put(
                    Partitions.value(row.getString(0)),
                    Path.of(location.replaceFirst("^file:", "").replace("%20", " ")));
        }
        return folders;
    }

    static List<Path> dataFiles(Path folder) {
        return Stream.of(folder.toFile().list())
                .filter(name -> !Partitions.isHidden(name))
                .sorted()
                .map(folder::resolve)
                .toList();
    }

    /** Replaces a file's bytes, and keeps its size and time, as a bad disk would. */
    static void damage(Path file, UnaryOperator<String> change) throws IOException {
        FileTime time = Files.getLastModifiedTime(file);
        Files.writeString(file, change.apply(Files.readString(file, ISO_8859_1)), ISO_8859_1);
        Files.setLastModifiedTime(file, time);
        Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
    }
}
