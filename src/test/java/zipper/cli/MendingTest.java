package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.HEADER;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;

class MendingTest {
    @TempDir
    Path path;

    private Folder folder;

    @BeforeEach
    void configure() {
        folder = new Folder(path).configure().cramped();
    }

    /** Rows such as {@code 1,a,1,-}, with days of January 2020. */
    private String writeTable(String rows) {
        String table = HEADER
                + rows.replaceAll("(?m),(\\d),(\\d|-)$", ",2020-01-0$1,2020-01-0$2")
                        .replace("2020-01-0-", Folder.OPEN) + "\n";
        folder.write("t.csv", table);
        return table;
    }

    static Stream<Arguments> whatTheClassicSqlLeaves() {
        return Stream.of(
                Arguments.of(
                        "a re-run", "3,a,1,2\n3,b,3,2\n3,b,3,-", "covers no day,id=3,3", List.of("3,a,1,2", "3,b,3,-")),
                Arguments.of(
                        "its faulty rollback",
                        "3,a,1,-\n3,b,3,-",
                        "several open versions,id=3,3",
                        List.of("3,a,1,2", "3,b,3,-")),
                Arguments.of(
                        "a duplicate key",
                        "3,a,1,2\n3,a,1,2\n3,b,3,-\n3,c,3,-",
                        "overlap,id=3,3",
                        List.of("3,a,1,2", "3,c,3,-")),
                Arguments.of(
                        "a version inside another",
                        "3,b,3,4\n3,a,1,8\n4,a,1,1\n4,a,5,-",
                        "overlap,id=3,2",
                        List.of("3,b,3,4", "3,a,1,2", "4,a,1,1", "4,a,5,-")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("whatTheClassicSqlLeaves")
    void verifyNamesItRepairMendsItAndUndoBringsItBack(String cause, String rows, String fault, List<String> mended) {
        String faulty = writeTable(rows);
        Folder.Result verdict = folder.attempt("verify");
        assertThat(verdict.code()).isEqualTo(5);
        assertThat(verdict.out()).as(cause).contains(fault);
        assertThat(folder.mergeFails(5, 9, "id,v\n")).contains("repair");
        folder.run("repair");
        assertThat(folder.rows()).isEqualTo(mended);
        assertThat(folder.run("verify")).isEqualTo("fault,key,line,detail\n");
        folder.run("undo");
        assertThat(folder.table()).isEqualTo(faulty);
        folder.mergeFails(5, 9, "id,v\n");
        folder.run("redo");
        assertThat(folder.rows()).isEqualTo(mended);
    }

    @Test
    void rowsThatCannotBeReadAreListedAndNeverDropped() {
        writeTable("1,a,someday,9999-12-31\n,a,1,-\n3,a,b,1,-\n4,a,1,-");
        assertThat(folder.attempt("verify").out())
                .contains("bad date,id=1,2,", "empty key,,3,", "wrong field count,id=3,4,");
        assertThat(folder.fails(5, "repair --force")).contains("t.csv:2", "In all, 3 rows");
        assertThat(folder.fails(5, "asof")).contains("t.csv:2", "verify");
    }

    @Test
    void statusIsSetAnew() {
        folder.configure("status-column = 's'")
                .write(
                        "t.csv",
                        "id,link_start_date,link_end_date,s\n1,2020-01-01,2020-01-02,active\n1,2020-01-03,9999-12-31,\n");
        assertThat(folder.attempt("verify").out()).contains("wrong status,id=1,2", "wrong status,id=1,3");
        folder.run("repair");
        assertThat(folder.rows()).containsExactly("1,1,2,expired", "1,3,-,active");
    }

    @Test
    void anAdoptedTablesDatesBecomeInferredLoads() {
        writeTable("1,a,1,2\n1,b,3,-\n2,a,1,4");
        assertThat(folder.mergeFails(3, 2, "id,v\n1,c\n", "--amend")).contains("inferred");
        folder.run("revert --date", day(5));
        assertThat(folder.rows()).containsExactly("1,a,1,2", "1,b,3,-", "2,a,1,-");
        folder.merge(2, "id,v\n1,c\n", "--amend --force");
        assertThat(folder.rows()).containsExactly("1,a,1,1", "1,b,3,-", "2,a,1,-", "1,c,2,2");
        assertThat(Folder.brief(folder.run("log"))).contains("1,inferred,2,0,0,0", "2,increment", "3,inferred,0,1,0,0");
    }

    @Test
    void anotherOpenEndIsNotTakenForADate() {
        writeTable("1,a,2020-01-01,2999-12-31");
        assertThat(folder.attempt("verify").err()).contains("warning", "open-end");
        assertThat(folder.mergeFails(5, 2, "id,v\n", "--force")).contains("2999-12-31", "open-end");
        folder.merge(2, "id,v\n1,b\n", "--open-end 2999-12-31");
        assertThat(folder.rows()).containsExactly("1,a,1,1", "1,b,2,2999-12-31");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "merge --input in.csv --date 2020-01-03",
                "merge --input in.csv --date 2020-01-02",
                "rollback --to 2020-01-01",
                "rollback --to 2020-01-09",
                "revert --date 2020-01-01",
                "undo",
                "verify"
            })
    void anOutsideEditOfTheSameSizeIsNoticed(String command) {
        folder.merge(1, "id,v\n1,a\n");
        folder.merge(2, "id,v\n1,b\n");
        String table = folder.table();
        for (String edited : List.of(
                table.replace("1,a", "1,z"), table.replace("9999-12-31", "9999,12,31"), table.replace("id,", "ID;"))) {
            folder.write("t.csv", edited);
            assertThat(folder.fails(5, command)).contains("repair");
        }
    }

    @Test
    void anOldCopyIsAcceptedOnlyByForceAndLosesItsLaterLoads() throws IOException {
        folder.merge(1, "id,v\n1,a\n");
        String backup = folder.table();
        folder.merge(2, "id,v\n1,b\n");
        Files.delete(path.resolve("t.csv"));
        assertThat(folder.mergeFails(5, 3, "id,v\n")).contains("missing");
        folder.write("t.csv", backup);
        assertThat(folder.fails(3, "repair")).contains("recorded 2", "--force");
        assertThat(folder.attempt("repair --force").err()).contains("forgotten: 2020-01-02");
        assertThat(folder.merge(2, "id,v\n1,c\n")).contains("1 changed");
    }

    @Test
    void aRowAddedByHandOnALoadsDayGoesWithThatLoad() {
        folder.merge(1, "id,v\n1,a\n");
        folder.merge(2, "id,v\n1,b\n");
        writeTable("1,a,1,1\n1,b,2,-\n9,x,2,-");
        folder.run("repair");
        folder.run("revert --date", day(2));
        assertThat(folder.rows()).containsExactly("1,a,1,-");
    }

    @Test
    void undoGoesOneStepAndARetryDoesNotUseItUp() {
        folder.merge(1, "id,v\n1,a\n");
        String first = folder.table();
        folder.fails(3, "redo");
        folder.merge(1, "id,v\n1,a\n");
        folder.run("undo");
        assertThat(folder.table()).isNull();
        folder.fails(3, "undo");
        folder.run("redo");
        assertThat(folder.table()).isEqualTo(first);
    }

    @Test
    void anAmendIsCountedOnItsOwnDayAndJoinsAcrossUntrackedColumns() {
        folder.configure("untracked = ['seen']");
        folder.merge(1, "id,v,seen\n1,a,1\n");
        folder.merge(2, "id,v,seen\n1,bad,2\n2,bad,2\n");
        folder.merge(3, "id,v,seen\n1,a,3\n");
        assertThat(folder.merge(2, "id,v,seen\n1,a,2\n", "--amend"))
                .isEqualTo("2020-01-02: 0 added, 1 changed, 1 deleted, 0 unchanged; 1 open of 1 row\n");
        assertThat(folder.rows()).containsExactly("1,a,1,1,-");
        assertThat(folder.fails(3, "revert --date", day(4))).contains("no load");
    }
}
