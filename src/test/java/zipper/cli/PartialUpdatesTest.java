package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import com.google.gson.JsonObject;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;
import zipper.suite.Rows;

class PartialUpdatesTest extends FolderCase {
    private static final List<String> COLUMNS = List.of("a", "b", "c");

    /** Null values delete. A column that they lack is kept. */
    private record Update(int key, int order, Map<String, String> values) {
        String json(Random random) {
            JsonObject json = new JsonObject();
            json.addProperty("id", key);
            json.addProperty("n", order);
            json.addProperty(
                    "at", LocalDateTime.of(2020, 1, 1, 0, 0).plusHours(order).toString());
            json.addProperty("op", values == null ? "D" : "U");
            for (String column : COLUMNS) {
                if (values != null && values.containsKey(column)) {
                    json.addProperty(column, values.get(column));
                } else if (order == 0 || random.nextBoolean()) {
                    json.addProperty(column, "same");
                }
            }
            return json.toString();
        }
    }

    static Stream<Arguments> series() {
        List<String> orders = List.of(
                "duplicates = 'last'\nexclude = ['n', 'at']",
                "latest-by = ['n']\nexclude = ['n', 'at']",
                "starts-at = 'at'",
                "starts-at = 'at'\nlog-position = 'n'",
                "duplicates = 'last'\nexclude = ['n', 'at']\ninput-query = 'SELECT * FROM input'");
        return IntStream.range(0, 10).mapToObj(seed -> Arguments.of(seed, orders.get(seed % orders.size())));
    }

    @ParameterizedTest
    @MethodSource("series")
    void theOpenRowsAreThoseOfANaiveReplay(int seed, String order) {
        Random random = new Random(seed);
        folder.configure(
                "input-format = 'json'",
                "missing-columns = 'keep'",
                "keep-value = 'same'",
                "delete-when = 'op=D'",
                "allow = ['unseen-value']",
                order);
        Map<Integer, Map<String, String>> rows = new HashMap<>();
        List<String> nights = new ArrayList<>();
        for (int night = 1, n = 0; night <= 8; night++) {
            List<String> lines = new ArrayList<>();
            for (int count = 1 + random.nextInt(12); count > 0; count--) {
                Update update = new Update(random.nextInt(4), n++, random.nextInt(7) == 0 ? null : someValues(random));
                lines.add(update.json(random));
                if (update.values() == null) {
                    rows.remove(update.key());
                } else {
                    rows.computeIfAbsent(update.key(), key -> new HashMap<>()).putAll(update.values());
                }
            }
            if (!order.contains("duplicates")) {
                Collections.shuffle(lines, random);
            }
            nights.add(String.join("\n", lines));
            folder.merge(night, nights.get(night - 1));
            assertThat(Rows.ofCsv(folder.table()).values())
                    .filteredOn(row -> row.get("link_end_date").equals(Folder.OPEN))
                    .map(row -> row.get("id") + Rows.fields(row, COLUMNS))
                    .containsExactlyInAnyOrderElementsOf(rows.keySet().stream()
                            .map(key -> "" + key + Rows.fields(rows.get(key), COLUMNS))
                            .toList());
            int again = 1 + random.nextInt(night);
            assertThat(folder.merge(again, nights.get(again - 1), "--json")).contains("\"retry\"");
        }
    }

    private static Map<String, String> someValues(Random random) {
        Map<String, String> values = new HashMap<>();
        COLUMNS.stream()
                .filter(column -> random.nextBoolean())
                .forEach(column ->
                        values.put(column, Arrays.asList("x", "y", "z", null).get(random.nextInt(4))));
        return values;
    }

    @Test
    void aColumnThatTheInputLacksAndANullCanBeKept() {
        folder.merge(1, "id,a,b\n1,a,b\n2,a,b\n");
        assertThat(folder.merge(2, "id,a\n1,A\n2,a\n3,n\n", "--missing-columns keep"))
                .contains("1 added, 1 changed, 0 deleted, 1 unchanged");
        folder.merge(3, "id,a,b\n1,,B\n", "--keep-value=");
        assertThat(folder.run("asof").lines()).containsExactlyInAnyOrder("id,a,b", "1,A,B", "2,a,b", "3,n,");
    }

    @Test
    void aPlaceholderNeedsNotFitTheTypeAndIsNoKey() {
        folder.configure("keep-value = 'same'", "types = ['v=bigint']", "trim = true");
        folder.merge(1, "id,v\nsame,1\n");
        assertThat(folder.merge(2, "id,v\nsame, same\n")).contains("1 unchanged");
        assertThat(folder.mergeFails(3, 3, "id,v\n2,same\n")).contains("unseen-value", "in.csv:2: v");
    }

    @Test
    void aMendBeforeKeptValuesIsAGuardAndTheirOwnNightTakesTheHistoryWithoutIt() {
        folder.configure("missing-columns = 'keep'");
        folder.merge(1, "id,a,b\n1,a,b\n");
        folder.merge(2, "id,a,b\n1,a,wrong\n");
        folder.merge(2, "id,a\n1,A\n", "--amend");
        assertThat(folder.rows()).containsExactly("1,a,b,1,1", "1,A,b,2,-");
        assertThat(folder.mergeFails(3, 1, "id,a,b\n1,a,B\n", "--amend"))
                .contains("kept-values", "rollback --to '2019-12-31'", "backfill");
        assertThat(folder.fails(3, "revert --date", day(1))).contains("kept-values");
        folder.merge(1, "id,a,b\n1,a,B\n", "--amend --force");
        assertThat(folder.merge(2, "id,a\n1,A\n", "--json")).contains("\"retry\"");
    }

    @Test
    void earlierRowsThatTieAreRefusedWhereAValueIsKeptOfThem() {
        folder.configure("keep-value = '='", "latest-by = ['n']");
        assertThat(folder.mergeFails(3, 1, "id,v,n\n1,a,1\n1,b,1\n1,=,2\n")).contains("in.csv:3", "line 2");
        folder.merge(1, "id,v,n\n1,a,1\n1,b,1\n1,c,2\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"upper(v)", "length(v)", "v::INT"})
    void aQueryMustPassAKeptValueOn(String expression) {
        String settings =
                "input-format = 'json'\nmissing-columns = 'keep'\ninput-query = 'SELECT id, %s AS v FROM input'";
        String night = "{\"id\":1}\n{\"id\":2,\"v\":\"22\"}\n";
        folder.configure(settings.formatted(expression));
        folder.merge(1, "{\"id\":1,\"v\":\"1\"}\n");
        assertThat(folder.mergeFails(3, 2, night)).contains("is_kept(v)");
        folder.configure(settings.formatted("CASE WHEN is_kept(v) THEN v ELSE " + expression + "::VARCHAR END"));
        assertThat(folder.merge(2, night)).contains("1 added, 0 changed, 0 deleted, 1 unchanged");
    }
}
