package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;
import zipper.suite.Rows;
import zipper.time.TimeOfDay;

/** What the real tools wrote gives the table that the real database had. */
class RecordedFeedsTest extends FolderCase {
    private static final Path FEEDS = Path.of("src/test/resources/feeds").toAbsolutePath();
    private static final String EVENTS = "starts-at = '_time'\ndate-format = 'yyyy-MM-dd HH:mm:ss'";

    static Stream<Arguments> feeds() {
        return Stream.of("debezium-postgres", "debezium-mysql", "maxwell", "canal")
                .flatMap(feed -> Stream.of("", EVENTS, EVENTS + "\nlog-position = '_position'")
                        .map(rules -> Arguments.of(feed, rules)));
    }

    private void configure(String feed, String rules) {
        folder.configure(
                "input-format = '" + feed.split("-", -1)[0] + "'",
                "input-table = 'shop.customers'",
                "types = ['vip=boolean', 'seen=timestamp']",
                "table-null = '\\N'",
                "time-zone = 'UTC'",
                "allow = ['future']",
                feed.equals("debezium-mysql")
                        ? "input-query = \"SELECT * REPLACE (DATE '1970-01-01' + born::INT AS born, make_timestamp(seen::BIGINT) AS seen) FROM input\""
                        : "",
                rules);
    }

    private void assertEqualsSource(String feed, int batch) throws IOException {
        Rows source = Rows.ofCsv(Files.readString(FEEDS.resolve(feed + "/" + batch + ".csv")));
        source.values().forEach(row -> {
            row.computeIfPresent("seen", (column, time) -> TimeOfDay.withoutTrailingZeros(time));
            row.computeIfPresent(
                    "vip", (column, vip) -> Map.of("1", "true", "0", "false").getOrDefault(vip, vip));
        });
        assertThat(Rows.ofCsv(folder.table()).values())
                .filteredOn(row -> row.get("link_end_date").startsWith(Folder.OPEN))
                .map(row -> Rows.fields(row, source.columns()))
                .containsExactlyInAnyOrderElementsOf(source.fields());
    }

    @ParameterizedTest
    @MethodSource("feeds")
    void eachBatchLeavesTheSourcesRowsOpenAndCanBeRetried(String feed, String rules) throws IOException {
        configure(feed, rules);
        folder.cramped();
        for (int batch = 1; batch <= 4; batch++) {
            Path input = FEEDS.resolve(feed + "/" + batch + ".jsonl");
            assertThat(folder.warnings("merge --date", day(batch), "--input", input))
                    .isEmpty();
            assertEqualsSource(feed, batch);
        }
        assertThat(folder.run("merge --json --date", day(2), "--input", FEEDS.resolve(feed + "/2.jsonl")))
                .contains("\"retry\"");
        folder.run("rollback --to", day(2));
        assertEqualsSource(feed, 2);
        folder.run("verify");
    }

    @ParameterizedTest
    @ValueSource(strings = {"debezium-mysql", "maxwell"})
    void positionsMakeTheOrderOfArrivalNoMatter(String feed) throws IOException {
        configure(feed, EVENTS + "\nlog-position = '_position'");
        folder.run("merge --date", day(1), "--input", FEEDS.resolve(feed + "/1.jsonl"));
        List<String> lines = new ArrayList<>();
        for (int batch : List.of(2, 3, 4, 2, 3, 4)) {
            lines.addAll(Files.readAllLines(FEEDS.resolve(feed + "/" + batch + ".jsonl")));
        }
        Collections.shuffle(lines, new Random(7));
        for (int load = 0; load < 5; load++) {
            folder.merge(
                    2 + load, String.join("\n", lines.subList(load * lines.size() / 5, (load + 1) * lines.size() / 5)));
        }
        assertEqualsSource(feed, 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"debezium-postgres", "debezium-mysql", "canal"})
    void aTruncateIsRefusedWhateverMayBeSetAside(String feed) {
        configure(feed, "max-rejects = '100%'\nrejects = '{date}.bad'");
        folder.run("merge --date", day(1), "--input", FEEDS.resolve(feed + "/1.jsonl"));
        assertThat(folder.fails(3, "merge --force --date", day(2), "--input", FEEDS.resolve(feed + "/truncate.jsonl")))
                .contains("truncate.jsonl:1", "TRUNCATE", "--mode snapshot");
    }

    @ParameterizedTest
    @CsvSource({"canal,maxwell", "maxwell,debezium", "debezium-postgres,canal", "debezium-mysql,maxwell"})
    void anotherToolsMessageIsNamed(String feed, String format) {
        assertThat(folder.fails(
                        3,
                        "merge --date 2020-01-01 --input-format",
                        format,
                        "--input",
                        FEEDS.resolve(feed + "/1.jsonl")))
                .contains("1.jsonl:1", "input-format = \"" + feed.split("-", -1)[0] + "\"");
    }
}
