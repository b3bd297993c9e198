package zipper.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import zipper.Folder;
import zipper.spark.catalog.Lake;

/** What an Iceberg or Delta table meets besides zipper: maintenance, other writers and odd columns. */
abstract class LakeCases extends SparkCase {
    static final String COLUMNS = "id INT, v STRING, link_start_date DATE, link_end_date DATE";
    static final List<String> FIRST = List.of("1,a,1,-", "2,a,1,-");
    static final List<String> SECOND = List.of("1,a,1,1", "1,b,2,-", "2,a,1,-", "3,b,2,-");

    private final Lake lake;

    LakeCases(Lake lake) {
        this.lake = lake;
    }

    abstract void compact();

    /** Deletes every older version, and every file that the table does not list. */
    abstract void vacuum();

    /** Leaves nothing in the history but commits that are not zipper's. */
    abstract void forgetHistory() throws IOException;

    void create(String columns, String rest, boolean mergesOnRead) {
        table = LakeFixture.create(lake, path, columns, rest, mergesOnRead);
        folder.configure("engine = 'spark'", "table = '" + table + "'", "input = 'feed'");
    }

    void loadFirstNight(boolean mergesOnRead) {
        create(COLUMNS, "", mergesOnRead);
        feed("VALUES (1, 'a'), (2, 'a') AS v(id, v)");
        folder.run("merge --date", day(1));
        feed("VALUES (1, 'b'), (3, 'b') AS v(id, v)");
    }

    /** As another job would, which has a session of its own. */
    static void other(String statement) {
        SparkSession active = SparkSession.active();
        SparkSession session = spark.newSession();
        SparkSession.setActiveSession(session);
        try {
            session.conf().set("spark.databricks.delta.retentionDurationCheck.enabled", false);
            Stream.of(statement.split("; ", -1)).forEach(session::sql);
        } finally {
            SparkSession.setActiveSession(active);
        }
    }

    void before(String operation, Runnable act) {
        folder.watcher = (seen, name) -> {
            if (seen.equals(operation)) {
                folder.watcher = (later, any) -> {};
                act.run();
            }
        };
    }

    /** Unlike {@link Folder#fails}, it lets files change, since the format writes its own. */
    String failing(int code, Object... args) {
        Folder.Result result = folder.attempt(args);
        assertThat(result.code()).as(result.err()).isEqualTo(code);
        return result.err();
    }

    void insertStranger() {
        other("INSERT INTO " + table + " VALUES (9, 'theirs', DATE '2020-01-01', DATE '9999-12-31')");
    }

    @Test
    void maintenanceBetweenANightAndItsUndoIsNoOutsideChange() throws IOException {
        loadFirstNight(true);
        folder.run("merge --date", day(2));
        compact();
        vacuum();
        folder.run("undo");
        assertThat(briefRows()).isEqualTo(FIRST);

        compact();
        forgetHistory();
        folder.run("redo");
        assertThat(briefRows()).isEqualTo(SECOND);
        folder.run("verify");
    }

    /** Spark 4 has this mode on by default. */
    @Test
    void aNightAndItsUndoHoldInAnsiMode() {
        SparkConf cluster = spark.sparkContext().conf();
        String before = cluster.get("spark.sql.ansi.enabled", "false");
        cluster.set("spark.sql.ansi.enabled", "true");
        try {
            loadFirstNight(false);
            folder.run("merge --date", day(2));
            assertThat(briefRows()).isEqualTo(SECOND);
            folder.run("undo");
            assertThat(briefRows()).isEqualTo(FIRST);
        } finally {
            cluster.set("spark.sql.ansi.enabled", before);
        }
    }

    @Test
    void whereTheHistoryHasExpiredTheRowsDecide() throws IOException {
        loadFirstNight(false);
        other("UPDATE " + table + " SET v = 'theirs' WHERE id = 2");
        forgetHistory();
        assertThat(folder.fails(5, "merge --date", day(2))).contains("changed outside zipper");
    }

