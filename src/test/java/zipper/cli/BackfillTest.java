package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;

/** That the table stays true to the folder of inputs. */
class BackfillTest extends FolderCase {
    @BeforeEach
    void nameTheInput() {
        folder.configure("input = 'in/{date}.csv'");
    }

    private Path night(int day, String rows) {
        return folder.write("in/" + day(day) + ".csv", "id,v\n" + rows);
    }

    private void nights(int... days) {
        IntStream.of(days).forEach(day -> night(day, "1,v" + day + "\n"));
    }

    @Test
    void itLoadsTheNewNightsAndThenNamesTheLateAndTheChanged() {
        nights(1, 2, 4);
        folder.run("backfill");
        night(2, "1,v2\n2,resent\n");
        nights(3, 5);
        Folder.Result refusal = folder.attempt("backfill");
        assertThat(refusal.code()).isEqualTo(3);
        assertThat(refusal.out()).startsWith(day(5));
        assertThat(refusal.err())
                .contains("missed-input", "loaded: " + day(3), "changed-input", "table: " + day(2), "backfill --amend");
        folder.run("backfill --from", day(4));
        folder.run("backfill --allow missed-input,changed-input");

        String rehearsal = folder.run("backfill --amend --dry-run");
        assertThat(folder.run("backfill --amend")).isEqualTo(rehearsal).hasLineCount(2);
        assertThat(folder.rows())
                .containsExactlyInAnyOrder("1,v1,1,1", "1,v2,2,2", "1,v3,3,3", "1,v4,4,4", "1,v5,5,-", "2,resent,2,-");
        assertThat(folder.warnings("backfill")).isEmpty();
    }

    @Test
    void anInputThatWasOnlySavedAnewIsNoFaultAndCostsNoUndo() throws IOException {
        nights(1, 2, 3);
        folder.run("backfill");
        folder.write("in/" + day(1) + ".csv", "v,id\r\nv1,1\r\n");
        Files.setLastModifiedTime(night(2, "1,v2\n"), FileTime.fromMillis(0));
        Files.delete(night(3, ""));
        Map<String, String> before = folder.files();
        assertThat(folder.warnings("backfill")).isEmpty();
        assertThat(folder.files()).isEqualTo(before);

        nights(4);
        folder.run("backfill");
        Files.setLastModifiedTime(night(2, "1,XX\n"), FileTime.fromMillis(0));
        assertThat(folder.warnings("backfill"))
                .as("with its recorded size and time, it is not read")
                .isEmpty();
    }

    @Test
    void aChangedInputThatCannotBeReadDoesNotHoldTonightUp() {
        nights(1);
        folder.run("backfill");
        night(1, "1,too,long\n");
        nights(2);
        assertThat(folder.attempt("backfill").err()).contains("changed-input");
        assertThat(folder.rows()).hasSize(2);
        assertThat(folder.fails(3, "backfill --amend")).contains("3 fields");
    }

    @Test
    void aNightThatIsLeftOutOnPurposeIsNoFault() {
        nights(0, 1, 2, 3, 4, 5, 6, 7);
        folder.run("merge --date", day(1));
        assertThat(folder.fails(3, "merge --date", day(3))).contains("missed-input", day(2), "backfill");
        folder.run("merge --force --date", day(3));
        folder.run("undo");
        folder.fails(3, "merge --date", day(3));
        folder.run("redo");
        folder.merge(4, "id,v\n1,from another path\n");
        folder.run("backfill --to", day(6));
        folder.run("revert --date", day(5));
        assertThat(folder.warnings("backfill")).isEmpty();

        folder.run("rollback --to", day(4));
        assertThat(folder.fails(3, "merge --date", day(7))).contains(day(5) + ", " + day(6));
    }

