package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What one key's history shows on a terminal. */
class TimelineTest extends FolderCase {
    private String history(int width) {
        folder.variables.putAll(Map.of("ZIPPER_TERMINAL", "stdout", "NO_COLOR", "1", "COLUMNS", "" + width));
        String shown = folder.run("history 1");
        assertThat(shown.lines()).allMatch(line -> line.length() <= width);
        return shown;
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 20, 40, 60, 80, 200})
    void theChangedColumnIsTheLastToGoAndHasTheOnlyStar(int width) {
        folder.configure("untracked = ['SEEN']");
        String header = "id,seen,name,street,city,country,tier\n";
        folder.merge(1, header + "1,monday,Ann Example,1 Long Street,Springfield,Netherlands,silver\n");
        folder.merge(2, header + "1,tuesday,Ann Example,1 Long Street,Springfield,Netherlands,gold\n");
        assertThat(history(width)).contains("silver", "*gold").containsOnlyOnce("*");
    }

    @Test
    void longOrManyChangesLeaveTheStart() {
        folder.merge(1, "id,a,b,c,d,e\n1" + ("," + "x".repeat(90)).repeat(5) + "\n");
        folder.merge(2, "id,a,b,c,d,e\n1" + ("," + "y".repeat(90)).repeat(5) + "\n");
        assertThat(history(50)).contains("*yyy", "2020-01-02").doesNotContain("9999");
        assertThat(history(120)).contains("9999-12-31", "▶").doesNotContain("left out");
    }

    @Test
    void anotherSpellingOfATypedValueIsNoChange() {
        folder.merge(1, "id,price,v\n1,1.5,a\n");
        folder.merge(2, "id,price,v\n1,1.50,b\n", "--force");
        folder.configure("types = ['price=double']");
        assertThat(history(100)).contains("1.50", "*b").containsOnlyOnce("*");
    }

    @Test
    void anEventsOwnTimeIsNoChange() {
        folder.configure("starts-at = 'at'").merge(3, "id,at,v\n1,2020-01-01,a\n1,2020-01-02,b\n");
        assertThat(history(100)).contains("*b").containsOnlyOnce("*");
    }
}
