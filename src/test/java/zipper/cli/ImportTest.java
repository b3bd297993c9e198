package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code init --source} on a table that zipper keeps, beside the settings of its nightly input. */
class ImportTest extends FolderCase {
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
    void aTableThatWasChangedOutsideMayBeWrittenEitherWay() {
        folder.merge(1, "id,v\n1,Müller\n");
        String table = folder.table();
        folder.write("t.csv", table.getBytes(Charset.forName("windows-1252")));
        String copy = "init --source t.csv --table u.csv --input-encoding windows-1252";

        assertThat(folder.fails(3, copy)).contains("changed outside", "repair", "--force");
        folder.run(copy, "--force");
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
    void aMissingNumberGoesOnFromTheGreatest() {
        folder.write(
                "old.csv", "id,link_start_date,link_end_date,n\n1,2020-01-01,9999-12-31,\n2,2020-01-01,9999-12-31,7\n");
        folder.run("init --source old.csv --sequence-column n");

        assertThat(folder.rows()).containsExactlyInAnyOrder("1,1,-,8", "2,1,-,7");
    }

    @Test
    void hiveTextTakesNewNamesByPositionUnlessTheyOnlyMove() {
        String copy = "init --source t.csv --table-format hive --table";
        String dates = ",link_start_date,link_end_date";
        folder.merge(1, "1\001a\001b\n", "--table-format hive --table-columns id,v,w" + dates);

        assertThat(folder.warnings(copy, "named --table-columns id,x,w" + dates))
                .contains("inferred");
        assertThat(folder.read("named")).isEqualTo(folder.table());
        assertThat(folder.fails(2, copy, "moved --table-columns id,w,v" + dates))
                .contains("input-columns");
        folder.run("init --source t.csv --table u.csv --input-columns id,w,v" + dates);
        assertThat(folder.run("asof --table u.csv")).isEqualTo("id,w,v\n1,a,b\n");
    }

    @Test
    void aTableThatWasSavedAgainOutsideIsReadAsItNowIs() {
        folder.merge(1, "id,v\n1,null\n");
        String table = folder.table();

        folder.write("t.csv", table.replace(',', ';'));
        folder.run("init --source t.csv --table a.csv");
        assertThat(folder.read("a.csv")).isEqualTo(table);
        assertThat(folder.fails(3, "init --source t.csv --table b.csv --input-null null"))
                .contains("--force");
        folder.write("t.csv", table.substring(table.indexOf('\n') + 1));
        folder.run("init --source t.csv --table c.csv --input-columns id,v,link_start_date,link_end_date");
        assertThat(folder.read("c.csv")).isEqualTo(table);
    }

    @Test
    void hiveTextThatGainedAFieldOutsideKeepsIt() {
        folder.merge(1, "1\001a\n", HIVE);
        folder.write("t.csv", folder.table().replace("\n", "\001x\n"));
        folder.run("init --source t.csv --table u", HIVE + ",x");
        assertThat(folder.read("u")).isEqualTo(folder.table());
    }
}
