package zipper.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.text.Heading;

/** Lines that may be no rows, values that may be no values, and rows whose order is in doubt. */
class DoubtfulRowsTest extends FolderCase {
    private static final String SECONDS = "date-format = 'yyyy-MM-dd HH:mm:ss'";
    private static final String BERLIN = "time-zone = 'Europe/Berlin'";

    private static final String QUERY =
            "--input-query select(id),price\nfrom(select\n*\nfrom\ninput)order\nby\nid\ndesc";

    private final TimeZone systemZone = TimeZone.getDefault();

    @AfterEach
    void restoreTheSystemsZone() {
        TimeZone.setDefault(systemZone);
    }

    private String lineToPaste(String refusal) {
        return refusal.replaceFirst("(?s).*set (skip-lines = \\[.*?'\\]).*", "$1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"89", "", "896."})
    void aFileThatEndsInAShorterStartOfTheStoredValueIsAGuard(String cut) {
        folder.merge(1, "id,price\n1,5\n2,896.50");
        assertThat(folder.mergeFails(3, 2, "id,price\n1,5\n2," + cut)).contains("cut-file: ", "in.csv:3", "896.50");
        folder.mergeFails(3, 2, "id,price\n1,5\n2," + cut, "--types price=decimal(9,2)");
        assertThat(folder.mergeFails(3, 2, "id,price\n1,5\n2," + cut, QUERY)).contains("cut-file");
        for (String whole : List.of("89\n", "\"89\"", "900", "896.50", "896.501")) {
            folder.merge(2, "id,price\n2," + whole, "--dry-run");
        }
        folder.merge(2, "id,price\n2,896.5", "--types price=decimal(9,2)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Total", "SUM", "合计", "Grand Total:", "合 计", "\"Total (1 row)\""})
    void aLastRowOfTotalsIsAGuard(String word) {
        String night = "id,amount\n1,10\n" + word + ",10\n";
        folder.merge(1, "id,amount\n" + word + ",10\n1,10\n", "--dry-run");
        folder.configure(lineToPaste(folder.cramped().mergeFails(3, 1, night))).merge(1, night);
        assertThat(folder.rows()).containsExactly("1,10,1,-");
    }

    @Test
    void aQueryDoesNotHideARowOfTotals() {
        assertThat(folder.mergeFails(3, 1, "id,price\n1,10\nTotal,10\n", QUERY)).contains("totals-row");
    }

    @Test
    void aQuoteAfterASpaceNeedsTheLongerDelimiter() {
        String night = "\"id\", \"v\"\n1, \"a, b\"\n";
        assertThat(folder.mergeFails(3, 1, night, "--trim")).contains("input-delimiter = \", \"");
        folder.configure("input-delimiter = ', '").merge(1, night);
        assertThat(folder.run("asof")).isEqualTo("id,v\n1,\"a, b\"\n");
    }

    @ParameterizedTest
    @CsvSource({"12/31/2019, 1/15/2018, 3", "1.2.10, 1.2.9, 3", "1/9/2020, 2/1/2020, 0", "12/31/2019, 1/15/2020, 0"})
    void aDateWithNoPatternIsStaleIfItIsOlderInEveryReading(String stored, String given, int code) {
        folder.configure("latest-by = 'at'").merge(1, "id,at\n1," + stored + "\n");
        assertThat(folder.attempt(folder.mergeOf(2, ("id,at\n1," + given + "\n").getBytes(UTF_8)))
                        .code())
                .isEqualTo(code);
    }

    @Test
    void aKeyThatTheTableKnowsIsNoRowOfTotals() {
        folder.configure("mode = 'snapshot'").merge(1, "id\nTotal\nShell\n");
        folder.merge(2, "id\nShell\n");
        folder.merge(3, "id\nShell\nTotal\n");
    }

    @Test
    void aSpoolOfSqlPlusLoadsWithTheLineThatIsOffered() {
        String page = "        ID,NAME\n----------,-----\n";
        String spool = "\n" + page + "         1,Ada\n\n\f" + page + "         2,Bo\n";
        folder.configure("trim = true");
        folder.configure("trim = true", lineToPaste(folder.mergeFails(3, 1, spool)))
                .merge(1, spool);
        assertThat(folder.rows()).containsExactly("1,Ada,1,-", "2,Bo,1,-");
        folder.configure("input-columns = 'id,name'").merge(2, "----------,-\n3,C\n----------,-\n");
        assertThat(folder.rows()).hasSize(3);
    }

    @Test
    void oneLineAboveTheHeaderWithANumberAsItsKeyIsAGuard() {
        assertThat(folder.mergeFails(3, 1, "7,a,\nid,v,w\n1,a,b\n"))
                .contains("row-above-header", "in.csv:1", "skip-lines");
        assertThat(folder.mergeWarnings(1, "2020,,\nid,v,w\n1,a,b\n")).isEmpty();
    }

    @Test
    void aMarkerOfNullThatIsNotNamedIsAGuardWhereverItStands() {
        folder.configure("input-columns = 'id,v'", "input-delimiter = 'tab'", "input-quote = 'none'");
        String filler = "0\t" + "x".repeat(Heading.SEARCHED_BYTES) + "\n";
        assertThat(folder.mergeFails(3, 1, filler + "1\t\\N\n", "--input-escape \\"))
                .contains("null-marker", "in.csv:2");
        assertThat(folder.mergeFails(3, 1, "1\t\0\r\n2\t\r\n")).contains("input-null = '\\000'");
        folder.merge(1, "1\t\0\r\n2\t\r\n", "--input-null \\000");
        folder.merge(2, "3\tN\n4\t\\0\n", "--input-escape \\");
        assertThat(folder.run("asof")).isEqualTo("id,v\n1,\n2,\n3,N\n4,\0\n");
    }

    @Test
    void hiveTextWithEveryFieldInQuotesIsAGuard() {
        folder.configure("input-format = 'hive'", "input-columns = 'id,v'");
        assertThat(folder.mergeFails(3, 1, "\"1\"\001\"a\"\n")).contains("quoted-fields", "input-quote");
        folder.merge(1, "\"1\"\001\"a\"\n", "--input-quote \"");
        folder.merge(2, "2\001\"b\"\n");
        assertThat(folder.run("asof")).isEqualTo("id,v\n1,a\n2,\"\"\"b\"\"\"\n");
    }

    @Test
    void aCommaBesideSemicolonsNeedsInputDecimal() {
        folder.configure("types = 'v=decimal(9,3)'", "max-rejects = 5", "rejects = '{date}.bad'");
        assertThat(folder.mergeFails(3, 1, "id;v\n1;1,250\n", "--force")).contains("in.csv:2", "input-decimal");
        folder.merge(1, "id;v\n1;1,250\n", "--input-decimal .");
        folder.merge(2, "id;v\n2;1,250\n", "--input-decimal ,");
        folder.merge(3, "id;v\n3;1,250.5\n");
        assertThat(folder.run("asof")).isEqualTo("id,v\n1,1250.000\n2,1.250\n3,1250.500\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--types born=date", "--date-columns born", "--latest-by born"})
    void aYearOfTwoDigitsFarAheadIsAGuard(String use) {
        assertThat(folder.mergeFails(3, 1, "id,born\n1,17-DEC-80\n", use, "--input-date-format dd-MMM-yy"))
                .contains("short-year", "in.csv:2", "rr");
        folder.merge(1, "id,born\n1,17-DEC-27\n", use, "--input-date-format dd-MMM-yy");
        folder.merge(2, "id,born\n2,17-DEC-80\n3,01-JAN-49\n", "--date-columns born --input-date-format dd-MMM-rr");
        assertThat(folder.run("asof")).endsWith("\n2,1980-12-17\n3,2049-01-01\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "NULL",
                "\\N",
                "None",
                "0000-00-00 00:00:00",
                "0001-01-01T00:00:00Z",
                "1970-01-01",
                "NA",
                "01/01/1900",
                "99991231",
                "-infinity"
            })
    void aMarkerThatMayMeanALiveRowIsRefused(String marker) {
        folder.configure("delete-when = 'gone=*'", "max-rejects = 5", "rejects = '{date}.bad'");
        assertThat(folder.mergeFails(3, 1, "id,gone\n1," + marker + "\n")).contains("in.csv:2", "input-null");
        assertThat(folder.mergeFails(
                        3, 1, "{\"id\":1,\"gone\":\"" + marker.replace("\\", "\\\\") + "\"}", "--input-format json"))
                .contains("input-query")
                .doesNotContain("input-null");
        folder.configure("delete-when = 'gone=*'", "input-null = '" + marker + "'");
        assertThat(folder.merge(1, "id,gone\n1," + marker + "\n")).contains("1 added");
    }

    @ParameterizedTest
    @CsvSource({
        "*, 0, 0",
        "*, FALSE, 0",
        "*, 0.0, 0",
        "*, f, 0",
        "*, 1, 1",
        "*, 2020-01-02, 1",
        "1, 1.0, 1",
        "1, TRUE, 1",
        "true, 1, 1",
        "1, 0.0, 0",
        "1, 10, 0",
        "1, T, 0",
        "T, true, 0",
        "T, Y, 0",
        "T, t, 1"
    })
    void aMarkerIsReadByItsValueButALetterIsOnlyItself(String value, String marker, int deleted) {
        folder.merge(1, "id\n1\n");
        assertThat(folder.merge(2, "id,del\n1," + marker + "\n", "--delete-when del=" + value))
                .contains(deleted + " deleted");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0/FFFFF28|0/10000060",
                "00000027000001E80003|00000027000002100003",
                "v9|v10",
                "9,5|10,5",
                "9,25|9,5",
                "v1.9.10|v1.10.2",
                "bin.000009:900|bin.000010:4",
                "apple|fig",
                "01HZ9AAAAA|01HZA10AAA"
            })
    void theLaterPositionWinsAndTheEarlierIsStale(String earlier, String later) {
        folder.configure("latest-by = 'at'")
                .merge(1, "id;at\n1;" + later + "\n1;" + earlier + "\n2;" + earlier + "\n2;" + later + "\n");
        assertThat(folder.run("asof")).doesNotContain(earlier);
        assertThat(folder.mergeFails(3, 2, "id;at\n1;" + earlier + "\n")).contains("stale-rows");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"1,250|980", "a10|b9", "0001E800|00021000"})
    void valuesThatCanBeOrderedTwoWaysAreRefused(String one, String other) {
        folder.configure("latest-by = 'at'");
        assertThat(folder.mergeFails(3, 1, "id;at\n1;" + one + "\n1;" + other + "\n"))
                .contains("in one reading");
    }

