package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;

/** That an erased key is in no file which zipper wrote, and that no command brings it back. */
class ErasureTest extends FolderCase {
    private static final int PEOPLE = 6;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
    void noByteOfAnErasedKeyIsLeftAfterAnySeriesOfCommands(int seed) {
        Random random = new Random(seed);
        List<String> settings = new ArrayList<>(
                List.of("max-rejects = 9", "rejects = 'bad/{date}.csv'", "delete-when = 'op=d'", "types = 'n=bigint'"));
        settings.addAll(seed % 2 == 0 ? List.of() : List.of("partition-column = 'dt'"));
        settings.addAll(seed % 4 < 2 ? List.of() : List.of("starts-at = 'at'"));
        settings.addAll(seed < 4 ? List.of() : List.of("key = ['shop', 'id']", "id-column = 'vid'"));
        String table = "t0";
        folder.configure(String.join("\n", settings), "table = 't0'").merge(1, night(random, 1));
        Set<Integer> erased = new TreeSet<>();
        for (int step = 2; step < 40; step++) {
            String early = day(1 + random.nextInt(step));
            String command =
                    switch (random.nextInt(12)) {
                        case 0 -> "revert --date " + early;
                        case 1 -> "rollback --to " + early;
                        case 2 -> "undo";
                        case 3 -> "redo";
                        case 4 -> "repair";
                        case 5 -> "merge --input in.csv --amend --date " + early;
                        case 6 -> "init --source " + table + " --table t" + step;
                        case 7, 8 -> "erase " + (seed < 4 ? "" : "east ") + "person-" + random.nextInt(PEOPLE);
                        default -> "merge --input in.csv --date " + day(step);
                    };
            folder.write("in.csv", night(random, step));
            Folder.Result result = folder.attempt(command, "--force");
            assertThat(result.code()).as("%s: %s", command, result.err()).isIn(0, 3, 4, 5);
            if (result.code() == 0 && command.startsWith("erase")) {
                erased.add(command.charAt(command.length() - 1) - '0');
            } else if (result.code() == 0 && command.startsWith("init")) {
                // The source is the user's own copy from now on.
                FileUtils.deleteQuietly(path.resolve(table).toFile());
                FileUtils.deleteQuietly(path.resolve("." + table + ".zipper").toFile());
                table = "t" + step;
                folder.configure(String.join("\n", settings), "table = '" + table + "'");
            }
            for (int person : erased) {
                String where = "seed " + seed + ", after " + command + ", in %s";
                folder.files()
                        .forEach((name, content) -> assertThat(content)
                                .as(where, name)
                                .doesNotContain("person-" + person, "secret-" + person));
            }
        }
        assertThat(erased).isNotEmpty();
    }

