package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Rows that carry their own time. */
class EventsTest extends FolderCase {
    @BeforeEach
    void startAt() {
        folder.configure("starts-at = 'at'", "delete-when = 'op=D'", "time-zone = 'Asia/Shanghai'");
    }

    /** In each row, {@code @3} is the third day. */
    private static String events(String... rows) {
        return "id,v,at,op\n" + String.join("\n", rows).replace("@", "2020-01-0");
    }

    @Test
    void aLateEventIsSplicedInAndARememberedDeleteClosesIt() {
        assertThat(folder.merge(10, events("1,a,@1,", "1,a,@5,", "2,,@4 12:00,D")))
                .contains("1 added, 0 changed, 0 deleted, 1 unchanged");
        assertThat(folder.merge(11, events("1,b,@3,", "2,x,@2,"))).contains("1 added, 1 changed");
        assertThat(folder.merge(12, events("2,earlier,@4 11:00,", "1,,@7,D"))).contains("1 deleted, 1 unchanged");
        assertThat(folder.rows()).containsExactlyInAnyOrder("1,a,1,1,2", "1,b,3,3,4", "1,a,5,5,6", "2,x,2,2,3");
        folder.merge(13, events("2,later,@4 13:00,"));
        assertThat(folder.rows()).contains("2,later,4 13:00:00,4,-");
    }

    @Test
    void theTimeIsStoredYearFirstInTheZone() {
        folder.configure("starts-at = 'at'", "time-zone = 'Asia/Shanghai'", "input-date-format = 'M/d/yyyy h:mm a'");
        folder.merge(10, "id,at\n1,2020-01-01T20:00:00.50Z\n2,2020/1/3\n3,1/4/2020 9:00 PM\n");
        assertThat(folder.rows()).containsExactly("1,2 04:00:00.5,2,-", "2,3,3,-", "3,4 21:00:00,4,-");
        assertThat(folder.fails(2, "log --time-zone UTC")).contains("time-zone");
    }

    @Test
    void atEqualTimesTheLaterLoadWinsAndWithinOneLatestBy() {
        folder.merge(10, events("1,a,@1,"));
        assertThat(folder.mergeFails(3, 11, events("1,b,@1,", "1,c,@1,"))).contains("in.csv:3", "latest-by");
        folder.merge(11, events("1,c,@1,", "1,b,@1,"), "--latest-by v");
        assertThat(folder.rows()).containsExactly("1,c,1,1,-");
        assertThat(folder.merge(10, events("1,a,@1,"), "--json")).contains("\"retry\"");
        assertThat(folder.mergeFails(3, 10, events("1,a,@1,", "1,z,@2,"))).contains("in.csv:3", "later date");
    }

    @Test
    void onlyTheLastLoadIsReplacedOrTakenOut() {
        folder.merge(10, events("1,a,@1,"));
        folder.merge(12, events("1,b,@1,", "1,,@3,D"));
        assertThat(folder.fails(3, "revert --date", day(10))).contains("rollback");
        assertThat(folder.mergeFails(3, 10, events("1,c,@2,"), "--amend")).contains("rollback");
        assertThat(folder.mergeFails(3, 11, events("1,c,@2,"), "--amend")).contains("rollback");
        folder.merge(12, events("1,c,@2,"), "--amend");
        assertThat(folder.rows()).containsExactlyInAnyOrder("1,a,1,1,1", "1,c,2,2,-");
        folder.run("revert --date", day(12));
        assertThat(folder.rows()).containsExactly("1,a,1,1,-");
    }

    @Test
    void badTimesAndSettingsAreRefused() {
        folder.merge(10, events("1,a,@1 09:00,"));
        assertThat(folder.mergeFails(3, 11, events("1,b,,"))).contains("in.csv:2", "at (starts-at)", "empty");
        assertThat(folder.mergeFails(3, 11, events("1,b,@2 noon,", "1,b,@2 25:00,", "1,b,1/2/2020,")))
                .contains("In all, 3 rows");
        assertThat(folder.mergeFails(3, 11, events("1,b,2999-01-01,")))
                .contains("in.csv:2", "later than tomorrow", "--force");
        assertThat(folder.mergeFails(3, 11, events("1,a,@1 09:00,D"))).contains("in.csv:2", "wipe", "--force");
        for (String flag :
                List.of("--untracked v", "--exclude at", "--engine spark", "--starts-at id", "--starts-at v")) {
            assertThat(folder.mergeFails(2, 11, events("1,b,@2,"), flag)).contains("starts-at");
        }
    }

    @Test
    void anAdoptedTableIsOneLoadThatStays() {
        folder.write(
                "t.csv",
                "id,v,at,link_start_date,link_end_date\n1,a,2020-01-01 10:00,2020-01-01,2020-01-02\n2,a,,2020-01-02,9999-12-31\n");
        folder.merge(10, events("1,older,@1 09:00,", "1,b,@2,", "2,b,@2 01:00,"));
        assertThat(folder.rows()).containsExactlyInAnyOrder("1,a,1 10:00,1,1", "1,b,2,2,2", "2,b,2 01:00:00,2,-");
        assertThat(folder.run("log")).hasLineCount(3).contains("2020-01-03,inferred");
        assertThat(folder.fails(3, "rollback --force --to", day(2))).contains("cannot be taken out");
    }

    @Test
    void aFullExtractSentAgainAddsNothingToTheLedger() throws IOException {
        String extract =
                events(IntStream.range(0, 500).mapToObj(key -> key + ",a,@1,").toArray(String[]::new));
        folder.merge(10, extract);
        folder.merge(11, extract);
        assertThat(Files.size(path.resolve(".t.csv.zipper/keys-2020-01-11-2"))).isEqualTo(8);
    }

    @Test
    void lostDeletesAreNoticedAndRepaired() throws IOException {
        folder.merge(10, events("1,a,@1,", "2,,@2,D"));
        Files.delete(path.resolve(".t.csv.zipper/keys-deleted-1"));
        assertThat(folder.mergeFails(5, 11, events("2,a,@1,"))).contains("remembered deletes", "repair");
        folder.fails(5, "verify");
        assertThat(folder.fails(3, "repair")).contains("lost-deletes", "send those deletes again");
        folder.run("repair --force");
        folder.run("verify");
    }

    @Test
    void aRowAtTheVeryTimeOfAnEarlierDeleteIsAGuard() {
        folder.configure("starts-at = 'ts'", "delete-when = 'op=d'").merge(1, "id,ts,op\n1,2020-01-01,d\n");
        assertThat(folder.mergeFails(3, 2, "id,ts,op\n1,2020-01-01,i\n")).contains("in.csv:2", "earlier load's delete");
        folder.merge(2, "id,ts,op\n1,2020-01-01,i\n", "--allow same-time");
        assertThat(folder.rows()).containsExactly("1,1,1,-");
    }

    @Test
    void repairTellsOfTheEventsThatAnOlderCopyLacks() {
        folder.configure("starts-at = 'ts'").merge(1, "id,ts\n1,2020-01-01\n");
        String older = folder.table();
        folder.merge(2, "id,ts\n2,2020-01-01\n");
        folder.write("t.csv", older);
        assertThat(folder.warnings("repair --force")).contains("under a new date");
    }
}
