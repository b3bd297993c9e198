package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import zipper.Folder;

class RulesTest extends FolderCase {

    private static String prices(int count, String suffix) {
        return "id,price\n"
                + IntStream.range(0, count)
                        .mapToObj(key -> key + "," + key + suffix + "\n")
                        .collect(Collectors.joining());
    }

    @Test
    void theProductsSampleDeletesReturnsAndIsMended() {
        folder.copy(Path.of("samples/products")).run("backfill");
        folder.run("merge --date 2024-03-03 --amend --input fixed/2024-03-03.csv");
        assertThat(folder.read("products.csv")
                        .replace("2024-03-0", "")
                        .replace(Folder.OPEN, "-")
                        .lines()
                        .skip(1))
                .containsExactlyInAnyOrder(
                        "001,Green tea,8.50,1,2",
                        "001,Green tea,9.00,3,-",
                        "002,\"Teapot, clay\",32.00,1,1",
                        "002,\"Teapot, clay\",35.00,4,-",
                        "003,茶杯,4.00,1,-");
    }

    @Test
    void aChangeFeedDeletesOrdersAndKeepsSecretsOut() {
        folder.cramped()
                .configure(
                        "key = ['shop', 'id']",
                        "delete-when = 'op=D'",
                        "latest-by = 'seq'",
                        "untracked = ['seq']",
                        "exclude = ['password']");
        String header = "shop,id,v,seq,password,op\n";
        folder.merge(1, header + "4,56,a,1,secret,I\n45,6,a,2,secret,I\n,6,a,3,secret,I\n");
        assertThat(
                        folder.merge(
                                2,
                                header
                                        + "4,56,x,9,secret,U\n4,56,late,10,secret,U\n4,56,y,9,secret,U\n45,6,,11,,D\n,6,a,12,secret,U\n"))
                .contains("0 added, 1 changed, 1 deleted, 1 unchanged");
        assertThat(folder.rows()).containsExactly("4,56,a,1,1,1", "45,6,a,2,1,1", ",6,a,3,1,-", "4,56,late,10,2,-");
        assertThat(folder.files().values()).noneMatch(content -> content.contains("secret"));
        assertThat(folder.mergeFails(3, 3, header + "4,56,a,13,,U\n4,56,a,13.0,,D\n"))
                .contains("only one of them deletes", "tie in seq");
    }

    @Test
    void datesAreOrderedByTimeHoweverTheyAreSpelled() {
        folder.merge(
                1,
                "id,at\n1,2024/1/5 10:00\n1,2024/1/5 9:00\n2,2024/1/12\n2,2024/1/5\n3,2024-01-05 10:00\n3,2024-01-05T09:00\n",
                "--latest-by at");
        assertThat(folder.rows()).containsExactly("1,2024/1/5 10:00,1,-", "2,2024/1/12,1,-", "3,2024-01-05 10:00,1,-");
    }

    @Test
    void aRowThatIsTakenForTheHeaderDoesNotShowItsSecret() {
        assertThat(folder.mergeFails(2, 1, "1,ida,hunter2\n", "--exclude password"))
                .doesNotContain("hunter2");
    }

    @Test
    void ofDuplicatesTheLastMayWin() {
        folder.merge(1, "id,v\n1,a\n1,c\n1,b\n", "--duplicates last");
        assertThat(folder.rows()).containsExactly("1,b,1,-");
    }

