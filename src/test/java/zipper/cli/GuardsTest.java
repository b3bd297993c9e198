package zipper.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;
import zipper.diagnostics.Guard;

/** How guards are named, listed and passed, and the guards on a night's size and on answers. */
class GuardsTest extends FolderCase {
    private static String keys(int count) {
        return IntStream.range(0, count).mapToObj(key -> key + ",a\n").collect(Collectors.joining("", "id,v\n", ""));
    }

    @Test
    void aRefusalListsEveryGuardAndAllowPassesOnlyThoseThatItNames() {
        folder.configure("mode = 'snapshot'", "max-gap = 1").merge(1, keys(200));
        assertThat(folder.mergeFails(3, 4, keys(1)))
                .contains("guard max-gap: ", "guard max-delete: ", "allow = [\"max-delete\", \"max-gap\"]");
        assertThat(folder.mergeFails(3, 4, keys(1), "--allow max-gap"))
                .contains("max-delete")
                .doesNotContain("max-gap");
        assertThat(folder.mergeFails(2, 4, keys(1), "--allow max-gpa")).contains("Did you mean max-gap?");
        assertThat(folder.mergeWarnings(4, keys(1), "--allow max-gap,max-delete --dry-run"))
                .isEmpty();
        assertThat(folder.mergeWarnings(4, keys(1), "--force --quiet"))
                .contains("passes the guard max-gap", "passes the guard max-delete");
        assertThat(folder.mergeWarnings(4, keys(1))).as("a retry trips none").isEmpty();
    }

    @Test
    void noSettingStandsInForTheForceThatEraseNeeds() {
        folder.merge(1, keys(2));
        String all = Stream.of(Guard.values()).map(Guard::label).collect(Collectors.joining(","));
        assertThat(folder.fails(3, "erase 1 --allow", all)).contains("--force");
    }

    @Test
    void everyGuardIsInTheHelpAndInTheManual() throws IOException {
        for (Guard guard : Guard.values()) {
            assertThat(folder.run("help guards")).contains("  " + guard.label() + " ");
            assertThat(Files.readString(Path.of("docs/guards.md"))).contains("`" + guard.label() + "`");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "99, 1, '', 3",
        "19, 9, '', 3",
        "20, 10, '', 0",
        "12, 3, '', 0",
        "40, 36, --max-delete=5%, 3",
        "40, 1, --max-delete=100%, 0"
    })
    void aSmallTableIsGuardedToo(int before, int after, String flag, int code) {
        folder.configure("mode = 'snapshot'").merge(1, keys(before));
        Object[] merge = folder.mergeOf(2, keys(after).getBytes(UTF_8), flag.isEmpty() ? "--quiet" : flag);
        assertThat(folder.attempt(merge).code()).isEqualTo(code);
    }

    @Test
    void aShareOfChangesThatIsSetHoldsAtAnySize() {
        folder.merge(1, keys(2), "--max-change 40%");
        assertThat(folder.mergeFails(3, 2, "id,v\n0,b\n", "--max-change 40%")).contains("max-change");
    }

    @Test
    void anAmendAndARetryKeepTheLoadsModeUnlessOneIsSet() {
        folder.merge(1, keys(2));
        folder.merge(2, "id,v\n0,typo\n", "--mode snapshot");
        assertThat(folder.merge(2, "id,v\n0,typo\n", "--json")).contains("retry");
        folder.merge(2, "id,v\n0,b\nragged\n", "--amend --max-rejects 1 --rejects {date}.bad");
        folder.merge(2, "id,v\n0,b\n", "--amend");
        assertThat(folder.run("asof")).as("also past a bad row").isEqualTo("id,v\n0,b\n");
        folder.merge(2, "id,v\n0,b\n", "--amend --mode increment");
        assertThat(folder.run("asof")).contains("\n1,a\n");
    }

