package zipper.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.spark.SparkException;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;

/** Generations, locks, outside changes, and what is shuffled. */
class SparkStorageTest extends SparkCase {
    @Test
    void aJobThatFailsWhileWritingLeavesTheTableWhole() throws IOException {
        create("(id INT, v STRING, " + DATES + ") USING parquet");
        feed("SELECT int(id) id, 'a' v FROM range(100)");
        folder.run("merge --date", day(1));
        Path live = location();
        List<String> before = rows();
        feed("SELECT 1 id, 'b' v");
        // The rule has seen the rows by then, and the job that writes them finds their files gone.
        folder.watcher = (operation, name) -> {
            if (name.startsWith("generation-")) {
                Files.move(live, path.resolve("away"));
            }
        };
        Folder.Result result = folder.attempt("merge --date", day(2));
        assertThat(result.code()).as(result.err()).isIn(1, 5);
        folder.watcher = (operation, name) -> {};

        Files.move(path.resolve("away"), live);
        assertThat(rows()).isEqualTo(before);
        assertThat(location().getParent().toFile().list())
                .filteredOn(name -> name.startsWith("generation-"))
                .hasSize(1);

        assertThat(folder.run("merge --date", day(2))).contains("100 open of 101 rows");
    }

    @Test
    void aLackOfMemoryNamesSparksOptions() {
        create("(id INT, v STRING, " + DATES + ") USING parquet");
        feed("SELECT 1 id, 'a' v");
        OutOfMemoryError full = new OutOfMemoryError("Java heap space");
        for (Throwable thrown : List.of(full, new SparkException("Job aborted", full))) {
            folder.watcher = (operation, name) -> ExceptionUtils.rethrow(thrown);
            assertThat(folder.fails(1, "merge --date", day(1)))
                    .contains("--driver-memory")
                    .doesNotContain("JAVA_OPTS");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"STORED AS TEXTFILE", "USING parquet"})
    void anOverwriteIsNoticedAndRepaired(String storage) {
        create("(id INT, v STRING, " + DATES + ") " + storage);
        feed("SELECT 1 id, 'a' v");
        folder.run("merge --date", day(1));
        String overwrite = "INSERT OVERWRITE " + table
                + " VALUES (1, 'a', '2020-01-01', '9999-12-31'), (1, 'b', '2020-01-03', '9999-12-31'), (1, '%s', '2020-01-03', '9999-12-31')";
        spark.sql(overwrite.formatted("c"));
        assertThat(folder.fails(5, "merge --date", day(4))).contains("changed outside", "repair");
        assertThat(folder.attempt("verify").out()).contains("several open versions,id=1,,");
        assertThat(folder.fails(5, "repair")).contains("id=1 has differing versions");
        spark.sql(overwrite.formatted("b"));
        folder.run("repair");
        assertThat(briefRows()).containsExactly("1,a,1,2", "1,b,3,-");
        assertThat(Folder.brief(folder.run("log"))).contains("1,increment", "3,inferred");
    }

    @Test
    void onlyTwoGenerationsAndAnExternalTablesFirstLocationAreKept() throws IOException {
        Path first = path.resolve("first");
        create("(id INT, v STRING, " + DATES + ") STORED AS ORC LOCATION '" + first
                + "' TBLPROPERTIES ('external.table.purge' = 'true')");
        spark.sql("INSERT INTO " + table + " VALUES (1, 'a', '2020-01-01', '9999-12-31')");
        feed(
                "SELECT * FROM VALUES (1, 'b', '2020-01-02'), (1, 'c', '2020-01-03'), (1, 'd', '2020-01-05') AS v(id, v, dt)");
        String backfill = "backfill --from 2020-01-01 --to 2020-01-05 --exclude dt --input-where dt='{date}'";
        String report = folder.run(backfill, "--dry-run");
        assertThat(folder.run(backfill)).isEqualTo(report).hasLineCount(3);
        assertThat(first).isNotEmptyDirectory();

        assertThat(location().getParent().toFile().list())
                .filteredOn(name -> name.startsWith("generation-"))
                .hasSize(2);
        try (FileChannel lock = FileChannel.open(path.resolve("first.zipper/lock"), StandardOpenOption.WRITE)) {
            lock.lock();
            folder.fails(6, "undo");
        }
        spark.sql("ALTER TABLE " + table + " SET LOCATION '" + first + "'");
        assertThat(folder.fails(5, "rollback --to", day(1))).contains("changed outside");
    }

    @Test
    void aNewTableUnderARenamedOnesNameNeverDeletesItsRows() {
        String definition = "(id INT, v STRING, " + DATES + ") STORED AS ORC LOCATION '" + path.resolve("first") + "'";
        create(definition);
        feed("SELECT 1 id, 'a' v");
        folder.run("merge --date", day(1));
        spark.sql("ALTER TABLE " + table + " RENAME TO renamed");
        create(definition);

        folder.run("repair --force");
        folder.run("merge --date", day(2));
        table = "renamed";
        assertThat(briefRows()).containsExactly("1,a,1,-");
    }

    @Test
    void aTableThatSparkEmptiesByRenamingItIsNotStartedAnew() throws IOException {
        create("(id INT, v STRING, " + DATES + ") USING parquet");
        feed("SELECT 1 id, 'a' v");
        folder.run("merge --date", day(1));
        Path live = location();
        spark.sql("ALTER TABLE " + table + " RENAME TO " + table + "_renamed");
        table += "_renamed";
        String merge = "merge --table " + table + " --date " + day(2);
        assertThat(folder.fails(5, merge)).contains("renamed", "SET LOCATION");

        spark.sql("ALTER TABLE " + table + " SET LOCATION \"" + live + "\"");
        folder.run(merge);
        assertThat(briefRows()).containsExactly("1,a,1,-");
    }

