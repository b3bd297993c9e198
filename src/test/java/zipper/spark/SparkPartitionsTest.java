package zipper.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;
import zipper.rows.Partitions;

/** Catalog tables that are partitioned by their end date. */
class SparkPartitionsTest extends SparkCase {
    private static final String BY_DT = "partition-column = 'dt'";
    private static final String COLUMNS = "(id INT, v STRING, " + DATES + ") ";

    private void night(int day, String... rows) {
        feed("id,v", Stream.of(rows).map(row -> List.of(row.split(",", -1))).toList());
        folder.run("merge --date", day(day));
    }

    @ParameterizedTest
    @CsvSource({"STORED AS TEXTFILE,true", "STORED AS ORC,false", "USING parquet,true"})
    void aNightWritesTwoPartitionsAndGoesBack(String storage, boolean external) throws IOException {
        create(
                COLUMNS + storage + " PARTITIONED BY (dt STRING)"
                        + (external ? " LOCATION '" + path.resolve("t") + "'" : ""),
                BY_DT);
        spark.sql(
                "INSERT INTO " + table + " PARTITION (dt = '2020-01-01') VALUES (1, 'a', '2020-01-01', '2020-01-01')");
        spark.sql(
                "INSERT INTO " + table
                        + " PARTITION (dt = '9999-12-31') VALUES (1, 'b', '2020-01-02', '9999-12-31'), (2, 'a', '2020-01-01', '9999-12-31')");
        List<String> first = briefRows();
        Path oldest = partitions().get(day(1));
        Map<String, String> files = new Folder(oldest).files();

        night(3, "1,c", "3,a");
        List<String> merged = List.of("1,a,1,1,1", "1,b,2,2,2", "1,c,3,-,-", "2,a,1,-,-", "3,a,3,-,-");
        assertThat(briefRows()).isEqualTo(merged);
        folder.run("rollback --to", day(2));
        assertThat(briefRows()).isEqualTo(first);
        assertThat(partitions()).containsOnlyKeys(day(1), Folder.OPEN).containsEntry(day(1), oldest);
        folder.run("undo");
        spark.sql("MSCK REPAIR TABLE " + table);
        assertThat(briefRows()).isEqualTo(merged);
        assertThat(new Folder(oldest).files()).isEqualTo(files);

        night(4, "2,b");
        night(5, "2,c");
        folder.run("verify");
        // Three closed partitions that zipper wrote, and the open one twice.
        assertThat(new Folder(location().resolve("_zipper"))
                        .files().keySet().stream()
                                .filter(name -> name.contains("="))
                                .map(name -> Path.of(name).getParent())
                                .distinct())
                .hasSize(5);
        assertThat(Files.exists(location().resolve("dt=9999-12-31"))).isEqualTo(external);
    }

    @Test
    void aNightAndAQuestionOpenNoOlderPartition() throws IOException {
        create(COLUMNS + "USING parquet PARTITIONED BY (dt DATE)", BY_DT);
        night(1, "1,a");
        night(2, "1,b");
        for (Path file : dataFiles(partitions().get(day(1)))) {
            damage(file, bytes -> "x".repeat(bytes.length()));
        }
        night(3, "1,c");
        assertThat(folder.run("asof --date", day(2))).isEqualTo("id,v\n1,b\n");
        assertThat(folder.fails(5, "verify")).contains("not a Parquet file");
    }

    @ParameterizedTest
    @CsvSource({
        "'(id INT, v STRING, link_start_date STRING) STORED AS TEXTFILE PARTITIONED BY (link_end_date STRING)',link_end_date,yyyy/MM:dd,'',2020/01:01",
        "'(id INT, v STRING, " + DATES + ") STORED AS ORC PARTITIONED BY (dt INT)',DT,yyyyMMdd,99991231,20200101",
        "'(id INT, v STRING, " + DATES + ") USING orc PARTITIONED BY (Dt STRING)',dt,yyyy-MM-dd,'',2020-01-01"
    })
    void aPartitionIsNamedAsTheTableWritesItsEnd(
            String definition, String column, String format, String openEnd, String closed) {
        create(
                definition,
                "partition-column = '" + column + "'",
                "date-format = '" + format + "'",
                "open-end = '" + openEnd + "'");
        night(1, "1,a", "2,a");
        night(2, "1,b");
        assertThat(spark.sql("SHOW PARTITIONS " + table).collectAsList())
                .extracting(row -> Partitions.value(row.getString(0)))
                .containsExactlyInAnyOrder(closed, openEnd);
        assertThat(folder.run("history 1"))
                .contains("1,a," + closed + "," + closed + "\n")
                .endsWith("," + openEnd + "\n");
        folder.run("verify");
    }

