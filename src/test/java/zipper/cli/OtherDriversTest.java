package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.TimeZone;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Sql;
import zipper.ZonedDriver;

/** Databases that need no server: SQLite, DuckDB, and a driver that stands in for SQL Server's and Oracle's. */
class OtherDriversTest extends FolderCase {
    @TempDir
    Path databases;

    @BeforeEach
    void configure() {
        folder.configure("time-zone = 'Europe/Berlin'", "table-null = 'NULL'", "mode = 'snapshot'");
    }

    private static Object[] night(int day, String url, String query) {
        return new Object[] {"merge --date", day(day), "--input", Path.of(url), "--input-query", Path.of(query)};
    }

    @Test
    void sqliteGivesEachValueAsItIs() {
        String url = "jdbc:sqlite:" + databases.resolve("shop.db");
        Sql.run(
                url,
                "CREATE TABLE c (id INTEGER, price REAL, zip, n NUMERIC, flag BOOLEAN, at DATETIME)",
                "INSERT INTO c VALUES (1, 1234567.89, NULL, 1, 1, NULL), (2, 2, '02134', 1.5, 'maybe', '2020-01-05T10:00:00.50'), (3, 1e21, 'E1 6AN', 'none', 2, 1578218400), (9007199254740993, NULL, x'ab00', NULL, 0, '')");
        folder.run(night(1, url, "SELECT * FROM c"));
        folder.run(night(2, url, "SELECT * FROM c ORDER BY id DESC"));
        assertThat(folder.rows())
                .containsExactly(
                        "1,1234567.89,NULL,1,1,NULL,1,-",
                        "2,2,02134,1.5,maybe,5T10:00:00.50,1,-",
                        "3,1000000000000000000000,E1 6AN,none,2,1578218400,1,-",
                        "9007199254740993,NULL,ab00,NULL,0,,1,-");
    }

    @Test
    void sqlitesFirstRowGivesNoColumnAType() {
        String url = "jdbc:sqlite::memory:";
        folder.run(night(1, url, "SELECT 1 id, 7 v UNION ALL SELECT 2, '02134'"));
        // As numbers the two would be equal, and the night would pass with no change.
        assertThat(folder.fails(3, night(2, url, "SELECT 1 id, 7 v UNION ALL SELECT 2, '2134'")))
                .contains("guard respelled-values");
    }

    @Test
    void aBusySqliteFileIsWorthARetry() throws SQLException {
        String url = "jdbc:sqlite:" + databases.resolve("shop.db");
        try (Connection writer = DriverManager.getConnection(url);
                Statement statement = writer.createStatement()) {
            statement.execute("CREATE TABLE c (id)");
            statement.execute("BEGIN EXCLUSIVE");
            assertThat(folder.fails(1, night(1, url + "?busy_timeout=10", "SELECT * FROM c")))
                    .contains("locked");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:sqlite:", "jdbc:duckdb:"})
    void aMissingFileIsNotCreated(String scheme) {
        assertThat(folder.fails(4, night(1, scheme + databases.resolve("late.db"), "SELECT 1 id")))
                .contains("late.db");
        assertThat(databases).isEmptyDirectory();
    }

    @Test
    void duckDbHasTheLimitsOfTheOneThatReadsFiles() {
        String limits =
                "SELECT 1 id, current_setting('autoinstall_known_extensions') a, current_setting('autoload_known_extensions') b, current_setting('memory_limit') c, current_setting('threads') d, current_setting('TimeZone') e";
        String file = "jdbc:duckdb:" + databases.resolve("shop.db");
        Sql.run(file, "CREATE TABLE c (id INT)");
        folder.run(night(1, "jdbc:duckdb:", limits));
        folder.run(night(2, "jdbc:duckdb::memory:", limits));
        folder.run(night(3, file, limits));
        folder.run(night(4, folder.write("in.csv", "id\n1\n").toString(), limits + " FROM input"));
        assertThat(folder.rows()).singleElement().asString().startsWith("1,false,false,953.6 MiB,");
    }

    @Test
    void duckDbValuesHaveTheirOneSpelling() {
        String query =
                "SELECT 1 id, 0.1::FLOAT a, TIME '10:00:00' b, TIMESTAMP '2020-03-08 02:30:00' c, TIMESTAMPTZ '2020-11-01 06:30:00+00' d, TIMESTAMPTZ '2020-11-01 05:30:00+00' e, TIMESTAMP '1000-01-01 00:00:00.5' f, 'a'::BLOB g, NULL::TIMESTAMP h, NULL::TIME i, TIMESTAMPTZ '2020-03-08 02:30:00+00' j";
        TimeZone machine = TimeZone.getDefault();
        try {
            TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
            folder.run(night(1, "jdbc:duckdb:", query));
        } finally {
            TimeZone.setDefault(machine);
        }
        assertThat(folder.rows())
                .containsExactly(
                        "1,0.1,10:00:00,2020-03-08 02:30:00,2020-11-01 07:30:00,2020-11-01 06:30:00,1000-01-01 00:00:00.5,61,NULL,NULL,2020-03-08 03:30:00,1,-");
    }

    @Test
    void duckDbsNestedValuesAreJsonAndItsLongestNumbersAreNumbers() {
        folder.run(night(1, "jdbc:duckdb:", "SELECT 1 id, {'a': 1, 'b': ['x']} s, 7::UBIGINT n"));
        assertThat(folder.run(night(2, "jdbc:duckdb:", "SELECT 1 id, {'b': ['x'], 'a': 1} s, 7::HUGEINT n")))
                .contains("1 unchanged");
        assertThat(folder.table()).contains("\"{\"\"a\"\":1,\"\"b\"\":[\"\"x\"\"]}\"");
        folder.run("asof --output out.parquet");
        assertThat(Sql.run("jdbc:duckdb:", "SELECT typeof(n) FROM '" + path + "/out.parquet'"))
                .containsExactly("BIGINT");
    }

    @Test
    void aDuckDbFileIsFoundFromTheSettingsFile() {
        Sql.run("jdbc:duckdb:" + path.resolve("shop.duckdb"), "CREATE TABLE c AS SELECT 1 id");
        folder.run(
                "init -c job/z.toml --table t.csv --key id --input jdbc:duckdb:shop.duckdb --input-query",
                Path.of("FROM c"));
        assertThat(folder.read("job/z.toml")).contains("jdbc:duckdb:../shop.duckdb");
        assertThat(folder.run("merge -c job/z.toml --date 2020-01-01")).contains("1 added");
        assertThat(folder.fails(3, "merge --table u.csv --date 2020-01-02 --input shop.duckdb"))
                .contains("jdbc:duckdb:");
    }

    @Test
    void aDuckDbQueryThatFailsLateLoadsNothing() {
        assertThat(
                        folder.fails(
                                2,
                                night(
                                        1,
                                        "jdbc:duckdb:",
                                        "SELECT CASE WHEN range < 400000 THEN range ELSE error('too far') END id FROM range(500000)")))
                .contains("too far");
    }

    @ParameterizedTest
    @ValueSource(ints = {-155, -101, -102})
    void aVendorsZonedTimeIsAnInstant(int type) {
        folder.write("drivers/META-INF/services/java.sql.Driver", ZonedDriver.class.getName());
        folder.variables.put("ZIPPER_CLASSPATH", path.resolve("drivers").toString());
        folder.run(night(1, "jdbc:zoned:" + type, "SELECT id, at FROM c"));
        assertThat(folder.rows()).containsExactly("1,2020-07-05 09:30:00.5,1,-", "2,NULL,1,-");
    }
}