    @Test
    void forcePassesTheNightsForGood() {
        nights(1, 3);
        folder.run("backfill");
        nights(2);
        night(1, "1,other\n");
        assertThat(folder.warnings("backfill --force")).contains("missed-input", "changed-input");
        assertThat(folder.warnings("backfill")).isEmpty();
        assertThat(folder.rows()).containsExactly("1,v1,1,2", "1,v3,3,-");
        night(1, "1,yet another\n");
        folder.fails(3, "backfill");
    }

    @Test
    void itLooksNoFurtherBackThanTheLastInferredOrExpiredLoad() {
        folder.write("t.csv", Folder.HEADER + "1,a,2020-01-01,2020-01-02\n1,b,2020-01-03,9999-12-31\n");
        nights(1, 2, 3, 4, 6, 7);
        assertThat(folder.run("backfill")).hasLineCount(3);
        nights(5);
        assertThat(folder.fails(3, "backfill")).contains("loaded: " + day(5) + ".");
        folder.run("expire --before", day(6));
        folder.run("backfill");
    }

    @Test
    void anAmendedNightKeepsItsOwnMode() {
        night(1, "1,a\n2,a\n");
        night(2, "1,typo\n");
        folder.run("merge --date", day(1));
        folder.run("merge --mode snapshot --date", day(2));
        night(2, "1,b\n");
        folder.run("backfill --amend --mode increment");
        assertThat(folder.run("asof")).isEqualTo("id,v\n1,b\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"in/{date}", "in/{date}/*.csv", "*/{date}/p?.csv"})
    void aPartThatComesLateChangesItsNight(String input) {
        folder.configure("input = '" + input + "'", "table = 'dim'", "partition-column = 'dt'");
        folder.write("in/2020-01-01/p1.csv", "id,v\n1,a\n");
        folder.write("in/2020-01-02/p1.csv", "id,v\n1,b\n");
        folder.run("backfill");
        folder.run("backfill");
        folder.write("in/2020-01-01/p2.csv.part", "id,v\n2,");
        folder.run("backfill");
        assertThat(path.resolve("in/2020-01-01/p2.csv.part").toFile().delete()).isTrue();
        folder.write("in/2020-01-01/p2.csv", "id,v\n2,a\n");
        assertThat(folder.fails(3, "backfill")).contains("changed-input");
        folder.run("backfill --amend");
        assertThat(folder.run("asof")).contains("\n2,a\n");
    }

    @Test
    void theTableAndItsInputsMayMoveTogether(@TempDir Path elsewhere) {
        nights(1);
        folder.run("backfill");
        Folder moved = new Folder(elsewhere).copy(path);
        moved.run("backfill");
        moved.write("in/2020-01-01.csv", "id,v\n1,other\n");
        moved.fails(3, "backfill");
    }

    @Test
    void severalLoadsADayMayReadOneFile() {
        folder.configure("input = 'in/{date}.csv'", "date-format = 'yyyy-MM-dd HH'", "time-zone = 'UTC'");
        for (String hour : List.of("01T09:00", "01T14:00", "02T09:00")) {
            night(hour.charAt(1) - '0', "1," + hour + "\n");
            folder.run("merge --date", "2020-01-" + hour);
        }
        assertThat(folder.warnings("backfill")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,2020-01-01\n2,2020-01-01\n3,2020-01-01\n", "1,2020-01-01\n"})
    void eventsThatCameOrWentAreMendedByARollback(String resent) {
        folder.configure("input = 'in/{date}.csv'", "starts-at = 'v'");
        night(1, "1,2019-12-01\n");
        night(2, "1,2020-01-01\n2,2020-01-01\n");
        night(3, "2,2020-01-02\n");
        folder.run("backfill");
        night(2, "2,2020-01-01\n1,2020-01-01\n");
        folder.run("backfill");
        night(2, resent);
        assertThat(folder.fails(3, "backfill --amend")).contains("changed-input", "rollback --to '2020-01-01'");
        folder.run("rollback --to", day(1));
        folder.run("backfill");
        assertThat(folder.rows()).hasSize(2 + (int) resent.lines().count());
    }
}
