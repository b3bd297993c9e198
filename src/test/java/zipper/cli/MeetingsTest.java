package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings and values that went wrong where two features meet. */
class MeetingsTest extends FolderCase {
    @Test
    void anOpenEndCannotNameThePartitionOfNull() {
        folder.configure("table = 'dim'", "partition-column = 'dt'", "open-end = '__HIVE_DEFAULT_PARTITION__'");
        assertThat(folder.mergeFails(2, 1, "id\n1\n")).contains("open-end");
    }

    @Test
    void anExcludedColumnMayGoOnceAnInputHasHadIt() {
        folder.configure("exclude = 'password'", "new-columns = 'add'");
        folder.mergeFails(2, 1, "id,v\n1,a\n");
        folder.merge(1, "id,v,password\n1,a,hunter2\n");
        folder.merge(2, "id,v\n1,b\n");
        folder.merge(1, "id,v,password\n1,c,hunter2\n", "--amend");
        assertThat(folder.mergeFails(2, 3, "id,v,passwd\n1,b,hunter2\n")).contains("mistyped-exclude");
        folder.mergeFails(2, 3, "id,v\n1,b\n", "--exclude pasword");
    }

    @Test
    void statusWritesItsFileWhateverSettingsAreWrong() {
        folder.merge(1, "id\n1\n");
        folder.write("wrong.toml", "table = 'u.csv'\n");
        folder.run("status --output status.csv");
        assertThat(folder.attempt("status zipper.toml wrong.toml --output status.csv")
                        .code())
                .isEqualTo(2);
        assertThat(folder.read("status.csv")).contains(",ok\n").endsWith("wrong.toml,,,,,error\n");
        folder.attempt("status wrong.toml --output status.csv");
        assertThat(folder.read("status.csv")).doesNotContain(",ok\n");
        folder.fails(2, "status wrong.toml --output t.csv");
    }

    @ParameterizedTest
    @ValueSource(strings = {"it's {date}", "x') FROM input --", "back\\slash\\", "$1 {env:T}"})
    void aVariableInQuotesStaysTextAndASecret(String secret) {
        folder.variables.putAll(Map.of("S", secret, "T", "input"));
        folder.configure("input-query = \"SELECT id, md5('{env:S}' || id) AS v FROM {env:T} -- {env:S}\"")
                .merge(1, "id\n1\n");
        assertThat(folder.rows()).containsExactly("1," + DigestUtils.md5Hex(secret + "1") + ",1,-");

        for (String query :
                List.of("SELECT id, md5('{env:S}') FROM input", "SELECT id, '{env:S}'::INT AS v FROM input")) {
            folder.configure("input-query = \"" + query + "\"", "new-columns = 'add'", "missing-columns = 'null'");
            assertThat(folder.mergeFails(2, 2, "id\n1\n")).doesNotContain(secret.substring(2, 9));
        }
    }

    @Test
    void aQueryThatConvertsATimeFixesTheZone() {
        folder.configure("input-query = 'SELECT id, to_timestamp(s::BIGINT)::TIMESTAMP AS seen FROM input'");
        folder.merge(1, "id,s\n1,1577836800\n", "--time-zone Asia/Kathmandu");
        assertThat(folder.mergeFails(2, 2, "id,s\n1,1577836800\n")).contains("fixed it as \"Asia/Kathmandu\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://db/shop?password=hush-hush",
                "s3://lake/t.csv",
                "t.parquet",
                "t.xlsx",
                "t.csv.gz"
            })
    void aNewTablesNameMustNotPromiseSomethingElse(String table) {
        assertThat(folder.mergeFails(2, 1, "id\n1\n", "--table " + table)).doesNotContain("hush-hush");
        assertThat(path.toFile().list()).containsExactlyInAnyOrder("in.csv", "zipper.toml");
    }

    @Test
    void aTableThatHasSuchANameGoesOn() {
        folder.configure("table = 't.gz'").merge(1, "id\n1\n", "--table-format csv");
        assertThat(folder.merge(2, "id\n2\n")).contains("2 open");
    }

