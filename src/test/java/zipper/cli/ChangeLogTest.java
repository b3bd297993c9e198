package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.suite.Rows;

/** What the recordings do not show: other types, other messages, and the settings that meet a feed. */
class ChangeLogTest extends FolderCase {
    private static final long NOON = 1577880000;

    /** The messages are written with single quotes. A backtick pair stands for a quote itself. */
    private static String json(String... lines) {
        return String.join("\n", lines).replace('\'', '"').replace("``", "'") + "\n";
    }

    private static String maxwell(String type, int second, String rest) {
        return "{'database':'shop','table':'t','type':'" + type + "','ts':" + (NOON + second) + "," + rest + "}";
    }

    private static String insert(int id, String v) {
        return maxwell("insert", 0, "'data':{'id':" + id + ",'v':'" + v + "'}");
    }

    private static String debezium(String op, String images) {
        return "{'op':'" + op + "'," + images + ",'source':{'db':'shop','schema':'public','table':'t','lsn':7,'ts_ms':"
                + NOON * 1000 + "}}";
    }

    private static String typed(String field, String op, String value) {
        return "{'schema':{'fields':[{'field':'after','fields':[{'field':'id','type':'int32'},{'field':'v'," + field
                + "}]}]},'payload':" + debezium(op, "'after':{'id':1,'v':" + value + "}") + "}";
    }

    private static String canal(String type, String value) {
        return "{'database':'shop','table':'t','type':'INSERT','isDdl':false,'es':0,'mysqlType':{'id':'int','v':'"
                + type + "'},'data':[{'id':'1','v':'" + value + "'}]}";
    }

    private static String ddl(String sql) {
        return "{'database':'shop','table':'','type':'QUERY','isDdl':true,'es':0,'data':null,'sql':'" + sql + "'}";
    }

    private void use(String format, String... more) {
        folder.configure("input-format = '" + format + "'", "time-zone = 'Asia/Shanghai'", String.join("\n", more));
    }

