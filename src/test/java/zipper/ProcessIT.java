package zipper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.ledger.SealedLoadsTest;

/** What only a real process can show: signals, locks, pipes, and the limits of disk and heap. */
class ProcessIT {
    private static final String MERGE = "exec zipper merge --date 2020-01-02";

    @TempDir
    Path path;

    private Folder folder;
    private Shell shell;

    @BeforeEach
    void configure() {
        folder = new Folder(path).configure("input = 'in.csv'");
        shell = new Shell(path);
    }

    private static String rows(int count, String value) {
        return IntStream.range(0, count)
                .mapToObj(key -> key + "," + value + "\n")
                .collect(Collectors.joining("", "id,v\n", ""));
    }

    private void loadOneNightAndOfferTheNext() {
        folder.merge(1, rows(100_000, "the first night's value"));
        folder.write("in.csv", rows(50_000, "the second night's value"));
    }

    @Tag("slow")
    @Test
    void aKillLeavesTheOldTableOrTheNewAndARetryFinishes() throws IOException, InterruptedException {
        loadOneNightAndOfferTheNext();
        String before = folder.table();
        shell.run(MERGE);
        String after = folder.table();
        Random random = new Random(1);
        int killed = 0;
        for (int round = 0; round < 12; round++) {
            folder.run("undo");
            Process merge = shell.start(MERGE);
            while (merge.isAlive() && Files.notExists(path.resolve(".t.csv.zipper/staging"))) {
                Thread.sleep(1);
            }
            Thread.sleep(random.nextInt(1 + 40 * round));
            killed += merge.destroyForcibly().waitFor() == 0 ? 0 : 1;

            assertThat(folder.table().equals(before) || folder.table().equals(after))
                    .as("round %d", round)
                    .isTrue();
            folder.run("verify");
            folder.run("merge --date 2020-01-02");
            assertThat(folder.table().equals(after)).as("round %d", round).isTrue();
            String[] left = path.resolve(".t.csv.zipper").toFile().list();
            assertThat(left)
                    .filteredOn(name -> !name.startsWith("index-"))
                    .allMatch(name -> name.matches("lock|ledger.json|(keys|table)-.*"))
                    .hasSize(5);
            // The table and its copy for undo may each have an index, unless the kill came before it was stored.
            assertThat(left).filteredOn(name -> name.startsWith("index-")).hasSizeLessThanOrEqualTo(2);
        }
        assertThat(killed).isPositive();
    }

    @Tag("slow")
    @Test
    void aKillLeavesAFolderThatReadsWholeAndThatTheNextWriterFinishes() throws IOException, InterruptedException {
        folder.configure("input = 'in.csv'", "table = 'dim'", "partition-column = 'dt'");
        loadOneNightAndOfferTheNext();
        shell.run(MERGE);
        Map<String, String> after = folder.parts("dim");
        for (int round = 0; round < 10; round++) {
            folder.run("undo");
            Process merge = shell.start(MERGE);
            Path sign = path.resolve(round % 2 == 0 ? ".dim.zipper/pending.json" : ".dim.zipper/staging");
            while (merge.isAlive() && Files.notExists(sign)) {
                Thread.onSpinWait();
            }
            Thread.sleep(round % 2 == 0 ? round : 60 * round);
            merge.destroyForcibly().waitFor();
            assertThat(folder.run("history").lines().count()).isIn(100_001L, 150_001L);
            folder.run("verify");
            folder.run("merge --date 2020-01-02");
            assertThat(folder.parts("dim").equals(after)).as("round %d", round).isTrue();
        }
    }

    @Tag("slow")
    @Test
    void thousandsOfPartitionsNeedFewOpenFiles() throws IOException {
        folder.write("old.csv", SealedLoadsTest.tableOfDays(3651).replaceAll(",20([23]\\d-)", ",19$1"));
        assertThat(shell.run("""
                ulimit -n 1024
                dim="zipper --table dim --partition-column dt"
                for dry in --dry-run --no-dry-run; do $dim init --source old.csv $dry; done
                ls dim | wc -l
                $dim verify; $dim history | wc -l
                zipper init --source dim
                $dim rollback --to 1920-01-01; $dim undo
                """))
                .containsSubsequence(
                        "of 3651 rows", "of 3651 rows", "3652\n", "3652\n", "of 3651 rows", "of 1 row", "of 3651 rows");
    }