    @Test
    void messagesNameTheSettingOrThePathThatIsAtFault() throws IOException {
        assertThat(folder.fails(2, "asof --starts-at at --unchanged skip")).contains("unchanged");
        folder.merge(1, "id\n1\n", "--time-zone UTC --date-format yyyyMMddHHmmss");
        assertThat(folder.fails(2, "asof")).contains("date-format is").doesNotContain("open-end");
        Files.delete(path.resolve("t.csv"));
        assertThat(folder.fails(5, "asof --date-format yyyyMMddHHmmss")).contains(".t.csv.zipper");
    }

    @Test
    void aCommandThatCannotBeRepeatedSaysThatItMayBeDone() {
        folder.merge(1, "id\n1\n");
        folder.merge(2, "id\n2\n");
        for (String command :
                List.of("revert --date 2020-01-02", "undo", "redo", "init --source t.csv --table u.csv")) {
            folder.run(command);
            assertThat(folder.fails(3, command)).contains("may be done already");
        }
    }

    @Test
    void aMendCountsTheIdsThatGo() {
        folder.configure("id-column = 'vid'").merge(1, "id,v\n1,a\n");
        assertThat(folder.merge(5, "id,v\n1,b\n")).doesNotContain("gone");
        assertThat(folder.merge(3, "id,v\n1,b\n", "--amend")).contains("1 version id gone");
        assertThat(folder.run("revert --json --date", day(3))).contains("\"gone\":1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "timestamp|2020-01-01 25:00 PM|",
                "timestamp|2020-01-01 99:00 AM|",
                "timestamp|2020-01-01 13:00 AM|",
                "timestamp|2020-01-01 13:00 PM|2020-01-01 13:00:00",
                "timestamp|2020-01-01 12:00 AM|2020-01-01 00:00:00",
                "bigint|2.5147805824391E13|25147805824391",
                "bigint|2.51478E+13|",
                "bigint|1.2345678901234568E16|",
                "bigint|-5-|"
            })
    void aValueIsReadExactlyOrIsABadRow(String type, String value, String stored) {
        folder.configure("types = 'v=" + type + "'");
        if (stored == null) {
            assertThat(folder.mergeFails(3, 1, "id,v\n1," + value + "\n")).contains("in.csv:2");
        } else {
            folder.merge(1, "id,v\n1," + value + "\n");
            assertThat(folder.run("asof")).endsWith("1," + stored + "\n");
        }
    }

    @Test
    void whatSapWrites() {
        folder.configure("types = 'v=decimal(9,2),d=date'", "input-decimal = ','", "input-date-format = 'dd.MM.yyyy'");
        String export = "id;v;d\n1;1.234,50-;00.00.0000\n2;7,00;05.01.2020\n";
        assertThat(folder.mergeFails(3, 1, export)).contains("input-null").doesNotContain("input-date-format");
        folder.merge(1, export, "--input-null 00.00.0000");
        assertThat(folder.run("asof")).isEqualTo("id,v,d\n1,-1234.50,\n2,7.00,2020-01-05\n");
    }

    @Test
    void whatBeelinePrints() {
        String rule = "+-------+-------+\n";
        String output = rule + "| u.id  |  u.v  |\n" + rule + "| 1     | a     |\n| 2     | NULL  |\n" + rule;
        folder.configure("trim = true", "skip-lines = ['\\+[-+]+']", "input-null = 'NULL'");
        assertThat(folder.mergeFails(2, 1, output)).contains("rename = [\"u.id=id\", \"u.v=v\"]");
        folder.merge(1, output, "--rename u.id=id,u.v=v");
        folder.merge(2, "|3|c|\n", "--input-columns id,v");
        assertThat(folder.run("asof")).isEqualTo("id,v\n1,a\n2,\n3,c\n");
        assertThat(folder.mergeFails(3, 3, "|id|v|\n|4|a|\nx|5|a|\n"))
                .contains("in.csv:3", "does not start with a delimiter");
        assertThat(folder.mergeFails(3, 3, ",id,v\n0,4,a\n")).contains("column 1 has no name");
    }

    @Test
    void hiveTextMayEndEveryRowWithItsDelimiter() {
        folder.configure("table-format = 'hive'", "table-columns = 'id,v,link_start_date,link_end_date'");
        folder.merge(1, "1\001a\001\n2\001\001\n");
        assertThat(folder.run("asof")).isEqualTo("id,v\n1,a\n2,\n");
    }
}
