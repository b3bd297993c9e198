package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The log's order of events, and full extracts among them. */
class LogPositionTest extends FolderCase {
    private static final String HEADER = "id,v,at,pos,op\n";

    private void use(String... more) {
        folder.configure(
                "starts-at = 'at'",
                "delete-when = 'op=D'",
                "date-format = 'yyyy-MM-dd HH:mm'",
                "time-zone = 'UTC'",
                String.join("\n", more));
    }

    private static String events(String... rows) {
        return HEADER + String.join("\n", rows).replaceAll(",(\\d\\d:\\d\\d)", ",2020-01-01 $1") + "\n";
    }

    private List<String> versions() {
        return folder.rows().stream()
                .map(row -> row.split(",", -1))
                .map(row -> row[0] + row[1] + " " + row[4] + ".." + row[5].replace("- 23:59", ""))
                .toList();
    }

    @Test
    void aRememberedDeleteKeepsItsPositionAlsoInACopy() {
        use("log-position = 'pos'");
        folder.merge(1, events("1,a,10:00,1,", "1,,10:02,9,D", "2,,10:00,5,D"));
        folder.run("init --source t.csv --table u.csv");
        for (String table : List.of("t.csv", "u.csv")) {
            assertThat(folder.merge(2, events("1,late,10:03,8,", "2,a,10:00,4,"), "--table " + table))
                    .contains("0 open of 1 row");
        }
        folder.merge(3, events("2,b,10:00,6,"));
        assertThat(versions()).containsExactly("1a 1 10:00..1 10:01", "2b 1 10:00..");
    }

    @Test
    void aLogThatBeginsAnewIsAGuardWithAWayOn() {
        use("log-position = 'pos'");
        folder.merge(1, events("1,a,08:00,binlog.000007:900,", "1,b,11:55,binlog.000007:990,"));
        String night = events("1,c,12:00,binlog.000001:4,");
        assertThat(folder.mergeFails(3, 2, night))
                .contains("guard log-position", "in.csv:2", "'failover20240501120000:' || pos");
        use(
                "log-position = 'pos'",
                "input-query = \"SELECT * REPLACE ('failover20240501120000:' || pos AS pos) FROM input\"");
        folder.merge(2, night);
        assertThat(versions()).hasSize(3).endsWith("1c 1 12:00..");
    }

    @Test
    void aChangeOvertakesAFullLoadWhichThenStaysOut() {
        use("log-position = 'pos'");
        String full = events("1,full,10:30,,", "2,full,12:00,,");
        folder.merge(1, full);
        assertThat(folder.mergeFails(3, 2, events("2,b,10:00,5,"))).contains("log-position", "overtakes a full load");
        folder.merge(2, events("1,a,10:00,5,"));
        folder.merge(3, full);
        assertThat(versions()).containsExactlyInAnyOrder("1a 1 10:00..", "2full 1 12:00..");
    }

    @Test
    void withoutItARankThatFallsIsAGuard() {
        use("latest-by = ['pos']");
        folder.merge(1, events("1,a,10:02,5,", "2,,10:02,6,D"));
        for (String row : List.of("1,b,10:00,7,", "1,b,10:02,4,", "1,,10:03,4,D", "2,b,10:03,4,", "1,b,10:02:30,4,")) {
            assertThat(folder.mergeFails(3, 2, events(row))).as(row).contains("stale-rows", "log-position");
        }
        assertThat(folder.mergeFails(3, 2, events("3,a,10:02,1,", "3,b,10:00,2,")))
                .contains("stale-rows");
        folder.merge(2, events("1,a,10:02,5,", "1,early,10:00,4,", "1,,10:05,,D", "2,b,10:03,7,"));
    }

    @Test
    void itNeedsStartsAtAndAStoredColumnAndIsFixed() {
        assertThat(folder.mergeFails(2, 1, events(), "--log-position pos")).contains("needs starts-at");
        use();
        assertThat(folder.mergeFails(2, 1, events(), "--log-position pos --exclude pos"))
                .contains("must be stored");
        assertThat(folder.mergeFails(2, 1, events(), "--log-position lsn")).contains("lsn");
        folder.merge(1, events("1,a,10:00,1,"));
        assertThat(folder.mergeFails(2, 2, events(), "--log-position pos")).contains("fixed");
    }

    @Test
    void afterASnapshotTheOpenRowsEqualIt() {
        use();
        folder.merge(2, events("1,a,10:00,,", "2,a,10:00,,", "3,new,12:00,,", "4,,10:00,,D", "5,a,2020-01-05 08:00,,"));
        String before = folder.table();
        String snapshot = "id,v,at,pos\n1,a,2020-01-01 10:00,\n3,old,2020-01-01 11:00,\n";
        assertThat(folder.merge(3, snapshot, "--mode snapshot")).contains("1 changed, 2 deleted, 1 unchanged");
        assertThat(versions())
                .containsExactlyInAnyOrder(
                        "1a 1 10:00..",
                        "2a 1 10:00..2 23:59",
                        "3old 1 11:00..1 11:59",
                        "3new 1 12:00..2 23:59",
                        "3old 3 00:00..",
                        "5a 5 08:00..5 08:00");
        assertThat(folder.merge(3, snapshot, "--json")).contains("\"retry\"");
        assertThat(folder.mergeFails(3, 3, "id,v,at,pos\n1,a,2020-01-01 10:00,\n"))
                .contains("already loaded");
        assertThat(folder.mergeFails(3, 4, "id,v,at,pos\n", "--mode snapshot")).contains("empty-snapshot");
        folder.merge(4, events("4,late,09:00,,"));
        assertThat(versions())
                .as("the snapshot has kept the delete of a key that it never met")
                .contains("4late 1 09:00..1 09:59");
        folder.run("rollback --to 2020-01-02");
        assertThat(folder.table().lines())
                .containsExactlyInAnyOrderElementsOf(before.lines().toList());
    }

    @Test
    void aBackfillOfSnapshotsNoticesOnlyRealChanges() {
        folder.configure("starts-at = 'at'", "mode = 'snapshot'", "input = 'in/{date}.csv'");
        folder.write("in/2020-01-02.csv", "id,at\n1,2020-01-01\n2,2020-01-01\n");
        folder.write("in/2020-01-03.csv", "id,at\n1,2020-01-01\n");
        folder.write("in/2020-01-04.csv", "id,at\n1,2020-01-01\n2,2020-01-03\n");
        folder.run("backfill");
        folder.write("in/2020-01-03.csv", "at,id\n2020-01-01,1\n");
        folder.run("backfill");
        folder.write("in/2020-01-03.csv", "id,at\n1,2020-01-01\n2,2020-01-01\n");
        assertThat(folder.fails(3, "backfill")).contains("changed-input", "2020-01-03");
    }
}
