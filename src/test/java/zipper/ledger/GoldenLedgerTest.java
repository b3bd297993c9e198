package zipper.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import zipper.Folder;

/** Every format version has a folder here, written by the release that introduced it, and never edited. */
class GoldenLedgerTest {
    private static final String LEDGER = ".t.csv.zipper/ledger.json";

    @TempDir
    Path path;

    private Folder golden(Object name) {
        return new Folder(path).copy(Path.of("src/test/resources/golden/format-" + name));
    }

    /** Format 1 had no folders, erasure or events. */
    static IntStream laterVersions() {
        return versions().skip(1);
    }

    static IntStream versions() {
        return IntStream.rangeClosed(1, LedgerFormat.VERSION);
    }

    @ParameterizedTest
    @MethodSource("versions")
    void opensWhole(int version) {
        Folder folder = golden(version);
        folder.run("verify");
        assertThat(Folder.brief(folder.run("log")))
                .contains("\n1,inferred,2,0,0,0,")
                .hasLineCount(version == 1 ? 5 : 131)
                .endsWith("\n2,snapshot,1,0,1,1,0\n5,increment,0,0,0,1,2\n6,increment,0,1,0,0,0\n");
        assertThat(folder.read(LEDGER)).as("a question never migrates").startsWith("{\"format\":" + version);
        assertThat(folder.run("undo")).contains("the last load is 2020-01-05");
        assertThat(folder.read(LEDGER)).startsWith("{\"format\":" + LedgerFormat.VERSION);
        folder.run("redo");
        // Only the stored keys know that day 5 spoke for key 1, and so ends this change.
        folder.merge(3, "id,v\n1,late\n", "--amend");
        assertThat(folder.rows())
                .containsExactlyInAnyOrder("1,a,1,2", "1,late,3,4", "1,a,5,-", "2,b,1,1", "東,c,2,5", "東,d,6,-");
    }

    @ParameterizedTest
    @MethodSource("laterVersions")
    void aFolderWithEveryFeatureOpensWhole(int version) {
        Folder folder = golden(version + "-folder");
        String header = "shop,id,price,seen,note\n";
        folder.run("verify");
        assertThat(folder.run("log"))
                .contains("\n2019-08-23,increment,", "\n2019-08-27,snapshot,")
                .hasLineCount(136);
        assertThat(folder.run("log --changes"))
                .contains(
                        "etl,merge,2019-08-21,/srv/shop/in/2019-08-21.csv",
                        "etl,expire,",
                        "etl,erase,",
                        "etl,rollback,");
        assertThat(folder.fails(3, "rollback --to 2019-08-22")).contains("expired");
        assertThat(folder.fails(2, "log --time-zone UTC")).contains("Asia/Shanghai");
        assertThat(folder.run("undo")).contains("the last load is 2020-01-03");
        folder.run("redo");

        folder.merge(5, header + "東,07,1,,back\n,8,1,,back\nwest,5,5,,a\n");
        assertThat(folder.run("asof --columns shop,id,number").lines())
                .as("erased keys stay out, and no number is used twice")
                .containsExactlyInAnyOrder("shop,id,number", "東,1,1", ",2,7", "west,3,9", "west,5,10");

        // Only the keys of a sealed load, which the erasure rewrote, know that 26 August ends this change.
        folder.run("merge --amend --date 2019-08-24 --input", folder.write("in.csv", header + "東,1,6,,a\n"));
        assertThat(folder.run("history 東 1 --columns price,link_start_date")
                        .lines()
                        .skip(1))
                .containsExactly("1.50,2019-08-21", "6.00,2019-08-24", "1.50,2019-08-26");
    }

    @ParameterizedTest
    @MethodSource("laterVersions")
    void nightsThatWereRevertedOrLoadedByAnEarlierReleaseAreNoFault(int version) {
        Folder folder = golden(version + "-nights");
        IntStream.rangeClosed(1, 4)
                .forEach(day -> folder.write("in/" + Folder.day(day) + ".csv", "id,v\n1,v" + day + "\n"));
        assertThat(folder.run("asof --date", Folder.day(1)))
                .as("the expiry kept the rows")
                .contains("v1");
        assertThat(folder.warnings("backfill")).isEmpty();
        folder.merge(5, "id,v\n2,a\n");
        folder.write("in/" + Folder.day(4) + ".csv", "id,v\n1,resent\n");
        assertThat(folder.attempt("backfill").code()).isEqualTo(version == 2 ? 0 : 3);
    }

    @Test
    void formatThreeKnowsTheSpellingsOfAnErasedKeyAndWhatNullIs() {
        Folder folder = golden("3-nights");
        assertThat(folder.mergeFails(3, 5, "id,v\nada,back\n")).contains("an erased key");
        folder.merge(5, "id,v\n2,\"\"\n3,\n");
        assertThat(folder.run("asof")).endsWith("\n2,\"\"\n3,\n");
    }

    @Test
    void formatThreeKnowsTheTypesAndTheQueryOfItsLoads() {
        Folder folder = golden("3-typed");
        folder.run("init --source t.csv --table u.csv");
        assertThat(folder.read(".u.csv.zipper/ledger.json"))
                .contains("\"types\":{\"id\":\"bigint\",\"live\":\"boolean\"}");
    }

