package zipper.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;

/** What a table does in every database. */
abstract class TableCases {
    static final String DATES = "link_start_date date, link_end_date date";

    @TempDir
    Path path;

    Folder folder;
    TestSchema db;

    abstract Server server();

    @BeforeEach
    void open() {
        db = new TestSchema(server(), "cases");
        folder = new Folder(path);
        use();
    }

    @AfterEach
    void close() throws Exception {
        db.close();
    }

    void use(String... lines) {
        folder.configure(db.settings(), String.join("\n", lines));
    }

    String choose(String postgres, String mySql, String duckDb) {
        return server() == Server.POSTGRES ? postgres : server().isMySql() ? mySql : duckDb;
    }

    List<String> rows() {
        return db.run("SELECT * FROM @t");
    }

    /** Returns stderr, and sees to it that the rows stay. */
    String refuses(int code, Object... args) {
        List<String> before = rows();
        String message = folder.fails(code, args);
        assertThat(rows()).isEqualTo(before);
        return message;
    }

    String refusesMerge(int code, int day, String input, String... flags) {
        return refuses(code, folder.mergeOf(day, input.getBytes(UTF_8), flags));
    }

    private String identity() {
        if (server() == Server.DUCKDB) {
            db.run("CREATE SEQUENCE @numbers");
        }
        return choose("GENERATED ALWAYS AS IDENTITY", "AUTO_INCREMENT", "DEFAULT nextval('cases.numbers')");
    }

    @Test
    void aNewTableGetsItsTypesAndIsLeftEmptyByUndo() {
        use(
                "types = ['price=decimal(6,2)', 'u=uuid', 'x=double', 'at=timestamp']",
                "input-format = 'json'",
                "time-zone = 'UTC'",
                "new-columns = 'add'");
        String row =
                "{\"id\":7,\"price\":1.5,\"u\":\"A0EEBC999C0B4EF8BB6D6BB9BD380A11\",\"x\":1e-3,\"at\":\"2020-01-01T10:00:00.5+01:00\","
                        + "\"j\":{\"b\":1,\"aa\":[2]},\"n\":1.50,\"order\":\"\",\"a\\\"b`?\":null,\"状态\":\"😀'\\\\\"";
        assertThat(folder.mergeWarnings(1, row + "}")).isEmpty();
        assertThat(folder.merge(2, row.replace("{\"b\":1,\"aa\":[2]}", "{\"aa\":[2],\"b\":1}") + "}"))
                .contains("1 unchanged");
        assertThat(folder.run("history 07 --columns id,price,u,x,at,n,order,a\"b`?,状态"))
                .endsWith(
                        "\n7,1.50,a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11,0.001,2020-01-01 09:00:00.5,1.50,\"\",,😀'\\\n");
        assertThat(db.run("SELECT id + 1 AS a, price * 2 AS b FROM @t WHERE link_end_date > DATE '2020-01-03'"))
                .containsExactly("8,3.00");
        folder.merge(3, row + ",\"w\":\"new\"}");
        folder.run("undo");
        assertThat(db.run("SELECT w FROM @t")).containsExactly("null");
        folder.run("verify");
        db.empty();
        folder.merge(1, row + "}");
        folder.run("undo");
        assertThat(rows()).isEmpty();
        folder.run("redo");
        folder.run("verify");
    }

    @Test
    void aValueThatItsColumnWouldBendIsABadRow() {
        db.run("CREATE TABLE @t (id int NOT NULL, s smallint, d decimal(4,2), f " + choose("real", "float", "real")
                + ", day date, seen " + choose("timestamp(3)", "datetime(3)", "timestamp_ms") + ", b "
                + choose("bytea", "blob", "blob") + ", clock time, must varchar(9) NOT NULL, " + DATES + ")");
        use("missing-columns = 'null'");
        for (String field : List.of(
                "s=32768",
                "s=1.5",
                "d=1.005",
                "d=100",
                "f=1e40",
                "day=2020-01-01 10:00",
                "day=2020-02-30",
                "seen=2020-01-01 10:00:00.0001",
                "b=0g",
                "clock=10:61")) {
            String[] pair = field.split("=", -1);
            assertThat(refusesMerge(3, 1, "id,must," + pair[0] + "\n1,a," + pair[1] + "\n"))
                    .as(field)
                    .contains("in.csv:2: " + pair[0]);
        }
        assertThat(refusesMerge(3, 1, "id,must\n1,\n")).contains("in.csv:2", "must is NULL");
        String good =
                "id,must,s,d,f,day,seen,b,clock\n1,a,-32768,.5,0.10000000001,2020/1/5,2020-01-01T10:00:00.120,\\x00FF,9:30\n";
        folder.merge(1, good + "2,a,x,,,,,,\n", "--max-rejects 1 --rejects {date}.bad");
        assertThat(folder.run("asof"))
                .endsWith("\n1,-32768,0.50,0.1,2020-01-05,2020-01-01 10:00:00.12,00ff,09:30:00,a\n");
        assertThat(folder.merge(2, good)).contains("1 unchanged");
        folder.run("verify");
    }