    @Test
    void aSecondRunIsTurnedAwayOrWaitsItsTurn() throws IOException {
        Process first = shell.start("exec zipper merge --date 2020-01-01 --input -");
        // More than a pipe holds, so the run has its lock and is reading.
        first.getOutputStream().write(rows(100_000, "a").getBytes(UTF_8));
        folder.write("in.csv", rows(1, "b"));

        assertThat(shell.ends(6, MERGE)).contains("another run holds the lock", "--wait");
        Process second = shell.start(MERGE + " --wait 300");

        assertThat(Shell.finish(0, first)).contains("100000 added");
        assertThat(Shell.finish(0, second)).contains("1 changed", "of 100001 rows");
    }

    @Test
    void aWriteThatTheSystemRefusesLeavesTheTableAsItWas() throws IOException {
        loadOneNightAndOfferTheNext();
        // The launcher may have its own file to write first.
        shell.run("zipper --version");
        var files = folder.files();

        assertThat(shell.ends(1, "ulimit -f 2000; " + MERGE))
                .contains("File too large")
                .doesNotContain("\tat ");
        assertThat(folder.files().equals(files)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"out.csv, false", "out.csv, true", "out.parquet, false", "out.parquet, true"})
    void noDraftOfAnAnswerOutlivesASignalOrAnErasure(String name, boolean killed)
            throws IOException, InterruptedException {
        folder.merge(1, rows(400_000, "secret"));
        Path exports = Files.createDirectories(path.resolve("exports"));
        Path temporary = Files.createDirectories(path.resolve("temporary"));
        Process question = shell.start(
                "JAVA_OPTS=-Djava.io.tmpdir=temporary exec zipper history --limit 999999 --output exports/" + name);
        while (question.isAlive()
                && FileUtils.listFiles(name.endsWith("csv") ? exports.toFile() : temporary.toFile(), null, true)
                        .stream()
                        .noneMatch(file -> file.length() > 0 && file.getPath().contains(".zipper-"))) {
            Thread.sleep(1);
        }
        if (killed) {
            question.destroyForcibly().waitFor();
            assertThat(exports).isNotEmptyDirectory();
            folder.run("erase 1 --force");
        } else {
            question.destroy();
            question.waitFor();
        }
        assertThat(folder.files().keySet()).noneMatch(file -> file.contains(".zipper-") || file.contains("draft-"));
    }

    @Tag("slow")
    @Test
    void aKeyWhoseEventsOutgrowTheHeapMeetsAStatedLimit() throws IOException {
        shell.run("""
        awk 'BEGIN { printf "id,at"; for (c = 0; c < 20; c++) printf ",c%d", c; print ""
          for (n = 0; n < 190000; n++) { printf "1,2019-01-%02d %02d:%02d:%02d", 1 + n / 86400, n / 3600 % 24, n / 60 % 60, n % 60
            for (c = 0; c < 20; c++) printf ",v%d", n + c; print "" } }' > in.csv
        """);
        folder.configure(
                "input = 'in.csv'", "starts-at = 'at'", "date-format = 'yyyy-MM-dd HH:mm:ss'", "time-zone = 'UTC'");
        assertThat(shell.ends(3, MERGE)).contains("key id=1", "the limit for one key", "JAVA_OPTS");
        shell.run(
                "cut -d, -f1-6 in.csv > narrow.csv; zipper merge --date 2020-01-02 --input narrow.csv; zipper verify");
        assertThat(shell.run(MERGE + " --input narrow.csv --amend")).contains("1 open of 190000 rows");
    }

    @Test
    void aClosedStdinIsNoEmptyNight() throws IOException {
        folder.merge(1, "id,v\n1,a\n");
        assertThat(shell.ends(4, MERGE + " --input - <&-"))
                .contains("stdin is closed")
                .hasLineCount(2);
        assertThat(shell.run("zipper asof <&- 2>&-; zipper asof -o /dev/stdout | cat"))
                .isEqualTo("id,v\n1,a\n".repeat(2));
    }

