package zipper.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;
import zipper.Shell;

/** Where Spark, Hive, Impala and Hadoop disagree, a table is right or the change is refused. */
class SparkSurroundingsTest extends SparkCase {
    private static final String COLUMNS = "(id INT, v STRING, " + DATES + ") ";

    @Test
    void aCorruptFileIsNeverSkipped() throws IOException {
        create(COLUMNS + "USING parquet");
        feed("SELECT int(id) id, 'a' v FROM range(100)");
        folder.run("merge --date", day(1));
        for (Path file : dataFiles(location())) {
            damage(file, bytes -> "x".repeat(bytes.length()));
        }
        feed("SELECT 1 id, 'b' v");
        assertThat(folder.fails(5, "merge --date", day(2))).contains("not a Parquet file");
    }

    @Test
    void rowsThatReadOtherwiseThanRecordedPublishNothing() throws IOException {
        create(COLUMNS + "STORED AS TEXTFILE");
        spark.sql("INSERT INTO " + table
                + " SELECT /*+ COALESCE(1) */ id, 'a', '2020-01-01', '9999-12-31' FROM range(3)");
        folder.run("repair");
        // Hive cuts the fields past a row's last, so this takes a row away.
        damage(dataFiles(location()).get(0), text -> text.replaceFirst("\n", "\001"));
        Path before = location();
        for (String value : List.of("a", "b")) {
            feed("SELECT 0 id, '" + value + "' v");
            assertThat(folder.fails(5, "merge --date", day(2))).contains("reads as 2 rows", "recorded 3");
        }
        assertThat(location()).isEqualTo(before);
        assertThat(folder.fails(5, "verify")).contains("recorded 3");
        folder.fails(3, "repair");
        folder.run("repair --force");
        assertThat(folder.run("merge --date", day(2))).contains("2 open of 3 rows");
    }

    @Test
    void aColumnThatHiveReadsByPositionIsNotTakenForNull() {
        spark.sql("SELECT 1 id, 'kept' old_name, '2020-01-01' link_start_date, '9999-12-31' link_end_date")
                .write()
                .parquet(path.resolve("t").toString());
        create(COLUMNS + "STORED AS PARQUET LOCATION '" + path.resolve("t")
                + "' TBLPROPERTIES ('parquet.column.index.access' = 'true')");
        assertThat(folder.fails(2, "repair")).contains("old_name", "NULL");
    }

    private String input(String definition) {
        spark.sql("CREATE TABLE " + table + "_in (id INT, v STRING) " + definition);
        return "merge --date 2020-01-01 --input " + table + "_in";
    }

    @Test
    void aViewWithNoRowsIsNotThereYet() {
        create(COLUMNS + "USING parquet");
        feed("id,v", List.of());
        assertThat(folder.fails(4, "merge --date", day(1))).contains("--expect-rows 0");
        folder.run("merge --expect-rows 0 --date", day(1));
        folder.run("merge --date", day(1));
    }

    @Test
    void aTransactionalInputIsRefused() {
        create(COLUMNS + "USING parquet");
        String merge = input("CLUSTERED BY (id) INTO 1 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional' = 'true')");
        assertThat(folder.fails(2, merge)).contains("transactional");
    }

    @Test
    void theTablesBehindAViewAreCheckedToo() {
        create(COLUMNS + "USING parquet");
        input("STORED AS TEXTFILE TBLPROPERTIES ('skip.header.line.count' = '1')");
        spark.sql("CREATE VIEW " + table + "_view AS SELECT * FROM " + table + "_in");
        feed("SELECT 1 id, 'a' v WHERE 1 NOT IN (SELECT id FROM " + table + "_view)");
        assertThat(folder.fails(2, "merge --date", day(1))).contains(table + "_in has header");
        spark.sql("ALTER TABLE " + table + "_in UNSET TBLPROPERTIES ('skip.header.line.count')");
        assertThat(folder.run("merge --date", day(1))).contains("1 added");
    }

