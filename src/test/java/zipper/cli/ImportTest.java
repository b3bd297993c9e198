package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;
import zipper.Sql;

/** {@code init --source} on a table that zipper keeps, beside the settings of its nightly input. */
class ImportTest extends FolderCase {
    private static final String HEADER = Folder.HEADER;
    private static final String HIVE = "--table-format hive --table-columns id,v,link_start_date,link_end_date";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "input-encoding = 'windows-1252'",
                "input-escape = '\\'",
                "input-quote = 'none'",
                "input-null = 'NULL'",
                "skip-lines = ['#.*']",
                "input-delimiter = '|!'",
                "input-columns = ['id', 'v']",
                "input-format = 'json'"
            })
    void aTableIsCopiedAsItIsWrittenWhateverTheInputsSyntax(String setting) {
        folder.merge(1, "id,v\nJosé,C:\\new\n#2,\"5\"\" disk\"\n3,NULL\n");
        folder.configure(setting);

        assertThat(folder.warnings("init --source t.csv --table u.csv")).isEmpty();
        assertThat(folder.read("u.csv")).isEqualTo(folder.table());
    }

    @Test
    void aTableThatNoLongerReadsAsItsLedgerSaysIsImportedFromACopy() {
        folder.merge(1, "id,v\n1,Müller\n");
        String table = folder.table();
        byte[] saved = table.replace(',', ';').getBytes(Charset.forName("windows-1252"));
        folder.write("t.csv", saved);
        String settings = "--table u.csv --input-encoding windows-1252";

        assertThat(folder.fails(5, "init --source t.csv", settings)).contains("changed outside", "a copy");
        folder.write("copy.csv", saved);
        folder.run("init --source copy.csv", settings);
        assertThat(folder.read("u.csv")).isEqualTo(table);
    }

    @Test
    void namesThatEachNightSwapsAreNotSwappedBack() {
        folder.configure("rename = ['a=b', 'b=a']").merge(1, "id,a,b\n1,x,y\n");

        assertThat(folder.fails(2, "init --source t.csv --table u.csv")).contains("--rename ''");
        folder.run("init --source t.csv --table u.csv --rename=");
        assertThat(folder.read("u.csv")).isEqualTo(folder.table());
    }

    @Test
    void hiveTextWhoseOlderRowsLackAColumnMovesToCsv() {
        folder.merge(1, "1\001a\n2\001a\n", HIVE);
        folder.merge(2, "1\001b\001x\n", HIVE + ",x");

        assertThat(folder.warnings("init --source t.csv --table u.csv")).isEmpty();
        assertThat(folder.run("asof --table u.csv")).isEqualTo("id,v,x\n2,a,\n1,b,x\n");
    }

    @Test
    void aFolderWithoutRowsMovesWithItsErasedKeys() {
        String dim = "--table dim --partition-column dt";
        folder.merge(1, "id,v\n1,a\n", dim);
        folder.run("erase 1 --force", dim);

        assertThat(folder.fails(2, "init --source dim --table dim/inner")).contains("inside the source");
        folder.run("init --source dim");
        folder.merge(2, "id,v\n1,a\n2,b\n");
        assertThat(folder.rows()).containsExactly("2,b,2,-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--rename v=w,id=no --key no", "--exclude p", "--table-null NULL"})
    void eventsKeepTheirDeletesAndWhatTheyDisplaced(String change) {
        folder.configure("starts-at = 'ts'", "delete-when = 'op=d'");
        folder.merge(1, "id,p,v,ts,op\n1,secret,a,2020-01-01,i\n2,,,2020-01-05,d\n3,,z,2099-01-01,i\n", "--force");
        folder.merge(2, "id,p,v,ts,op\n1,q,b,2020-01-01,i\n");
        String moved = "--table u.csv " + change;

        assertThat(folder.warnings("init --source t.csv", moved)).isEmpty();
        folder.merge(3, "id,p,v,ts,op\n2,q,late,2020-01-03,i\n", moved);
        assertThat(folder.run("history 2", moved)).contains("late,2020-01-03,2020-01-03,2020-01-04");
        folder.run("rollback --to 2020-01-01", moved);
        assertThat(folder.read("u.csv")).contains(change.contains("exclude") ? "\n1,a,2020" : "\n1,secret,a,2020");
    }

    @Test
    void deletesThatCannotComeAlongAreToldOf() {
        folder.configure("starts-at = 'ts'", "delete-when = 'op=d'");
        folder.merge(1, "id,v,ts,op\n1,a,2020-01-01,i\n2,,2020-01-05,d\n");

        assertThat(folder.attempt("init --source t.csv --table u.csv --key id,v")
                        .err())
                .contains("guard lost-deletes");
        assertThat(folder.read("u.csv")).isNull();
        assertThat(folder.path.resolve(".t.csv.zipper/ledger.json").toFile().delete())
                .isTrue();
        assertThat(folder.fails(3, "repair")).contains("guard lost-deletes");
    }

    @Test
    void respelledKeysGetTheIdsOfARebuild() {
        folder.configure("id-column = 'vid'").merge(1, "id,v\n007,a\n");
        folder.merge(1, "id,v\n7,a\n", "--table rebuilt.csv");

        assertThat(folder.warnings("init --source t.csv --table u.csv --types id=int"))
                .contains("ids are made anew");
        assertThat(folder.read("u.csv")).isEqualTo(folder.read("rebuilt.csv"));
    }

    @Test
    void aColumnThatZipperFillsDoesNotBecomeABusinessColumn() {
        folder.merge(1, "id,v\n1,a\n", "--id-column vid");
        assertThat(folder.fails(2, "init --source t.csv --table n.csv")).contains("id-column = \"vid\"");
        folder.run("init --source t.csv --table n.csv --exclude vid");
        assertThat(folder.read("n.csv")).startsWith(Folder.HEADER);
    }

    @Test
    void aMissingNumberGoesOnFromTheGreatest() {
        folder.write(
                "old.csv", "id,link_start_date,link_end_date,n\n1,2020-01-01,9999-12-31,\n2,2020-01-01,9999-12-31,7\n");
        folder.run("init --source old.csv --sequence-column n");

        assertThat(folder.rows()).containsExactlyInAnyOrder("1,1,-,8", "2,1,-,7");
    }

    @Test
    void columnsOfHiveTextAreFoundByTheirNames() {
        String copy = "init --source t.csv --table-format hive --table";
        String dates = ",link_start_date,link_end_date";
        folder.merge(1, "1\001a\001b\n", "--table-format hive --table-columns id,v,w" + dates);

        assertThat(folder.fails(3, copy, "named --table-columns id,x,w" + dates))
                .contains("rename = [\"v=x\"]");
        assertThat(folder.warnings(copy, "moved --table-columns id,w,v" + dates))
                .isEmpty();
        assertThat(folder.read("moved")).startsWith("1\001b\001a\001");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--end-bound exclusive",
                "--open-end=",
                "--date-format yyyyMMdd --partition-column dt",
                "--date-format yyyy-MM-dd'T'HH:mm:ss",
                "--start-column since --end-column until --end-bound exclusive --open-end never",
                "--status-column state --status-open Y --status-closed N"
            })
    void anotherSpellingOfTheDatesGivesTheTableOfARebuildAndKeepsTheLoads(String spelling) {
        folder.configure("status-column = 'status'", "delete-when = 'op=D'");
        List<String> nights = List.of("id,v,op\n1,a,U\n2,a,U\n", "id,v,op\n1,b,U\n2,,D\n", "id,v,op\n1,b,U\n");
        for (int night = 0; night < nights.size(); night++) {
            folder.merge(1 + 4 * night, nights.get(night));
            folder.merge(1 + 4 * night, nights.get(night), "--table rebuilt", spelling);
        }

        assertThat(folder.warnings("init --source t.csv --table copy", spelling))
                .isEmpty();
        for (String command : List.of("history", "log", "revert --force --date 2020-01-05", "history")) {
            assertThat(folder.run(command, "--table copy", spelling).lines())
                    .containsExactlyInAnyOrderElementsOf(folder.run(command, "--table rebuilt", spelling)
                            .lines()
                            .toList());
        }
    }

    @Test
    void aTableWithAnEmptyOpenEndAndStatusIsReadByItsLedger() {
        folder.merge(1, "id,v\n1,a\n", "--open-end= --status-column s --status-open= --table old.csv");

        folder.run("init --source old.csv --status-column s");
        assertThat(folder.rows()).containsExactly("1,a,1,-,active");
    }

    @Test
    void timesThatACoarserFormatWouldCutAreRefused() {
        folder.write("in.csv", "id,v\n1,a\n");
        folder.run("merge --date 2020-01-01T10:00 --input in.csv --table old.csv --date-format yyyy-MM-dd'T'HH");

        assertThat(folder.fails(3, "init --source old.csv")).contains("old.csv, row:1", "2020-01-01T10", "date-format");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "x"})
    void erasedKeysOfTwoPartsStayOutWhenHiveTextBecomesCsv(String part) {
        String old =
                "--table old --input-format csv --input-null NULL --table-format hive --table-columns id,k,v,link_start_date,link_end_date";
        String night = "id,k,v\n1," + part + ",secret\n2," + part + ",a\n";
        folder.configure("key = ['id', 'k']").merge(1, night, old);
        folder.run("erase --force", old, "-- 1", Path.of(part));

        assertThat(folder.warnings("init --source old")).isEmpty();
        folder.merge(2, night);
        assertThat(folder.merge(1, night, "--json")).contains("\"retry\"");
        assertThat(folder.rows()).containsExactly("2," + part + ",a,1,-");
        folder.run("erase --lift -- 1", Path.of(part));
        assertThat(folder.merge(3, night)).contains("1 added");
    }

    @Test
    void erasedKeysComeAlongThoughTheLoadsDoNot() {
        folder.merge(1, "id,v\n1,secret\n2,a\n");
        String restored = folder.table();
        folder.run("erase 1 --force");
        folder.write("t.csv", restored);

        assertThat(folder.warnings("init --source t.csv --table u.csv")).contains("inferred", "1 row of erased keys");
        folder.merge(2, "id,v\n1,secret\n", "--table u.csv");
        assertThat(folder.read("u.csv")).doesNotContain("secret");
    }

    @Test
    void erasedKeysThatCannotComeAlongAreAGuard() {
        for (String table : List.of("a.csv", "b.csv")) {
            folder.merge(1, "id,v\n1,a\n2,a\n", "--table " + table);
            folder.run("erase 1 --force --table " + table);
        }
        assertThat(folder.fails(3, "init --source a.csv --key v")).contains("guard lost-erasures");
        folder.run("init --source a.csv");
        folder.run("undo");
        assertThat(folder.fails(3, "init --source b.csv")).contains("guard lost-erasures", "undone");
        folder.run("init --source a.csv");

        assertThat(folder.path.resolve(".b.csv.zipper/ledger.json").toFile().delete())
                .isTrue();
        assertThat(folder.fails(3, "init --source b.csv --table c.csv")).contains("guard lost-erasures", "repair");
    }

    @ParameterizedTest
    @ValueSource(strings = {"snap.csv", "snap.parquet"})
    void timesWithoutTheirLastZerosAreImported(String source) {
        folder.configure(
                "end-bound = 'exclusive'",
                "open-end = ''",
                "date-format = 'yyyy-MM-dd HH:mm:ss.SSSSSS'",
                "time-zone = 'UTC'");
        folder.write(
                "snap.csv", HEADER + "1,a,2020-01-01 02:00:00,2020-01-02 02:00:03.5\n1,b,2020-01-02 02:00:03.5+00,\n");
        Sql.parquet(
                folder,
                "snap.parquet",
                "FROM read_csv('" + folder.path.resolve("snap.csv") + "', types = {link_start_date: TIMESTAMP})");

        folder.run("init --source", source);
        assertThat(folder.rows()).containsExactly("1,a,1 02:00:00.000000,2 02:00:03.500000", "1,b,2 02:00:03.500000,");
    }

    @Test
    void aBareDateIsNoInclusiveEndOfATableByTheSecond() {
        folder.configure("date-format = 'yyyy-MM-dd HH:mm:ss'")
                .write("old.csv", HEADER + "1,a,2020-01-01,2020-01-02\n");

        assertThat(folder.fails(5, "init --source old.csv")).contains("bad date", "link_end_date");
    }

    @Test
    void theRefusalToAddStartsAtNamesAWayThatWorks() {
        folder.merge(5, "id,v,at\n1,a,2020-01-02\n");
        String events = "--starts-at at";

        assertThat(folder.mergeFails(2, 9, "id,v,at\n1,b,2020-01-07\n", events))
                .contains("zipper init --source", "--table NEW");
        folder.run("init --source t.csv --table u.csv", events);
        folder.merge(9, "id,v,at\n1,b,2020-01-07\n", "--table u.csv", events);
        assertThat(Folder.brief(folder.read("u.csv"))).endsWith("1,a,2,5,6\n1,b,7,7,-\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"jdbc:postgresql://127.0.0.1/shop?password=hunter2", "postgres://etl:hunter2@127.0.0.1/shop"})
    void aDatabaseIsNoSource(String url) {
        assertThat(folder.fails(2, "init --source", url)).contains("Export").doesNotContain("hunter2");
    }

    @Test
    void aColumnThatTheImportDroppedMayBeGoneFromTheNextInput() {
        folder.merge(1, "id,v,phone\n1,a,555\n", "--table old.csv");
        folder.configure("exclude = ['phone']").run("init --source old.csv");

        assertThat(folder.merge(2, "id,v\n1,b\n")).contains("1 changed");
    }

    @Test
    void aTombstoneIsAGap() {
        folder.write("old.csv", """
 id,v,gone,link_start_date,link_end_date
 1,a,False,2020-01-01,2020-01-01
 1,a,True,2020-01-02,2020-01-03
 1,b,False,2020-01-04,9999-12-31
 2,a,True,2020-01-02,9999-12-31
 """);

        folder.run("init --source old.csv --delete-when gone=True");
        assertThat(folder.rows()).containsExactly("1,a,1,1", "1,b,4,-");
    }

    @Test
    void aNightlyQueryThatMayMaskIsAGuardUntilTheSourceHasOneToo() {
        String masking = "SELECT * REPLACE (md5(v) AS v) FROM input";
        folder.merge(1, "id,v\n1,secret\n", "--table old.csv");
        folder.configure("input-query = '" + masking + "'");

        assertThat(folder.fails(3, "init --source old.csv")).contains("guard unapplied-query", "--source-query");
        assertThat(folder.warnings("init --source old.csv --source-query", Path.of(masking)))
                .contains("inferred");
        assertThat(folder.merge(2, "id,v\n1,secret\n")).contains("1 unchanged");
        assertThat(folder.table()).doesNotContain("secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT * FROM input WHERE id > 0", "select v, \"id\" from input;", "FROM input"})
    void aNightlyQueryThatOnlyPicksRowsIsNoGuard(String query) {
        folder.write("old.csv", HEADER + "1,a,2020-01-01,9999-12-31\n");

        folder.run("init --source old.csv --input-query", Path.of(query));
        assertThat(folder.rows()).containsExactly("1,a,1,-");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, concat('a', v, 'b') AS v FROM input",
                "SELECT id FROM input",
                "SELECT * FROM input WHERE id = 1 UNION ALL SELECT id, '*' FROM input",
                "SELECT id, v, 1 FROM (SELECT id, md5(v) AS v FROM input WHERE true)"
            })
    void aQueryThatOnlyLooksPlainIsAGuard(String query) {
        folder.write("old.csv", HEADER + "1,a,2020-01-01,9999-12-31\n");

        assertThat(folder.fails(3, "init --source old.csv --input-query", Path.of(query)))
                .contains("guard unapplied-query");
    }

    @Test
    void aKeyThatOnlyTheLedgerHasIsSeenToBeRespelled() {
        folder.configure("starts-at = 'ts'", "delete-when = 'op=d'");
        folder.merge(3, "id,ts,op\n1,2020-01-01,i\n007,2020-01-03,d\n");

        assertThat(folder.fails(3, "init --source t.csv --table u.csv --types id=int"))
                .contains("guard lost-deletes");
        assertThat(folder.warnings("init --source t.csv --table u.csv --trim")).isEmpty();
    }

    @Test
    void eventsThatAreKeptForARollbackAreReadLikeTheRows() {
        folder.configure("starts-at = 'ts'");
        folder.merge(3, "id,p,ts,del\n1,1,2020-01-01,0\n1,1,2020-01-02 10:00,1\n2, 1.5,2020-01-02 10:00,0\n");
        folder.merge(4, "id,p,ts,del\n1,2,2020-01-02 12:00,0\n2,2,2020-01-02 12:00,0\n");
        String copy = "--table u.csv --delete-when del=1 --types p=decimal(4,2)";

        folder.run("init --source t.csv", copy);
        folder.run("rollback --force --to 2020-01-03", copy);
        assertThat(folder.run("asof --columns id,p", copy)).isEqualTo("id,p\n2,1.50\n");
    }

    @Test
    void aSourceQueryThatSwapsKeysChangesThem() {
        folder.merge(1, "id,v\n1,a\n2,b\n3,c\n");
        folder.run("erase 3 --force");
        String copy = "init --source t.csv --table u.csv --source-query";

        assertThat(folder.fails(3, copy, Path.of("SELECT * REPLACE (3 - id::INT AS id) FROM input")))
                .contains("guard lost-erasures");
        folder.run(copy, Path.of("SELECT * REPLACE (id::INT AS id) FROM input"));
    }

    @Test
    void aFolderThatHidesTheSourceCountsToo() throws IOException {
        folder.merge(1, "id,v\n1,a\n", "--table private/t.csv");
        Files.setPosixFilePermissions(folder.path.resolve("private"), PosixFilePermissions.fromString("rwx------"));

        folder.run("init --source private/t.csv");
        assertThat(Files.getPosixFilePermissions(folder.path.resolve("t.csv")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void anImportDoesNotMoveATableToAnotherZoneUnseen() {
        folder.configure("starts-at = 'ts'").merge(3, "id,ts\n1,2020-01-01T23:00Z\n", "--time-zone UTC");

        assertThat(folder.fails(2, "init --source t.csv --table u.csv --time-zone Asia/Shanghai"))
                .contains("t.csv keeps", "UTC", "--source-query");
    }

    @Test
    void aTableThatAlwaysHadItsQueryMovesWithoutAGuard() {
        folder.configure("input-query = 'SELECT id, md5(v) AS v FROM input'");
        folder.merge(1, "id,v\n1,a\n");
        folder.merge(2, "id,v\n1,b\n");

        assertThat(folder.warnings("init --source t.csv --table u.csv")).isEmpty();
        folder.merge(3, "id,v\n1,clear\n", "--input-query=");
        folder.merge(4, "id,v\n1,b\n");
        assertThat(folder.fails(3, "init --source t.csv --table v.csv")).contains("guard unapplied-query");
    }

    @Test
    void aSourceQueryThatChangesKeysCannotTakeErasedOnesAlong() {
        folder.configure("id-column = 'vid'").merge(1, "id,v\n1,a\n2,b\n3,c\n");
        folder.run("erase 2 --force");
        Path renumbering = Path.of("SELECT * REPLACE (row_number() OVER (ORDER BY id) AS id) FROM input");

        folder.run(
                "init --source t.csv --table masked.csv --source-query",
                Path.of("SELECT * REPLACE (upper(v) AS v) FROM input"));
        assertThat(folder.merge(2, "id,v\n2,B\n", "--table masked.csv")).contains("0 added");
        assertThat(folder.fails(3, "init --source t.csv --table u.csv --source-query", renumbering))
                .contains("guard lost-erasures");
        assertThat(folder.warnings("init --source t.csv --table u.csv --force --source-query", renumbering))
                .contains("ids are made anew");
        assertThat(folder.run("asof --table u.csv")).isEqualTo("id,v\n1,a\n2,c\n");
    }

    @Test
    void aSourceQueryMustBeOneSelectThatGivesASoundTable() {
        folder.merge(1, "id,v\n1,a\n2,b\n");
        String copy = "init --source t.csv --table u.csv --force --source-query";

        assertThat(folder.fails(5, copy, Path.of("SELECT * REPLACE (1 AS id) FROM input")))
                .contains("several open versions");
        assertThat(folder.fails(2, copy, Path.of("SELECT nothing FROM input"))).contains("--source-query failed");
        assertThat(folder.fails(2, copy, Path.of("FROM input; DROP TABLE x"))).contains("--source-query", "one SELECT");
        assertThat(folder.fails(2, copy, Path.of("FROM input WHERE v < {date}")))
                .contains("no date");
        assertThat(folder.fails(2, "init --source-query", Path.of("FROM input")))
                .contains("--source");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--table u.csv", "--table dim --partition-column dt"})
    void theCopyIsNoMoreReadableThanItsSource(String target) throws IOException {
        folder.merge(1, "id,v\n1,a\n", "--table old/t.csv");
        folder.write("old/plain.csv", HEADER + "1,a,2020-01-01,9999-12-31\n");
        for (String source : List.of("t.csv", "plain.csv")) {
            Files.setPosixFilePermissions(
                    folder.path.resolve("old/" + source), PosixFilePermissions.fromString("rw-------"));
            folder.run("init --source old/" + source, target.replace("--table ", "--table new/" + source + "/"));
        }

        assertThat(folder.files().entrySet())
                .filteredOn(file ->
                        file.getKey().startsWith("new/") && !file.getValue().isEmpty())
                .hasSizeGreaterThanOrEqualTo(5)
                .allSatisfy(file -> assertThat(Files.getPosixFilePermissions(folder.path.resolve(file.getKey())))
                        .isEqualTo(PosixFilePermissions.fromString("rw-------")));
    }

    @Test
    void expiredHistoryStaysKnownAsSuchWhenTheLoadsAreInferred() {
        folder.merge(1, "id,v\n1,a\n");
        folder.merge(3, "id,v\n1,b\n");
        folder.run("expire --before 2020-01-03");

        folder.run("init --source t.csv --table u.csv --source-query", Path.of("FROM input"));
        assertThat(folder.fails(3, "asof --table u.csv --date 2020-01-01")).contains("expire");
    }

    @Test
    void theLedgerKeepsTheTypesOfTheLastTypedSource() {
        folder.write("in.json", "{\"id\": 1, \"v\": true, \"w\": 1}");
        folder.run("merge --date 2020-01-01 --input in.json");
        folder.write("in.json", "{\"id\": 1, \"v\": false, \"w\": \"one\"}");
        folder.run("merge --date 2020-01-02 --input in.json");
        folder.merge(3, "id,v,w\n1,true,two\n");

        folder.run("init --source t.csv --table u.csv --rename v=x");
        assertThat(folder.read(".u.csv.zipper/ledger.json"))
                .contains("\"types\":{\"id\":\"number\",\"x\":\"boolean\"}");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRepairDoesNotDropADeletionInSilence(boolean closedFirst) {
        List<String> twins = List.of("1,a,2020-01-01,2020-01-04\n", "1,a,2020-01-01,9999-12-31\n");
        String followed = "2,a,2020-01-01,2020-01-02\n2,a,2020-01-01,9999-12-31\n2,b,2020-01-03,9999-12-31\n";
        folder.write("t.csv", HEADER + twins.get(closedFirst ? 0 : 1) + twins.get(closedFirst ? 1 : 0) + followed);

        assertThat(folder.fails(3, "repair"))
                .contains("guard dropped-end", "id=1", "2020-01-04")
                .doesNotContain("id=2");
        assertThat(folder.run("repair --allow dropped-end")).contains("id=1", "2020-01-04");
        assertThat(folder.rows()).containsExactly(closedFirst ? "1,a,1,-" : "1,a,1,4", "2,a,1,2", "2,b,3,-");
    }
}