    @Test
    void lostKeysAndALostLedgerAreNoticedAndRepaired() throws IOException {
        create("(id INT, v STRING, " + DATES + ") USING parquet");
        feed("SELECT 1 id, 'a' v");
        folder.run("merge --date", day(1));
        Folder home = new Folder(location().getParent());
        home.files().keySet().stream()
                .filter(name -> name.matches("keys-.*/part.*"))
                .forEach(name -> home.write(name, "damaged"));
        assertThat(folder.fails(5, "verify")).contains("keys-2020-01-01");
        folder.run("repair");
        assertThat(folder.run("log")).contains("inferred");
        home.files().keySet().stream()
                .filter(name -> name.endsWith(".json"))
                .forEach(name -> home.path.resolve(name).toFile().delete());
        assertThat(folder.fails(5, "merge --date", day(2))).contains("is missing", "repair");
        folder.run("repair");
        folder.run("verify");
    }

    @Test
    void rowsInASubfolderAreNotTakenForNone() throws IOException {
        create("(id INT, v STRING, " + DATES + ") STORED AS ORC");
        new Folder(location()).write("HIVE_UNION_SUBDIR_1/000000_0", "rows");

        assertThat(folder.fails(5, "repair --force")).contains("HIVE_UNION_SUBDIR_1");
    }

    @Test
    void anIncrementShufflesLittleMoreThanItsOwnKeys() throws Exception {
        create("(id BIGINT, v STRING, " + DATES + ") USING parquet");
        feed("SELECT id, 'a' v FROM range(20000)");
        folder.run("merge --date", day(1));
        feed("SELECT id, 'b' v FROM range(100)");
        spark.sparkContext().listenerBus().waitUntilEmpty();
        AtomicLong shuffled = new AtomicLong();
        spark.sparkContext().addSparkListener(new SparkListener() {
            @Override
            public void onTaskEnd(SparkListenerTaskEnd task) {
                shuffled.addAndGet(
                        task.taskMetrics() == null
                                ? 0
                                : task.taskMetrics().shuffleWriteMetrics().recordsWritten());
            }
        });
        assertThat(folder.run("merge --date", day(2))).contains("100 changed");
        spark.sparkContext().listenerBus().waitUntilEmpty();
        assertThat(shuffled.get()).isBetween(200L, 500L);
    }

    @Test
    void onErasureCodedHdfsAFileHeldOpenIsTheLockAndAccessIsKept() throws IOException {
        Configuration hdfs = new HdfsConfiguration();
        hdfs.set("dfs.namenode.name.dir", path.resolve("names").toUri().toString());
        hdfs.set("dfs.namenode.acls.enabled", "true");
        hdfs.set("fs.defaultFS", "hdfs://127.0.0.1:0");
        Stream.of("namenode.http-address", "datanode.address", "datanode.http.address", "datanode.ipc.address")
                .forEach(address -> hdfs.set("dfs." + address, "127.0.0.1:0"));
        hdfs.set("dfs.datanode.hostname", "127.0.0.1");
        DefaultMetricsSystem.setMiniClusterMode(true);
        NameNode.format(hdfs);
        NameNode names = new NameNode(hdfs);
        String root = "hdfs://127.0.0.1:" + names.getNameNodeAddress().getPort();
        hdfs.set("fs.defaultFS", root);
        List<DataNode> nodes = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            Configuration own = new Configuration(hdfs);
            own.set("dfs.datanode.data.dir", path.resolve("blocks" + i).toUri().toString());
            nodes.add(DataNode.createDataNode(null, own));
        }
        try (var otherClient = (DistributedFileSystem) FileSystem.newInstance(hdfs)) {
            var first = new org.apache.hadoop.fs.Path("/t");
            otherClient.enableErasureCodingPolicy("XOR-2-1-1024k");
            otherClient.setErasureCodingPolicy(first.getParent(), "XOR-2-1-1024k");
            otherClient.mkdirs(first);
            otherClient.setOwner(first, null, "readers");
            otherClient.modifyAclEntries(first, AclEntry.parseAclSpec("user:guest:r-x", true));
            otherClient.create(first.suffix(".zipper/lock")).close();

            create("(id INT, v STRING, " + DATES + ") STORED AS ORC LOCATION '" + root + "/t'");
            for (int day = 1; day <= 2; day++) {
                feed("SELECT 1 id, '" + day + "' v");
                folder.run("merge --date", day(day));
            }
            assertThat(briefRows()).containsExactly("1,1,1,1", "1,2,2,-");

            var live = new org.apache.hadoop.fs.Path(location().toString().replaceFirst(".*:\\d+", ""));
            assertThat(otherClient.getAclStatus(live).toString()).contains("readers", "user:guest:r-x");
            OutputStream lock = otherClient.append(new org.apache.hadoop.fs.Path("/t.zipper/lock"));
            assertThat(folder.fails(6, "undo")).contains("holds the lock");
            lock.close();
            folder.run("undo");
            assertThat(briefRows()).containsExactly("1,1,1,-");
        } finally {
            nodes.forEach(DataNode::shutdown);
            names.stop();
        }
    }
}