    @Test
    void anInputPartitionWhoseFolderIsGoneIsNotThere() throws IOException {
        create(COLUMNS + "USING parquet", "input-where = \"d = '{date}'\"");
        String merge = input("STORED AS ORC PARTITIONED BY (d STRING, h INT) LOCATION '" + path.resolve("in") + "'");
        spark.sql("INSERT INTO " + table + "_in PARTITION (d = '2020-01-01', h = 1) VALUES (1, 'a')");
        spark.sql("INSERT INTO " + table + "_in PARTITION (d = '2020-01-01', h = 2) VALUES (2, 'a')");
        FileUtils.deleteDirectory(path.resolve("in/d=2020-01-01/h=2").toFile());
        assertThat(folder.fails(4, merge)).contains("h=2", "gone");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ORC", "TEXTFILE"})
    void anInputInSubfoldersIsReadOrRefused(String storage) {
        create(COLUMNS + "USING parquet");
        spark.sql("SELECT 1 id, 'a' v")
                .write()
                .format(storage.equals("ORC") ? "orc" : "csv")
                .option("sep", "\001")
                .save(path.resolve("in/HIVE_UNION_SUBDIR_1").toString());
        String merge = input("STORED AS " + storage + " LOCATION '" + path.resolve("in") + "'");
        if (storage.equals("ORC")) {
            assertThat(folder.fails(3, merge))
                    .contains("HIVE_UNION_SUBDIR_1", "spark.sql.hive.convertMetastoreOrc=false");
            spark.sparkContext().conf().set("spark.sql.hive.convertMetastoreOrc", "false");
        }
        try {
            assertThat(folder.run(merge)).contains("1 added");
        } finally {
            spark.sparkContext().conf().remove("spark.sql.hive.convertMetastoreOrc");
        }
    }

    @Test
    void aDamagedInputAndABrokenViewAreNoMatterForARetry() {
        create(COLUMNS + "USING parquet");
        folder.write("in/part-0", "no Parquet");
        String merge = input("USING parquet LOCATION '" + path.resolve("in") + "'");
        assertThat(folder.fails(3, merge)).contains("cannot read the input");
        feed("SELECT * FROM " + table + "_in");
        spark.sql("DROP TABLE " + table + "_in");
        folder.fails(2, "merge --date", day(1));
    }

    @Test
    void parquetIsWrittenAsHiveAndImpalaReadIt() throws IOException {
        create("(id INT, price DECIMAL(6,2), born DATE, " + DATES + ") USING parquet");
        feed("SELECT 1 id, 1.5 price, DATE'0001-01-01' born UNION ALL SELECT 2, 1, DATE'1582-10-10'");
        folder.run("merge --date", day(1));
        assertThat(folder.run("asof --date", day(1))).contains("1,1.50,0001-01-01", "2,1.00,1582-10-10");
        var file = HadoopInputFile.fromPath(
                new org.apache.hadoop.fs.Path(dataFiles(location()).get(0).toString()),
                spark.sparkContext().hadoopConfiguration());
        try (ParquetFileReader reader = ParquetFileReader.open(file)) {
            assertThat(reader.getFileMetaData().getSchema().toString()).contains("fixed_len_byte_array(3) price");
        }
        assertThat(new Folder(location()).files().keySet())
                .as("Impala reads subfolders")
                .noneMatch(name -> name.contains("/"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "PARTITIONED BY (dt STRING)"})
    void newFoldersAndTheLockKeepWhoMayUseTheTable(String partitioning) throws IOException {
        create(
                COLUMNS + "STORED AS ORC " + partitioning + " LOCATION '" + path.resolve("t") + "'",
                partitioning.isEmpty() ? "" : "partition-column = 'dt'");
        spark.sql("INSERT INTO " + table + (partitioning.isEmpty() ? "" : " PARTITION (dt = '9999-12-31')")
                + " VALUES (1, 'a', '2020-01-01', '9999-12-31')");
        Shell shell = new Shell(path);
        boolean lists = shell.run("command -v setfacl || true").contains("setfacl");
        shell.run("chmod -R ug+rwX,o= t; chgrp -R \"$(id -G | sed 's/^0$/7/; s/.* //')\" t"
                + (lists ? "; setfacl -R -m u:4321:rX t" : ""));
        String show = (lists ? "getfacl -cnp \"$f\"; " : "") + "stat -c '%a %g' \"$f\"";
        Supplier<String> access = () -> Uncheck.get(() -> {
            Path rows = partitioning.isEmpty() ? location() : partitions().get(Folder.OPEN);
            return shell.run("for f in '" + rows + "' '" + dataFiles(rows).get(0) + "'; do " + show + "; done");
        });
        String before = access.get();
        feed("SELECT 1 id, 'b' v");
        folder.run("merge --date", day(2));
        assertThat(access.get()).isEqualTo(before);
        assertThat(shell.run("find . -name lock -printf %m")).isEqualTo("660");
    }

    @Test
    void storedKeysStillMatchInAnotherTimeZone() {
        create("(id TIMESTAMP, v STRING, " + DATES + ") USING parquet");
        for (int day : new int[] {1, 3}) {
            feed("SELECT TIMESTAMP'2019-06-01 12:00:00Z' id, 'a' v");
            folder.run("merge --date", day(day));
        }
        feed("SELECT TIMESTAMP'2019-06-01 12:00:00Z' id, 'late' v");
        spark.sparkContext().conf().set("spark.sql.session.timeZone", "Asia/Shanghai");
        try {
            folder.run("merge --amend --date", day(2));
        } finally {
            spark.sparkContext().conf().set("spark.sql.session.timeZone", "America/New_York");
        }
        assertThat(briefRows())
                .map(row -> row.replaceFirst("[^,]*,", ""))
                .containsExactly("a,1,1", "a,3,-", "late,2,2");
    }

    @Test
    void hiveTextTakesOneByteOfItsDelimiter() {
        create(COLUMNS + "ROW FORMAT DELIMITED FIELDS TERMINATED BY '¦' STORED AS TEXTFILE");
        // The last byte of this character is the delimiter's.
        feed("SELECT 1 id, '学' v");
        assertThat(folder.fails(3, "merge --date", day(1))).contains("delimiter");
        feed("SELECT 1 id, '茶' v");
        folder.run("merge --date", day(1));
        assertThat(briefRows()).containsExactly("1,茶,1,-");
    }

    @Test
    void aStatusThatReadsAsNullIsRefused() {
        create("(id INT, " + DATES + ", s STRING) STORED AS TEXTFILE", "status-column = 's'", "status-open = '\\N'");
        assertThat(folder.fails(2, "repair")).contains("cannot hold");
    }

    @Test
    void aHiddenPropertyIsNeverTakenForItsValue() {
        create(COLUMNS + "STORED AS TEXTFILE TBLPROPERTIES ('api.token' = 'abc')");
        feed("SELECT 1 id, string(NULL) v");
        folder.run("merge --table spark_catalog." + table, "--date", day(1));
        spark.sql("ALTER TABLE " + table + " SET TBLPROPERTIES ('serialization.null.format' = 'no token')");
        assertThat(folder.fails(2, "repair")).contains("serialization.null.format", "spark.redaction.regex");
    }

    @ParameterizedTest
    @CsvSource({"table_type,Iceberg", "_delta_log,Delta", ".hoodie,Hudi"})
    void anotherTableFormatIsRefusedByName(String mark, String name) {
        folder.write("t/" + mark + "/x", "");
        create(COLUMNS + "STORED AS PARQUET LOCATION '" + path.resolve("t") + "' TBLPROPERTIES ('" + mark
                + "' = 'ICEBERG')");
        assertThat(folder.fails(2, "verify")).contains(name);
    }

    @ParameterizedTest
    @CsvSource({"hudi,Hudi", "paimon,Paimon"})
    void soIsOneWhoseLibraryIsMissing(String provider, String name) throws Exception {
        create(COLUMNS + "USING parquet");
        HiveMetaStoreClient client =
                new HiveMetaStoreClient(new HiveConf(spark.sparkContext().hadoopConfiguration(), HiveConf.class));
        var stored = client.getTable("default", table);
        stored.putToParameters("spark.sql.sources.provider", provider);
        client.alter_table("default", table, stored);
        client.close();
        assertThat(folder.fails(2, "verify")).contains(name);
    }

    @Test
    void timestampsInHiveTextNeedTheZoneOfTheExecutors() {
        create("(id INT, v TIMESTAMP, " + DATES + ") STORED AS TEXTFILE");
        feed("SELECT 1 id, '9999-12-31 23:59:59' v");
        assertThat(folder.fails(2, "merge --time-zone=-11:30 --date", day(1))).contains("TZ=");

        feed("SELECT 1 id, '9999-12-31 23:59:59-13:00' v");
        assertThat(folder.fails(3, "merge --date", day(1))).contains("year 9999");
        feed("SELECT 1 id, '9999-12-31 23:59:59' v");
        folder.run("merge --date", day(1), "--time-zone", ZoneId.systemDefault());
        assertThat(folder.run("asof --time-zone", ZoneId.systemDefault())).contains("1,9999-12-31 23:59:59");
    }
}