    @Test
    void latestByOrdersTypedInstantsInTheHourThatRepeats() {
        folder.configure(BERLIN, "latest-by = 'at'", "types = 'at=timestamp'");
        folder.merge(1, "id,v,at\n1,new,2019-10-27T01:15:00Z\n1,old,2019-10-27T00:45:00Z\n");
        assertThat(folder.rows()).containsExactly("1,new,2019-10-27 02:15:00,1,-");
        assertThat(folder.mergeFails(3, 2, "id,v,at\n1,old,2019-10-27T00:45:00Z\n"))
                .contains("repeated-hour");
        assertThat(folder.mergeFails(3, 2, "id,v,at\n1,old,2019-10-27T00:05:00Z\n"))
                .contains("stale-rows");
    }

    @Test
    void eventsThatTheRepeatedHourWouldPutOutOfOrderAreAGuard() {
        folder.configure(BERLIN, SECONDS, "starts-at = 'at'", "delete-when = 'op=d'");
        String old = "1,old,2019-10-27T00:45:00Z,\n";
        String delete = "1,,2019-10-27T01:15:00Z,d\n";
        String header = "id,v,at,op\n";
        assertThat(folder.mergeFails(3, 1, header + old + delete)).contains("repeated-hour", "in.csv:3", "UTC");
        String inOrder = header + "2,a,2019-10-27T00:10:00Z,\n2,b,2019-10-27T01:20:00Z,\n";
        folder.merge(1, inOrder + old);
        folder.mergeFails(3, 2, header + delete);
        assertThat(folder.mergeWarnings(2, inOrder + "1,,2019-10-27T01:50:00Z,d\n"))
                .isEmpty();
    }

    @Test
    void aFirstLoadNeverFixesASystemZoneThatHasDaylightSaving() {
        TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
        folder.configure("types = 'at=timestamp'").merge(1, "id,at\n1,2020-01-01 09:00\n");
        assertThat(folder.mergeFails(2, 2, "id,at\n1,2020-01-02T09:00Z\n")).contains("time-zone = \"UTC\"");
        folder.merge(2, "id,at\n1,2020-01-02T09:00Z\n", "--time-zone Europe/Berlin");
        folder.merge(3, "id,at\n1,2020-01-03T09:00Z\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "GMT+8|2",
                "CET-1CEST,M3.5.0,M10.5.0/3|2",
                "PST|2",
                "CST-8|0",
                "EST5EDT|0",
                "UTC|0",
                "Etc/GMT+8|0",
                ":Asia/Shanghai|0"
            })
    void aSystemZoneThatJavaMisreadsIsRefusedWhereItMatters(String rule, int code) {
        folder.variables.put("TZ", rule);
        folder.merge(1, "id\n1\n");
        folder.run("status");
        assertThat(folder.attempt("merge --input in.csv --date yesterday").code())
                .isEqualTo(code);
        folder.run("merge --input in.csv --date today --time-zone UTC");
    }
}