    @Test
    void keysCompareExactlyAndMayHaveNullParts() {
        if (server() == Server.POSTGRES) {
            db.run("CREATE COLLATION @blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
        }
        db.run("CREATE TABLE @t (id varchar(9) "
                + choose("COLLATE @blind", "COLLATE utf8mb4_general_ci", "COLLATE NOCASE") + ", part int, v text, "
                + DATES + ")");
        use("key = ['id', 'part']");
        folder.cramped();
        folder.merge(1, "id,part,v\na,,1\nA,,1\na ,,1\na,1,1\n,1,1\n\"\",1,1\nbo,2,1\n");
        folder.merge(2, "id,part,v\nA,,2\n,1,2\n");
        assertThat(db.run("SELECT id, part FROM @t WHERE link_end_date = DATE '2020-01-01'"))
                .containsExactly("A,null", "null,1");
        assertThat(folder.run("history A", Path.of(""))).hasLineCount(3);
        assertThat(refusesMerge(3, 3, "id,part,v\n BO,2,1\n")).contains("respelled-keys");
        folder.run("undo");
        assertThat(rows()).hasSize(7);
        folder.run("verify");
    }

    @Test
    void factsKeepPointingAtTheirVersions() {
        db.run(
                "CREATE TABLE @t (sk int " + identity()
                        + " PRIMARY KEY, id int, v text, live boolean, origin varchar(9) DEFAULT 'etl', twice int GENERATED ALWAYS AS (id * 2) "
                        + choose("STORED", "STORED", "VIRTUAL") + ", " + DATES + ")",
                "CREATE TABLE @fact (sk int, FOREIGN KEY (sk) REFERENCES @t (sk))");
        if (server() != Server.DUCKDB) {
            db.run("CREATE UNIQUE INDEX one_open ON @t (id, link_end_date)");
        }
        use(
                "database-columns = ['origin']",
                "status-column = 'live'",
                "status-open = 'true'",
                "status-closed = 'false'");
        folder.merge(1, "id,v\n1,a\n");
        db.run("INSERT INTO @fact SELECT sk FROM @t");
        folder.merge(3, "id,v\n1,b\n");
        folder.merge(1, "id,v\n1,A\n", "--amend");
        db.run("UPDATE @t SET origin = 'hand' WHERE live");
        List<String> both = rows();
        for (String command : List.of("rollback --to 2020-01-01", "undo", "redo", "undo", "verify")) {
            folder.run(command);
        }
        assertThat(rows()).isEqualTo(both).hasSize(2);
        assertThat(refusesMerge(3, 4, "id,v,origin\n1,c,x\n", "--new-columns add"))
                .contains("origin", "exclude");
        db.run("INSERT INTO @fact SELECT sk FROM @t WHERE live");
        assertThat(refuses(3, "rollback --to 2020-01-01 --dry-run")).contains("the database refuses");
        assertThat(refuses(3, "rollback --to 2020-01-01")).containsIgnoringCase("foreign key");
    }

    @Test
    void outsideChangesAreNoticedWhereTheyMatter() {
        folder.merge(1, "id,v\n1,a\n2,a\n3,a\n");
        folder.merge(2, "id,v\n1,b\n");
        db.run("UPDATE @t SET v = 'edited' WHERE v = 'b'");
        assertThat(refuses(5, "undo")).contains("id=1");
        folder.merge(3, "id,v\n2,b\n");
        assertThat(refuses(5, "verify")).contains("changed outside");
        folder.run("repair");
        db.run(
                "INSERT INTO @t VALUES ('3', 'a', '2020-01-01', '9999-12-31'), ('3', 'other', '2020-01-02', '9999-12-31')");
        List<String> faulty = rows();
        assertThat(refusesMerge(5, 4, "id,v\n3,b\n")).contains("id=3", "repair");
        assertThat(folder.run("repair")).contains("1 row removed");
        assertThat(db.run("SELECT * FROM @t WHERE id = '3'")).containsExactly("3,a,1,1", "3,other,2,-");
        folder.run("undo");
        assertThat(rows()).isEqualTo(faulty);
        db.run("INSERT INTO @t VALUES ('3', 'tie', '2020-01-02', '9999-12-31')");
        assertThat(refuses(5, "repair")).contains("differing versions");
    }

    @Test
    void aKeptRowMayBeLongerThanAPieceOfTheLedger() {
        String night = "id,v\n1," + "long".repeat(600_000) + "\n";
        folder.merge(1, night);
        folder.merge(2, "id,v\n1,short\n");
        folder.run("undo");
        assertThat(folder.run("asof").equals(night)).isTrue();
    }

    @Test
    void undoDoesNotReopenAKeyThatAnotherProgramHasOpened() {
        folder.merge(1, "id,v\n1,a\n2,a\n");
        folder.merge(2, "id,v\n2,a\n", "--mode snapshot");
        db.run("INSERT INTO @t VALUES ('1', 'back', '2020-01-03', '9999-12-31')");
        assertThat(refuses(5, "undo")).contains("id=1");
    }

    @ParameterizedTest
    @CsvSource({"int,yyyyMMdd,99991231,20200101", "varchar(10),yyyy/MM/dd,open,2020/01/01"})
    void startAndEndMayBeNumbersOrText(String type, String format, String openEnd, String first) {
        db.run(
                "CREATE TABLE @t (id int, v text, link_start_date " + type + ", link_end_date " + type + ")",
                "INSERT INTO @t VALUES (1, 'a', '" + first + "', '" + openEnd + "')");
        use("date-format = '" + format + "'", "open-end = '" + openEnd + "'");
        assertThat(folder.mergeWarnings(2, "id,v\n1,b\n"))
                .contains("adopted", "no index", choose("CREATE INDEX", "ADD KEY", "CREATE INDEX"));
        assertThat(rows()).hasSize(2).contains("1,a," + first + "," + first);
        assertThat(folder.run("asof --date 2020-01-01")).isEqualTo("id,v\n1,a\n");
    }

    @Test
    void instantsAreOnTheTablesClockWhateverTheSessionsZone() {
        String instant = choose("timestamptz", "timestamp(6) NULL", "timestamptz");
        db.run("CREATE TABLE @t (id int, seen " + instant + ", link_start_date " + instant + ", link_end_date "
                + instant + ")");
        use(
                "time-zone = 'America/New_York'",
                "date-format = 'yyyy-MM-dd HH:mm:ss'",
                server().isMySql() ? "open-end = ''" : "");
        String night = "id,seen\n1,2019-11-03 01:30:00-04:00\n2,2019-11-03T06:30:00Z\n";
        folder.merge(1, night);
        assertThat(folder.merge(2, night)).contains("2 unchanged");
        assertThat(folder.run("asof").lines()).contains("1,2019-11-03 01:30:00", "2,2019-11-03 01:30:00-05:00");
        String seconds = choose(
                "CAST(extract(epoch FROM %s) AS bigint)", "floor(unix_timestamp(%s))", "CAST(epoch(%s) AS bigint)");
        assertThat(db.run("SELECT " + seconds.formatted("seen") + " AS a, " + seconds.formatted("link_start_date")
                        + " AS b FROM @t"))
                .containsExactly("1572759000,1577854800", "1572762600,1577854800");
        assertThat(refusesMerge(3, 3, "id,seen\n1,2019-03-10 02:30\n")).contains("in.csv:2");
        folder.merge(3, "id,seen\n2,\n");
        folder.run("undo");
        folder.run("verify");
    }

    @Test
    void aStartThatIsNoSureInstantIsRefused() {
        String instant = choose("timestamptz", "timestamp(6) NULL", "timestamptz");
        db.run("CREATE TABLE @t (id int, seen " + instant + ", link_start_date " + instant + ", link_end_date "
                + instant + ")");
        use(
                "time-zone = 'America/New_York'",
                "date-format = 'yyyy-MM-dd HH:mm:ss'",
                "starts-at = 'seen'",
                server().isMySql() ? "open-end = ''" : "");
        folder.merge(1, "id,seen\n1,2019-01-01 00:00:00\n2,2019-11-03 01:30:00-04:00\n");
        assertThat(refusesMerge(3, 2, "id,seen\n3,2019-11-03 01:30:00-05:00\n")).contains("in.csv:2", "repeated-hour");
        assertThat(refusesMerge(3, 2, "id,seen\n1,2019-03-10 03:00:00\n")).contains("02:59:59", "skip");
    }

    @Test
    void whatTheTableCannotDoIsNamed() {
        db.run("CREATE TABLE @t (id int, place " + choose("point", "point", "int[]") + ", live boolean, " + DATES
                + ")");
        assertThat(refuses(2, "verify")).contains("place", "database-columns");
        use("database-columns = ['place']");
        assertThat(refusesMerge(2, 1, "id\n1\n", "--status-column live")).contains("status-open");
        assertThat(refusesMerge(2, 1, "id,live\n1,y\n", "--date-format yyyy-MM-dd'T'HH --time-zone UTC --open-end="))
                .contains("date-format");
        for (String flags : List.of(
                "log --table-format csv",
                "log --partition-column dt",
                "log --table-null x",
                "ddl",
                "log --table a.b.c",
                "log --engine spark")) {
            refuses(2, flags);
        }
        assertThat(folder.fails(2, "log --table-url jdbc:oracle:thin:scott/tiger@host"))
                .contains("table-url")
                .doesNotContain("tiger");
    }

    @Test
    void aDryRunChangesNothingAndStopsWhereItWouldNeedDdl() {
        use("input = 'in/{date}.csv'", "new-columns = 'add'", "missing-columns = 'null'");
        folder.write("in/2020-01-01.csv", "id,v\n1,a\n");
        folder.write("in/2020-01-02.csv", "id,v\n1,b\n");
        folder.write("in/2020-01-03.csv", "id,v,w\n1,b,x\n");
        folder.write("in/2020-01-04.csv", "id,v\n1,c\n");
        assertThat(folder.warnings("backfill --dry-run")).contains("stops before 2020-01-02");
        assertThat(db.tables()).isEmpty();
        folder.run("merge --date 2020-01-01");
        Folder.Result rehearsal = folder.attempt("backfill --dry-run");
        assertThat(rehearsal.out())
                .endsWith("2020-01-03: 0 added, 1 changed, 0 deleted, 0 unchanged; 1 open of 3 rows\n");
        assertThat(rehearsal.err()).contains("stops before 2020-01-04");
        folder.run("undo --dry-run");
        assertThat(rows()).containsExactly("1,a,1,-");
    }

    @Test
    void aFileTableMovesInWithItsLedgerAndAnErasureLeavesNoTrace() {
        String file = "--table old.csv --table-url=";
        folder.merge(1, "id,v\n1,a\nsecret,hidden\n", file);
        folder.merge(3, "id,v\n1,a\nsecret,other\n", file);
        folder.run("init --source old.csv");
        folder.merge(2, "id,v\n1,x\nsecret,x\n", "--amend");
        assertThat(folder.warnings("erase secret --force"))
                .contains(choose("logs and backups", "system versioning", "free blocks"));
        folder.merge(4, "id,v\nsecret,back\n");
        assertThat(rows()).containsExactly("1,a,1,1", "1,a,3,-", "1,x,2,2");
        assertThat(db.run("SELECT " + choose("upper(encode(content, 'hex'))", "hex(content)", "hex(content)")
                        + " FROM @t__zipper"))
                .noneMatch(content ->
                        content.contains(HexFormat.of().withUpperCase().formatHex("secret".getBytes(UTF_8))));
        assertThat(folder.run("status")).endsWith(",1,3,ok\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"check", "timestamp"})
    void aSnapshotOfDbtIsCheckedAndContinued(String strategy) throws IOException {
        String script = Files.readString(Path.of("src/test/resources/dbt/" + strategy + ".sql"))
                .replaceAll("(?m)^--.*", "")
                .replace("customers_" + strategy, "@t")
                .replace("2026-12-29", "2024-04-01")
                .replace("timestamp without time zone", choose("timestamp", "datetime(6)", "timestamp"));
        db.run(script.strip().split(";\\s*", 0));
        assertThat(refuses(2, "verify")).contains("dbt_scd_id", "timestamp.toml");
        use("extends = '" + Path.of("samples/dbt/" + strategy + ".toml").toAbsolutePath() + "'");
        folder.run("verify");
        assertThat(db.tables()).containsExactly("t");
        String open = folder.run("asof");
        assertThat(folder.run("merge --date 2024-05-01 --input", folder.write("same.csv", open)))
                .contains("0 added, 0 changed, 0 deleted");
        String changed =
                open.replace("Ann,gold", "Ann,ruby").replace("2024-03-02 08:30:00.25", "2024-05-01 12:00:00.5");
        assertThat(folder.run("merge --date 2024-05-02 --input", folder.write("next.csv", changed)))
                .contains("1 changed");
        assertThat(db.run(
                        "SELECT length(dbt_scd_id) FROM @t WHERE tier = 'ruby' AND dbt_valid_to IS NULL AND dbt_valid_from = "
                                + (strategy.equals("check") ? "TIMESTAMP '2024-05-02 00:00:00'" : "updated_at")))
                .containsExactly("32");
        folder.run("verify");
    }
}
