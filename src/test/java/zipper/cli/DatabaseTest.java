package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import zipper.Sql;
import zipper.spill.Threads;

/** Against real servers, which {@code .ci/databases} starts. */
@Tag("databases")
class DatabaseTest extends FolderCase {
    private static final String POSTGRES = System.getenv("ZIPPER_TEST_POSTGRES");
    private static final String MARIADB = System.getenv("ZIPPER_TEST_MARIADB");
    private static final String MYSQL = System.getenv("ZIPPER_TEST_MYSQL");
    private static final String PASSWORD = "open-sesame";

    static List<String> servers() {
        return List.of(POSTGRES, MARIADB, MYSQL);
    }

    static List<String> mySqlServers() {
        return List.of(MARIADB, MYSQL);
    }

    /** The servers may have served an earlier run. */
    @BeforeAll
    static void emptyTheServers() {
        sql(POSTGRES, "DROP SCHEMA public CASCADE", "CREATE SCHEMA public");
        for (String server : mySqlServers()) {
            sql(server, "DROP DATABASE shop", "CREATE DATABASE shop");
            // It knows the clocks of New York in 2020, and no other zone.
            sql(
                    server,
                    "REPLACE INTO mysql.time_zone VALUES (1, 'N')",
                    "REPLACE INTO mysql.time_zone_name VALUES ('America/New_York', 1)",
                    "REPLACE INTO mysql.time_zone_transition_type VALUES (1, 0, -18000, 0, 'EST'), (1, 1, -14400, 1, 'EDT')",
                    "REPLACE INTO mysql.time_zone_transition VALUES (1, 1583650800, 1), (1, 1604210400, 0)");
        }
    }

    @BeforeEach
    void logIn() {
        folder.variables.put("SECRET", PASSWORD);
        folder.configure(
                "input-user = 'zipper'",
                "input-password = '{env:SECRET}'",
                "time-zone = 'Europe/Berlin'",
                "table-null = 'NULL'",
                "mode = 'snapshot'");
    }

    private static List<String> sql(String server, String... statements) {
        return Sql.run(url(server), statements);
    }

    private static String url(String server) {
        return server + "?permitMysqlScheme=true&user=zipper&password=" + PASSWORD
                + (server.equals(MYSQL) ? "&sslMode=trust" : "");
    }

    private static Object[] night(int day, String server, String query, String... flags) {
        return Stream.concat(
                        Stream.of("merge --date", day(day), "--input", server, "--input-query", Path.of(query)),
                        Stream.of(flags))
                .toArray();
    }

    private void alsoSet(String... lines) {
        folder.configure(folder.read("zipper.toml"), String.join("\n", lines));
    }

    private static void onAMachineIn(String zone, Runnable work) {
        TimeZone machine = TimeZone.getDefault();
        try {
            TimeZone.setDefault(TimeZone.getTimeZone(zone));
            work.run();
        } finally {
            TimeZone.setDefault(machine);
        }
    }

