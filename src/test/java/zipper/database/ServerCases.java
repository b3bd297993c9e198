package zipper.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import zipper.Folder;
import zipper.ledger.Fingerprint;

/** What a table does on every server. */
@Tag("databases")
abstract class ServerCases extends TableCases {

    void createUser(String rights) {
        db.run(
                choose(
                        "DO $$ BEGIN CREATE ROLE guest LOGIN PASSWORD 'open-sesame'; EXCEPTION WHEN duplicate_object THEN END $$",
                        "DROP USER IF EXISTS guest",
                        ""),
                choose(
                        "GRANT USAGE, CREATE ON SCHEMA cases TO guest",
                        "CREATE USER guest IDENTIFIED BY 'open-sesame'",
                        ""),
                "GRANT " + rights + " ON @t TO guest");
    }

    @Test
    void aUserWhoMayOnlySelectCanAskButNotChange() {
        db.run(
                "CREATE TABLE @t (id int, v text, " + DATES + ")",
                "INSERT INTO @t VALUES (1, 'a', '2020-01-01', '9999-12-31')");
        createUser("SELECT");
        for (String question : List.of("verify", "asof", "history 1", "diff --from 2019-12-31 --to 2020-01-02")) {
            assertThat(folder.warnings(question, "--table-user guest")).doesNotContain("warning");
        }
        refusesMerge(2, 2, "id,v\n1,b\n", "--table-user guest");
        assertThat(db.tables()).containsExactly("t");
        assertThat(folder.fails(2, "verify --table-password wrong-word"))
                .contains("table-password")
                .doesNotContain("wrong-word");
    }

    @Test
    void aServerThatCannotBeReachedIsWorthARetry() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        assertThat(folder.fails(1, "verify --table-url", db.url.replaceFirst(":\\d+/", ":" + port + "/")))
                .contains("cannot be reached");
    }

    @Test
    void anotherRunWaitsAndQuestionsSeeTheOldTable() {
        folder.merge(1, "id,v\n1,a\n");
        Folder other = new Folder(path);
        List<Object> seen = new ArrayList<>();
        folder.watcher = (operation, name) -> {
            if (operation.equals("commit")) {
                seen.addAll(List.of(
                        other.attempt("undo").code(),
                        other.run("asof"),
                        other.attempt("verify").code()));
            }
        };
        folder.merge(2, "id,v\n1,b\n");
        assertThat(seen).containsExactly(6, "id,v\n1,a\n", 0);
    }

    @Test
    void aConnectionThatIsCutAtAnyStepLeavesTheOldTable() {
        use("new-columns = 'add'");
        for (String night : List.of("id,v\n1,a\n2,a\n", "id,v,w\n1,b,x\n3,c,\n")) {
            int day = night.contains("w") ? 2 : 1;
            String before = day == 1 ? "" : folder.run("history --columns id,v");
            Folder.Result result;
            int nth = 0;
            do {
                AtomicInteger left = new AtomicInteger(nth++);
                folder.watcher = (operation, name) -> {
                    if (left.getAndDecrement() == 0) {
                        cutOthers();
                    }
                };
                result = folder.attempt(folder.mergeOf(day, night.getBytes(UTF_8), "--wait 10"));
                folder.watcher = (operation, name) -> {};
                assertThat(result.code()).as(result.err()).isIn(0, 1);
                if (result.code() == 1) {
                    assertThat(folder.attempt("history --columns id,v").out())
                            .isIn(before, day == 1 ? "id,v\n" : before);
                }
            } while (result.code() != 0);
            assertThat(nth).isGreaterThan(3);
        }
        assertThat(db.run("SELECT id, v, w, link_end_date FROM @t"))
                .containsExactly("1,a,null,1", "1,b,x,-", "2,a,null,-", "3,c,null,-");
        folder.run("verify");
    }

    /** The one that holds the lock on this test's table. */
    private void cutOthers() {
        long lock = Fingerprint.hashOfColumn("zipper cases.t") >>> 1;
        if (server() == Server.POSTGRES) {
            db.run("SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory' AND objid = "
                    + (lock & 0xFFFFFFFFL));
        } else {
            db.run("KILL "
                    + db.run("SELECT IS_USED_LOCK('zipper-" + lock + "')").get(0));
        }
    }

    @Test
    void aTriggerThatChangesARowStopsTheCommitUnlessItsColumnIsTheDatabases() {
        db.run("CREATE TABLE @t (id int, v varchar(3), stamp text, " + DATES + ")");
        if (server() == Server.POSTGRES) {
            db.run(
                    "CREATE FUNCTION @stamp() RETURNS trigger AS $$ BEGIN NEW.stamp = 'set'; RETURN NEW; END $$ LANGUAGE plpgsql");
        }
        db.run("CREATE TRIGGER " + choose("", "@", "") + "stamping BEFORE INSERT ON @t FOR EACH ROW "
                + choose("EXECUTE FUNCTION @stamp()", "SET NEW.stamp = 'set'", ""));
        assertThat(refusesMerge(3, 1, "id,v,stamp\n1,a,\n")).contains("id=1", "trigger");
        use("database-columns = ['stamp']");
        assertThat(refusesMerge(3, 1, "id,v\n1,abc \n")).contains("in.csv:2: v");
        folder.merge(1, "id,v\n1,a\n");
        assertThat(rows()).containsExactly("1,a,set,1,-");
    }

    @Test
    void aForeignKeyThatWouldChangeFactsIsAGuard() {
        db.run(
                "CREATE TABLE @t (sk int PRIMARY KEY, id int, v text, " + DATES + ")",
                "CREATE TABLE @fact (sk int, FOREIGN KEY (sk) REFERENCES @t (sk) ON DELETE CASCADE)");
        use("sequence-column = 'sk'");
        folder.merge(1, "id,v\n1,a\n");
        db.run("INSERT INTO @fact VALUES (1)");
        folder.merge(2, "id,v\n1,b\n");
        folder.run("undo");
        folder.run("redo");
        db.run("INSERT INTO @fact VALUES (2)");
        assertThat(refuses(3, "undo")).contains("guard cascade", "cases.fact");
        folder.run("rollback --to 2020-01-01 --allow cascade");
        assertThat(db.run("SELECT * FROM @fact")).containsExactly("1");
    }
}
