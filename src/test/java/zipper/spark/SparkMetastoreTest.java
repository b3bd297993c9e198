package zipper.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBaseProcessor;
import org.apache.thrift.TException;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** zipper's own client against a metastore service on loopback, which shares the database of Spark's. */
class SparkMetastoreTest extends SparkCase {
    private static final String URIS = "hive.metastore.uris";
    private static final String BATCH = "hive.metastore.batch.retrieve.max";
    private static final List<String> TWO_NIGHTS = List.of("1,1,1,1,1", "1,2,2,-,-");

    private final List<TSocket> connections = new CopyOnWriteArrayList<>();
    private volatile Step before = (call, args) -> {};
    private volatile Step after = (call, args) -> {};
    private Configuration hadoop;
    private TServer server;

    private interface Step {
        void at(String call, Object[] args) throws Exception;
    }

    @BeforeEach
    void loadOneNight() {
        hadoop = spark.sparkContext().hadoopConfiguration();
        create("(id INT, v STRING, " + DATES + ") USING parquet PARTITIONED BY (dt STRING)", "partition-column = 'dt'");
        feed("SELECT 1 id, '1' v");
        folder.run("merge --date", day(1));
        feed("SELECT 1 id, '2' v");
    }

    private void serve(String... without) throws TException {
        var handler = new HiveMetaStore.HMSHandler("test", new HiveConf(hadoop, HiveConf.class));
        var watched = (ThriftHiveMetastore.Iface) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ThriftHiveMetastore.Iface.class}, (proxy, call, args) -> {
                    try {
                        before.at(call.getName(), args);
                        Object answer = call.invoke(handler, args);
                        after.at(call.getName(), args);
                        return answer;
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                });
        var calls = new HashMap<>(new ThriftHiveMetastore.Processor<>(watched).getProcessMapView());
        List.of(without).forEach(calls::remove);
        var socket = new TServerSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)) {
            @Override
            protected TSocket acceptImpl() throws TTransportException {
                TSocket connection = super.acceptImpl();
                connections.add(connection);
                return connection;
            }
        };
        server = new TThreadPoolServer(
                new TThreadPoolServer.Args(socket).processor(new TBaseProcessor<>(watched, calls) {}));
        new Thread(server::serve).start();
        hadoop.set(URIS, "thrift://127.0.0.1:" + socket.getServerSocket().getLocalPort());
    }

    private void hangUp() {
        connections.forEach(TSocket::close);
    }

    @AfterEach
    void stop() {
        hadoop.unset(URIS);
        hadoop.unset(BATCH);
        if (server != null) {
            server.stop();
        }
    }

    @Test
    void aNightOutlivesIdleConnectionsAndABrokenRead() throws TException {
        serve();
        folder.watcher = (operation, name) -> hangUp();
        AtomicInteger reads = new AtomicInteger();
        before = (call, args) -> {
            if (call.equals("get_partitions_by_names") && reads.incrementAndGet() % 2 == 1) {
                hangUp();
            }
        };
        assertThat(folder.warnings("merge --date", day(2))).isEmpty();
        assertThat(briefRows()).isEqualTo(TWO_NIGHTS);

        before = (call, args) -> {
            if (call.equals("get_table")) {
                hangUp();
            }
        };
        assertThat(folder.fails(1, "undo")).contains("metastore failed").doesNotContain("free space");
    }

    @Test
    void aMoveWhoseAnswerIsLostIsNotSentAgain() throws TException {
        serve();
        AtomicInteger moves = new AtomicInteger();
        after = (call, args) -> {
            if (call.startsWith("alter_partitions")) {
                moves.incrementAndGet();
                hangUp();
            }
        };
        assertThat(folder.attempt("merge --date", day(2)).code()).isOne();
        folder.run("merge --date", day(2));
        assertThat(moves).hasValue(1);
        assertThat(briefRows()).isEqualTo(TWO_NIGHTS);
        folder.run("verify");
    }

    @Test
    void partitionsAreListedInBatches() throws TException {
        folder.run("merge --date", day(2));
        serve("get_partitions");
        before = (call, args) -> {
            if (call.equals("get_partitions_by_names") && ((List<?>) args[2]).size() > 1) {
                throw new MetaException("Number of partitions scanned (=2) on table 't' exceeds limit (=1).");
            }
        };
        assertThat(folder.fails(2, "undo")).contains("exceeds limit", BATCH);
        hadoop.set(BATCH, "1");
        folder.run("undo");
        assertThat(briefRows()).containsExactly("1,1,1,-,-");
    }

    @Test
    void aMetastoreWithoutGetTableIsNamed() throws TException {
        // Spark's own client is connected for good, so its failure is thrown for it.
        folder.watcher = (operation, name) -> ExceptionUtils.rethrow(new HiveException(
                new TApplicationException(TApplicationException.UNKNOWN_METHOD, "Invalid method name: 'get_table'")));
        assertThat(folder.fails(2, "merge --date", day(2))).contains("4.0.1", "spark.sql.hive.metastore.version");
        serve("get_table");
        assertThat(folder.fails(2, "merge --date", day(2))).contains("4.0.1", "without partitions");
    }
}
