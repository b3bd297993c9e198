package zipper.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import zipper.Folder;

class PostgresTableTest extends ServerCases {
    @Override
    Server server() {
        return Server.POSTGRES;
    }

    @Test
    void aPolicyThatMayHideRowsIsRefused() {
        db.run(
                "CREATE TABLE @t (id int, v text, " + DATES + ")",
                "INSERT INTO @t VALUES (1, 'hidden', '2020-01-01', '9999-12-31')");
        createUser("ALL");
        db.run("ALTER TABLE @t ENABLE ROW LEVEL SECURITY", "CREATE POLICY some_rows ON @t USING (v <> 'hidden')");
        assertThat(refusesMerge(3, 2, "id,v\n1,b\n", "--table-user guest")).contains("policy", "BYPASSRLS");
    }

    @Test
    void typesThatTheServerRespellsCompareAsTheyReadBack() {
        db.run(
                "CREATE TYPE @mood AS ENUM ('ok', 'it''s')",
                "CREATE DOMAIN @code AS varchar(2)",
                "CREATE TABLE @t (id numeric, c char(3), m @mood, d @code, j jsonb, " + DATES
                        + ") PARTITION BY RANGE (link_end_date)",
                "CREATE TABLE @closed PARTITION OF @t FOR VALUES FROM (MINVALUE) TO ('3000-01-01')",
                "CREATE TABLE @open PARTITION OF @t DEFAULT");
        use("open-end = 'infinity'");
        folder.merge(1, "id,c,m,d,j\n1.0,a ,it's,ab,\"{\"\"bb\"\": 1e2, \"\"a\"\": 2}\"\n");
        assertThat(folder.merge(2, "id,c,m,d,j\n1,a,it's,ab,\"{\"\"a\"\":2,\"\"bb\"\":100}\"\n"))
                .contains("1 unchanged");
        for (String row : List.of("1,a,sad,ab,", "1,a,ok,abc,", "1,a,ok,\0,", "1,a,ok,ab,{")) {
            assertThat(refusesMerge(3, 3, "id,c,m,d,j\n" + row + "\n", "--allow null-marker"))
                    .as(row)
                    .contains("in.csv:2");
        }
        folder.merge(3, "id,c,m,d,j\n1,b,ok,ab,\n");
        assertThat(db.run("SELECT count(*) FROM @closed")).containsExactly("1");
        folder.run("verify");
    }

    @Test
    void theLockHoldsAndGoesBehindAPooler() {
        String pooled = "--table-url " + System.getenv("ZIPPER_TEST_PGBOUNCER");
        use("input = 'in/{date}.csv'");
        IntStream.rangeClosed(1, 8)
                .forEach(day -> folder.write("in/" + Folder.day(day) + ".csv", "id,v\n1," + day + "\n"));
        Set<Integer> codes = new HashSet<>();
        folder.watcher = (operation, name) ->
                codes.add(new Folder(path).attempt("undo", pooled).code());
        folder.run("backfill", pooled);
        folder.watcher = (operation, name) -> {};
        assertThat(codes).containsExactly(6);
        folder.run("undo");
        assertThat(rows()).hasSize(7);
    }
}
