package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import zipper.Folder;

/** Shared settings, variables, status, and the log of changes. */
class ManyTablesTest extends FolderCase {
    @Test
    void aFileExtendsAnotherWhosePathsAreItsOwn() {
        folder.write("base.toml", "key = 'id'\nend-bound = 'exclusive'\nopen-end = ''");
        folder.write("shared/common.toml", "extends = '../base.toml'\ninput = 'in.csv'\nopen-end = 'never'");
        folder.write("shared/in.csv", "id,v\n1,a\n");
        folder.run("init -c a/zipper.toml --extends shared/common.toml --table a/a.csv");
        assertThat(folder.read("a/zipper.toml").lines().filter(line -> line.matches("\\w.*")))
                .containsExactly("extends = \"../shared/common.toml\"", "table = \"../a/a.csv\"");
        folder.run("-c a/zipper.toml merge --date", day(1));
        assertThat(folder.read("a/a.csv")).endsWith("1,a,2020-01-01,never\n");
        folder.write("base.toml", "extends = 'a/zipper.toml'");
        assertThat(folder.fails(2, "-c a/zipper.toml log")).contains("base.toml:1", "loop");
        assertThat(folder.fails(2, "log --extends none.toml")).contains("no file");
    }

    @Test
    void aVariableMustBeSetOnlyForACommandThatUsesIt() {
        folder.configure(
                "table = '{env:T}.csv'",
                "key = '{env:KEY}'",
                "input = '{env:IN}/{date}.csv'",
                "max-rejects = '{env:BAD}'",
                "rejects = '{env:IN}.{date}'",
                "input-password = '{env:NEVER}'");
        folder.variables.putAll(Map.of("T", "t", "KEY", "id,v", "IN", "$1", "BAD", "1"));
        folder.write("$1/" + day(1) + ".csv", "id,v\n1,a\n1,b\n");
        assertThat(folder.run("merge --json --date", day(1)))
                .containsPattern("\"added\":2.*\"table\":\"t.csv\",\"seconds\":\\d+\\.\\d{3}}");
        folder.variables.keySet().removeAll(List.of("IN", "BAD"));
        folder.run("verify");
        assertThat(folder.fails(2, "merge --date", day(2))).contains("zipper.toml:", "which is not set");
        folder.variables.clear();
        assertThat(folder.fails(2, "verify")).contains("variable T");
        folder.run("init -c new.toml --table {env:T} --key {env:KEY} --trim --max-gap {env:GAP}");
        assertThat(folder.read("new.toml")).contains("table = \"{env:T}\"", "max-gap = \"{env:GAP}\"");
    }

    @Test
    void statusShowsEachTableAndTheWorstStateIsItsExitCode() throws IOException {
        for (String name : List.of("ok", "late", "changed", "missing", "foreign")) {
            folder.write(
                    name + ".toml",
                    "table = '" + name + "'\nkey = 'id'\ninput = 'in.csv'\npartition-column = '"
                            + (name.equals("ok") ? "dt" : "") + "'");
            folder.write("in.csv", "id,v\n1,a\n");
            folder.run("-c", name + ".toml", "merge --date", name.equals("ok") ? "yesterday" : day(1));
        }
        folder.write("changed", folder.read("changed") + "\n");
        Files.delete(path.resolve("missing"));
        FileUtils.deleteDirectory(path.resolve(".foreign.zipper").toFile());
        assertThat(folder.run("status ok.toml late.toml foreign.toml"))
                .startsWith("table,last_load,age_days,open,rows,state\nok,")
                .contains(",1,1,1,ok\nlate,2020-01-01,")
                .endsWith("foreign,,,,,no ledger\n");
        assertThat(folder.fails(4, "status ok.toml late.toml --max-age 1"))
                .contains("late: ")
                .doesNotContain("/ok");
        Folder.Result all = folder.attempt("status late.toml changed.toml missing.toml --max-age 1");
        assertThat(all.code()).isEqualTo(5);
        assertThat(all.err()).contains("late: ", "missing: ", "changed outside zipper: ");
        assertThat(all.out().lines().skip(1).map(line -> line.replaceAll(".*,", "")))
                .containsExactly("late", "changed", "missing");
        assertThat(folder.attempt("status none.toml ok.toml"))
                .matches(result -> result.code() == 2
                        && result.out().contains("\nok,")
                        && result.err().contains("none.toml"));
        assertThat(folder.fails(2, "status ok.toml late.toml --output late")).contains("would overwrite");
    }

    @Test
    void theLogOfChangesKeepsWhatWasTakenBackHoweverLong() {
        folder.merge(1, "id,v\n1,a\n");
        folder.merge(2, "id,v\n1,b\n");
        folder.merge(2, "id,v\n1,b\n");
        folder.run("rollback --to", day(1));
        for (int i = 0; i < 70; i++) {
            assertThat(folder.run("undo")).contains("after taking back rollback 2020-01-01;");
            assertThat(folder.run("redo --json")).contains("\"change\":\"rollback 2020-01-01\"");
        }
        assertThat(folder.run("log --changes"))
                .hasLineCount(144)
                .containsPattern(
                        "^time,user,action,date,input,seconds\n[-0-9]+ [0-9:]{8},\\S+,merge,2020-01-01,\\S+/in.csv,[0-9.]+\n.*\n.*,rollback,2020-01-01,,");
        folder.write(".t.csv.zipper/changes-1.json", "{}");
        assertThat(folder.warnings("log --changes")).contains("changes-1.json is damaged");
        assertThat(folder.mergeFails(3, 3, "id,v\n1\n")).contains("(table " + path.resolve("t.csv") + ")");
    }

    @Test
    void aVariableInARuleMattersOnlyWhereRowsAreCompared() {
        folder.configure().merge(1, "id,v\n1,a\n");
        folder.configure("overwrite = ['{env:UNSET}']");
        assertThat(folder.fails(2, "diff --from 2020-01-01 --to 2020-01-01")).contains("UNSET");
        assertThat(folder.run("asof")).isEqualTo("id,v\n1,a\n");
        folder.run("undo");
    }
}