    @Test
    void aQuestionRefusesATableThatIsCutShort() {
        folder.merge(1, keys(3));
        folder.write("t.csv", Folder.HEADER + "0,a,2020-01-01,9999-12-31\n");
        for (String question : List.of("asof", "history", "history 0", "diff --from 2019-12-31 --to 2020-01-01")) {
            assertThat(folder.attempt(question))
                    .matches(result -> result.code() == 5 && result.out().isEmpty());
            assertThat(folder.warnings(question, "--force")).containsOnlyOnce("changed-table");
        }
        assertThat(folder.warnings("log")).contains("changed outside");
    }

    @Test
    void aTableWithNoLedgerIsNotAskedAboutADayOnWhichAKeyHasTwoVersions() {
        folder.write("t.csv", Folder.HEADER + "1,a,2020-01-01,2020-01-05\n1,b,2020-01-05,9999-12-31\n");
        assertThat(folder.fails(5, "asof --date", day(5))).contains("faulty-table", "t.csv:3", "repair");
        assertThat(folder.warnings("diff --from", day(4), "--to", day(6))).isEmpty();
    }

    @Test
    void anExpiryThatDroppedNoRowLeavesEveryAnswerWhole() {
        IntStream.rangeClosed(1, 4).forEach(day -> folder.merge(day, "id,v\n1,v" + day + "\n"));
        folder.run("expire --keep-rows --before", day(2));
        assertThat(folder.run("asof --date", day(1))).contains("v1");
        folder.run("expire --before", day(3));
        folder.run("expire --keep-rows --before", day(4));
        folder.fails(3, "asof --date", day(2));
        assertThat(folder.run("asof --date", day(3))).contains("v3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "@SUM(A1)", "+A1", "-2+3+cmd|x", " =1", "＝A1"})
    void aFormulaIsKeptOutOfACsvFile(String value) {
        folder.merge(1, "id,v\n1," + value + "\n");
        for (String question : List.of("asof", "history 1", "asof --limit 5")) {
            assertThat(folder.fails(3, question, "--output out.csv")).contains("guard formula: v has", "--excel");
        }
        assertThat(folder.run("asof")).contains(value).doesNotContain("'");
        folder.run("asof --output out.csv --excel");
        assertThat(folder.read("out.csv")).contains("'" + value);
        folder.run("asof --output out.json");
        assertThat(folder.read("out.json")).isEqualTo("[\n{\"id\":\"1\",\"v\":\"" + value + "\"}\n]\n");
    }

    @Test
    void numbersAndPhoneNumbersAreNoFormulas() {
        folder.merge(
                1,
                "id,v\n1,+86 (27) 555-0101\n2,-5\n3,-1.5E-3\n4,-\n5,\"-1,200.50\"\n6,-3%\n7,a=b\n8,+1 555 0100 x12\n");
        folder.run("asof --output out.csv");
        assertThat(folder.read("out.csv")).isEqualTo(folder.run("asof"));
    }

    @Test
    void anOutputFindsAnInputBehindALink() throws IOException {
        folder.write("in/2020-01-01.csv", keys(1));
        Files.createSymbolicLink(path.resolve("link"), path.resolve("in"));
        folder.configure("input = 'link/{date}.csv'").run("backfill");
        folder.fails(2, "asof --output in/2020-01-01.csv");
        folder.fails(2, "asof --input in/{date}.csv --output link/2020-01-01.csv");
    }

    @Test
    void aFormulaInRejectsIsText() {
        folder.merge(1, "id,v\n1,a\n=1+1\n", "--max-rejects 1 --rejects {date}.bad");
        assertThat(folder.read("2020-01-01.bad")).endsWith(",'=1+1\n");
    }

    @ParameterizedTest
    @CsvSource({
        "in/{date}.csv, in/2020-01-07.csv, in/out.csv",
        "in/dt={date}, in/dt=2020-01-01/a.csv, in/a.csv",
        "in/*/u_{date}_*.csv, in/x/u_2020-01-01_9.csv, in/x/u.csv",
        "in/a.csv, in/../in/a.csv, in/b.csv"
    })
    void anOutputNeverOverwritesAnInput(String input, String among, String beside) {
        folder.configure("input = '" + input + "'").merge(1, keys(1));
        folder.write(among, keys(1));
        assertThat(folder.fails(2, "asof --output", among)).contains("is an input");
        folder.run("asof --output", beside);
    }
}
