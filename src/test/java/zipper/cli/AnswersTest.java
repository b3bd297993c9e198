package zipper.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;
import zipper.Sql;

/** Answers and failures that other programs read. */
class AnswersTest extends FolderCase {

    private List<String> parquet(String select) {
        return Sql.run("jdbc:duckdb:", select.replace("FILE", "'" + folder.path.resolve("out.parquet") + "'"));
    }

    private List<String> types() {
        return parquet("SELECT column_type FROM (DESCRIBE FROM FILE)");
    }

    @Test
    void diffWithRowsHasTheLastValuesOfARemovedKeyAndTheNewOnesOfTheOthers() {
        folder.configure("mode = 'snapshot'", "untracked = ['seen']");
        folder.merge(1, "v,id,seen\na,1,x\na,2,x\na,3,x\n");
        folder.merge(2, "v,id,seen\nb,1,y\nb,3,y\nn,4,y\n");
        folder.merge(3, "v,id,seen\nb,1,y\na,3,z\nn,4,y\n");

        assertThat(folder.run("diff --rows --from 2020-01-01 --to 2020-01-03").lines())
                .startsWith("change,v,id,seen")
                .containsExactlyInAnyOrder("change,v,id,seen", "changed,b,1,y", "removed,a,2,x", "added,n,4,y");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--date-format yyyyMMdd | DATE | 2020-01-01 2020-01-01;2020-01-02 9999-12-31",
                "--date-format dd.MM.yyyy --open-end 9999-12-31 --end-bound exclusive | DATE | 2020-01-01 2020-01-02;2020-01-02 9999-12-31",
                "--open-end 9999-99-99 | DATE | 2020-01-01 2020-01-01;2020-01-02 -",
                "--open-end= --partition-column link_end_date | DATE | 2020-01-01 2020-01-01;2020-01-02 -",
                "--date-format yyyyMMddHHmm --open-end open | TIMESTAMP | 2020-01-01 00:00:00 2020-01-01 23:59:00;2020-01-02 00:00:00 -"
            })
    void startsAndEndsAreDatesOrTimestampsInParquet(String spelling, String type, String periods) {
        folder.merge(1, "id,v\n1,a\n", spelling);
        folder.merge(2, "id,v\n1,b\n", spelling);

        folder.run("history --output out.parquet", spelling);
        assertThat(types()).containsExactly("VARCHAR", "VARCHAR", type, type);
        assertThat(parquet(
                        "SELECT link_start_date || ' ' || coalesce(link_end_date::VARCHAR, '-') FROM FILE ORDER BY 1"))
                .containsExactly(periods.split(";", -1));
    }

    @Test
    void aColumnHasTheTypeOfTheLastTypedSourceUnlessAnOlderValueDoesNotFit() {
        folder.configure("types = ['own=decimal(4,1)']", "sequence-column = 'n'", "loaded-at-column = 'at'");
        folder.merge(1, "id,price,size,own,live,tag\n007,1.5,XL,1,Y,\n");
        Sql.parquet(
                folder,
                "in.parquet",
                "SELECT 8 AS id, 2.25::DECIMAL(6,2) AS price, 42 AS size, 2 AS own, true AS live, uuid() AS tag");
        folder.run("merge --date 2020-01-02 --input in.parquet");
        folder.merge(3, "id,price,size,own,live,tag\n9,3,043,3,no,\n");

        folder.run("history --output out.parquet");
        assertThat(types())
                .containsExactly(
                        "VARCHAR",
                        "DECIMAL(6,2)",
                        "VARCHAR",
                        "DECIMAL(4,1)",
                        "BOOLEAN",
                        "UUID",
                        "DATE",
                        "DATE",
                        "BIGINT",
                        "TIMESTAMP");
        assertThat(parquet("SELECT concat_ws(' ', id, price, size, own, live) FROM FILE ORDER BY n"))
                .containsExactly("007 1.50 XL 1.0 true", "8 2.25 42 2.0 true", "9 3.00 043 3.0 false");
        folder.run("diff --rows --from 2020-01-01 --to 2020-01-02 --output out.parquet");
        assertThat(types())
                .containsExactly("VARCHAR", "BIGINT", "DECIMAL(6,2)", "BIGINT", "DECIMAL(4,1)", "BOOLEAN", "UUID");
    }

    @Test
    void aJsonNumberGetsTheNarrowestTypeThatHoldsEveryValue() {
        folder.write(
                "in.jsonl",
                "{\"id\":1,\"a\":1.50,\"b\":1e300,\"c\":1e300,\"d\":[1]}\n{\"id\":20,\"a\":100,\"b\":0.1,\"c\":0.12345678901234567890123,\"d\":{}}\n");
        folder.run("merge --date 2020-01-01 --input in.jsonl");

        folder.run("asof --output out.parquet");
        assertThat(types()).containsExactly("BIGINT", "DECIMAL(38,1)", "DOUBLE", "VARCHAR", "JSON");
        assertThat(parquet("SELECT concat_ws(' ', a, c) FROM FILE ORDER BY id"))
                .containsExactly("1.5 1e300", "100.0 0.12345678901234567890123");
        folder.run("log --output out.parquet");
        assertThat(types()).startsWith("DATE", "VARCHAR", "BIGINT");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a.csv.gz|id,v",
                "A.GZ|id,v",
                "a.tsv.gz|id\tv",
                "a.json.gz|[",
                "a.jsonl.gz|{\"id\":\"1\",\"v\":\"a,b\"}"
            })
    void anOutputIsWhatItsNameSays(String name, String firstLine) throws IOException {
        folder.merge(1, "id,v\n1,\"a,b\"\n");

        folder.run("asof --output", name);
        try (InputStream in = new GZIPInputStream(Files.newInputStream(folder.path.resolve(name)))) {
            assertThat(new String(in.readAllBytes(), UTF_8).lines()).startsWith(firstLine);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "asof -o a.xlsx",
                "log -o a.orc",
                "status -o a.duckdb",
                "history -o a.csv.zip",
                "asof -o a.tar.gz",
                "ddl -o a.parquet",
                "status --json -o a.csv"
            })
    void aNameThatPromisesAnotherFormatIsRefused(String command) {
        folder.merge(1, "id,v\n1,a\n");

        assertThat(folder.fails(2, command)).contains("--output");
    }

    private List<JsonObject> objects(int code, Object... args) {
        Folder.Result result = folder.attempt(args);
        assertThat(result.code()).as(result.err()).isEqualTo(code);
        return result.out()
                .lines()
                .map(line -> JsonParser.parseString(line).getAsJsonObject())
                .toList();
    }

    @Test
    void aFailureIsOneMoreObjectThatNamesItsGuards() {
        folder.configure("mode = 'snapshot'", "input = '{date}.csv'", "max-gap = 1");
        folder.write(day(1) + ".csv", "id,v\n1,a\n");
        folder.write(day(3) + ".csv", "id,v\n");

        List<JsonObject> printed = objects(3, "backfill --json --quiet");
        assertThat(printed)
                .extracting(object -> object.get("action").getAsString())
                .containsExactly("merge", "error");
        assertThat(printed.get(1).toString())
                .contains(
                        "\"code\":3", "has no rows", "\"guards\":[\"max-gap\",\"empty-snapshot\"],\"table\":\"t.csv\"");
        assertThat(objects(4, "merge --json --force --date", day(2)).toString())
                .contains("\"code\":4", "\"guards\":[]");
        assertThat(objects(2, "merge --json --dat", day(2)).toString()).contains("\"code\":2", "--date");
        assertThat(objects(2, "merge --json --date today --input postgres://etl:hunter2@host/db")
                        .toString())
                .doesNotContain("hunter2");
        assertThat(objects(4, "merge --json --no-json --force --date", day(2))).isEmpty();
    }

    @Test
    void statusPrintsAnObjectForEachTableWhichHasItsOwnMaxAge() {
        folder.merge(1, "id,v\n1,a\n");
        folder.write("daily.toml", "extends = 'zipper.toml'\nmax-age = 1");
        folder.write("rare.toml", "table = 'rare.csv'\nkey = ['id']\nmax-age = 99999");
        folder.merge(1, "id,v\n1,a\n", "-c", folder.path.resolve("rare.toml").toString());

        List<JsonObject> tables = objects(4, "status daily.toml rare.toml --json");
        assertThat(tables).extracting(table -> table.get("state").getAsString()).containsExactly("late", "ok");
        assertThat(tables.get(1).toString())
                .contains("\"table\":\"rare.csv\",\"last_load\":\"2020-01-01\"", "\"open\":1,\"rows\":1");
        assertThat(objects(2, "status rare.toml none.toml --json").get(1).toString())
                .contains("\"rows\":null,\"state\":\"error\"");
        assertThat(objects(2, "status none.toml --json").toString()).contains("\"action\":\"error\"");
    }

    @Test
    void initWritesOnlyWhatWasGiven() {
        folder.run("init -c new.toml --table t.csv --key id --input in/{date}.csv");

        assertThat(folder.read("new.toml")).contains("zipper help settings").hasLineCount(11);
        assertThat(folder.read("new.toml").lines().filter(line -> line.matches("[a-z].*")))
                .containsExactly("table = \"t.csv\"", "key = [\"id\"]", "input = \"in/{date}.csv\"");
    }

    @Test
    void aBackfillFromADatabaseRunsFromTheLastLoadThroughYesterday() {
        String url = "jdbc:duckdb:" + folder.path.resolve("shop.duckdb");
        Sql.run(url, "CREATE TABLE t AS SELECT 1 AS id");
        folder.configure("input = '" + url + "'", "input-query = 'SELECT id, {date} AS v FROM t'", "time-zone = 'UTC'");
        LocalDate today = LocalDate.now(ZoneOffset.UTC);

        assertThat(folder.fails(2, "backfill")).contains("--from");
        assertThat(folder.run("backfill --from", today.minusDays(3), "--to", today.minusDays(3)))
                .hasLineCount(1);
        assertThat(folder.run("backfill"))
                .startsWith(today.minusDays(2) + ":")
                .contains("\n" + today.minusDays(1) + ":");
        assertThat(folder.run("backfill")).contains("no input is later");
        assertThat(folder.fails(2, "backfill --input-query", Path.of("FROM t"))).contains("{date}", "zipper merge");
    }
}
