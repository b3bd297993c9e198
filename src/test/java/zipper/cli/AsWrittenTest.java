package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;

/** A flag or a setting means what was written, or is refused. */
class AsWrittenTest extends FolderCase {
    @ParameterizedTest
    @ValueSource(strings = {"--dry-run", "--no-dry-run", "--force", "-q", "--verbose", "--trim", "--no-trim", "--help"})
    void aSwitchTakesNoEmptyValue(String flag) {
        folder.merge(1, "id,v\n1,a\n");
        for (String empty : new String[] {flag + "=", flag + " "}) {
            assertThat(folder.fails(2, "erase --force", empty, "1")).contains(flag + " is a switch");
            assertThat(folder.fails(2, empty, "erase --force 1")).contains(flag + " is a switch");
        }
    }

    @Test
    void otherValuesMayBeEmptyAndASwitchMayBeSpelledOut() {
        folder.configure("key = ['id', 'v']").merge(1, "id,v\n,a\n", "--input-null= --trim=true --dry-run=false");
        assertThat(folder.run("-v history", "", "a")).contains("\n,a,2020-01-01");
        assertThat(folder.run("history -v --", "", "a")).contains("\n,a,2020-01-01");
        assertThat(folder.fails(2, "history -v", "", "a")).contains("put -- before the key");
    }

    @Test
    void aSecondSettingsFileIsRefused() {
        folder.merge(1, "id,v\n1,a\n");
        folder.write("b.toml", "table = 'b.csv'\nkey = ['id']\n");
        assertThat(folder.fails(2, "-c b.toml undo --config=zipper.toml")).contains("b.toml", "zipper.toml", "extends");
        assertThat(folder.fails(2, "status -c b.toml -c zipper.toml")).contains("zipper status a.toml b.toml");
        assertThat(folder.fails(2, "status -c b.toml zipper.toml")).contains("without -c");
        assertThat(folder.run("status -c zipper.toml zipper.toml")).contains("t.csv");
        assertThat(folder.run("asof -c zipper.toml -c zipper.toml --limit 0 --limit 1"))
                .isEqualTo("id,v\n1,a\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.10",
                "1e3",
                "0x1F",
                "0o17",
                "1_000",
                "+1",
                "-0",
                "inf",
                "true",
                "12:00:00",
                "2020-01-01 00:00:00.50Z"
            })
    void aValueWithoutQuotesKeepsItsSpelling(String value) {
        folder.configure(
                "status-column = 's'",
                "status-open\t=  " + value + " # as the warehouse has it\r",
                "input-columns = [\r\n  'id', '𠮷,#]', " + value + ",7]");
        folder.merge(1, "1,a,b,c\n");
        assertThat(folder.table()).startsWith("id,\"𠮷,#]\"," + value + ",7,");
        assertThat(folder.rows().get(0).split(",", -1)).contains(Folder.brief(value));
    }

    @ParameterizedTest
    @ValueSource(strings = {"9999-12-31", "9999-12-31 23:59:59", "9999-12-31T00:00:00"})
    void anOpenEndWithoutQuotesIsStoredAsWritten(String end) {
        folder.configure("open-end = " + end).merge(1, "id,v\n1,a\n");
        assertThat(folder.table()).endsWith("1,a,2020-01-01," + end + "\n");
    }

    @Test
    void countsAndSwitchesKeepTheirMeaning() {
        folder.configure(
                "max-gap = +1", "expect-rows = 0x1", "max-rejects = 1_000", "rejects = '{date}.bad'", "trim = true");
        folder.merge(1, "id,v\n1, a\n");
        assertThat(folder.rows()).containsExactly("1,a,1,-");
        assertThat(folder.mergeFails(3, 3, "id,v\n1,b\n")).contains("max-gap");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[['v']]", "[{v = 1}]"})
    void aListIsFlat(String list) {
        assertThat(folder.configure("exclude = " + list).mergeFails(2, 1, "id,v\n1,a\n"))
                .contains("zipper.toml:1", "flat list");
    }
}