    @Test
    void theSameRowsFromSixSourcesOpenNoVersion() {
        String rows =
                " VALUES (1, 1234.5, 0.1, true, '2020-02-05', '2020-02-05 09:30:00.25', '茶, \"x\"'), (9007199254740993, 0, 2, false, '1900-01-01', '2020-03-29 02:30:00', ''), (3, NULL, NULL, NULL, NULL, NULL, NULL)";
        sql(
                POSTGRES,
                "CREATE TABLE sources (id BIGINT, p NUMERIC(10,2), w FLOAT8, b BOOLEAN, d DATE, t TIMESTAMP, s TEXT)",
                "INSERT INTO sources" + rows);
        for (String server : mySqlServers()) {
            sql(
                    server,
                    "CREATE TABLE sources (id BIGINT, p DECIMAL(12,4), w FLOAT, b BOOLEAN, d DATE, t DATETIME(6), s TEXT)",
                    "INSERT INTO sources" + rows);
        }
        alsoSet("types = 'id=bigint,p=decimal(10,2),w=double,b=boolean,d=date,t=timestamp'");
        folder.merge(
                1,
                "id,p,w,b,d,t,s\n1.0,\"1,234.50\",.10,Y,2020/2/5,2020-02-05T08:30:00.250Z,\"茶, \"\"x\"\"\"\n9007199254740993,0,2.0,N,19000101,2020/3/29 2:30,\"\"\n3,,,,,,\n");
        String first = folder.table();
        folder.run(
                "merge --date",
                day(2),
                "--input",
                Sql.parquet(
                        folder,
                        "in.parquet",
                        "SELECT id, p, w::DOUBLE w, b, d::DATE d, t::TIMESTAMP t, s FROM (" + rows
                                + ") v(id, p, w, b, d, t, s)"));
        folder.run("merge --date", day(3), "--input", folder.write("in.jsonl", """
      {"id":1,"p":1234.5,"w":1e-1,"b":true,"d":"2020-02-05","t":"2020-02-05T09:30:00.25","s":"茶, \\"x\\""}
      {"id":9007199254740993,"p":0,"w":2,"b":false,"d":"1900-01-01","t":"2020-03-29 02:30:00","s":""}
      {"id":3}"""));
        folder.run(night(4, POSTGRES, "SELECT * FROM sources"));
        folder.run(night(5, MARIADB, "SELECT * FROM sources"));
        folder.run(night(6, MYSQL, "SELECT * FROM sources"));
        assertThat(folder.table()).isEqualTo(first).hasLineCount(4);
        assertThat(String.join("", folder.files().values())).doesNotContain(PASSWORD);
    }

    @Test
    void postgresValuesHaveTheirOneSpelling() {
        folder.run(night(1, POSTGRES, """
      SELECT 1 id, 0.00000001::NUMERIC(20,10) a, 'NaN'::NUMERIC b, 1e21::FLOAT8 c, 0.1::FLOAT4 d, true e, decode('ab00', 'hex') f, TIMESTAMPTZ '2020-07-05 07:30:00.5+00' g,
        'infinity'::TIMESTAMPTZ h, ''::TEXT i, NULL::TEXT j, NULL::BOOLEAN k, 'x'::CHAR(4) l, TIME '09:30:00' m, B'101' n, '{"a":1}'::JSONB ? 'a' o, {date}::TIMESTAMPTZ p, NULL::FLOAT8 q;"""));
        assertThat(folder.table())
                .contains(
                        "\n1,0.0000000100,NaN,1000000000000000000000,0.1,true,ab00,2020-07-05 09:30:00.5,infinity,,NULL,NULL,x,09:30:00,101,true,2020-01-01 00:00:00,NULL,2020-01-01,");
    }

    @ParameterizedTest
    @MethodSource("mySqlServers")
    void mySqlValuesHaveTheirOneSpelling(String server) {
        sql(
                server,
                "SET sql_mode = '', time_zone = '+00:00'",
                "CREATE TABLE kinds (id INT(5) ZEROFILL, a DECIMAL(20,10), b BIGINT UNSIGNED, c DOUBLE, d FLOAT, e TINYINT(1), f BLOB, g TIMESTAMP(3) NULL, h DATE, i DATETIME, j TIMESTAMP NULL, k TEXT, l TEXT, m BIT(1), n BIT(9), o YEAR, p TIME(3), q DATETIME(6), r DATE)",
                "INSERT INTO kinds VALUES (1, 0.00000001, 18446744073709551615, 1e21, 16777216, 2, x'ab00', '2020-07-05 07:30:00.5', 0, 0, 0, '', NULL, 1, 257, 2020, '09:30:00', '2020-03-29 02:30:00.001', '2020-02-05')");
        folder.run(night(1, server, "SELECT * FROM kinds WHERE 'it\\'s;' <> {date}"));
        assertThat(folder.table())
                .contains(
                        "\n1,0.0000000100,18446744073709551615,1000000000000000000000,16777216,2,ab00,2020-07-05 09:30:00.5,0000-00-00,0000-00-00 00:00:00,0000-00-00 00:00:00,,NULL,true,0101,2020,09:30:00,2020-03-29 02:30:00.001,2020-02-05,2020-01-01,");
        sql(server, "SET sql_mode = ''", "UPDATE kinds SET r = '2020-00-00'");
        assertThat(folder.fails(2, night(2, server, "SELECT * FROM kinds"))).contains("2020-00-00", "to text");
        for (String time : List.of("2020-01-00 10:00:00", "1985-00-00 00:00:00", "0000-00-00 10:00:00")) {
            sql(server, "SET sql_mode = ''", "UPDATE kinds SET r = NULL, i = '" + time + "'");
            folder.run(night(2, server, "SELECT * FROM kinds"));
            assertThat(folder.run("asof")).contains("," + time + ",");
            folder.run("undo");
        }
    }

