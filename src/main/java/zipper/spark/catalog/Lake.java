package zipper.spark.catalog;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;

/** The formats whose tables zipper changes in place, and what Spark needs for each. It uses no class of Spark's. */
public enum Lake {
    ICEBERG(
            "an Iceberg",
            "org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.10.1",
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
            "NAME=org.apache.iceberg.spark.SparkCatalog, with that catalog's options"),
    DELTA(
            "a Delta",
            "io.delta:delta-spark_2.12:3.3.2",
            "io.delta.sql.DeltaSparkSessionExtension",
            "spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog");

    private static final Pattern MISSING =
            Pattern.compile("(ClassNotFoundException|\\[DATA_SOURCE_NOT_FOUND|\\[DELTA_CONFIGURE_SPARK_SESSION).*");

    final String extension;
    private final String kind;
    private final String library;
    private final String catalog;

    Lake(String kind, String library, String extension, String catalog) {
        this.kind = kind;
        this.library = library;
        this.extension = extension;
        this.catalog = catalog;
    }

    /** The format for whose library or settings Spark has failed; null if it failed for anything else. */
    public static @Nullable Lake missedIn(Throwable thrown) {
        Matcher missing =
                MISSING.matcher(ExceptionUtils.getThrowableList(thrown).toString());
        return missing.find() ? namedIn(missing.group()) : null;
    }

    /** The format that a provider, a class or a message names; null if it names neither. */
    static @Nullable Lake namedIn(String text) {
        return text.matches("(?is).*iceberg.*")
                ? ICEBERG
                : text.matches("(?is).*(\\bdelta\\b|_delta_log|\\[DELTA_).*") ? DELTA : null;
    }

    /** For a table, or a description of one, that Spark is not set up for. */
    public Failure missingFor(String table) {
        return Failure.usage(
                table + " is " + kind + " table, but Spark lacks the library, the extension or the catalog for it.",
                "Add what is missing to spark-arg: " + sparkArgs() + ". Spark 4 needs the library's build for it.");
    }

    String sparkArgs() {
        return "--packages " + library + " --conf spark.sql.extensions=" + extension + " --conf spark.sql.catalog."
                + catalog;
    }
}
