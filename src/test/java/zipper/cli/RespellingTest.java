package zipper.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys and values that come in another spelling. */
class RespellingTest extends FolderCase {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            ignoreLeadingAndTrailingWhitespace = false,
            value = {
                "007|7|input-query",
                "7|007|types = [\"id=bigint\"]",
                "7|7.0000000000|id=bigint",
                "-007|-7|allow",
                "Ab-1|ab-1|input-query",
                "Ab-1|Ab-1 |trim = true",
                "東|東\u00a0|trim",
                "Émile|éMILE|allow",
                "a\"b|A\"B|allow",
                "0f8fad5b-d9cb-469f-a165-70867728950e|0F8FAD5B-D9CB-469F-A165-70867728950E|id=uuid"
            })
    void aNewKeyThatIsAnOpenOneInAnotherSpellingIsAGuard(String stored, String given, String offer) {
        folder.configure("delete-when = 'op=D'").cramped();
        String header = "id,op\n";
        folder.merge(1, header + stored + ",\nother,\n");
        folder.merge(3, header + "third,\n");
        String night = header + "other,\n" + given + ",\n";
        assertThat(folder.mergeFails(3, 4, night)).contains("respelled-keys: ", "in.csv:3", offer);
        folder.mergeFails(3, 4, night, "--mode snapshot");
        folder.mergeFails(3, 2, night, "--amend");
        folder.mergeFails(3, 2, night, "--amend --mode snapshot");
        folder.mergeFails(3, 4, header + given + ",D\n");
        assertThat(folder.mergeWarnings(4, night + stored + ",\n"))
                .as("both are listed")
                .isEmpty();
    }

    @Test
    void itTakesAnOpenKeyAndANewOne() {
        folder.configure("delete-when = 'op=D'", "table = 'dim'", "partition-column = 'dt'");
        folder.merge(1, "id,op\nA,\na,\nB,\n10,\n1.5,\n");
        folder.merge(2, "id,op\na,D\nB,D\n");
        assertThat(folder.mergeWarnings(3, "id,op\na,\nb,\n1,\n100,\n1.50,\n")).isEmpty();
    }

    @Test
    void eventsAreGuardedToo() {
        folder.configure("starts-at = 'at'", "key = ['shop', 'id']").merge(1, "shop,id,at\n,007,2020-01-01\n");
        assertThat(folder.mergeFails(3, 2, "shop,id,at\n,7,2020-01-02\n")).contains("respelled-keys");
        folder.merge(1, "shop,id,at\n,7,2020-01-01\n", "--amend");
    }

    @Test
    void anAmendMayRespellTheKeysThatItReplaces() {
        folder.merge(1, "id,v\n007,a\n");
        folder.mergeFails(2, 2, "id,v\n007,a\n", "--types id=bigint");
        folder.merge(1, "id,v\n007,a\n", "--amend --types id=bigint");
        assertThat(folder.rows()).containsExactly("7,a,1,-");
    }

    @ParameterizedTest
    @CsvSource({"Ada, ada", "ada, ADA", "007, 7", "7, 007", "07.0, 007"})
    void anotherSpellingOfAnErasedKeyIsAGuard(String erased, String given) {
        folder.merge(1, "id\n" + erased + "\nother\n");
        folder.run("erase --force", erased);
        assertThat(folder.mergeFails(3, 2, "id\n" + given + "\n")).contains("an erased key");
        folder.run("erase --lift", erased);
        folder.merge(2, "id\n" + given + "\n");
    }

    @Test
    void aKeyWithAnExponentIsAGuardFromTheFirstNight() {
        assertThat(folder.mergeFails(3, 1, "id\n1.23457E+11\n")).contains("spreadsheet");
        folder.merge(1, "id\n1E10\n12E45\n5e10b3\n");
    }

    @Test
    void aUuidHasOneSpelling() {
        folder.configure("types = 'id=uuid'").merge(1, "id\n{0F8FAD5B-D9CB-469F-A165-70867728950E}\n");
        folder.merge(2, "id\n0f8fad5bd9cb469fa16570867728950e\n");
        assertThat(folder.rows()).containsExactly("0f8fad5b-d9cb-469f-a165-70867728950e,1,-");
        assertThat(folder.mergeFails(3, 3, "id\n0f8fad5b\n")).contains("does not fit uuid");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1.50|1.5",
                "007|7",
                "\"1,200\"|1200",
                "t|true",
                "Y|1",
                "2020-01-05|2020/1/5",
                "2020-01-05 21:00:00|2020-01-05 9:00 PM",
                "2020-01-05T00:00:00Z|2020-01-05T08:00:00+08:00"
            })
    void theLineThatIsOfferedForRespelledValuesLoadsTheNight(String old, String now) {
        folder.merge(1, "id,v\n1," + old + "\n");
        String refusal = folder.mergeFails(3, 2, "id,v\n1," + now + "\n");
        folder.configure(
                refusal.replaceFirst("(?s).*respelled-values.*set (types = \\S+)\\..*", "$1"), "time-zone = 'UTC'");
        assertThat(folder.merge(2, "id,v\n1," + now + "\n")).contains("1 unchanged");
    }

    @ParameterizedTest
    @CsvSource({
        "110101199003071234, 1.10101E+17, 3",
        "110101199003071234, 110101199003071000, 3",
        "123456789012, 1.23457E+11, 3",
        "110101199003071234, 110101199003072000, 0",
        "110101199003071234, 1.2E+17, 0",
        "Y, T, 0",
        "N, F, 0",
        "1/2/2020, 2/1/2020, 0",
        "12, 21, 0",
        "1, 0, 0",
        "2024-01-31, 1/31/24, 3",
        "2024-01-31, 31-JAN-24, 3",
        "1999-01-31, 'January 31, 1999', 3",
        "-1250.50, (1250.50), 3",
        "1250.50, 1 250.5, 3",
        "09:05:00, 9:05, 3",
        "09:05:00, 9:50, 0",
        "a, A, 0"
    })
    void lostDigitsAreARespellingAndRealChangesAreNot(String old, String now, int code) {
        folder.merge(1, "id,v\n1," + old + "\n");
        assertThat(folder.attempt(folder.mergeOf(2, ("id,v\n1," + now + "\n").getBytes(UTF_8)))
                        .code())
                .isEqualTo(code);
    }

    @Test
    void theTypeThatIsOfferedHoldsTheValuesThatDidNotChangeToo() {
        folder.merge(1, "id;a;b;c\n1;01;1,50;1.0\n2;3.125;2;n/a\n");
        assertThat(folder.mergeFails(3, 2, "id;a;b;c\n1;1;1,5;1\n2;3.125;2;n/a\n"))
                .contains(
                        "[\"a=decimal(38,3)\", \"b=decimal(38,2)\"]", "input-decimal = \",\"", "holds all values of c");
    }

    @Test
    void anUntrackedColumnMayBeRespelledButKeepsItsDigits() {
        folder.configure("untracked = 'v'").merge(1, "id,v,w\n1,110101199003071234,a\n2,1.50,a\n");
        folder.mergeFails(3, 2, "id,v,w\n1,1.10101E+17,b\n");
        folder.merge(2, "id,v,w\n2,1.5,b\n");
    }

    @Test
    void halfOfAColumnsChangesMayBeRespellingsAndAnAmendMayTakeThemBack() {
        folder.merge(1, "id,v\n1,1.50\n2,2.50\n");
        assertThat(folder.mergeWarnings(2, "id,v\n1,1.5\n2,9\n")).isEmpty();
        assertThat(folder.mergeWarnings(2, "id,v\n1,1.50\n2,9\n", "--amend")).isEmpty();
        folder.mergeFails(3, 3, "id,v\n1,1.5\n", "--overwrite v");
    }

    @Test
    void whiteSpaceAndEmptyValuesCountFromTenOn() {
        folder.configure("table-null = ''").merge(1, rows(10, "a,"));
        folder.merge(2, rows(9, "a ,\"\""), "--dry-run");
        assertThat(folder.mergeFails(3, 2, rows(10, "a ,"))).contains("trim = true");
        assertThat(folder.mergeFails(3, 2, rows(10, "a,\"\""))).contains("from NULL to \"\"");
    }

    private static String rows(int count, String values) {
        return IntStream.range(0, count)
                .mapToObj(key -> key + "," + values + "\n")
                .collect(Collectors.joining("", "id,v,w\n", ""));
    }

    @Test
    void aTypedSourceSaysHowStoredValuesCompare() {
        folder.merge(1, "id,price,sold,home\n1,1.50,t,\"{\"\"b\"\": 1, \"\"a\"\": [2.0]}\"\n");
        String json = "{\"id\": 1, \"price\": 1.5, \"sold\": true, \"home\": {\"a\": [2], \"b\": 1}}";
        assertThat(folder.merge(2, json, "--input-format json")).contains("1 unchanged");
        assertThat(folder.merge(3, json.replace("[2]", "[2, 3]"), "--input-format json --json"))
                .contains("\"columns\":{\"home\":1}");
        assertThat(folder.run("diff --from", day(1), "--to", day(3))).hasLineCount(2);
    }

    @Test
    void textThatIsJsonComparesAsJson() {
        folder.configure("types = 'v=json'", "input-quote = 'none'").merge(1, "id;v\n1;{\"b\": 1.50, \"a\": null}\n");
        folder.merge(2, "id;v\n1;{\"a\":null,\"b\":1.5}\n");
        assertThat(folder.rows()).containsExactly("1,\"{\"\"b\"\":1.50,\"\"a\"\":null}\",1,-");
        assertThat(folder.mergeFails(3, 3, "id;v\n1;{\"a\":1} x\n")).contains("does not fit json");
    }

    @Test
    void aNewTableFromJsonKeepsNullAndEmptyApart() {
        folder.configure("key = ['id', 'k']", "input = 'in/{date}.jsonl'");
        folder.write("in/2020-01-01.jsonl", "{\"id\":1,\"k\":null,\"v\":\"\"}\n{\"id\":1,\"k\":\"\",\"v\":null}\n");
        folder.run("backfill");
        assertThat(folder.rows()).containsExactly("1,,\"\",1,-", "1,\"\",,1,-");
        assertThat(folder.merge(2, "id,k,v\n1,,\"\"\n1,\"\",\"\"\n")).contains("1 changed, 0 deleted, 1 unchanged");
        folder.run("init --source t.csv --table copy.csv");
        assertThat(folder.run("asof --table copy.csv")).isEqualTo("id,k,v\n1,,\"\"\n1,\"\",\"\"\n");

        folder.run("erase --force --keys-file", folder.write("keys.csv", "id,k\n1,\"\"\n"));
        assertThat(folder.rows()).containsExactly("1,,\"\",1,-");
    }

    @Test
    void aTableFromCsvKeepsItsMeaning() {
        folder.merge(1, "id,v\n1,\"\"\n");
        assertThat(folder.merge(2, "{\"id\":1,\"v\":\"\"}", "--input-format json"))
                .contains("1 unchanged");
        assertThat(folder.configure("table-null = ''").fails(2, "asof")).contains("Remove table-null");
    }
}