    @ParameterizedTest
    @MethodSource("servers")
    void aBackfillAsksForEachDay(String server) {
        assertThat(folder.run(
                        "backfill --from",
                        day(1),
                        "--to",
                        day(3),
                        "--input",
                        server,
                        "--input-query",
                        Path.of("SELECT 1 AS id, {date} AS v")))
                .hasLineCount(3);
        assertThat(folder.rows()).containsExactly("1,1,1,1", "1,2,2,2", "1,3,3,-");
    }

    @ParameterizedTest
    @MethodSource("servers")
    void aWrongLoginAndAQueryThatFailsOrWritesAreRefused(String server) {
        sql(
                server,
                "CREATE TABLE audit (id INT)",
                "CREATE FUNCTION noted() RETURNS INT "
                        + (server.equals(POSTGRES)
                                ? "LANGUAGE sql AS 'INSERT INTO audit VALUES (1) RETURNING 1'"
                                : "DETERMINISTIC BEGIN INSERT INTO audit VALUES (1); RETURN 1; END"));
        for (String query : List.of(
                "SELECT nothing",
                "SELECT noted() AS id",
                "DELETE FROM audit",
                "SELECT 1 AS id; COMMIT; DROP TABLE audit")) {
            assertThat(folder.fails(2, night(1, server, query))).contains("input-query");
        }
        assertThat(sql(server, "SELECT count(*) FROM audit")).containsExactly("0");
        assertThat(folder.fails(2, night(1, server + "x", "SELECT 1"))).contains("refuses the login");
        for (String password : List.of("hunter2", "")) {
            folder.variables.put("SECRET", password);
            assertThat(folder.fails(2, night(1, server, "SELECT 1")))
                    .contains(
                            "input-password",
                            server.equals(POSTGRES) ? "password" : "Access denied for user 'zipper'@'")
                    .doesNotContain("hunter2");
        }
    }

    @ParameterizedTest
    @MethodSource("servers")
    void aResultThatBreaksOffLoadsNothing(String server) throws Exception {
        int port = Integer.parseInt(server.replaceAll(".*:|/\\w+$", ""));
        InetAddress here = InetAddress.getLoopbackAddress();
        try (ServerSocket relay = new ServerSocket(0, 1, here)) {
            CompletableFuture<Void> cut = CompletableFuture.runAsync(
                    () -> Uncheck.run(() -> {
                        try (Socket client = relay.accept();
                                Socket database = new Socket(here, port)) {
                            Threads.start(
                                    "requests",
                                    () -> IOUtils.closeQuietly(
                                            () -> client.getInputStream().transferTo(database.getOutputStream())));
                            IOUtils.copyLarge(database.getInputStream(), client.getOutputStream(), 0, 500_000);
                        }
                    }),
                    work -> Threads.start("results", work));
            // The relay takes one connection, and asking MariaDB for the TLS that it lacks would use that up.
            assertThat(
                            folder.fails(
                                    1,
                                    night(
                                            1,
                                            server.replace(":" + port, ":" + relay.getLocalPort())
                                                    + (server.equals(MARIADB) ? "?sslMode=DISABLED" : ""),
                                            "WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < 899) SELECT a.n * 1000 + b.n AS id FROM s a, s b")))
                    .containsPattern("broke off after \\d{4,} rows");
            cut.join();
        }
    }