    @Test
    void columnsComeAndGo() {
        folder.cramped().merge(1, "id,v\n1,a\n2,b\n");
        assertThat(folder.mergeFails(3, 2, "id,w\n1,a\n")).contains("new-columns", "rename = [\"w=v\"]");
        assertThat(folder.merge(2, "id,v,zone\n1,a,north\n", "--new-columns skip"))
                .contains("1 unchanged");
        folder.merge(3, "id,zone,v\n1,north,a\n2,,b\n", "--new-columns add");
        assertThat(folder.mergeFails(3, 4, "id,v\n1,a\n")).contains("zone", "missing-columns");
        assertThat(folder.merge(1, "id,v\n1,a\n2,b\n"))
                .as("a retry from before the column")
                .contains("2 unchanged");
        folder.merge(4, "id,v\n1,a\n", "--missing-columns null");
        assertThat(folder.rows()).containsExactly("1,a,1,2,", "2,b,1,-,", "1,a,3,3,north", "1,a,4,-,");
        folder.run("rollback --to", day(1));
        assertThat(Folder.brief(folder.table()))
                .isEqualTo("id,v,link_start_date,link_end_date,zone\n1,a,1,-,\n2,b,1,-,\n");
    }

    @Test
    void datesAreRespelledOnlyInDateColumns() {
        folder.configure("date-columns = ['born']").merge(1, "id,born,v\n1,2019/3/4 08:00,2019/3/4\n2,,\n");
        assertThat(folder.rows()).containsExactly("1,2019-03-04 08:00,2019/3/4,1,-", "2,,,1,-");
        assertThat(folder.mergeFails(3, 2, "id,born,v\n1,03/04/2019,\n")).contains("in.csv:2", "born", "ambiguous");
    }

    @Test
    void guardsStopWhatLooksLikeAMistake() {
        folder.configure("mode = 'snapshot'", "max-gap = 2").merge(1, prices(200, ""));
        assertThat(folder.mergeFails(3, 2, prices(0, ""))).contains("no rows", "--force");
        assertThat(folder.mergeFails(3, 2, prices(149, ""))).contains("delete 51 of 200", "max-delete");
        assertThat(folder.mergeFails(3, 2, prices(200, ".0")))
                .contains("max-change", "price differs most", "from \"0\" to \"0.0\"");
        assertThat(folder.mergeFails(3, 4, prices(200, ""))).contains("max-gap");
        assertThat(folder.fails(3, "merge --input in.csv --date 2999-01-01")).contains("later than tomorrow");
        assertThat(folder.fails(3, "rollback --to 2002-01-01")).contains("no rows");
        assertThat(folder.fails(3, "revert --date", day(1))).contains("no rows");
        folder.merge(3, prices(150, ""));
        assertThat(folder.mergeFails(3, 2, prices(100, ""), "--amend")).contains("delete 100 of 200");
        folder.merge(4, prices(1, ""), "--force");
        assertThat(folder.merge(5, prices(1, ".5"))).as("a small table").contains("1 changed");
    }

    @Test
    void onlyDifferingValuesCountTowardMaxChange() {
        folder.merge(1, prices(200, ""));
        assertThat(folder.merge(2, prices(200, ""), "--unchanged version")).contains("200 changed");
        assertThat(folder.merge(3, prices(200, ",x").replace("price", "price,zone"), "--new-columns add"))
                .contains("200 changed");
    }

    @Test
    void aBackfillStopsAtTheFirstRefusalAndKeepsWhatWentBefore() {
        folder.configure("input = 'in/{date:yyyy}/dt={date:MMdd}/part.csv'");
        IntStream.rangeClosed(1, 5)
                .forEach(day -> folder.write(
                        "in/2020/dt=010" + day + "/part.csv", "id,v\n1," + day + (day == 4 ? ",ragged" : "") + "\n"));
        folder.run("backfill --from", day(2), "--to", day(2));
        Folder.Result result = folder.attempt("backfill --json");
        assertThat(result.code()).isEqualTo(3);
        assertThat(result.out()).hasLineCount(2).containsSubsequence("2020-01-03", "\n{\"action\":\"error\"");
        assertThat(result.err()).contains("dt=0104/part.csv:2");
        assertThat(folder.rows()).containsExactly("1,2,2,2", "1,3,3,-");
        assertThat(folder.run("backfill --to", day(1))).contains("no input is later");
        folder.fails(4, "backfill --input elsewhere/{date}.csv");
    }
}
