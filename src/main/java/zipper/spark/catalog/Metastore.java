package zipper.spark.catalog;

import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;

/** Calls the Hive metastore about one table. Each call connects anew, since a connection may not outlive a long job. */
final class Metastore {
    private static final int READ_ATTEMPTS = 3;

    private final String table;
    private final HiveConf conf;

    interface Call<T> {
        T run(HiveMetaStoreClient client) throws TException;
    }

    Metastore(CatalogTable table) {
        this.table = table.name();
        this.conf = new HiveConf(table.hadoop(), HiveConf.class);
    }

    /** How many partitions to ask for at once. */
    int batchSize() {
        int size = conf.getIntVar(HiveConf.ConfVars.METASTORE_BATCH_RETRIEVE_MAX);
        return size > 0 ? size : Integer.MAX_VALUE;
    }

    <T> T read(Call<T> call) {
        return attempt(call, READ_ATTEMPTS);
    }

    /** It is sent once. If its answer is lost, the next run reads whether it took effect. */
    void write(Call<?> call) {
        attempt(call, 1);
    }

    private <T> T attempt(Call<T> call, int attempts) {
        try {
            HiveMetaStoreClient client = new HiveMetaStoreClient(conf);
            try {
                return call.run(client);
            } finally {
                client.close();
            }
        } catch (TException failure) {
            if (!(failure instanceof TTransportException) || attempts == 1) {
                throw explain(failure);
            }
            Log.detail("the connection to the metastore broke (" + failure + "); asking again");
            return attempt(call, attempts - 1);
        }
    }

    private Failure explain(TException failure) {
        if (failure instanceof NoSuchObjectException) {
            return Failure.usage(
                    "the Hive metastore lacks " + table + ", or one of its partitions, though Spark's catalog has it.",
                    "zipper moves partitions through that metastore. Name it in hive-site.xml, or use a table without partitions.");
        }
        if (failure instanceof TApplicationException call && call.getType() == TApplicationException.UNKNOWN_METHOD) {
            return Failure.usage(
                    "the Hive metastore lacks a call that zipper needs for the partitions of " + table + " ("
                            + call.getMessage() + "). Hive has no get_table from 4.0.1 on.",
                    "Use a table without partitions, or a metastore of Hive 4.0.0 or earlier.");
        }
        String problem = "the Hive metastore failed on " + table + ": "
                + ExceptionUtils.getRootCauseMessage(failure)
                        .lines()
                        .findFirst()
                        .orElse("");
        if (problem.contains("Number of partitions scanned")) {
            return Failure.usage(
                    problem,
                    "Add --conf spark.hadoop.hive.metastore.batch.retrieve.max=N to spark-arg, with that limit as N.");
        }
        return problem.matches(".*(AccessControlException|Permission denied).*")
                ? Failure.usage(problem, "Give this user the right to alter the table and its partitions.")
                : Failure.machine(problem, "Mend that cause, or if it has passed, run the command again.");
    }
}