    @Test
    void aRowInTheWrongPartitionIsMovedAndAnOutsideChangeIsNamed() {
        create(COLUMNS + "STORED AS ORC PARTITIONED BY (dt STRING)", BY_DT);
        spark.sql(
                "INSERT INTO " + table
                        + " PARTITION (dt = 'junk') VALUES (1, 'a', '2020-01-01', '9999-12-31'), (2, 'a', '2020-01-01', '2020-01-02')");
        assertThat(folder.attempt("verify").out()).contains("wrong partition,id=1", "wrong partition,id=2");
        String report = folder.run("repair --dry-run");
        assertThat(folder.run("repair")).isEqualTo(report);
        assertThat(briefRows()).containsExactly("1,a,1,-,-", "2,a,1,2,2");
        assertThat(partitions()).containsOnlyKeys(day(2), Folder.OPEN);

        spark.sql(
                "INSERT INTO " + table + " PARTITION (dt = '2020-01-02') VALUES (3, 'a', '2020-01-01', '2020-01-02')");
        assertThat(folder.fails(5, "rollback --to", day(1))).contains("dt=2020-01-02 was altered");
    }

    @Test
    void aDryBackfillGivesTheSameReportsAndARenamedTableGoesOn() {
        create(COLUMNS + "STORED AS ORC PARTITIONED BY (dt STRING)", BY_DT);
        feed(
                "SELECT * FROM VALUES (1, 'a', '2020-01-01'), (1, 'b', '2020-01-02'), (1, 'c', '2020-01-03') AS v(id, v, d)");
        String backfill = "backfill --from 2020-01-01 --to 2020-01-03 --exclude d --input-where d='{date}'";
        String report = folder.run(backfill, "--dry-run");
        assertThat(folder.run(backfill)).isEqualTo(report).hasLineCount(3);

        spark.sql("ALTER TABLE " + table + " RENAME TO " + table + "_renamed");
        table += "_renamed";
        folder.run("undo --table", table);
        assertThat(briefRows()).containsExactly("1,a,1,1,1", "1,b,2,-,-");
    }

    private void createExternal() {
        create(COLUMNS + "STORED AS ORC PARTITIONED BY (dt STRING) LOCATION '" + path.resolve("t") + "'", BY_DT);
    }

    /** As Hive's MSCK does, it leaves the files. */
    private void drop(String value) {
        spark.sql("ALTER TABLE " + table + " DROP PARTITION (dt = '" + value + "')");
    }

    @Test
    void aTableWhosePartitionsHiveDiscoversIsReadAndNotWritten() {
        createExternal();
        night(1, "1,a");
        spark.sql("ALTER TABLE " + table + " SET TBLPROPERTIES ('discover.partitions' = 'TRUE')");
        assertThat(folder.fails(2, "merge --date", day(2))).contains("'discover.partitions' = 'false'");
        assertThat(folder.run("asof")).isEqualTo("id,v\n1,a\n");
        spark.sql("ALTER TABLE " + table + " SET TBLPROPERTIES ('discover.partitions' = 'false')");
        night(2, "1,b");
    }

    @Test
    void repairAddsDroppedPartitionsBackAndKeepsTheLedger() throws IOException {
        createExternal();
        night(1, "1,a");
        night(2, "1,b");
        List<String> whole = rows();
        Map<String, Path> places = partitions();
        Map<String, String> files = folder.files();
        places.keySet().forEach(this::drop);
        assertThat(folder.fails(5, "merge --date", day(3))).contains("dt=2020-01-01 is missing", "repair");
        assertThat(folder.fails(5, "repair --dry-run")).contains("dt=2020-01-01, dt=9999-12-31", "adds them back");
        assertThat(partitions()).isEmpty();

        folder.watcher = (operation, name) -> {
            if (operation.equals("move") || operation.equals("drop")) {
                throw new IOException("killed");
            }
        };
        folder.fails(1, "repair");
        folder.watcher = (operation, name) -> {};
        assertThat(folder.run("repair")).contains("2 faults mended, 0 rows removed");
        assertThat(rows()).isEqualTo(whole);
        assertThat(partitions()).isEqualTo(places);
        assertThat(folder.files()).isEqualTo(files);
        folder.run("undo");
        folder.run("redo");

        places.keySet().forEach(this::drop);
        Files.delete(dataFiles(places.get(day(1))).get(0));
        assertThat(folder.fails(3, "repair")).contains("files of dt=9999-12-31", "dt=2020-01-01 is missing");
        assertThat(partitions()).isEmpty();
        folder.run("repair --force");
        assertThat(briefRows()).containsExactly("1,b,2,-,-");
    }

