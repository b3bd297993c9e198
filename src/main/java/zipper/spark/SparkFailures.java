package zipper.spark;

import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.settings.InputSettings;
import zipper.spark.catalog.Lake;

/** Tells what Spark throws apart by whether a retry can help. It goes by names, since Spark may not be there to load. */
public final class SparkFailures {
    private static final Pattern THEIRS =
            Pattern.compile("org\\.apache\\.(spark|hadoop|thrift|orc|parquet|iceberg)\\..*|io\\.delta\\..*");
    private static final Pattern DAMAGE = Pattern.compile(
            "\\.(Checksum|ParquetDecoding|FileFormat|SchemaColumnConvertNotSupported|InvalidProtocolBuffer|SerDe|Zip|BadRecord|ClassCast"
                    + "|SparkUpgrade|Spark(Arithmetic|NumberFormat|DateTime))Exception"
                    + "|not a Parquet file|Malformed ORC|Unexpected end of input stream|incorrect header check|USER_RAISED_EXCEPTION");
    private static final Pattern SETUP = Pattern.compile(
            "\\.(Analysis|ExtendedAnalysis|Parse|AccessControl|AccessDenied|Forbidden|NotAuthorized|ClassNotFound|SparkClassNotFound|SparkUnsupportedOperation)Exception"
                    + "|Permission denied|Operation not permitted|Could not parse Master URL|No FileSystem for scheme");

    /** How a function fails on its arguments. */
    private static final Pattern EXPRESSION = Pattern.compile(
            "^java\\.lang\\.RuntimeException|\\.(PatternSyntax|(Spark)?IllegalArgument|SparkRuntime|ZoneRules|DateTime(Parse)?)Exception"
                    + "|SCALAR_SUBQUERY_TOO_MANY_ROWS");

    /** Spark wraps these in the exception that it has for a wrong name. */
    private static final Pattern OUTAGE = Pattern.compile(
            "\\.(TTransport|Connect|SocketTimeout|Socket)Exception|Unable to instantiate|Could not connect");

    private static final Pattern UNKNOWN_CALL = Pattern.compile("Invalid method name: '");
    private static final Pattern PARTITION_LIMIT = Pattern.compile("Number of partitions scanned .* exceeds limit");

    /** A task's failure may reach the driver as text alone. */
    private static final Pattern MEMORY = Pattern.compile(
            "OutOfMemoryError|Not enough memory to build and broadcast|exceeding (physical )?memory limits|OOMKilled");

    private SparkFailures() {}

    /** JAVA_OPTS does not reach the JVM that spark-submit starts. */
    public static Failure driverOutOfMemory() {
        return Failure.machine(
                "Spark's driver is out of memory.", "Give it more memory in spark-arg, as in --driver-memory 4g.");
    }

    /** Null if it is none of Spark's or Hadoop's. */
    public static @Nullable Failure explain(Throwable thrown) {
        if (!THEIRS.matcher(thrown.getClass().getName()).matches()) {
            return null;
        }
        Failure ours = ExceptionUtils.throwableOfType(thrown, Failure.class);
        if (ours != null) {
            return ours;
        }
        String problem = "Spark failed: " + cause(thrown);
        Lake lake = Lake.missedIn(thrown);
        if (lake != null) {
            return lake.missingFor("the table or the input");
        }
        if (mentions(thrown, MEMORY)) {
            return Failure.machine(
                    problem,
                    "Give Spark more memory in spark-arg, as in --driver-memory 4g. A task on a cluster needs --executor-memory instead.");
        }
        if (mentions(thrown, UNKNOWN_CALL)) {
            return Failure.usage(
                    problem
                            + ". The metastore runs a different Hive release than Spark's client. From 4.0.1 on, Hive has no get_table.",
                    "Set spark.sql.hive.metastore.version and spark.sql.hive.metastore.jars in spark-arg to the metastore's release. Hive 4 needs Spark 4.");
        }
        if (mentions(thrown, PARTITION_LIMIT)) {
            return Failure.usage(
                    problem, "Spark asks for all the partitions that it reads in one call, so have that limit raised.");
        }
        if (isDamage(thrown)) {
            return Failure.unsound(
                    problem,
                    "Restore the file that cannot be read, or correct its column's type. -v shows Spark's log.");
        }
        return mentions(thrown, SETUP) && !mentions(thrown, OUTAGE)
                ? Failure.usage(problem, "Correct the table, its permissions or spark-arg. -v shows Spark's log.")
                : Failure.machine(
                        problem, "Mend that cause, or if it has passed, run the command again. -v shows Spark's log.");
    }

    static boolean isDamage(Throwable thrown) {
        return !(thrown instanceof Failure) && mentions(thrown, DAMAGE);
    }

    /** Whether SQL that the settings give may be the cause. */
    static boolean isOfSql(Throwable thrown, InputSettings input) {
        return (input.query() != null || !input.where().isEmpty())
                && ExceptionUtils.throwableOfType(thrown, Failure.class) == null
                && EXPRESSION.matcher(cause(thrown)).find()
                && !isDamage(thrown)
                && !mentions(thrown, OUTAGE);
    }

    static Failure ofInput(Throwable thrown, InputSettings input) {
        if (isOfSql(thrown, input)) {
            return Failure.usage(
                    (input.query() == null ? "input-where" : "input-query") + " failed: " + cause(thrown),
                    "Correct it. -v shows Spark's log.");
        }
        return Failure.refused(
                "Spark cannot read the input: " + cause(thrown),
                "Load it again, or correct its definition. -v shows Spark's log.");
    }

    private static boolean mentions(Throwable thrown, Pattern sign) {
        return ExceptionUtils.getThrowableList(thrown).stream()
                .anyMatch(cause -> sign.matcher(firstLine(cause)).find());
    }

    private static String cause(Throwable thrown) {
        return firstLine(ExceptionUtils.getRootCause(thrown));
    }

    private static String firstLine(Throwable thrown) {
        return thrown.toString().replaceFirst(":\\s+", ": ").lines().findFirst().orElse("");
    }
}
