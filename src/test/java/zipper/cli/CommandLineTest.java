package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;
import zipper.cli.commands.Command;
import zipper.settings.Setting;

class CommandLineTest {
    @TempDir
    Path path;

    private Folder folder;

    @BeforeEach
    void configure() {
        folder = new Folder(path).configure("input = 'in.csv'");
        folder.write("in.csv", "id,v\n1, a\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2020-01-05", "20200105", "2020/1/5", "2020.1.5", "2020年1月5日"})
    void datesHaveSeveralSpellings(String date) {
        assertThat(folder.run("merge --date", date)).startsWith("2020-01-05:");
    }

    @Test
    void yesterdayIsADate() {
        LocalDate today = LocalDate.now(ZoneId.systemDefault());
        assertThat(LocalDate.parse(folder.run("merge --date yesterday").substring(0, 10)))
                .isBetween(
                        today.minusDays(1),
                        LocalDate.now(ZoneId.systemDefault()).minusDays(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            marge | Did you mean merge?
            merge --date 2020-01-01 --dryrun | Did you mean --dry-run?
            merge | --date
            log --quiet | belongs to another command
            merge --date 08/09/2015 | ambiguous
            merge --date 2020-02-30 | no day of the calendar
            merge --date 2020-01-01 extra | does not expect "extra"
            merge --date 2020-01-01 --wait soon | --wait
            merge --date 2020-01-01 --mode full | increment or snapshot
            merge --date 2020-01-01 --max-delete 25 | percentage
            merge --date 2020-01-01 --date-format YYYY-MM-DD | date-format
            merge --date 2020-01-01 --date-format yyyyMMdd --open-end 2019-12-31 | 99991231
            merge --date 2020-01-01 --input-quote '' | one character
            merge --date 2020-01-01 --input-escape ^ | backslash
            merge --date 2020-01-01 --input-delimiter ;" | input-quote
            merge --date 2020-01-01 --skip-lines (a | regular expressions
            merge --date 2020-01-01 --input-date-format m/d/yyyy | case of the letters
            merge --date 2020-01-01 --input-date-format M/d/yyyy_h:mm | case of the letters
            merge --date 2020-01-01 --max-rejects 1 | rejects is not set
            merge --date 2020-01-01 --max-rejects 1 --rejects bad.csv | {date}
            merge --date 2020-01-01 --ready-file done | {date}
            merge --date 2020-01-01 --expect-rows many | number of rows
            merge --date 2020-01-01 --delete-when v=D, | each side
            merge --date 2020-01-01 --encoding GBK | Did you mean --input-encoding?
            merge --date 2020-01-01 --table-delimiter ;; | one ASCII character
            merge --date 2020-01-01 --input {date:HH}.csv | {date:yyyyMMdd}
            merge --date 2020-01-01 --input-encoding klingon | GBK
            merge --date 2020-01-01 --table-format hive | table-columns
            merge --date 2020-01-01 --key idd | Did you mean id?
            merge --date 2020-01-01 --exclude vv | Did you mean v?
            merge --date 2020-01-01 --untracked vv | Did you mean v?
            merge --date 2020-01-01 --input-where dt=1 | engine
            merge --date 2020-01-01 --table . | folder
            merge --date 2020-01-01 -c other.toml | other.toml
            backfill | {date}
            backfill --from 2020-01-02 --to 2020-01-01 | after
            """)
    void mistakesAreExplained(String command, String hint) {
        assertThat(folder.fails(2, command)).contains(hint);
    }

    @ParameterizedTest
    @ValueSource(strings = {"erase", "log --colour", "merge --date 2020-01-01 --untracked price"})
    void nothingFarIsOffered(String command) {
        assertThat(folder.fails(2, command)).doesNotContain("Did you mean");
    }

    @Test
    void anArgumentThatWasNotDecodedIsNeverStored() {
        assertThat(folder.fails(2, "merge --date 2020-01-01 --status-column s --status-open \uFFFD"))
                .contains("zipper.toml");
    }

    @Test
    void aMistakeInTheFileNamesItsLine() {
        assertThat(folder.configure("mode = 'snapshot'", "unchaged = 'skip'").fails(2, "log"))
                .contains("zipper.toml:2", "Did you mean unchanged?");
        assertThat(folder.configure("", "", "mode = 'full'").fails(2, "log")).contains("zipper.toml:3", "snapshot");
        assertThat(folder.configure("mode = snapshot").fails(2, "log")).contains("zipper.toml:1", "not TOML");
    }

    @Test
    void flagsMayComeFirstAndSwitchesMayBeTurnedOff() {
        folder.write("zipper.toml", "\uFEFFtable = 'merge'\r\nkey = 'id'\r\ntrim = true\r\n");
        assertThat(
                        folder.run(
                                "--table merge --json --input in.csv --date 2020-01-01 merge --no-trim --dry-run --no-dry-run --no-json"))
                .startsWith("2020-01-01: 1 added");
        assertThat(folder.read("merge")).contains("1,\" a\",");
        assertThat(folder.run("--source merge init --table copy.csv")).contains("1 open");
    }

    @Test
    void argumentsAreText() {
        folder.write("@${user.home}.csv", "id,v\n@in.csv,a\n");
        folder.run("merge --date 2020-01-01 --input @${user.home}.csv");
        assertThat(folder.run("history @in.csv")).contains("\n@in.csv,a,");
    }

    @Test
    void eachHelpFitsAScreenAndHasAnExample() {
        assertThat(folder.run("--help")).contains("6  another run holds the lock");
        for (Command command : Grammar.COMMANDS) {
            String help = folder.run(command.name, "--help");
            assertThat(help).contains("Example:", command.example).isEqualTo(folder.run("help", command.name));
            assertThat(help.lines()).hasSizeLessThan(30).allMatch(line -> line.length() <= 80);
        }
        assertThat(folder.run("--version")).matches("zipper \\d+\\.\\d+\\.\\d+\n");
        assertThat(folder.run("completion")).contains("backfill", "--amend", "--latest-by");
    }

    @Test
    void everySettingAndCommandIsInTheManual() throws IOException {
        String settings = Files.readString(Path.of("docs/reference/settings.md"));
        for (Setting setting : Setting.values()) {
            assertThat(settings).contains("`" + setting.label() + "`");
            assertThat(folder.run("help settings")).contains("--" + setting.label() + " ");
        }
        assertThat(Files.readString(Path.of("docs/reference/commands.md")))
                .contains(Grammar.COMMANDS.stream()
                        .map(command -> "`" + command.name)
                        .toList());
    }

    @Test
    void aUsersTextCannotDriveTheTerminalThroughAnError() {
        assertThat(folder.mergeFails(3, 1, "id,v\n\033[2J,a\n\033[2J,b\n"))
                .contains("\\u001b[2J")
                .doesNotContain("\033");
    }

    @Test
    void helpShowsTheFiveMainFlagsFirst() {
        for (String help : List.of(folder.run("--help"), folder.run("merge --help"))) {
            assertThat(help.lines()
                            .map(String::strip)
                            .filter(line -> line.startsWith("--"))
                            .limit(5)
                            .map(line -> line.replaceFirst(" .*", "")))
                    .containsExactly("--date", "--table", "--key", "--input", "--mode");
        }
    }
}
