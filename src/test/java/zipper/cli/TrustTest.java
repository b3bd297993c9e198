package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import zipper.Folder;

/** No success that is not one. */
class TrustTest extends FolderCase {
    private static final String LEDGER = ".t.csv.zipper/";

    @Test
    void aMistypedExcludeStoresNoSecret() {
        folder.write("old.csv", "id,password,link_start_date,link_end_date\n1,hunter2,2020-01-01,9999-12-31\n");
        assertThat(folder.fails(2, "init --source old.csv --exclude pasword")).contains("pasword", "--force");
        folder.run("init --source old.csv --exclude pasword --force --table forced.csv");
        folder.run("init --source old.csv --exclude password,passwort,salary");
        assertThat(folder.rows()).containsExactly("1,1,-");
    }

    @ParameterizedTest
    @CsvSource({"increment, 1", "increment, 3", "snapshot, 2"})
    void aHistoryWithoutItsLedgerIsLeftAloneUntilARepair(String mode, int nights) throws IOException {
        IntStream.rangeClosed(1, nights)
                .forEach(night -> folder.merge(night, "id,v\n1," + night + "\n", "--mode", mode));
        Files.delete(path.resolve(LEDGER + "ledger.json"));
        for (String command : List.of("merge --input in.csv --date 2020-01-09", "undo", "verify", "log")) {
            assertThat(folder.fails(5, command)).contains("ledger.json", "repair");
        }
        folder.run("repair");
        folder.run("verify");
        assertThat(folder.run("log")).contains("inferred").hasLineCount(nights + 1);
    }

    @Test
    void verifyChecksTheLedgersFilesAndRepairGivesUpWhatIsLost() {
        folder.merge(1, "id,v\n1,a\n");
        folder.merge(2, "id,v\n1,b\n");
        folder.merge(3, "id,v\n1,b\n");
        folder.write(LEDGER + "keys-2020-01-02-2", "");
        assertThat(folder.fails(5, "verify")).contains("keys-2020-01-02-2", "repair");
        assertThat(folder.warnings("repair")).contains("2020-01-02", "inferred");
        assertThat(Folder.brief(folder.run("log"))).contains("1,increment", "2,inferred", "3,increment");
        folder.merge(4, "id,v\n1,c\n");
        folder.run("verify");
        folder.files().keySet().stream()
                .filter(name -> name.contains("/table-"))
                .forEach(name -> folder.write(name, "x"));
        assertThat(folder.fails(5, "verify")).contains("undo or redo needs");
        folder.run("repair");
        folder.run("verify");
    }

    @Test
    void anOutputIsReplacedOnlyByAWholeAnswer() throws IOException {
        folder.write("t.csv", Folder.HEADER + "1,a,2020-01-01,9999-12-31\n2,b,never,never\n");
        Path out = Files.setPosixFilePermissions(
                folder.write("out.csv", "old"), PosixFilePermissions.fromString("rw-------"));
        Files.createSymbolicLink(path.resolve("link.csv"), out);
        folder.fails(5, "asof --output link.csv");
        folder.fails(5, "asof --output new.csv");
        assertThat(folder.attempt("verify --output link.csv").code()).isEqualTo(5);
        assertThat(folder.read("out.csv")).contains("bad date");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(out)))
                .isEqualTo("rw-------");
    }

    @Test
    void aQuestionLooksAtNoInputAndDrivesNoTerminal() {
        folder.write("t.csv", Folder.HEADER + "1,\033[2J,2020-01-01,9999-12-31\n");

        assertThat(folder.warnings("verify --input in.csv")).contains("compares nothing with --input");
        folder.variables.put("ZIPPER_TERMINAL", "stdout");
        assertThat(folder.run("asof --excel") + folder.run("asof --output -"))
                .contains("\\u001b[2J")
                .doesNotContain("\033");
    }

    @Test
    void aRetryHoldsAfterAnEarlierNightChangedItsUntrackedValues() {
        folder.configure("untracked = ['seen']").merge(1, "id,v,seen\n1,a,1\n");
        folder.merge(2, "id,v,seen\n1,b,2\n");
        folder.mergeFails(3, 2, "id,v,seen\n1,b,other\n");
        folder.merge(3, "id,v,seen\n1,b,3\n");
        folder.merge(2, "id,v,seen\n1,c,2\n", "--amend");
        Map<String, String> files = folder.files();
        folder.merge(3, "id,v,seen\n1,b,3\n");
        assertThat(folder.files()).isEqualTo(files);
        folder.mergeFails(3, 3, "id,v,seen\n1,other,3\n");
    }

    @Test
    void anOpenEndNeedNotBeADate() {
        folder.configure("open-end = 'still, open'").merge(1, "id,v\n1,a\n");
        folder.merge(2, "id,v\n1,b\n");
        assertThat(folder.rows()).containsExactly("1,a,1,\"1\"", "1,b,2,\"still, open\"");
        folder.run("rollback --to", day(1));
        assertThat(folder.run("asof")).isEqualTo("id,v\n1,a\n");
    }
}