    @Test
    void repairDoesNotAcceptReplacedRowsThatMsckBringsBack() throws IOException {
        createExternal();
        spark.sql(
                "INSERT INTO " + table + " PARTITION (dt = '9999-12-31') VALUES (1, 'a', '2020-01-01', '9999-12-31')");
        night(2, "2,a");
        night(3, "3,a");
        List<String> whole = rows();
        drop(Folder.OPEN);
        spark.sql("MSCK REPAIR TABLE " + table);
        assertThat(folder.fails(3, "repair")).contains("gained dt=9999-12-31", "MSCK");

        drop(Folder.OPEN);
        Files.move(path.resolve("t/dt=9999-12-31"), path.resolve("away"));
        folder.run("repair");
        assertThat(rows()).isEqualTo(whole);

        // New rows are someone's own doing.
        spark.sql(
                "INSERT INTO " + table + " PARTITION (dt = '2020-01-01') VALUES (4, 'a', '2020-01-01', '2020-01-01')");
        assertThat(folder.run("repair")).contains("3 open of 4 rows");
    }

    @Test
    void eraseNamesAFolderThatAPartitionWasMovedFrom() {
        createExternal();
        night(1, "1,a", "2,a");
        night(2, "1,b");
        Path left = partitions().get(Folder.OPEN);
        drop(Folder.OPEN);
        spark.sql(
                "INSERT INTO " + table
                        + " PARTITION (dt = '9999-12-31') VALUES (1, 'c', '2020-01-02', '9999-12-31'), (2, 'a', '2020-01-01', '9999-12-31')");
        folder.run("repair");
        assertThat(folder.warnings("erase 2 --force")).contains(left.toString());
    }

    @Test
    void anyOtherPartitioningIsRefused() {
        create(COLUMNS + "STORED AS ORC PARTITIONED BY (dt STRING, region STRING)");
        assertThat(folder.fails(2, "verify")).contains("partitioned by dt", "partition-column is not set");
        assertThat(folder.fails(2, "verify --partition-column dt")).contains("region");
        table += "_mixed";
        create(COLUMNS + "STORED AS ORC PARTITIONED BY (dt STRING)", BY_DT);
        spark.sql("ALTER TABLE " + table + " ADD PARTITION (dt = '2020-01-01')");
        spark.sql("ALTER TABLE " + table
                + " PARTITION (dt = '2020-01-01') SET SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'");
        assertThat(folder.fails(2, "verify")).contains("dt=2020-01-01", "SerDe");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TIMESTAMP", "STRING"})
    void aTableByTheSecondIsPartitionedByItsEndsDay(String type) {
        create(
                "(id INT, v STRING, link_start_date " + type + ", link_end_date " + type
                        + ") STORED AS ORC PARTITIONED BY (dt STRING)",
                BY_DT,
                "date-format = 'yyyy-MM-dd HH:mm:ss'",
                "time-zone = 'America/New_York'");
        for (String time : List.of("2020-01-01T09:00", "2020-01-01T19:00:00Z", "2020-01-02")) {
            feed("SELECT 1 id, '" + time.length() + "' v");
            folder.run("merge --date", time);
        }
        assertThat(folder.run("history 1")).endsWith("""
      1,16,2020-01-01 09:00:00,2020-01-01 13:59:59
      1,20,2020-01-01 14:00:00,2020-01-01 23:59:59
      1,10,2020-01-02 00:00:00,9999-12-31 23:59:59
      """);
        assertThat(partitions()).containsOnlyKeys(day(1), Folder.OPEN);
        folder.run("revert --date 2020-01-01T14:00");
        folder.run("rollback --to 2020-01-01");
        assertThat(rows()).singleElement().asString().contains("1,16,2020-01-01", "9999-12-31");
        assertThat(folder.attempt("merge --date 2020-03-08T02:30").code())
                .as("an hour that the clocks skip")
                .isEqualTo(type.equals("STRING") ? 0 : 3);
        folder.run("verify");
    }
}
