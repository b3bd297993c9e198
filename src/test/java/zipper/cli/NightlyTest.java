package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.HEADER;
import static zipper.Folder.day;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import zipper.Folder;

class NightlyTest extends FolderCase {

    @Test
    void theOrdersExampleGivesTheClassicRowsAndGoesBack() {
        folder.copy(Path.of("samples/orders"));
        String seven = folder.read("orders.csv");
        assertThat(folder.run("merge --date 2015-08-21"))
                .isEqualTo("2015-08-21: 1 added, 3 changed, 0 deleted, 0 unchanged; 8 open of 11 rows\n");
        assertThat(folder.read("orders.csv")).isEqualTo("""
                orderid,createtime,modifiedtime,status,link_start_date,link_end_date
                1,2015-08-18,2015-08-18,创建,2015-08-18,9999-12-31
                2,2015-08-18,2015-08-18,创建,2015-08-18,9999-12-31
                3,2015-08-19,2015-08-21,支付,2015-08-19,2015-08-20
                4,2015-08-19,2015-08-21,完成,2015-08-19,2015-08-20
                5,2015-08-19,2015-08-20,支付,2015-08-19,9999-12-31
                6,2015-08-20,2015-08-20,创建,2015-08-20,9999-12-31
                7,2015-08-20,2015-08-21,支付,2015-08-20,2015-08-20
                3,2015-08-19,2015-08-21,支付,2015-08-21,9999-12-31
                4,2015-08-19,2015-08-21,完成,2015-08-21,9999-12-31
                7,2015-08-20,2015-08-21,支付,2015-08-21,9999-12-31
                8,2015-08-21,2015-08-21,创建,2015-08-21,9999-12-31
                """);
        folder.run("rollback --to 2015-08-20");
        assertThat(folder.read("orders.csv")).isEqualTo(seven);
        folder.run("init --table new.csv --source source.csv --opened-on createtime");
        assertThat(folder.read("new.csv")).isEqualTo(seven);
    }

    @Test
    void theUsersExampleGivesThePublishedRows() {
        folder.copy(Path.of("samples/users")).run("backfill");
        assertThat(folder.read("users.txt")).isEqualTo(folder.read("expected.txt"));
    }

    @Test
    void reportsAsJsonOrNotAtAll() {
        assertThat(folder.merge(1, "id,v,\"w\"\"\"\n1,a,x\n2,b,x\n", "--quiet")).isEmpty();
        assertThat(folder.merge(2, "\"w\"\"\",V, id \r\n\"x\",a,1\r\ny,c,2\r\nx,d,3\r\n", "--json"))
                .startsWith(
                        "{\"action\":\"merge\",\"date\":\"2020-01-02\",\"added\":1,\"changed\":1,\"deleted\":0,\"unchanged\":1,\"overwritten\":0,\"columns\":{\"v\":1,\"w\\\"\":1},\"open\":3,\"rows\":4,\"rejected\":0,\"erased\":0,\"table\":\"t.csv\",\"seconds\":");
    }

    @Test
    void aRetryWritesNothingAndAnythingElseNeedsAmend() {
        folder.merge(1, "id,v\n1,a\n2,a\n");
        folder.merge(3, "id,v\n1,b\n2,a\n");
        Map<String, String> files = folder.files();
        folder.merge(3, "id,v\n2,a\n1,b\n");
        folder.merge(1, "id,v\n1,a\n2,a\n", "--amend");
        folder.run("rollback --to", day(3));
        assertThat(folder.files()).isEqualTo(files);
        assertThat(folder.mergeFails(3, 3, "id,v\n1,other\n2,a\n")).contains("--amend");
        assertThat(folder.mergeFails(3, 3, "id,v\n1,b\n")).as("other keys").contains("--amend");
        assertThat(folder.mergeFails(3, 3, "id,v\n1,b\n2,a\n", "--mode snapshot"))
                .contains("--amend");
        assertThat(folder.mergeFails(3, 2, "id,v\n")).contains("never loaded", "--amend");
    }

