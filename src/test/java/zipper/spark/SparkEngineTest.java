package zipper.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;

/** The rules and the types of columns. */
class SparkEngineTest extends SparkCase {
    @Test
    void theOrdersSampleGivesTheClassicRowsAndGoesBack() throws IOException {
        Stream.of(Files.readString(Path.of("samples/hive/orders.sql")).split(";\n", 0))
                .forEach(spark::sql);
        table = "wedw_tmp.tmp_orders_dz";
        folder.copy(Path.of("samples/hive"));
        Folder local = new Folder(path.resolve("local")).copy(Path.of("samples/orders"));
        for (String command : List.of(
                "backfill --from 2015-08-20 --to 2015-08-23", "merge --date 2015-08-21", "rollback --to 2015-08-20")) {
            assertThat(folder.run(command)).isEqualTo(local.run(command));
            assertThat(rows())
                    .isEqualTo(local.read("orders.csv").lines().skip(1).sorted().toList());
        }
        assertThat(folder.fails(4, "merge --date 2015-08-22")).contains("no partition where dt = '2015-08-22'");
        folder.fails(4, "merge --date 2015-08-22 --input-where", Path.of("dt = '{date}' AND orderid > 0"));
        Path none = Path.of("dt = '{date}' AND orderid < 0");
        assertThat(folder.fails(4, "merge --date 2015-08-21 --input-where", none))
                .contains("empty-selection");
        assertThat(folder.run("merge --date 2015-08-21 --expect-rows 0 --input-where", none))
                .contains("0 added");
        folder.fails(2, "merge --date 2015-08-22 --input-where", Path.of("dt = '{date}' AND"));
        assertThat(folder.fails(2, "merge --date 2015-08-21 --input-where nope=1"))
                .contains("input-where");
    }

    /** The suite's law runs on Parquet and ORC, so this takes the third format. */
    @Test
    void bothEnginesGiveTheSameReportsAnswersAndExitCodes() {
        String rules = "delete-when = 'op=D'\nlatest-by = 'seq'\nexclude = ['seq']\ntrim = true";
        create("(id STRING, v STRING, " + DATES + ") STORED AS TEXTFILE", rules);
        Folder local = new Folder(path.resolve("local")).configure("input = 'in.csv'", rules);
        String script = """
                merge --date 2020-01-01 < 1,a,1,I 2,a,1,I 3,a,1,I
                merge --date 2020-01-03 --json < 1,b,10,U 1,c,9,U 2,a,1,D 3,a,1,U
                merge --date 2020-01-03 < 3,a,1,U 2,a,1,D 1,b,1,U
                merge --date 2020-01-03 < 1,b,1,U
                merge --date 2020-01-04 < 1,x,1,U 1,y,1,U
                merge --date 2020-01-04 < ,x,1,U
                merge --date 2020-01-04 --mode snapshot --dry-run < 4,a,1,I
                merge --date 2020-01-02 --amend < 3,late,1,U
                diff --from 2020-01-01 --to 2020-01-03
                history 3
                revert --date 2020-01-03
                undo
                undo
                asof --date 2020-01-02
                rollback --to 2020-01-01
                log
                """;
        for (String step : script.lines().toList()) {
            String[] parts = step.split(" < ", -1);
            if (parts.length > 1) {
                local.write("in.csv", "id,v,seq,op\n" + parts[1].replace(' ', '\n'));
                feed(
                        "id,v,seq,op",
                        Stream.of(parts[1].split(" ", -1))
                                .map(row -> List.of(row.split(",", -1)))
                                .toList());
            }
            Folder.Result expected = local.attempt(parts[0]);
            Folder.Result actual = folder.attempt(parts[0]);
            assertThat(actual.code()).as("%s: %s", step, actual.err()).isEqualTo(expected.code());
            assertThat(actual.out().replaceAll(",\"table\":.*", "").lines())
                    .as(step)
                    .containsExactlyInAnyOrderElementsOf(expected.out()
                            .replaceAll(",\"table\":.*", "")
                            .lines()
                            .toList());
            assertThat(briefRows()).as(step).containsExactlyInAnyOrderElementsOf(local.rows());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"STORED AS TEXTFILE", "STORED AS ORC", "STORED AS PARQUET"})
    void typesAndNullsAreKeptAndWhatDoesNotFitIsRefused(String storage) {
        create(
                "(id INT, amount DECIMAL(6,2), born DATE, seen TIMESTAMP, `select` VARCHAR(3), " + DATES + ") "
                        + storage,
                "open-end = ''",
                "date-columns = ['born']");
        StructType schema = spark.table(table).schema();
        feed(
                "SELECT * FROM VALUES ('1', '1.5', '2019/3/4', '2019-03-04 05:06:07.123', ''), ('2', NULL, NULL, NULL, NULL) AS v(ID, amount, born, seen, `select`)");
        folder.run("merge --date", day(1));
        feed(
                "SELECT 1L id, 1.500 amount, DATE'2019-03-04' born, TIMESTAMP'2019-03-04 05:06:07.123' seen, '' `select` UNION ALL SELECT 2, NULL, NULL, NULL, ''");
        assertThat(folder.run("merge --date", day(2))).contains("1 changed, 0 deleted, 1 unchanged");
        assertThat(Folder.brief(folder.run("history")).lines().skip(1))
                .containsExactlyInAnyOrder("1,1.50,2019-03-04,2019-03-04 05:06:07.123,,1,", "2,,,,,1,1", "2,,,,,2,");
        assertThat(spark.table(table).schema()).isEqualTo(schema);
        feed(
                "SELECT * FROM VALUES ('x', '1', NULL, NULL, ''), ('3', '1.005', NULL, NULL, ''), ('4', '1', '2019-03-04 10:00', NULL, ''), ('5', '1', NULL, 'soon', ''), ('6', '1', NULL, NULL, 'long'), ('7', '1', '3/4/2019', NULL, '') AS v(id, amount, born, seen, `select`)");
        assertThat(folder.fails(3, "merge --date", day(3))).contains("does not fit", "In all, 6 rows");
    }