    private String value() {
        return Rows.ofCsv(folder.run("asof")).values().get(0).get("v");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            'type':'int64'                                  | 9007199254740993       | 9007199254740993
            'type':'float'                                  | 1.0E10                 | 10000000000
            'type':'double'                                 | 'NaN'                  | NaN
            'type':'bytes'                                  | 'AP8='                 | 00ff
            'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'3'} | '/w==' | -0.001
            'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'} | 1.5 | 1.50
            'name':'io.debezium.data.VariableScaleDecimal'  | {'scale':1,'value':'Dw=='} | 1.5
            'name':'org.apache.kafka.connect.data.Date'     | -1                     | 1969-12-31
            'name':'io.debezium.time.Time'                  | 3600500                | 01:00:00.5
            'name':'io.debezium.time.MicroTime'             | -90000000001           | -25:00:00.000001
            'name':'io.debezium.time.Timestamp'             | -1                     | 1969-12-31 23:59:59.999
            'name':'io.debezium.time.NanoTimestamp'         | 1                      | 1970-01-01 00:00:00.000000001
            'name':'io.debezium.time.MicroTimestamp'        | 9223372036825200000    | infinity
            'name':'io.debezium.time.ZonedTimestamp'        | '2020-01-01T20:00:00.500000Z' | 2020-01-02 04:00:00.5
            'name':'io.debezium.time.IsoTimestamp'          | '2020-01-01T20:00:00.500Z' | 2020-01-01 20:00:00.5
            'name':'io.debezium.data.Json'                  | '[1.50, null]'         | [1.50,null]
            'name':'io.debezium.data.Uuid'                  | 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
            """)
    void debeziumsTypesGetTheirOneSpelling(String field, String value, String stored) {
        use("debezium");
        folder.merge(1, json(typed(field, "c", value)));
        assertThat(value()).isEqualTo(stored);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            decimal(12,2) unsigned | 100.0                | 100.00
            bigint(20) unsigned    | 18446744073709551615 | 18446744073709551615
            double                 | 1.0E-5               | 0.00001
            bit(1)                 | 1                    | true
            bit(12)                | 255                  | 00ff
            varbinary(4)           | aÿ                   | 61ff
            time(3)                | 10:00:00.500         | 10:00:00.5
            datetime               | 0000-00-00 00:00:00  | 0000-00-00 00:00:00
            json                   | [1, 2]               | [1,2]
            enum(``Low``,``High``) | 2                    | High
            set(``a``,``b``,``c``) | 5                    | a,c
            """)
    void canalsTypesGetTheirOneSpelling(String type, String value, String stored) {
        use("canal");
        folder.merge(1, json(canal(type, value)));
        assertThat(value()).isEqualTo(stored);
    }

    @Test
    void anotherTypeIsRefusedByNameUnlessItsColumnIsNotRead() {
        use("debezium");
        String array = json(typed("'type':'array'", "c", "[1,2]"));
        assertThat(folder.mergeFails(3, 1, array)).contains("in.csv:1", "column v", "array");
        assertThat(folder.mergeFails(3, 1, json(canal("point", "x")), "--input-format canal"))
                .contains("point");
        folder.merge(1, array, "--exclude v --table without.csv");
        use("debezium", "input-query = 'SELECT id, v, _op FROM input'");
        folder.merge(1, array);
        assertThat(value()).isEqualTo("[1,2]");
    }

    @Test
    void aValueThatIsNotOfItsTypeIsABadRow() {
        use("canal", "rejects = 'bad-{date}.csv'");
        String night = json(canal("decimal(4,1)", "1.5"), canal("decimal(4,1)", "1.25"));
        assertThat(folder.mergeFails(3, 1, night)).contains("in.csv:2", "1.25", "DECIMAL(4,1)");
        folder.merge(1, night, "--max-rejects 1");
        assertThat(folder.read("bad-2020-01-01.csv")).contains("\"\"v\"\":\"\"1.25\"\"");
        folder.run("erase 1 --force");
        assertThat(folder.read("bad-2020-01-01.csv")).doesNotContain("1.25");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'type':'string'", "'type':'bytes'", "'name':'io.debezium.data.Json'"})
    void debeziumsPlaceholderKeepsTheValueOrIsAGuard(String field) {
        use("debezium");
        String placeholder = field.contains("bytes")
                ? "'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='"
                : "'__debezium_unavailable_value'";
        assertThat(folder.mergeFails(3, 1, json(typed(field, "u", placeholder))))
                .contains("unseen-value", "in.csv:1: v");
        folder.merge(1, json(typed(field, "c", "'1234'")));
        assertThat(folder.merge(2, json(typed(field, "u", placeholder)))).contains("1 unchanged");
        String deleted = debezium("d", "'before':{'id':1,'v':''}");
        assertThat(folder.mergeFails(3, 3, json(deleted, typed(field, "u", placeholder))))
                .contains("unseen-value");
    }

    @Test
    void whatChangesNoRowIsSkipped() {
        use("debezium", "skip-lines = ['Processed a total.*']");
        folder.merge(
                1,
                "\uFEFF"
                        + json(
                                        "{'source':{'snapshot':'true'},'databaseName':'shop','ddl':'DROP TABLE IF EXISTS t'}",
                                        "{'status':'BEGIN','id':'571:53195829'}",
                                        debezium("r", "'after':{'id':1,'v':'a'}"),
                                        "null",
                                        "",
                                        "{'schema':null,'payload':null}",
                                        "{'schema':{},'payload':{'ts_ms':1}}",
                                        debezium("m", "'message':{}"),
                                        "{'source':{},'databaseName':'shop','ddl':'ALTER TABLE t ADD COLUMN `drop table` INT'}",
                                        "Processed a total of 9 messages")
                                .replace("\n", "\r\n"));
        assertThat(folder.rows()).containsExactly("1,a,1,-");
        assertThat(folder.merge(2, "null\n")).contains("0 added, 0 changed, 0 deleted");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'database':'shop','table':'t','type':'replace','data':{'id':2}}",
                "{'database':'shop','table':'t','type':'insert'}",
                "{'database':'shop','table':'t','type':'insert','ts':'noon','data':{'id':2,'v':'a'}}",
                "{'database':'shop','table':'t','type':'insert','data':{'id':2,'_op':'a'}}",
                "{'database':'shop','table':'t','type':'insert','data':{'id':2",
                "{'id':2,'v':'a'}",
                "[]"
            })
    void whatIsNotUnderstoodRefusesTheLoadWithItsLine(String line) {
        use("maxwell", "max-rejects = 5", "rejects = '{date}.bad'");
        assertThat(folder.mergeFails(3, 1, json(insert(1, "a"), line), "--force"))
                .contains("in.csv:2: ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            truncate T                                             | TRUNCATE
            /* nightly */ DROP TABLE IF EXISTS `a`, `shop`.`t`     | DROP TABLE
            ALTER TABLE t DROP PARTITION p1                        | DROP PARTITION
            alter table shop.t truncate partition p1               | TRUNCATE PARTITION
            ALTER TABLE old EXCHANGE PARTITION p1 WITH TABLE t     | EXCHANGE PARTITION
            DROP DATABASE shop                                     | DROP DATABASE
            TRUNCATE other.t                                       |
            DROP TABLE t2                                          |
            DROP TEMPORARY TABLE t                                 |
            ALTER TABLE t COMMENT ``DROP PARTITION p; TRUNCATE t`` |
            """)
    void aStatementThatTakesRowsAwayIsRefused(String sql, String named) {
        use("canal", "input-table = 'shop.t'");
        folder.merge(1, json(canal("text", "a")));
        if (named == null) {
            assertThat(folder.merge(2, json(ddl(sql)))).contains("1 open");
        } else {
            assertThat(folder.mergeFails(3, 2, json(ddl(sql)))).contains("in.csv:1", named);
        }
    }

    @Test
    void oneTableIsPicked() {
        use("maxwell");
        String night = json(
                insert(1, "a"),
                insert(2, "b").replace("shop", "shop2"),
                insert(3, "c").replace("'t'", "'u'"));
        assertThat(folder.mergeFails(3, 1, night)).contains("shop.t, shop2.t, shop.u", "input-table");
        assertThat(folder.mergeFails(3, 1, night, "--input-table t")).contains("shop.t, shop2.t.");
        assertThat(folder.mergeFails(3, 1, night, "--input-table v")).contains("no rows of v", "shop.u");
        folder.merge(1, night, "--input-table SHOP2.t");
        folder.merge(2, night, "--input-table v");
        assertThat(folder.rows()).containsExactly("2,b,1,-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "input-query = \"SELECT id::INT AS id, v, _op FROM input\""})
    void anUpdateOfTheKeyMovesTheRow(String query) {
        use("maxwell", query);
        folder.merge(1, json(insert(1, "a"), insert(2, "b")));
        folder.merge(
                2,
                json(
                        maxwell("update", 1, "'data':{'id':3,'v':'a'},'old':{'id':1}"),
                        maxwell("update", 1, "'data':{'id':2,'v':'c'},'old':{'v':'b'}")));
        assertThat(folder.rows()).containsExactlyInAnyOrder("1,a,1,1", "2,b,1,1", "3,a,2,-", "2,c,2,-");
    }

    @Test
    void columnsMayComeAndGoWithinANight() {
        use("maxwell");
        folder.merge(1, json(insert(1, "a")));
        String added = json(insert(2, "b"), maxwell("insert", 0, "'data':{'id':3,'v':'c','w':'x'}"));
        assertThat(folder.mergeFails(3, 2, added)).contains("new-columns");
        folder.merge(2, added, "--new-columns add");
        folder.merge(2, added);
        String dropped = json(maxwell("insert", 0, "'data':{'id':4,'v':'d','w':'y'}"), insert(3, "e"));
        assertThat(folder.mergeFails(3, 3, dropped)).contains("in.csv:2", "lacks the column w", "missing-columns");
        folder.merge(3, dropped, "--missing-columns keep");
        folder.merge(4, json(maxwell("delete", 0, "'data':{'id':1}")));
        assertThat(folder.run("asof").lines()).containsExactlyInAnyOrder("id,v,w", "2,b,", "3,e,x", "4,d,y");
    }

    @Test
    void theLogsOwnColumnsAreStoredOnlyUnderAnotherName() {
        use("maxwell", "rename = ['_time=changed', '_position=at', '_op=what']", "delete-when = 'gone=1'");
        folder.merge(
                1,
                json(
                        maxwell("insert", 5, "'position':'b.1:4','xoffset':0,'data':{'id':1,'gone':0}"),
                        maxwell("bootstrap-insert", 5, "'position':'b.1:4','data':{'id':2,'gone':0}"),
                        maxwell("update", 6, "'data':{'id':3,'gone':1}"),
                        maxwell("delete", 6, "'data':{'id':4,'gone':0}")));
        assertThat(folder.run("asof"))
                .isEqualTo("id,what,changed,at\n1,insert,2020-01-01 20:00:05,b.1:4:0\n2,insert,2020-01-01 20:00:05,\n");
        assertThat(folder.fails(2, "log --time-zone UTC")).contains("Asia/Shanghai");
    }

    @Test
    void aQueryMustKeepTheOperationAndTheDeletes() {
        String night = json(
                insert(1, "a"), insert(2, "test"), maxwell("delete", 0, "'data':{'id':1,'v':'a'}"), insert(3, "c"));
        use("maxwell", "input-query = 'SELECT id, v FROM input'");
        assertThat(folder.mergeFails(2, 1, night)).contains("_op");
        use("maxwell", "input-query = \"SELECT * FROM input WHERE v <> 'test'\"");
        assertThat(folder.mergeFails(3, 1, night)).contains("dropped-deletes", "_op = 'delete' OR");
        use("maxwell", "input-query = \"SELECT * FROM input WHERE _op = 'delete' OR v <> 'test'\"");
        folder.merge(1, night);
        assertThat(folder.rows()).containsExactly("3,c,1,-");
    }

    @Test
    void aLaterLineWinsThoughItsTimeRunsBackward() {
        use("maxwell", "starts-at = '_time'", "date-format = 'yyyy-MM-dd HH:mm:ss'");
        String first = maxwell("insert", 0, "'data':{'id':1,'v':'a'}");
        String later = maxwell("update", 7200, "'data':{'id':1,'v':'b'}");
        assertThat(folder.mergeFails(3, 1, json(first, later, first))).contains("log-position", "in.csv:2");
        folder.merge(
                1,
                json(
                        first,
                        later,
                        first,
                        later,
                        maxwell("delete", 7205, "'data':{'id':1}"),
                        maxwell("insert", 7205, "'data':{'id':1,'v':'c'}"),
                        maxwell("update", 7203, "'data':{'id':1,'v':'d'}")));
        assertThat(folder.run("history 1 --columns v,_time"))
                .isEqualTo("v,_time\na,2020-01-01 20:00:00\nb,2020-01-01 22:00:00\nd,2020-01-01 22:00:03\n");
    }

    @Test
    void aFullExtractJoinsAFeedUnderTheFeedsSettings() {
        use("maxwell", "input-table = 't'");
        assertThat(folder.mergeFails(2, 1, "", "--mode snapshot")).contains("--input-format csv");
        folder.merge(1, "id,v\n1,a\n2,b\n", "--input-format csv --mode snapshot");
        assertThat(folder.mergeFails(2, 1, json(insert(1, "a")), "--amend")).contains("--mode increment");
        folder.merge(2, json(insert(1, "c")));
        folder.run("init --source t.csv --table u.csv");
        assertThat(folder.read("u.csv")).isEqualTo(folder.table());
        use("json", "input-table = 't'");
        assertThat(folder.fails(2, "log")).contains("input-table");
    }

    @Test
    void skipLinesWorksOnJsonAndKeepsTheLinesNumbers() {
        use("json", "skip-lines = ['#.*']");
        folder.cramped();
        assertThat(folder.mergeFails(3, 1, json("# a", "{'id':1}", "# b", "# c", "{'id':null}")))
                .contains("in.csv:5");
        folder.merge(1, json("# a", "{'id':1}", "# b"));
        assertThat(folder.rows()).containsExactly("1,1,-");
    }
}