    @Test
    void aForeignTableKeepsItsBytesThroughMergeAndRollback() {
        folder.cramped()
                .configure(
                        "date-format = 'yyyyMMdd'",
                        "start-column = 'from'",
                        "end-column = 'to'",
                        "open-end = ''",
                        "status-column = 'now'",
                        "status-open = 'Y'",
                        "status-closed = 'N'");
        String head =
                "\uFEFFnow,from,to,id,v\r\nY,20200101,,1,\"two\nlines, \"\"quoted\"\"\"\r\n\r\nY,20200101,,3,5\" pipe\r\n";
        folder.write("t.csv", head + "\"Y\",20200101,\"\",\"2\",b");
        folder.merge(2, "id,v\n2,c\n3,\"5\"\" pipe\"\n");
        assertThat(folder.table()).isEqualTo(head + "\"N\",20200101,\"20200101\",\"2\",b\r\nY,20200102,,2,c\r\n");
        folder.run("rollback --to", day(1));
        assertThat(folder.table()).isEqualTo(head + "\"Y\",20200101,\"\",\"2\",b\r\n");
    }

    @Test
    void aDryRunReportsTheSameAndWritesNothing() {
        IntStream.rangeClosed(1, 3).forEach(day -> folder.write("in/" + day(day) + ".csv", "id,v\n1," + day + "\n"));
        folder.configure("input = 'in/{date}.csv'");
        for (String command : List.of(
                "backfill",
                "revert --date 2020-01-02",
                "merge --date 2020-01-02 --amend",
                "rollback --to 2020-01-01",
                "undo",
                "redo")) {
            Map<String, String> files = folder.files();
            String report = folder.run(command, "--dry-run");
            assertThat(folder.files()).isEqualTo(files);
            assertThat(folder.run(command)).isEqualTo(report);
        }
    }

    @Test
    void theLedgerFixesWhatRowsMean() {
        folder.mergeFails(3, 1, "id,v\n1,a,extra\n", "--end-bound exclusive");
        folder.merge(1, "id,v\n1,a\n");
        assertThat(folder.mergeFails(2, 2, "id,v\n1,b\n", "--end-bound exclusive"))
                .contains("end-bound", "inclusive");
        assertThat(folder.fails(2, "asof --key v")).contains("key");
    }

    @Test
    void initWritesSettingsThatReadBackAndNeverReplaces() {
        Folder fresh = new Folder(path.resolve("fresh"));
        fresh.write("in/20200101.csv", "编号,v\n1,a\n");
        fresh.run(
                "init -c etc/z.toml --table data/t.tsv --key 编号 --input in/{date:yyyyMMdd}.csv --input-null \\N'\" --max-gap 3 --trim");
        assertThat(fresh.read("etc/z.toml"))
                .contains("table = \"../data/t.tsv\"", "key = [\"编号\"]", "max-gap = 3", "trim = true");
        String written = fresh.read("etc/z.toml");
        fresh.run("init -c etc/z.toml --key other");
        assertThat(fresh.read("etc/z.toml")).isEqualTo(written);
        fresh.run("-c etc/z.toml merge --date 2020-01-01");
        assertThat(fresh.read("data/t.tsv"))
                .isEqualTo("编号\tv\tlink_start_date\tlink_end_date\n1\ta\t2020-01-01\t9999-12-31\n");
        assertThat(fresh.fails(3, "init -c etc/z.toml --source in/20200101.csv"))
                .contains("never replaces");
    }

    @Test
    void initImportsAFolderAndAFaultyOneOnlyByForce() {
        folder.write("hive/part-0", HEADER + "1,a,2020-01-01,9999-12-31\n");
        folder.write("hive/part-1", "v,id,link_end_date,link_start_date\nb,1,9999-12-31,2020-01-03\n");
        assertThat(folder.fails(5, "init --source hive")).contains("several open versions", "--force", "repair");
        folder.run("init --source hive --force");
        folder.run("repair");
        assertThat(folder.rows()).containsExactly("1,a,1,2", "1,b,3,-");
    }

    @Test
    void openingDatesAreReadAsPeopleSpellThem() {
        folder.write("source.csv", "id,v\n1,2020/1/2 10:30\n2,02/01/2020\n");
        assertThat(folder.fails(2, "init --source source.csv")).contains("--opened-on");
        assertThat(folder.fails(3, "init --source source.csv --opened-on v")).contains("source.csv:3", "ambiguous");
        folder.write("source.csv", "id,v\n1,2020/1/2 10:30\n");
        folder.run("init --source source.csv --opened-on v");
        assertThat(folder.rows()).containsExactly("1,2020/1/2 10:30,2,-");
    }
}