    @Test
    void aTextTableKeepsItsDelimiterAndNullMarker() throws IOException {
        create(
                "(id STRING, v STRING, " + DATES
                        + ") ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS TEXTFILE TBLPROPERTIES ('serialization.null.format' = 'nil', 'team' = 'it\\'s')");
        feed("SELECT '1' id, cast(NULL AS STRING) v");
        folder.run("merge --date", day(1));
        assertThat(new Folder(location()).files()).containsValue("1,nil,2020-01-01,9999-12-31\n");
        assertThat(spark.sql("SHOW TBLPROPERTIES " + table + " ('team')")
                        .first()
                        .getString(1))
                .isEqualTo("it's");
        feed("SELECT * FROM VALUES ('2', 'nil'), ('3', 'a,b'), ('4', 'a\\nb') AS v(id, v)");
        assertThat(folder.fails(3, "merge --date", day(2))).contains("id=2", "NULL marker", "delimiter", "line break");
    }

    @Test
    void nestedValuesAreComparedExactlyAndNeverCast() {
        create("(id CHAR(3), at ARRAY<TIMESTAMP>, " + DATES + ") USING parquet");
        for (int day = 1; day <= 2; day++) {
            feed("SELECT 'a' id, array(TIMESTAMP'2019-01-01 00:00:00.00000" + day + "') at");
            folder.run("merge --date", day(day), "--table spark_catalog.default." + table);
        }
        assertThat(folder.run("history a")).hasLineCount(3);

        feed("SELECT 'a' id, array('soon') at");
        assertThat(folder.fails(3, "merge --date", day(3))).contains("at is ARRAY<STRING>");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(id INT, link_start_date CHAR(12), link_end_date STRING) USING parquet",
                "(id INT, link_start_date STRING, link_end_date VARCHAR(8)) USING parquet",
                "(id INT, " + DATES + ") ROW FORMAT DELIMITED FIELDS TERMINATED BY '-'",
                "(id INT, tags ARRAY<STRING>, " + DATES + ") STORED AS TEXTFILE",
                "(id INT, " + DATES + ") STORED AS TEXTFILE TBLPROPERTIES ('skip.header.line.count' = '1')"
            })
    void aTableThatWouldGarbleItsRowsIsRefused(String definition) {
        create(definition);

        assertThat(folder.fails(2, "repair")).containsPattern("cannot hold|garble|header");
    }

    @Test
    void theHourThatRepeatsIsTwoValues() {
        create("(id INT, `a.b c` TIMESTAMP, " + DATES + ") USING parquet");
        for (int day = 1; day <= 2; day++) {
            feed("SELECT 1 id, TIMESTAMP'2019-11-03 01:30:00-0" + (3 + day) + ":00' `a b`");
            folder.run("merge --date", day(day), "--rename", Path.of("a b=a.b c"));
        }
        assertThat(spark.sql("SELECT DISTINCT `a.b c` FROM " + table).count()).isEqualTo(2);
    }

    @Test
    void aChangeFeedFollowsTheSameRules() {
        create(
                "(id STRING, at STRING, seq INT, " + DATES + ") USING parquet",
                "latest-by = ['at', 'seq']",
                "delete-when = 'op=D,DELETE'",
                "open-end = '9999-99-99'");
        feed(
                "SELECT * FROM VALUES ('k1', '1/10/2020', 1, 'U'), ('k1', '1/9/2020', 2, 'U'), ('k2', '1/9/2020', 1, 'U') AS v(id, at, seq, op)");
        assertThat(folder.fails(3, "merge --date", day(1))).contains("id=k1", "input-date-format");
        String merge = "merge --input-date-format M/d/yyyy --date";
        assertThat(folder.fails(3, merge, day(1), "--expect-rows 2")).contains("3 data rows");
        folder.run(merge, day(1), "--expect-rows 3");
        feed(
                "SELECT * FROM VALUES ('k1', '1/10/2020', 0, 'U'), ('k2', '1/11/2020', 1, 'delete') AS v(id, at, seq, op)");
        assertThat(folder.fails(3, merge, day(2)))
                .contains("stale-rows", "id=k1")
                .doesNotContain("k2");
        folder.run(merge, day(2), "--allow stale-rows");
        assertThat(briefRows())
                .containsExactly("k1,1/10/2020,0,2,9999-99-99", "k1,1/10/2020,1,1,1", "k2,1/9/2020,1,1,1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "input-quote none",
                "input-escape \\",
                "skip-lines x",
                "input-delimiter |!",
                "ready-file {date}",
                "max-rejects 1"
            })
    void whatIsAboutFilesIsRefused(String flag) {
        assertThat(folder.configure("engine = 'spark'").fails(2, "verify --" + flag))
                .contains(flag.split(" ", -1)[0], "On Spark");
    }

    @Test
    void aDateColumnCannotHoldAnOpenEndThatIsNoDate() {
        create("(id INT, link_start_date DATE, link_end_date DATE) USING parquet", "open-end = '9999-99-99'");
        assertThat(folder.fails(2, "repair")).contains("cannot hold");
    }

    @Test
    void whatCannotWorkIsRefusedWithTheReason() {
        create("(id INT, " + DATES + ") STORED AS ORC");
        assertThat(folder.fails(2, "verify --partition-column dt")).contains("no partitions");
        assertThat(folder.fails(2, "verify --spark-arg=--deploy-mode --spark-arg=cluster"))
                .contains("client mode");
        assertThat(folder.fails(2, "verify --spark-arg=--conf --spark-arg=spark.submit.deployMode=cluster"))
                .contains("client mode");
        assertThat(folder.fails(2, "verify --duplicates last")).contains("no order");
        assertThat(folder.fails(2, "verify --new-columns add")).contains("ALTER TABLE");
        assertThat(folder.fails(2, "verify --input-encoding GBK")).contains("catalog");
        assertThat(folder.fails(5, "verify --table nowhere")).contains("no table nowhere");
    }

    @Test
    void aQueryShapesTheInput() {
        create(
                "(id INT, v STRING, " + DATES + ") USING parquet",
                "input-query = \"SELECT id, concat(upper(w), ' ', {date}) v FROM input WHERE id < 2\"");
        feed("SELECT * FROM VALUES (1, 'a'), (2, 'b') AS t(id, w)");
        folder.run("backfill --from", day(1), "--to", day(2));
        assertThat(briefRows()).containsExactly("1,A 1,1,1", "1,A 2,2,-");
        for (String query : List.of(
                "SELECT nothing FROM input", "FROM input INSERT OVERWRITE TABLE " + table + " SELECT 1, 'x', '', ''")) {
            assertThat(folder.fails(2, "merge --date", day(3), "--input-query", Path.of(query)))
                    .contains("input-query failed");
        }
        folder.run("asof --output out.parquet");
        assertThat(spark.read()
                        .parquet(path.resolve("out.parquet").toString())
                        .first()
                        .mkString(","))
                .isEqualTo("1,A 2020-01-02");
    }
}
