package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Erase and expire. */
class RetentionTest extends FolderCase {
    private static final String TRACE = "(?s).*(person-77|secret).*";

    private void load(String... settings) {
        folder.configure("delete-when = 'op=D'", String.join("\n", settings));
        folder.merge(11, "id,v,t,op\nperson-77,secret,2020-01-01,\n2,a,2020-01-01,\n");
        folder.merge(12, "id,v,t,op\nperson-77,secret too,2020-01-01,\n2,b,2020-01-02,\n");
        folder.merge(13, "id,v,t,op\nperson-77,,2020-01-03,D\n");
    }

    static List<String> layouts() {
        return List.of("", "partition-column = 'dt'", "starts-at = 't'");
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void eraseLeavesNoTraceAndTheRestCanStillBeMended(String settings) {
        load(settings);
        assertThat(folder.fails(3, "erase person-77")).contains("--force");
        String report = folder.run("erase person-77 --force --dry-run");
        assertThat(folder.files().values()).anyMatch(content -> content.matches(TRACE));
        assertThat(folder.attempt("erase person-77 --force")).satisfies(result -> {
            assertThat(result.out()).isEqualTo(report).contains("1 key erased");
            assertThat(result.err()).contains("in.csv");
        });
        assertThat(folder.fails(3, "undo")).contains("nothing to undo");
        assertThat(folder.mergeWarnings(
                        12, "id,v,t,op\nperson-77,secret too,2020-01-01,\n2,b,2020-01-02,\n", "--expect-rows 2"))
                .contains("1 row of erased keys");
        folder.run("rollback --to", day(11));
        folder.run("undo");
        assertThat(folder.files().values()).noneMatch(content -> content.matches(TRACE));
        folder.run("verify");
        folder.run("erase --lift person-77");
        assertThat(folder.merge(14, "id,v,t,op\nperson-77,back,2020-01-02,\n")).contains("1 added", "2 open");
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void aCrashAtAnyStepAndARetryLeaveNoTrace(String settings) {
        load(settings);
        Runnable start = folder.save();
        for (int nth = 1, operations = 1; nth <= operations; nth++) {
            start.run();
            AtomicInteger count = new AtomicInteger();
            int failing = nth;
            folder.watcher = (operation, name) -> {
                if (count.incrementAndGet() >= failing) {
                    throw new IOException("Input/output error");
                }
            };
            int code = folder.attempt("erase person-77 --force").code();
            operations = count.get() + 1 > nth ? nth + 1 : 0;
            folder.watcher = (operation, name) -> {};
            folder.run("verify");
            if (code != 0) {
                folder.run("erase person-77 --force");
            }
            assertThat(folder.files().values()).as("operation %d", nth).noneMatch(content -> content.matches(TRACE));
        }
    }

    @Test
    void repairErasesAgainWhatABackupBroughtBack() throws IOException {
        load();
        String backup = folder.table();
        folder.run("erase person-77 --force");
        for (boolean ledgerIsLost : List.of(false, true)) {
            folder.write("t.csv", backup);
            if (ledgerIsLost) {
                Files.delete(path.resolve(".t.csv.zipper/ledger.json"));
            }
            assertThat(folder.run("repair")).contains("2 rows removed");
            assertThat(folder.files().values()).noneMatch(content -> content.matches(TRACE));
        }
        folder.files().keySet().stream()
                .filter(name -> name.contains("erased-"))
                .forEach(name -> folder.write(name, "x"));
        assertThat(folder.mergeFails(5, 20, "id,v,t,op\n")).contains("erased keys");
        assertThat(folder.fails(3, "repair")).contains("guard lost-erasures", "erase those keys again");
        folder.run("repair --force");
        folder.run("verify");
    }

    @Test
    void aFileOfKeysNeedsItsHeader() {
        folder.configure("key = 'a,b'");
        folder.merge(1, "a,b\n1,\n1,2\n3,4\n");
        assertThat(folder.fails(3, "erase --force --keys-file", folder.write("keys.csv", "1,2\n")))
                .contains("keys.csv:1", "a,b");
        assertThat(folder.fails(3, "erase --force --keys-file", folder.write("keys.csv", "a,b\n1,2\n3\n")))
                .contains("keys.csv:3");
        assertThat(folder.fails(2, "erase --force 1")).contains("2 parts");
        assertThat(folder.fails(2, "erase --force")).contains("--keys-file");
        assertThat(folder.warnings(
                        "erase --force --keys-file",
                        folder.write("keys.csv", "\uFEFFB,why,A\r\n,x,1\r\n\r\n4,x,3\r\n9,x,9\r\n")))
                .contains("no rows of key a=9, b=9");
        assertThat(folder.rows()).containsExactly("1,2,1,-");
        assertThat(folder.warnings("erase --lift 1 2")).contains("is not erased");
    }

    @Test
    void expireDropsWhatHadEndedAndFencesOffItsDays() {
        folder.configure("input = 'in/{date}.csv'");
        IntStream.of(1, 2, 5, 6).forEach(day -> folder.write("in/" + day(day) + ".csv", "id,v\n1," + day + "\n"));
        folder.run("backfill");
        String whole = folder.table();
        assertThat(folder.fails(3, "expire --force --before", day(7))).contains("after the last load");
        assertThat(folder.run("expire --before", day(5))).contains("2 earlier loads forgotten, 2 rows removed");
        assertThat(folder.run("undo")).contains("taking back expire 2020-01-05");
        assertThat(folder.table()).isEqualTo(whole);
        folder.run("redo");
        for (String command : List.of(
                "merge --date " + day(2),
                "merge --amend --date " + day(5),
                "revert --date " + day(5),
                "rollback --to " + day(4))) {
            assertThat(folder.fails(3, command, "--force")).contains("expired");
        }
        assertThat(folder.run("merge --json --date", day(5))).contains("retry");
        assertThat(folder.warnings("backfill")).isEmpty();
        assertThat(folder.fails(3, "asof --force --date", day(4))).contains("expire", day(5));
        folder.fails(3, "diff --from", day(1), "--to", day(6));
        assertThat(folder.warnings("history --from", day(1))).contains("expired");
        folder.run("rollback --to", day(5));
        assertThat(folder.rows()).containsExactly("1,5,5,-");
        assertThat(folder.files().keySet()).noneMatch(name -> name.matches(".*keys-2020-01-0[12].*"));
    }

    @Test
    void underStartsAtOnlyTheLedgerExpiresAndItsDeletesStay() {
        load("starts-at = 't'");
        assertThat(folder.fails(2, "expire --before", day(13))).contains("--keep-rows");
        folder.merge(14, "id,v,t,op\n3,,2020-01-03,D\n");
        folder.merge(15, "id,v,t,op\n");
        folder.run("expire --keep-rows --before", day(15));
        folder.merge(16, "id,v,t,op\n3,late,2020-01-01,\n");
        assertThat(folder.rows()).hasSize(4).contains("3,late,1,1,2");
    }

    @Test
    void eraseNamesWhatOthersLeftInTheFolderAndClearsEarlierRejects() {
        folder.configure("partition-column = 'dt'");
        folder.merge(1, "id,v\n1,a\n2,a,b\n", "--max-rejects 1 --rejects bad/{date}.csv");
        folder.run("undo");
        assertThat(folder.fails(3, "erase 2 --force")).contains("redo");
        folder.run("redo");
        folder.write("t.csv/dt=9999-12-31/_temporary/part", "2,a");
        assertThat(folder.run("erase 2 --force --json"))
                .contains("dt=9999-12-31/_temporary")
                .doesNotContain("_SUCCESS");
        assertThat(folder.read("bad/2020-01-01.csv")).doesNotContain("2,a,b");
    }
}