    @ParameterizedTest
    @MethodSource("mySqlServers")
    void mySqlTimesFollowTheTablesZoneAndNotTheMachines(String server) {
        sql(
                server,
                "SET time_zone = '+00:00'",
                "CREATE TABLE clocks (id INT, a TIMESTAMP NULL, b DATETIME, c DATETIME, j JSON)",
                "INSERT INTO clocks VALUES (1, '2020-11-02 04:30:00', '2020-03-29 02:30:00', '1000-01-01', '{\"a\": 1.25}')");
        onAMachineIn(
                "Europe/Berlin",
                () -> folder.run(night(
                        306,
                        server,
                        "SELECT * FROM clocks WHERE a >= {date} AND a < DATE {date} + INTERVAL 1 DAY",
                        "--time-zone America/New_York")));
        assertThat(folder.table())
                .contains(
                        "\n1,2020-11-01 23:30:00,2020-03-29 02:30:00,1000-01-01 00:00:00,\"{\"\"a\"\":1.25}\",2020-11-01,");
    }

    @ParameterizedTest
    @MethodSource("mySqlServers")
    void aServerThatLacksTheZoneIsDoubtedOnlyWhenTheClocksChange(String server) {
        String dated = "SELECT 1 AS id FROM DUAL WHERE {date} > '2000'";
        // Berlin's clocks went back on day 299.
        assertThat(folder.warnings(night(298, server, dated))).isEmpty();
        for (String query : List.of(dated, "SELECT 1 AS id FROM DUAL WHERE NOW() > '2000-01-01'")) {
            assertThat(folder.fails(3, night(299, server, query)))
                    .contains("guard server-zone", "does not know the zone Europe/Berlin", "mysql_tzinfo_to_sql");
        }
        assertThat(folder.warnings(night(299, server, "SELECT 1 AS id FROM DUAL WHERE 1 = 1")))
                .isEmpty();
        assertThat(folder.warnings(night(300, server, dated, "--allow server-zone")))
                .isEmpty();
        assertThat(folder.warnings(night(301, server, dated))).isEmpty();
    }

    @Test
    void aMySqlLoginUsesTlsIfTheServerOffersIt() {
        String query =
                "SELECT 1 AS id, variable_value <> '' AS tls FROM performance_schema.session_status WHERE variable_name = 'Ssl_cipher'";
        int day = 1;
        for (String options : List.of(
                "",
                "?sslMode=PREFERRED",
                "?useSSL=true&verifyServerCertificate=false",
                "?sslmode=preferred&connectTimeout=9000")) {
            // As after a restart, the server has no login in its cache.
            sql(MYSQL, "FLUSH PRIVILEGES");
            folder.run(night(day++, MYSQL + options, query));
            folder.run(night(day++, MARIADB + options, "SELECT 1 AS id, 1 AS tls"));
        }
        folder.run(night(day++, MYSQL + "?requireSSL=true", query));
        folder.run(night(day, MARIADB.replace("mysql:", "mysql:sequential:"), "SELECT 1 AS id, 1 AS tls"));
        assertThat(folder.rows()).containsExactly("1,1,1,-");
    }

    @Test
    void aStricterMySqlLoginIsNeverWeakened() {
        List<String> checking = List.of(
                "sslMode=VERIFY_CA",
                "sslMode=VERIFY_IDENTITY",
                "useSSL=true",
                "useSSL=yes",
                "verifyServerCertificate=true",
                "sslMode=PREFERRED&verifyServerCertificate=true");
        for (String option : checking) {
            assertThat(folder.fails(2, night(1, MYSQL + "?" + option, "SELECT 1 AS id")))
                    .contains("serverSslCert");
        }
        Stream.concat(
                        checking.stream(),
                        Stream.of(
                                "sslMode=REQUIRED",
                                "requireSSL=true",
                                "useSSL=true&requireSSL=true&verifyServerCertificate=false"))
                .forEach(option -> assertThat(folder.fails(2, night(1, MARIADB + "?" + option, "SELECT 1 AS id")))
                        .contains("demands TLS"));
        sql(MYSQL, "FLUSH PRIVILEGES");
        for (String option : List.of("sslMode=DISABLED", "useSSL=false")) {
            assertThat(folder.fails(2, night(1, MYSQL + "?" + option, "SELECT 1 AS id")))
                    .contains("needs TLS or the server's key");
        }
        Path key = folder.write(
                "key.pem",
                sql(
                                MYSQL,
                                "SELECT variable_value FROM performance_schema.global_status WHERE variable_name = 'Caching_sha2_password_rsa_public_key'")
                        .get(0));
        sql(MYSQL, "FLUSH PRIVILEGES");
        folder.run(
                night(
                        1,
                        MYSQL + "?serverRsaPublicKeyFile=" + key,
                        "SELECT 1 AS id, variable_value <> '' AS tls FROM performance_schema.session_status WHERE variable_name = 'Ssl_cipher'"));
        assertThat(folder.rows()).containsExactly("1,0,1,-");
    }