    @Test
    void anotherWritersCommitIsRefusedUntilARepair() {
        loadFirstNight(false);
        other("UPDATE " + table + " SET v = v WHERE id = 2");
        assertThat(folder.fails(5, "merge --date", day(2))).contains("changed outside zipper", "The commit");
        assertThat(folder.run("repair")).contains("0 faults");
        folder.run("merge --date", day(2));

        insertStranger();
        folder.fails(5, "undo");
        folder.fails(5, "verify");
        folder.run("repair");
        folder.run("rollback --to", day(1));
        assertThat(briefRows()).containsExactly("1,a,1,-", "2,a,1,-", "9,theirs,1,-");
        folder.run("verify");
    }

    @Test
    void aCommitDuringARunStopsIt() {
        loadFirstNight(false);
        before("prepare", this::insertStranger);
        assertThat(failing(5, "merge --date", day(2))).contains("during this run");
        assertThat(briefRows()).containsExactly("1,a,1,-", "2,a,1,-", "9,theirs,1,-");
    }

    @Test
    void aRowThatIsChangedAtTheLastMomentIsNotOverwritten() {
        loadFirstNight(true);
        before("commit", () -> other("UPDATE " + table + " SET v = 'theirs' WHERE id = 1"));
        assertThat(folder.attempt("merge --date", day(2)).code()).isIn(1, 5);
        assertThat(briefRows()).containsExactly("1,theirs,1,-", "2,a,1,-");
        failing(5, "merge --date", day(2));
    }

    @Test
    void aCommitAtTheLastMomentIsNeverTakenForZippersOwn() {
        loadFirstNight(false);
        before("commit", this::insertStranger);
        failing(1, "merge --date", day(2));
        failing(5, "merge --date", day(2));
        folder.run("repair");
        folder.run("merge --date", day(2));
        assertThat(briefRows()).containsAll(SECOND).contains("9,theirs,1,-").hasSize(5);
    }

    @Test
    void aCompactionDuringARunCostsAtMostARetry() {
        loadFirstNight(true);
        folder.run("merge --date", day(2));
        feed("VALUES (2, 'c') AS v(id, v)");
        before("commit", this::compact);
        assertThat(folder.attempt("merge --date", day(3)).code()).isIn(0, 1);
        folder.run("merge --date", day(3));
        assertThat(briefRows()).contains("2,a,1,2", "2,c,3,-").hasSize(5);
    }

    @ParameterizedTest
    @CsvSource({"commit,false", "rename,true"})
    void aCrashOnEitherSideOfTheCommitSurvivesTheLossOfTheHistory(String operation, boolean committed)
            throws IOException {
        loadFirstNight(false);
        AtomicBoolean crashed = new AtomicBoolean();
        folder.watcher = (seen, name) -> {
            if (crashed.get() || (seen.equals(operation) && (!committed || name.contains("/ledger-")))) {
                crashed.set(true);
                throw new IOException("killed");
            }
        };
        assertThat(folder.attempt("merge --date", day(2)).code()).isEqualTo(committed ? 0 : 1);
        folder.watcher = (seen, name) -> {};
        assertThat(briefRows()).isEqualTo(committed ? SECOND : FIRST);
        forgetHistory();

        assertThat(folder.run("merge --json --date", day(2))).contains(committed ? "\"retry\"" : "\"merge\"");
        assertThat(briefRows()).isEqualTo(SECOND);
        folder.run("undo");
        assertThat(briefRows()).isEqualTo(FIRST);
    }

    @Test
    void aNightLeavesOtherFilesAloneAndReadsAPartitionOfALake() {
        create(COLUMNS, "PARTITIONED BY (link_end_date)", false);
        other("INSERT INTO " + table + " VALUES (1, 'a', DATE '2020-01-01', DATE '2020-01-01'),"
                + " (1, 'b', DATE '2020-01-02', DATE '9999-12-31')");
        folder.run("repair");
        String input = LakeFixture.create(
                lake,
                Uncheck.get(() -> Files.createDirectory(path.resolve("in"))),
                "id INT, v STRING, dt STRING",
                "PARTITIONED BY (dt)",
                false);
        other("INSERT INTO " + input + " VALUES (1, 'c', '2020-01-03'), (1, 'd', '2020-01-04')");
        String backfill = "backfill --from 2020-01-03 --to 2020-01-04 --input-where dt='{date}' --input " + input;
        String rehearsal = folder.run(backfill, "--dry-run");
        // A night that so much as opened the closed partition would fail.
        String closed = folder.names().stream()
                .filter(name -> name.matches(".*link_end_date=2020-01-01/[^.].*parquet"))
                .findFirst()
                .orElseThrow();
        byte[] intact = Uncheck.get(() -> Files.readAllBytes(path.resolve(closed)));
        folder.write(closed, new byte[intact.length]);

        assertThat(folder.run(backfill)).isEqualTo(rehearsal.replace(" (dry run)", ""));
        folder.write(closed, intact);
        assertThat(briefRows()).containsExactly("1,a,1,1", "1,b,2,2", "1,c,3,3", "1,d,4,-");
        folder.fails(4, "merge --input-where dt='{date}' --input", input, "--date", day(5));
        assertThat(folder.fails(2, "verify --partition-column link_end_date")).contains("partition-column");
    }