    @Test
    void anAccessControlListIsKeptAndReachesTheLedger() throws IOException {
        assumeTrue(Files.exists(Path.of("/usr/bin/setfacl")));
        folder.merge(1, "id,v\n1,a\n");
        folder.write("in.csv", "id,v\n1,b\n");
        String list = shell.run("chmod 600 t.csv; setfacl -m u:4242:r t.csv; getfacl -cn t.csv");
        for (String command : List.of("merge --date 2020-01-02", "undo")) {
            shell.run("zipper " + command);
            assertThat(shell.run("getfacl -cn t.csv .t.csv.zipper/{ledger.json,keys-*-1}"))
                    .isEqualTo(list.repeat(3));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"002", "022", "007"})
    void aGroupMayShareATable(String umask) throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"));
        folder.write("in.csv", "id,v\n1,a\n");
        assertThat(shell.run("""
                "$CHECKOUT/scripts/install" . >/dev/null 2>&1
                chgrp 4240 .; chmod 2770 .
                as() { (umask %s; setpriv --reuid $1 --regid $1 --groups 4240 bin/zipper "${@:2}"); }
                as 4241 merge --date 2020-01-01 -q
                chmod 660 t.csv
                echo 1,b | sed 1iid,v | as 4242 merge --date 2020-01-02 --input - -q
                as 4241 undo -q; as 4242 redo -q; as 4242 revert --date 2020-01-01 -q; as 4241 verify
                stat -c %%a:%%g t.csv
                """.formatted(umask))).isEqualTo("fault,key,line,detail\n660:4240\n");
    }

    @Test
    void aPackedInputWithoutEndMeetsTheRecordLimit() throws IOException {
        assertThat(shell.ends(
                        3,
                        "mkfifo in.gz; (exec 2>&-; { echo id,v; yes | tr -d '\\n'; } | gzip -1 >in.gz) & " + MERGE
                                + " --input in.gz"))
                .contains("in.gz:2:", "16 MiB");
    }

    @Test
    void aPipeMayBeNamedAsTheInput() throws IOException {
        assertThat(shell.run(MERGE + " --input <(echo id,v; echo 1,a)")).contains("1 added");
    }

    @Test
    void aClosedPipeEndsAnAnswerQuietly() throws IOException {
        loadOneNightAndOfferTheNext();

        assertThat(shell.run("zipper history | head -n 1")).isEqualTo(Folder.HEADER);
    }

    @Tag("slow")
    @Test
    void theLongestRecordsGoThroughEveryCommandInASmallHeap() throws IOException {
        for (int day = 1; day <= 3; day++) {
            String value = day == 2 ? "東".repeat((16 << 20) / 3 - 3) : "x".repeat((16 << 20) - 6);
            folder.write(Folder.day(day) + ".csv", rows(4, "\"," + day + value + "\""));
        }

        assertThat(shell.run("""
                zipper backfill --input {date}.csv
                zipper merge --date 2020-01-02 --amend --input 2020-01-01.csv
                zipper revert --date 2020-01-02
                zipper diff --from 2020-01-01 --to 2020-01-03 | wc -l
                zipper history 1 | wc -l
                zipper asof --excel | wc -l
                zipper verify
                zipper rollback --to 2020-01-01
                """))
                .containsSubsequence("4 open of 12 rows", "4 open of 8 rows\n", "5\n3\n5\n", "4 open of 4 rows");
    }

    @Test
    void anEndlessRecordIsRefusedAtTheLimit() throws IOException {
        for (String feed : new String[] {"printf '1,\"'; yes", "yes | tr -d '\\n'", "yes , | tr -d '\\n'"}) {
            assertThat(shell.ends(
                            3, "zipper merge --date 2020-01-01 --input - < <(exec 2>&-; echo id,v; " + feed + ")"))
                    .contains("stdin:2:", "16 MiB")
                    .doesNotContain("\tat ");
        }
        assertThat(folder.table()).isNull();
    }
}