    @Test
    void aColumnThatWasExcludedUnderFormatTwoMayBeGone() {
        Folder folder = golden("2-nights");
        assertThat(folder.mergeFails(2, 5, "id,v\n2,a\n", "--exclude vv")).contains("mistyped-exclude");
        folder.merge(5, "id,v\n2,a\n", "--exclude password");
        folder.merge(6, "id,v\n2,b\n", "--exclude password");
        folder.mergeFails(2, 7, "id,v\n2,b\n", "--exclude password,phone");
    }

    @Test
    void anExpiryThatFormatTwoRecordedIsKnownToHaveDroppedRows() {
        assertThat(golden("2-folder").fails(3, "asof --date 2019-08-21")).contains("expire");
    }

    @ParameterizedTest
    @MethodSource("laterVersions")
    void eventsOpenWhole(int version) {
        Folder folder = golden(version + "-events");
        folder.run("verify");
        folder.merge(3, "id,v,at,op\n2,late,2020-01-01 11:00:00,u\nAda,back,2020-01-03 09:00:00,u\n");
        assertThat(folder.rows())
                .as("the delete is remembered, and the erased key stays out")
                .containsExactly("1,b,1 09:00:00.75,1 09:00:00,- 23:59:59", "2,late,1 11:00:00,1 11:00:00,1 11:59:59");
        folder.run("rollback --to 2020-01-01");
        assertThat(folder.rows())
                .as("the displaced event comes back")
                .containsExactly("1,a,1 09:00:00.25,1 09:00:00,- 23:59:59");
    }

    @Test
    void formatThreeKnowsPositionsOvertakenRowsAndTheStepsOfASnapshot() {
        Folder folder = golden("3-positions");
        folder.merge(4, "id,v,at,pos,op\n1,full,2020-01-01 10:05,,\n2,late,2020-01-01 10:01,8,\n");
        assertThat(folder.rows())
                .containsExactly("1,a,1 10:00:00,5,1 10:00:00,2 23:59:59", "3,c,1 10:00:00,,1 10:00:00,- 23:59:59");
        folder.run("rollback --to 2020-01-01");
        assertThat(folder.rows()).containsExactly("1,full,1 10:05:00,,1 10:05:00,- 23:59:59");
    }

    @Test
    void formatThreeKnowsThatALoadKeptValues() {
        assertThat(golden("3-kept").fails(3, "revert --date 2020-01-01")).contains("kept-values");
    }

    @Test
    void aTableInADatabaseOpensWhole() throws SQLException {
        Folder folder = golden("3-database");
        try (Connection database = DriverManager.getConnection("jdbc:duckdb:" + path.resolve("dw.duckdb"));
                Statement statement = database.createStatement()) {
            statement.execute(folder.read("dump.sql"));
        }
        String rows = "history --columns id,price,seen,doc,link_start_date,link_end_date";
        folder.run("verify");
        assertThat(folder.run("undo")).contains("the last load is 2020-01-03");
        assertThat(folder.run(rows).lines().skip(1))
                .containsExactlyInAnyOrder(
                        "1,1.50,2020-01-01 10:00:00.5,\"{\"\"a\"\":1}\",2020-01-01,9999-12-31",
                        "東,,,,2020-01-01,2020-01-02",
                        "東,2.00,,,2020-01-03,9999-12-31");
        // Only the stored keys know that day 3 spoke for key 1, and that Ada is erased.
        folder.merge(2, "id,price,seen,doc\n1,9,,\nAda,1,,\n", "--amend");
        assertThat(folder.run("asof --date 2020-01-02 --columns id,price")
                        .lines()
                        .skip(1))
                .containsExactlyInAnyOrder("1,9.00", "東,");
        assertThat(folder.run("asof --columns id,price").lines().skip(1)).containsExactlyInAnyOrder("1,1.50", "東,2.00");
        folder.run("verify");
    }

    @Test
    void aNewerOrDamagedLedgerIsRefusedAndLeftAlone() {
        Folder folder = golden(LedgerFormat.VERSION);
        String ledger = folder.read(LEDGER);
        folder.write(LEDGER, "{\"format\": 99}");
        assertThat(folder.fails(5, "repair")).contains("format version 99", "Upgrade zipper");
        for (String damaged : List.of(
                "",
                "[]",
                ledger.substring(0, 200),
                ledger.replace("\"rows\":4", "\"rows\":5"),
                ledger.replace("\"format\":" + LedgerFormat.VERSION, "\"format\":1"))) {
            folder.write(LEDGER, damaged);
            assertThat(folder.fails(5, "undo")).contains("ledger.json is damaged");
        }
    }

    @Test
    void damagedKeysOrAChangedSpareAreNoticed() {
        Folder folder = golden(LedgerFormat.VERSION);
        folder.files().keySet().stream()
                .filter(name -> name.matches(".*/(keys|table)-.*"))
                .forEach(name -> folder.write(name, "\0\0\0\1x"));
        assertThat(folder.mergeFails(5, 3, "id,v\n1,late\n", "--amend")).contains("keys-2020-01-05", "damaged");
        assertThat(folder.fails(5, "undo")).contains("was changed");
    }
}
