package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Deletes, and the order of a key's rows. */
class ChangeFeedTest extends FolderCase {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2020-01-01 10:00:00.25 | 2020-01-01 10:00:00.5 |
            2020-01-01T10:00:00+08:00 | 2020-01-01T09:00:00Z |
            2020-01-01 10:00:00-03 | 2020-01-01 09:45:00 -0330 |
            2020-01-01 10:00:00 UTC | 2020-01-01T10:00:00.001+00:00 |
            2020/1/5 12:30 AM | 2020/1/5 1:00 AM |
            2020/1/5 上午11:00:00 | 2020/1/5 下午1:00:00 |
            2020-01-05 10:00 #1 | 2020-01-05 10:00 #2 |
            0000-00-00 00:00:00 | 1970-01-01 00:00:00 |
            2020-01-04 23:00 | 20200105 |
            9:30 | 10:00 |
            1/9/2020 9:00 PM | 1/10/2020 1:00 AM | M/d/yyyy h:mm a
            31-DEC-19 | 01-JAN-20 | dd-MMM-yy
            31122019 | 01012020 | ddMMyyyy
            """)
    void theLaterWinsInEitherOrder(String earlier, String later, String format) {
        folder.configure("latest-by = ['file', 'at']", "input-date-format = '" + Objects.toString(format, "") + "'")
                .merge(
                        1,
                        "id,v,file,at\n1,no,2,%s\n1,yes,2,%s\n2,yes,2,%s\n2,no,2,%s\n3,yes,10,%s\n3,no,9,%s\n"
                                .formatted(earlier, later, later, earlier, earlier, later));
        assertThat(folder.rows()).hasSize(3).allMatch(row -> row.contains(",yes,"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1/9/2020 9:00 PM", "09.01.2020", "09-JAN-20", "Thu Jan 09 21:00:00 2020"})
    void aDateInAnotherOrderIsRefusedWhereItWouldDecide(String date) {
        folder.configure("latest-by = ['file', 'at']", "exclude = ['at']");
        String rows = "id,v,file,at\n1,a,1,2020-01-01\n1,%s,1," + date + "\n";
        assertThat(folder.mergeFails(3, 1, rows.formatted("b"), "--duplicates last"))
                .contains("in.csv:3", "input-date-format");
        folder.merge(1, rows.formatted("a"));
        folder.merge(2, rows.formatted("b") + "1,c,2," + date + "\n");
        assertThat(folder.rows()).containsExactly("1,a,1,1,1", "1,c,2,2,-");
    }

    @Test
    void aDeleteWithoutATimeCannotBeOrdered() {
        folder.configure("latest-by = 'at'", "delete-when = 'op=D'").merge(1, "id,at,op\n1,1,\n2,1,\n");
        assertThat(folder.mergeFails(3, 2, "id,at,op\n1,2,U\n1,,D\n"))
                .contains("in.csv:3", "latest-by", "empty on a row that deletes");
        assertThat(folder.mergeWarnings(2, "id,at,op\n1,,D\n")).isEmpty();
    }

    @Test
    void aRowThatIsOlderThanTheStoredOneIsAGuard() {
        folder.configure("latest-by = 'seq'", "delete-when = 'op=D'").merge(1, "id,seq,op\nk1,9,\nk2,9,\nk3,9,\n");
        assertThat(folder.mergeFails(3, 2, "id,seq,op\nk1,4,\nk2,4,D\nk3,12,\n"))
                .contains("stale-rows", "id=k1", "id=k2", "starts-at")
                .doesNotContain("k3");
        folder.merge(2, "id,seq,op\nk2,,D\nk3,12,\n");
        assertThat(folder.mergeWarnings(2, "id,seq,op\nk3,11,\n", "--amend")).isEmpty();
    }

    @Test
    void deletesAreMarkedInManyWays() {
        String snapshot = "id,v\n1,a\n2,a\n3,a\n4,a\n5,a\n";
        assertThat(folder.mergeFails(2, 1, "id,v,deleted\n1,a,Y\n", "--mode snapshot --delete-when delted=Y"))
                .contains("Did you mean deleted?");
        folder.merge(1, snapshot, "--mode snapshot --delete-when op=D");
        folder.merge(2, "id,v,op\n1,,d\n2,, Delete\n3,a,U\n", "--delete-when op=D,DELETE");
        folder.merge(3, "id,v,gone\n3,a,2020\n4,a,null\n5,a,\n", "--delete-when gone=* --input-null null");
        assertThat(folder.run("asof")).isEqualTo("id,v\n4,a\n5,a\n");
    }

    @Test
    void inputDateFormatServesEveryDateOfTheInput() {
        folder.configure("input-date-format = 'd.M.yyyy[ H:mm]'", "date-columns = 'v'")
                .write("s.csv", "id,v\n1,2.1.2020 9:30\n2,3.1.2020\n3,2020/1/4\n");
        folder.run("init --source s.csv --opened-on v");
        assertThat(folder.rows()).containsExactly("1,2 09:30:00,2,-", "2,3,3,-", "3,4,4,-");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2020-11-01 01:10:00 EST | 2020-11-01 01:30:00 EDT | u
            2020-01-01 10:00:00 PST | 2020-01-01 12:00:00 UTC | u
            2020-Feb-01 | 2020-Jan-09 | u
            2020-01-01 10:00:00 | NULL | u
            1577872800 | null | u
            10:00:00 | \\N | u
            2020年1月5日 10时30分 | 2020年1月5日 9时30分 | u
            2020-01-01 10:00:00 | 0000-00-00 00:00:00 | d
            """)
    void timesThatCannotBeOrderedAreRefused(String first, String second, String op) {
        folder.configure("latest-by = 'ts'", "delete-when = 'op=d'");
        assertThat(folder.mergeFails(3, 1, "id,v,ts,op\n1,a," + first + ",u\n1,b," + second + "," + op + "\n"))
                .contains("ts (latest-by)");
    }

    @Test
    void timesInOneNamedZoneAreOrderedAndAZeroDateComesFirst() {
        folder.merge(
                1,
                "id,v,ts\n1,new,2020-01-01 10:00 CST\n1,old,2020-01-01 9:00 CST\n1,never,0000-00-00\n",
                "--latest-by ts");
        assertThat(folder.table()).contains("1,new,");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2020-11-01 01:10:00 -0500 EST | 2020-11-01 01:30:00 -0400 EDT
            2020-01-01T10:30:00+01:00[Europe/Paris] | 2020-01-01T11:00:00+02:00[Europe/Athens]
            2020-01-05T10:00:00_run1 | 2020-01-01T10:00:00_run2
            infinity | 2020-01-01
            2020年01月05日 10时30分 | 2020年01月05日 09时30分
            """)
    void timesWithMoreToThemAreOrderedWhereThatCannotMatter(String later, String earlier) {
        folder.merge(1, "id,v,ts\n1,new," + later + "\n1,old," + earlier + "\n", "--latest-by ts");
        assertThat(folder.table()).contains("1,new,");
    }
}
