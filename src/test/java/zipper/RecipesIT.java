package zipper;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the recipes that are no {@code console} blocks, as the manual has them. */
class RecipesIT {
    private static final String DUCKDB = "jdbc:duckdb:";
    private static final String SQL = "```sql\n([^`]*)```";
    private static final String SQL_AND_RESULT = SQL + "\n\n((?:\\|.*\n)+)";

    private final LocalDate today = LocalDate.now(ZoneId.systemDefault());

    @TempDir
    Path path;

    private Folder folder;

    @BeforeEach
    void prepare() {
        folder = new Folder(path);
    }

    @Test
    void factsJoinTheVersionThatHeld() throws IOException {
        typeFirstBlock("ids.md", "");
        assertThat(Sql.run(
                        DUCKDB,
                        "CREATE VIEW customers AS FROM '" + path + "/customers/customers.csv'",
                        "CREATE VIEW orders AS SELECT range order_id, 1 customer_id, DATE '2024-04-30' + range::INT order_date FROM range(4)",
                        sql("ids.md", "LEFT JOIN")))
                .map(row -> row.replaceFirst(",\\p{XDigit}{32}$", ",id"))
                .containsExactlyInAnyOrder("0,null,null", "1,Wuhan,id", "2,Wuhan,id", "3,Suzhou,id");
    }

    @Test
    void factsArePointedAnewAfterAMend() throws IOException {
        typeFirstBlock("ids.md", "");
        folder.write("before.csv", folder.read("customers/customers.csv"));
        folder.write("customers/in/2024-05-02.csv", "id,town\n1,Suzhou\n");
        assertThat(folder.run("-c customers/zipper.toml backfill --amend")).contains("1 version id gone");
        assertThat(Sql.run(
                        DUCKDB,
                        "CREATE TABLE facts AS SELECT 1 customer_id, DATE '2024-05-01' + range::INT order_date, version_id FROM range(3) JOIN '"
                                + path
                                + "/before.csv' ON DATE '2024-05-01' + range::INT BETWEEN link_start_date AND link_end_date",
                        "CREATE VIEW customers AS FROM '" + path + "/customers/customers.csv'",
                        sql("ids.md", "UPDATE facts"),
                        "SELECT day(order_date), town FROM facts JOIN customers USING (version_id)"))
                .containsExactlyInAnyOrder("1,Wuhan", "2,Suzhou", "3,Suzhou");
    }

    /** {@code source} and {@code conversion} each pick the page's statement that has these words. */
    @ParameterizedTest
    @CsvSource({
        "read_csv, '',",
        "read_csv, --end-bound exclusive, link_end_date - 1",
        "read_csv, --open-end \"\", IS NULL",
        "history.parquet, '',",
        "history.parquet, --end-bound exclusive, link_end_date - 1",
        "history.parquet, --open-end 9999-99-99, IS NULL"
    })
    void anAnalystGetsTheResultsThatThePageShows(String source, String settings, String conversion) throws IOException {
        typeFirstBlock("analysts.md", settings);
        folder.run("history --output history.parquet");
        List<String> setUp = new ArrayList<>(List.of(sql("analysts.md", source), sql("analysts.md", "TABLE orders")));
        if (conversion != null) {
            setUp.add(sql("analysts.md", conversion));
        }
        assertThat(find("analysts.md", SQL_AND_RESULT)).hasSize(4).allSatisfy(recipe -> {
            List<String> shown = recipe.group(2)
                    .lines()
                    .map(line -> line.replaceAll("^\\| | \\|$", "")
                            .replace(" | ", ",")
                            .replace("NULL", "null"))
                    .toList();
            assertThat(ask(
                            setUp,
                            "SELECT column_name FROM (DESCRIBE "
                                    + recipe.group(1).replace(";", "") + ")"))
                    .containsExactly(shown.get(0).split(","));
            assertThat(ask(setUp, recipe.group(1))).isEqualTo(shown.subList(2, shown.size()));
        });
    }

    @Test
    void aGapEndsASpellAndAnOpenSpellIsLeftOutWhole() throws IOException {
        folder.write("customers.csv", """
                id,status,link_start_date,link_end_date
                1,trial,2024-01-01,2024-01-02
                1,trial,2024-01-11,2024-01-14
                2,trial,2024-01-01,2024-01-20
                2,trial,2024-01-21,9999-12-31
                """);
        assertThat(ask(List.of(sql("analysts.md", "read_csv")), sql("analysts.md", "AS spells")))
                .containsExactly("trial,2,3.0");
    }

