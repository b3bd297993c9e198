package zipper;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the recipes that are no {@code console} blocks, as the manual has them. */
class RecipesIT {
    @TempDir
    Path path;

    private Folder folder;

    @BeforeEach
    void prepare() {
        folder = new Folder(path);
        folder.write("common.toml", "key = 'id'\nid-column = 'version_id'");
        for (String table : List.of("customers", "products")) {
            folder.write(
                    table + "/zipper.toml",
                    "extends = '../common.toml'\ntable = '" + table + ".csv'\ninput = '{date}.csv'");
        }
        folder.write("customers/2024-05-01.csv", "id,town\n1,Wuhan\n");
        folder.write("customers/2024-05-03.csv", "id,town\n1,Suzhou\n");
    }

    private String recipe(String pattern) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(Path.of("docs/recipes.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1)
                .replace("/srv/tables", path.toString());
    }

    @Test
    void factsJoinTheVersionThatHeld() throws IOException {
        folder.run("-c customers/zipper.toml backfill");
        assertThat(Sql.run(
                        "jdbc:duckdb:",
                        "CREATE VIEW customers AS FROM '" + path + "/customers/customers.csv'",
                        "CREATE VIEW orders AS SELECT range order_id, 1 customer_id, DATE '2024-04-30' + range::INT order_date FROM range(4)",
                        recipe("(?s)```sql\n(.*?)```")))
                .map(row -> row.replaceFirst(",\\p{XDigit}{32}$", ",id"))
                .containsExactlyInAnyOrder("0,null,null", "1,Wuhan,id", "2,Wuhan,id", "3,Suzhou,id");
    }

    @Test
    void factsArePointedAnewAfterAMend() throws IOException {
        String zipper = "-c customers/zipper.toml";
        folder.run(zipper, "backfill");
        folder.write("before.csv", folder.read("customers/customers.csv"));
        folder.write("customers/2024-05-02.csv", "id,town\n1,Suzhou\n");
        assertThat(folder.run(zipper, "backfill --amend")).contains("1 version id gone");
        assertThat(Sql.run(
                        "jdbc:duckdb:",
                        "CREATE TABLE facts AS SELECT 1 customer_id, DATE '2024-05-01' + range::INT order_date, version_id FROM range(3) JOIN '"
                                + path
                                + "/before.csv' ON DATE '2024-05-01' + range::INT BETWEEN link_start_date AND link_end_date",
                        "CREATE VIEW customers AS FROM '" + path + "/customers/customers.csv'",
                        recipe("(?s)```sql\n(UPDATE.*?)```"),
                        "SELECT day(order_date), town FROM facts JOIN customers USING (version_id)"))
                .containsExactlyInAnyOrder("1,Wuhan", "2,Suzhou", "3,Suzhou");
    }

    @Test
    void oneCronLineLoadsEveryTableAndReportsThoseThatLag() throws IOException {
        folder.write("products/" + LocalDate.now(ZoneId.systemDefault()) + ".csv", "id\n1\n");
        assertThat(new Shell(path).ends(4, recipe("```cron\n(?:\\S+ ){5}(.*)")))
                .contains("late: customers/customers.csv.");
        assertThat(folder.read("status.csv")).contains("customers.csv,2024-05-03,", "0,1,1,ok");
    }

    @Test
    void anAirflowTaskCanBeRetried() throws IOException {
        String task =
                "export TABLE=customers; " + recipe("bash_command=\"(.*)\"").replace("{{ ds }}", "2024-05-01");
        assertThat(new Shell(path).run(task + "\n" + task)).containsSubsequence("\"merge\"", "\"retry\"");
    }
}
