package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import zipper.Folder;

/** Tables that keep a time of day. */
class GrainTest extends FolderCase {
    private static final String SECONDS = "date-format = 'yyyy-MM-dd HH:mm:ss'";

    private Object[] load(String time, String value) {
        folder.write("in.csv", "id,v\n1," + value + "\n");
        return new Object[] {"merge --input in.csv --date", Path.of(time)};
    }

    @ParameterizedTest
    @CsvSource({
        "yyyyMMddHH,2020010113,2020010114,9999123123,14:00:00",
        "yyyy-MM-dd HH:mm,2020-01-01 14:06,2020-01-01 14:07,9999-12-31 23:59,14:07:00",
        "d.M.yyyy H:mm:ss,1.1.2020 14:07:04,1.1.2020 14:07:05,31.12.9999 23:59:59,14:07:05",
        "yyyy-MM-dd HH:mm:ss.SSS,2020-01-01 14:07:05.122,2020-01-01 14:07:05.123,9999-12-31 23:59:59.999,14:07:05.123",
        "yyyy-MM-dd HH:mm:ss.SSSSSS,2020-01-01 14:07:05.123455,2020-01-01 14:07:05.123456,9999-12-31 23:59:59.999999,14:07:05.123456"
    })
    void aTimeIsCutToTheGrain(String format, String end, String start, String open, String reported) {
        folder.configure("date-format = '" + format + "'", "time-zone = 'UTC'");
        folder.run(load("2020-01-01", "a"));
        assertThat(folder.run(load("2020-01-01T22:07:05.1234567+08:00", "b")))
                .startsWith("2020-01-01 " + reported + ": ");
        assertThat(folder.table()).endsWith("," + end + "\n1,b," + start + "," + open + "\n");
        assertThat(folder.run("log"))
                .contains("2020-01-01 00:00:00,increment", "2020-01-01 " + reported + ",increment");
        folder.run("verify");
    }

    @Test
    void aBareDateIsItsFirstInstantForALoadAndItsLastForAQuestion() {
        folder.configure(SECONDS);
        folder.run(load("2020-01-01", "a"));
        folder.run(load("2020-01-01 14:00", "b"));
        folder.run(load("2020-01-02", "c"));
        assertThat(folder.run("asof --date 2020-01-01")).endsWith("1,b\n");
        assertThat(folder.run("asof --date 2020-01-01T13:59:59")).endsWith("1,a\n");
        assertThat(folder.run("history --from 2020-01-01 --to 2020-01-01")).hasLineCount(3);
        assertThat(folder.run("diff --from 2020-01-01 --to 2020-01-02")).endsWith("v,b,c\n");
        folder.variables.put("ZIPPER_TERMINAL", "stdout");
        assertThat(folder.run("history 1")).contains("█", "▶");
        folder.run("rollback --to 2020-01-01");
        folder.run("revert --date 2020-01-01");
        assertThat(folder.rows()).containsExactly("1,b,1 14:00:00,- 23:59:59");
        assertThat(folder.run(load("now", "d"))).contains("1 changed");
    }

    @Test
    void whatCannotBeATimeHereIsRefused() {
        assertThat(folder.fails(2, load("2020-01-01 10:00", "a"))).contains("--date", "date-format");
        assertThat(folder.fails(2, load("now", "a"))).contains("date-format");
        assertThat(folder.fails(2, "backfill --input {date:yyyyMMddHH}.csv")).contains("date-format has none");
        for (String format : List.of(
                "yyyy-MM-dd hh:mm", "yyyy-MM-dd HH:ss", "yyyy-MM-dd HH:mm:ss.SSSSSSSSS", "yyyy-MM-dd HH:mmXXX")) {
            folder.configure("date-format = '" + format + "'");
            assertThat(folder.fails(2, load("2020-01-01", "a"))).contains("date-format cannot be");
        }
        folder.configure(SECONDS);
        assertThat(folder.fails(2, load("2020-01-01 25:00", "a"))).contains("cannot be read");
        assertThat(folder.fails(3, load("2999-01-01 10:00", "a"))).contains("later than tomorrow");
        assertThat(folder.fails(2, "log --time-zone Mars/Base")).contains("Asia/Shanghai");
        assertThat(folder.fails(2, "log --partition-column link_end_date")).contains("a column of its own");
    }

    @Test
    void theZoneIsFixedAndTheHoursOfDaylightSavingAreKeptAsTheWallClockShowsThem() {
        folder.configure(SECONDS, "time-zone = 'Europe/Berlin'");
        assertThat(folder.warnings(load("2020-03-29T00:59:59Z", "a"))).isEmpty();
        assertThat(folder.warnings(load("2020-03-29 02:30", "skipped"))).isEmpty();
        folder.run(load("2020-03-29T01:00:00Z", "b"));
        assertThat(folder.table()).contains("1,a,2020-03-29 01:59:59,2020-03-29 02:29:59", "1,b,2020-03-29 03:00:00");
        assertThat(folder.run(load("2020-10-25T00:30:00Z", "summer"))).startsWith("2020-10-25 02:30:00");
        assertThat(folder.fails(3, load("2020-10-25T01:30:00Z", "winter"))).contains("already loaded");
        assertThat(folder.fails(3, load("2020-10-25T01:10:00Z", "winter"))).contains("before the last load");
        assertThat(folder.fails(2, "log --time-zone UTC")).contains("fixed it as \"Europe/Berlin\"");
    }

    @Test
    void hourlyFilesGoIntoTheDaysPartitionAndKeepTheirOwnRejects() {
        folder.configure(
                "table = 'dim'",
                "partition-column = 'dt'",
                "date-format = 'yyyyMMddHH'",
                "input = 'in/{date:yyyyMMdd/HH}.csv'",
                "max-rejects = 1",
                "rejects = 'bad/{date}.csv'");
        folder.write("in/20200101/22.csv", "id,v\n1,a\n,first\n");
        folder.write("in/20200101/23.csv", "id,v\n1,b\n,second\n");
        folder.write("in/20200102/00.csv", "id,v\n1,c\n");
        assertThat(folder.run("backfill --to 2020-01-01")).hasLineCount(2);
        assertThat(folder.run("backfill")).startsWith("2020-01-02 00:00:00");
        assertThat(folder.read("dim/dt=2020-01-01/part-00000.csv"))
                .endsWith("1,a,2020010122,2020010122\n1,b,2020010123,2020010123\n");
        assertThat(folder.read("bad/2020-01-01-at-220000.csv")).contains("first");
        assertThat(folder.read("bad/2020-01-01-at-230000.csv")).contains("second");
    }

    @Test
    void aTimeMayFollowYesterday() {
        folder.configure("date-format = 'yyyy-MM-dd HH:mm:ss'", "time-zone = 'UTC'")
                .write("in.csv", "id\n1\n");
        assertThat(folder.run("merge --input in.csv --date", Path.of("yesterday 14:00")))
                .contains(" 14:00:00: 1 added");
    }

    @Test
    void anEndOnTheOpenEndsDayIsNoWrongPartition() {
        folder.configure("date-format = 'yyyy-MM-dd HH:mm:ss'", "table = 'dim'", "partition-column = 'dt'");
        folder.write("dim/dt=9999-12-31/a.csv", Folder.HEADER + "1,a,2020-01-01 00:00:00,9999-12-31 00:00:00\n");
        assertThat(folder.attempt("verify").out()).contains("bad date", "open-end");
    }
}