    @Test
    void oddColumnsAndNullKeyPartsSurviveAnUndoAfterAColumnIsAdded() {
        create(
                "id INT, `order` STRING, `状态` MAP<STRING, TIMESTAMP>, d DOUBLE, b BINARY, at TIMESTAMP, " + DATES,
                "",
                false);
        String rest = " `状态`, double('NaN') d, X'00FF' b, TIMESTAMP '2020-11-01 01:30:00.000001-05:00' at";
        String key = "--key id,order --open-end=";
        feed("SELECT 1 id, string(NULL) `order`, map('a', TIMESTAMP '2020-01-01 00:00:00.000001')" + rest);
        folder.run("merge --date", day(1), key);
        List<Row> first = rowsAsJson();
        feed("SELECT 1 id, string(NULL) `order`, map('a', TIMESTAMP '2020-01-01 00:00:00.000002')" + rest);
        assertThat(folder.run("merge --date", day(2), key)).contains("1 changed");

        other("ALTER TABLE " + table + " ADD COLUMNS (later INT AFTER id)");
        folder.run("undo", key);
        assertThat(rowsAsJson()).hasSize(1).isEqualTo(first);
        folder.run("verify --time-zone Asia/Tokyo", key);
    }

    private List<Row> rowsAsJson() {
        spark.catalog().refreshTable(table);
        return spark.sql("SELECT to_json(struct(*), map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSSXXX')) FROM "
                        + table)
                .collectAsList();
    }

    @Test
    void aRepairOfTwinsCanBeUndone() {
        create(COLUMNS, "", true);
        String twin = "(1, 'a', DATE '2020-01-01', DATE '9999-12-31')";
        other("INSERT INTO " + table + " VALUES " + twin + ", " + twin);
        folder.run("repair");
        assertThat(briefRows()).containsExactly("1,a,1,-");
        folder.run("undo");
        assertThat(briefRows()).containsExactly("1,a,1,-", "1,a,1,-");
    }

    @Test
    void aNullThatTheColumnForbidsIsBadInput() {
        create(COLUMNS.replace("v STRING", "v STRING NOT NULL"), "", false);
        feed("SELECT 1 id, string(NULL) v");
        assertThat(failing(3, "merge --date", day(1))).contains("constraint");
        assertThat(rows()).isEmpty();
    }

    @Test
    void theStatementsThatEraseGivesPurgeTheKey() {
        loadFirstNight(true);
        folder.run("merge --date", day(2));
        String copies = JsonParser.parseString(folder.run("erase 3 --force --json"))
                .getAsJsonObject()
                .getAsJsonArray("copies")
                .asList()
                .stream()
                .map(JsonElement::getAsString)
                .collect(Collectors.joining("\n"));
        assertThat(filesWithKey(3)).isNotEmpty().noneMatch(name -> name.contains("_zipper"));

        Pattern.compile("(?m)^[^(\n]+\\((.+)\\)$").matcher(copies).results().forEach(found -> other(found.group(1)));
        assertThat(filesWithKey(3)).isEmpty();
        folder.run("verify");
    }

    private List<String> filesWithKey(int id) {
        return folder.names().stream()
                .filter(name -> name.endsWith(".parquet") && !name.contains("_delta_log"))
                .filter(name -> spark.read().parquet(path.resolve(name).toString()).toJSON().collectAsList().stream()
                        .anyMatch(row -> row.matches(".*(\":" + id + ",|\\[\"" + id + "\"]).*")))
                .toList();
    }
}