    private static String night(Random random, int day) {
        StringBuilder rows = new StringBuilder("shop,id,v,n,at,op\n");
        for (int person = 0; person < PEOPLE; person++) {
            String row = "east,person-" + person + ",secret-" + person + "-" + day + ",%s,"
                    + day(1 + random.nextInt(day)) + ",%s\n";
            rows.append(
                    switch (random.nextInt(8)) {
                        case 0 -> row.formatted("1", "d");
                        case 1 -> "slipped," + row.formatted("1", "");
                        case 2 -> row.formatted("secret-" + person, "");
                        case 3 -> "";
                        default -> row.formatted("1", "");
                    });
        }
        return rows.toString();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "types = 'id=bigint'|1234|\"1,234\",secret,x,y",
                "input-escape = '\\'|Al,Bo|Al\\,Bo,secret,x,y",
                "exclude = 'w'|secret|1,secret,x"
            })
    void aBadRowIsKnownByItsKeyInAnySpelling(String setting, String key, String row) {
        folder.configure(setting, setting.startsWith("exclude") ? "types = 'v=bigint'" : "");
        String flags = "--max-rejects 1 --rejects bad/{date}.csv";
        folder.merge(1, "id,v,w\n9,9,9\n" + row + "\n", flags);
        folder.run("erase --force", key);
        folder.merge(2, "id,v,w\n" + row + "\n", flags);
        assertThat(folder.read("bad/2020-01-01.csv") + folder.read("bad/2020-01-02.csv"))
                .doesNotContain("secret");
    }

    @Test
    void theRejectsMoveWithTheTable(@TempDir Path elsewhere) {
        folder.merge(1, "id,v\n1,a\nAda,too,long\n", "--max-rejects 1 --rejects bad/{date}.csv");
        Folder moved = new Folder(elsewhere).copy(path);
        moved.run("erase Ada --force");
        assertThat(moved.read("bad/2020-01-01.csv")).doesNotContain("Ada");
        assertThat(folder.read("bad/2020-01-01.csv")).contains("Ada");
    }

    @Test
    void aKeyThatDateColumnsRespelledIsNamed() {
        folder.configure("date-columns = 'id'").merge(1, "id\n2019/1/5\n");
        assertThat(folder.fails(3, "erase 2019/1/5 --force")).contains("2019-01-05");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "\r"})
    void aDryRunWithNoRealValueErasesNothing(String value) {
        folder.merge(1, "id\n1\n");
        folder.fails(2, "erase 1 --force --dry-run=" + value);
    }

    @Test
    void theBadRowsOfOtherKeysStay() {
        folder.configure("max-rejects = 2", "rejects = 'bad-{date}.csv'")
                .merge(1, "id,v\n1,a\n\"Ada, L\",too,long\nBo,too,long\n");
        folder.run("erase --force --keys-file", folder.write("keys.csv", "id\n\"Ada, L\"\n"));
        assertThat(folder.read("bad-2020-01-01.csv"))
                .contains("in.csv,3,", "Bo,too,long")
                .doesNotContain("Ada");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "repair", "init --source u.csv"})
    void aTypedKeyIsFoundByItsValueHoweverTheTableCameToBe(String command) {
        folder.configure("types = 'id=bigint'");
        folder.write(
                command.startsWith("init") ? "u.csv" : "t.csv",
                Folder.HEADER + "7,a,2020-01-01,9999-12-31\n8,a,2020-01-01,9999-12-31\n");
        if (!command.isEmpty()) {
            folder.run(command);
        }
        assertThat(folder.run("history 007")).contains("\n7,a");
        folder.run("erase 007 --force");
        folder.merge(2, "id,v\n007,back\n");
        assertThat(folder.rows()).containsExactly("8,a,1,-");
        assertThat(folder.configure().mergeFails(3, 3, "id,v\n007,back\n"))
                .as("without the type")
                .contains("an erased key", "lost-erasures");
    }

    @ParameterizedTest
    @CsvSource(
            ignoreLeadingAndTrailingWhitespace = false,
            value = {"bo,Bo", "Bo ,Bo", "007,7"})
    void aKeyThatIsStoredInAnotherSpellingIsNamed(String stored, String given) {
        folder.merge(1, "id\n" + stored + "\nother\n");
        assertThat(folder.fails(3, "erase --force", given)).contains("id=\"" + stored + "\"");
        folder.merge(2, "id\n" + stored + "\n" + given + "\n");
        assertThat(folder.warnings("erase --force", given)).contains("keeps the key id=\"" + stored + "\"");
        assertThat(folder.rows()).hasSize(2);
    }

    @Test
    void aSourceThatStillHasTheKeyIsQuietUnderCron() {
        folder.merge(1, "id\n1\n2\n");
        assertThat(folder.warnings("erase 1 --force")).doesNotContain("undo");
        assertThat(folder.mergeWarnings(2, "id\n1\n", "--quiet")).isEmpty();
        assertThat(folder.merge(3, "id\n1\n", "--json")).contains("\"erased\":1");
        assertThat(folder.warnings("erase --lift 1")).contains("undo cannot");
    }

    @Test
    void aTableThatLeftItsLedgerBehindIsNotAdoptedAnew() throws IOException {
        folder.merge(1, "id\n1\n2\n");
        Files.copy(path.resolve("t.csv"), path.resolve("copy.csv"));
        assertThat(folder.mergeWarnings(2, "id\n3\n", "--table copy.csv --quiet"))
                .contains("adopted");
        folder.run("erase 1 --force");
        Files.copy(path.resolve("t.csv"), path.resolve("u.csv"));
        assertThat(folder.configure("table = 'u.csv'").mergeFails(3, 2, "id\n1\n"))
                .contains("init --source");
        Files.delete(path.resolve("t.csv"));
        assertThat(folder.mergeFails(3, 2, "id\n1\n")).contains("orphaned-ledger", ".t.csv.zipper", ".u.csv.zipper");
        for (String command : List.of("repair", "erase 2 --force", "init --source u.csv --table v.csv")) {
            assertThat(folder.fails(3, command)).contains(".t.csv.zipper");
        }
    }

    @Test
    void anImportIntoATableThatWasUndoneKeepsTheKeysOut() {
        folder.merge(1, "id\n9\n");
        List.of("undo", "redo", "undo").forEach(folder::run);
        folder.merge(1, "id\n1\n2\n", "--table old.csv");
        folder.run("erase 1 --force --table old.csv");
        folder.run("init --source old.csv");
        folder.merge(2, "id\n1\n");
        assertThat(folder.rows()).containsExactly("2,1,-");
        assertThat(folder.fails(3, "init --source old.csv --table u.csv --types id=double"))
                .contains("lost-erasures");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.csv", "out.parquet", "2020-01-02.bad"})
    void aFileWithTheTablesRowsIsNoMoreReadableThanTheTable(String file) throws IOException {
        folder.configure("max-rejects = 1", "rejects = '{date}.bad'").merge(1, "id,v\n1,a\n");
        for (String mode : List.of("rw-r-----", "rw-------")) {
            Files.setPosixFilePermissions(path.resolve("t.csv"), PosixFilePermissions.fromString(mode));
            folder.merge(2, "id,v\n1," + mode + "\n2,too,long\n", "--amend");
            folder.run("asof --output", file.startsWith("out") ? file : "-");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path.resolve(file))))
                    .isEqualTo(mode);
        }
    }
}