    @Test
    void oneCronLineLoadsEveryKindOfTableAndReportsThoseThatLag() throws IOException {
        layOutManyTables();
        folder.run("-c backfill/orders/zipper.toml merge --date", today.minusDays(3));
        String cron = first("many-tables.md", "```cron\n(?:\\S+ ){5}(.*)");

        assertThat(new Shell(path).ends(4, cron)).contains("customers.csv").doesNotContain("orders", "products");
        String yesterday = today.minusDays(1).toString();
        assertThat(folder.read("status.csv"))
                .containsPattern("customers.csv,2024-05-01,\\d+,1,1,late")
                .contains("orders.csv," + yesterday + ",1,3,3,ok", "products.csv," + yesterday + ",1,1,1,ok");

        folder.write("backfill/customers/in/" + yesterday + ".csv", "id,town\n1,Suzhou\n");
        assertThat(new Shell(path).run(cron)).isEmpty();
    }

    @Test
    void anAirflowTaskCanBeRetried() throws IOException {
        layOutManyTables();
        String task = "export TABLE=backfill/customers; "
                + first("many-tables.md", "bash_command=\"(.*)\"").replace("{{ ds }}", "2024-05-01");
        assertThat(new Shell(path).run(task + "\n" + task)).containsSubsequence("\"merge\"", "\"retry\"");
    }

    /** Writes the page's script and settings files, with a DuckDB file in place of the server. */
    private void layOutManyTables() throws IOException {
        String database = DUCKDB + path.resolve("shop.duckdb");
        Sql.run(
                database,
                "CREATE TABLE orders AS SELECT range id, DATE '" + today + "' - range::INT updated_at FROM range(4)",
                "CREATE TABLE products AS SELECT 1 id, 'tea' product");
        for (MatchResult file : find("many-tables.md", "```toml\n# (.*)\n([^`]*)```")) {
            folder.write(file.group(1), file.group(2).replaceAll("jdbc:[^\"]*", database));
        }
        folder.write("nightly.sh", first("many-tables.md", "```sh\n([^`]*)```"));
        folder.write("backfill/customers/in/2024-05-01.csv", "id,town\n1,Wuhan\n");
    }

    @Test
    void theSettingsForDmsLetAChangeOvertakeTheFullLoad() throws IOException {
        configure("change_seq");
        String header = "Op,changed_at,id,plan,change_seq\n";
        folder.run(
                "merge --date 2024-04-30 --input",
                folder.write("LOAD1.csv", header + "I,2024-05-01 00:10:00.000000,1,free,\n"));
        folder.write(
                "in/2024/05/01/a.csv",
                header + "U,2024-05-01 00:05:00.000000,1,team,20240501000500000000000000000000005\n");
        folder.run("backfill");
        assertThat(folder.run("history 1 --columns plan")).isEqualTo("plan\nteam\n");
    }

    @Test
    void theSettingsForDeltaTakeUpdatesDeletesAndOverwrites() throws IOException {
        configure("_commit_version");
        Sql.parquet(folder, "in/2024-05-01/part-0.parquet", """
                SELECT *, TIMESTAMPTZ '2024-05-01 00:00:00Z' + to_hours(_commit_version) AS _commit_timestamp FROM (VALUES
                (1, 'a', 'insert', 1), (2, 'a', 'insert', 1), (3, 'a', 'insert', 1), (1, 'b', 'update_postimage', 2), (1, 'a', 'update_preimage', 2),
                (2, 'c', 'insert', 3), (2, 'a', 'delete', 3), (3, 'a', 'delete', 3)) AS changes(id, plan, _change_type, _commit_version)""");
        folder.run("backfill");
        assertThat(folder.run("asof --date 2024-05-01 --columns id,plan").lines())
                .containsExactlyInAnyOrder("id,plan", "1,b", "2,c");
    }

    private void configure(String words) throws IOException {
        folder.write("zipper.toml", first("change-feeds.md", "```toml\n([^`]*" + words + "[^`]*)```"));
    }

    /** Runs the commands that create the page's table, with these further flags for {@code init}. */
    private void typeFirstBlock(String page, String settings) throws IOException {
        new Shell(path)
                .run(first(page, "```console\n([^`]*)```")
                        .replaceAll("(?m)^(\\$ |.*\n)", "")
                        .replace("zipper init", "zipper init " + settings));
    }

    private List<String> ask(List<String> setUp, String query) {
        return Sql.run(DUCKDB, "SET file_search_path = '" + path + "'", String.join("", setUp), query);
    }

    private static String sql(String page, String words) throws IOException {
        return find(page, SQL).stream()
                .map(block -> block.group(1))
                .filter(block -> block.contains(words))
                .findFirst()
                .orElseThrow();
    }

    private String first(String page, String pattern) throws IOException {
        return find(page, pattern).get(0).group(1).replace("/srv/tables", path.toString());
    }

    private static List<MatchResult> find(String page, String pattern) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(Path.of("docs", page)))
                .results()
                .toList();
    }
}