    @ParameterizedTest
    @MethodSource("mySqlServers")
    void aTimeKeepsItsFraction(String server) {
        List<String> times = List.of(
                "10:00:00.005", "10:00:00.05", "10:00:00.5", "00:00:00", "-00:00:00.05", "-838:59:58.001", "24:00:00");
        sql(server, "CREATE TABLE times (id TIME(3), fine TIME(6), none TIME)");
        times.forEach(time -> sql(server, "INSERT INTO times VALUES ('" + time + "', '" + time + "', NULL)"));
        folder.run(night(1, server, "SELECT * FROM times"));
        assertThat(folder.rows())
                .containsExactlyInAnyOrderElementsOf(times.stream()
                        .map(time -> time + "," + time + ",NULL,1,-")
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("mySqlServers")
    void aBitIsTheSameWhenTheQueryComputesIt(String server) {
        sql(
                server,
                "CREATE TABLE bits (id INT, a BIT(1), b BIT(4), c BIT(8), d BIT(16))",
                "INSERT INTO bits VALUES (1, 0, 5, 53, 5), (2, 1, 12, 200, 13621), (3, NULL, NULL, NULL, NULL)");
        folder.run(night(1, server, "SELECT * FROM bits"));
        folder.run(night(
                2, server, "SELECT id, IFNULL(a, a) a, COALESCE(b, b) b, IFNULL(c, c) c, COALESCE(d, d) d FROM bits"));
        assertThat(folder.rows())
                .containsExactly("1,false,05,35,0005,1,-", "2,true,0c,c8,3535,1,-", "3,NULL,NULL,NULL,NULL,1,-");
        sql(server, "UPDATE bits SET c = 5");
        assertThat(folder.fails(2, night(3, server, "SELECT id, a, b, IFNULL(c, c) c, d FROM bits")))
                .contains("\"c\"", "may be 5 or 53", "+ 0");
    }

    @ParameterizedTest
    @MethodSource("mySqlServers")
    void mySqlLimitsLoseNothing(String server) {
        sql(server, "SET GLOBAL sql_select_limit = 1, GLOBAL group_concat_max_len = 4");
        try {
            folder.run(night(
                    1,
                    server,
                    "SELECT id, GROUP_CONCAT('abcdefgh') v FROM (SELECT 1 id UNION SELECT 2) t GROUP BY id"));
        } finally {
            sql(server, "SET GLOBAL sql_select_limit = DEFAULT, GLOBAL group_concat_max_len = DEFAULT");
        }
        assertThat(folder.rows()).containsExactly("1,abcdefgh,1,-", "2,abcdefgh,1,-");
        assertThat(folder.fails(2, night(2, server, "SELECT 1 id, REPEAT('x', 100000000) v")))
                .contains("is not whole", "max_allowed_packet");
        assertThat(
                        folder.fails(
                                2,
                                night(
                                        2,
                                        server,
                                        "WITH RECURSIVE s(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM s WHERE id < 5000) SELECT id, 'x' v FROM s")))
                .contains("recursi");
    }

    @Test
    void postgresLimitsLoseNothing() {
        sql(
                POSTGRES,
                "CREATE TABLE tagged AS SELECT id, ARRAY[1] tags FROM generate_series(1, 2000) id",
                "CREATE INDEX ON tagged USING gin (tags)",
                "ALTER ROLE zipper SET extra_float_digits = 0",
                "ALTER ROLE zipper SET gin_fuzzy_search_limit = 10",
                "ALTER ROLE zipper SET enable_seqscan = off");
        try {
            folder.run(
                    night(
                            1,
                            POSTGRES,
                            "SELECT count(*) id, 0.1::FLOAT8 + 0.2::FLOAT8 a, 1234567.9::FLOAT4 b FROM tagged WHERE tags @> ARRAY[1]"));
        } finally {
            sql(POSTGRES, "ALTER ROLE zipper RESET ALL");
        }
        assertThat(folder.rows()).containsExactly("2000,0.30000000000000004,1234567.9,1,-");
    }

    @ParameterizedTest
    @MethodSource("servers")
    void aTimeoutIsWorthARetry(String server) throws SQLException {
        boolean isPostgres = server.equals(POSTGRES);
        sql(server, "CREATE TABLE busy (id INT)", "INSERT INTO busy VALUES (1), (2)");
        String timeLimit = isPostgres
                ? "?options=-c%20statement_timeout=300"
                : server.equals(MYSQL)
                        ? "?sessionVariables=max_execution_time=300"
                        : "?sessionVariables=max_statement_time=0.3";
        assertThat(folder.fails(
                        1,
                        night(
                                1,
                                server + timeLimit,
                                "SELECT id FROM busy WHERE " + (isPostgres ? "pg_sleep(9) IS NULL" : "SLEEP(9) = 0"))))
                .contains("Run the command again");
        try (Connection other = DriverManager.getConnection(url(server));
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute(isPostgres ? "LOCK TABLE busy" : "LOCK TABLES busy WRITE");
            String lockLimit = isPostgres ? "?options=-c%20lock_timeout=100" : "?sessionVariables=lock_wait_timeout=1";
            assertThat(folder.fails(1, night(1, server + lockLimit, "SELECT id FROM busy")))
                    .contains("timeout", "Run the command again");
        }
    }

    @Test
    void theLaterInstantWinsInTheHourThatRepeats() {
        alsoSet("latest-by = ['at']");
        folder.run(night(300, POSTGRES, """
            SELECT id, v, at::TIMESTAMPTZ FROM (VALUES (1, 'later', '2020-10-25 01:10Z'), (1, 'earlier', '2020-10-25 00:50Z'),
              (2, 'earlier', '2020-10-25 00:30Z'), (2, 'later', '2020-10-25 01:30Z')) t(id, v, at)"""));
        assertThat(folder.rows())
                .containsExactly(
                        "1,later,2020-10-25 02:10:00,2020-10-26,-", "2,later,2020-10-25 02:30:00,2020-10-26,-");
    }

    @ParameterizedTest
    @MethodSource("mySqlServers")
    void mySqlInstantsInTheHourThatRepeatsAreOrderedOrDoubted(String server) {
        sql(
                server,
                "SET time_zone = '+00:00'",
                "CREATE TABLE twice (id INT, v TEXT, at TIMESTAMP NULL)",
                "INSERT INTO twice VALUES (1, 'later', '2020-10-25 01:10:00'), (1, 'earlier', '2020-10-25 00:50:00'), (2, 'later', '2020-11-01 06:10:00'), (2, 'earlier', '2020-11-01 05:50:00')");
        // Under an offset the server's times are exact.
        folder.run(night(310, server, "SELECT * FROM twice", "--latest-by at"));
        assertThat(folder.table()).contains("1,later,2020-10-25 02:10:00").doesNotContain("earlier");

        String newYork = "--table york.csv --time-zone America/New_York --latest-by";
        assertThat(folder.fails(3, night(310, server, "SELECT * FROM twice", newYork, "at")))
                .contains("guard repeated-hour", "rows 3 and 4", "UNIX_TIMESTAMP(at)");
        folder.run(night(310, server, "SELECT *, UNIX_TIMESTAMP(at) u FROM twice", newYork, "u --exclude u"));
        folder.run(night(311, server, "SELECT * FROM twice WHERE v = 'later'", newYork, "at"));
        assertThat(folder.read("york.csv"))
                .contains("2,later,2020-11-01 01:10:00")
                .hasLineCount(3);
    }

    @ParameterizedTest
    @MethodSource("servers")
    void storedValuesCompareByTheColumnsType(String server) {
        String json = server.equals(POSTGRES) ? "JSONB" : "JSON";
        sql(
                server,
                "CREATE TABLE typed (id INT, p NUMERIC(10,2), a JSON, b " + json + ")",
                "INSERT INTO typed VALUES (1, 1.5, '{\"x\": 1, \"y\": 2}', '{\"x\": 1, \"y\": 2}')");
        folder.merge(1, "id,p,a,b\n1,1.5,\"{\"\"y\"\":2,\"\"x\"\":1}\",\"{\"\"y\"\": 2, \"\"x\"\": 1}\"\n");
        assertThat(folder.run(night(2, server, "SELECT * FROM typed"))).contains("0 changed", "1 unchanged");
        sql(server, "UPDATE typed SET a = '{\"y\": 2, \"x\": 1}'");
        assertThat(folder.run(night(3, server, "SELECT * FROM typed"))).contains("0 changed", "1 unchanged");
        sql(server, "UPDATE typed SET b = '{\"y\": 1, \"x\": 2}'");
        assertThat(folder.run(night(4, server, "SELECT * FROM typed"))).contains("1 changed");
    }

    @ParameterizedTest
    @MethodSource("servers")
    void aNewTableKeepsNullAndEmptyApart(String server) {
        folder.configure(
                "input-user = 'zipper'",
                "input-password = '{env:SECRET}'",
                "key = ['id', 'part']",
                "mode = 'snapshot'");
        sql(
                server,
                "CREATE TABLE blanks (id INT, part VARCHAR(9), v VARCHAR(9))",
                "INSERT INTO blanks VALUES (1, '', NULL), (1, NULL, '')");
        folder.run(night(1, server, "SELECT * FROM blanks"));
        assertThat(folder.run(night(2, server, "SELECT * FROM blanks"))).contains("2 unchanged");
        sql(server, "UPDATE blanks SET v = ''");
        folder.run(night(3, server, "SELECT * FROM blanks"));
        assertThat(folder.rows()).containsExactlyInAnyOrder("1,\"\",,1,2", "1,,\"\",1,-", "1,\"\",\"\",3,-");
    }

    @ParameterizedTest
    @MethodSource("servers")
    void theFirstLoadFixesTheZoneOfLaterSessions(String server) {
        folder.configure("input-user = 'zipper'", "input-password = '{env:SECRET}'");
        String query = "SELECT 1 AS id, "
                + (server.equals(POSTGRES) ? "to_timestamp(86400)::TIMESTAMP" : "FROM_UNIXTIME(86400)") + " AS v";
        onAMachineIn("Asia/Tokyo", () -> folder.run(night(1, server, query)));
        onAMachineIn("America/Lima", () -> folder.run(night(2, server, query)));
        assertThat(folder.rows()).containsExactly("1,1970-01-02 09:00:00,1,-");
    }

    @ParameterizedTest
    @MethodSource("servers")
    void aQueryWithNoDateDoesNotAmendAnEarlierNight(String server) {
        folder.run(night(1, server, "SELECT 1 AS id, 'a' AS v"));
        folder.run(night(2, server, "SELECT 1 AS id, 'b' AS v"));
        String today = "SELECT 1 AS id, 'c' AS v";
        assertThat(folder.fails(3, night(1, server, today)))
                .contains("already loaded", "{date}")
                .doesNotContain("--amend");
        assertThat(folder.fails(3, night(1, server, today, "--amend"))).contains("guard undated-query");
        assertThat(folder.fails(3, night(2, server, today))).contains("--amend");
        folder.run(night(2, server, today, "--amend"));
        folder.run(night(1, server, "SELECT 1 AS id, {date} AS v", "--amend"));
        assertThat(folder.rows()).containsExactlyInAnyOrder("1,1,1,1", "1,c,2,-");
    }
}
