package zipper.spark.catalog;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.rows.Partitions;

/** A table in a catalog, and the SQL that describes and moves it. Every name and path in that is quoted. */
public final class CatalogTable {
    private static final Pattern NAME_PART = Pattern.compile("`((?:[^`]|``)+)`|([^.]+)");
    private static final Pattern SOURCE = Pattern.compile("(?m)^[ :+-]*SubqueryAlias spark_catalog\\.(\\w+\\.\\w+)$");
    private static final String TEXT_SERDE = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";

    private static final String REDACTED = "*********(redacted)";

    private final SparkSession spark;
    private final String name;
    private final List<String> parts;
    private final List<String> partitionColumns = new ArrayList<>();
    private Map<String, String> details = Map.of();

    public CatalogTable(SparkSession spark, String name) {
        this.spark = spark;
        this.name = name;
        List<String> given = NAME_PART
                .matcher(name)
                .results()
                .map(part ->
                        part.group(1) == null ? part.group(2) : part.group(1).replace("``", "`"))
                .toList();
        // Spark takes a catalog only together with a database.
        this.parts = given.size() == 2 && isOwnCatalog(given.get(0)) ? given.subList(1, 2) : given;
        if (parts.isEmpty()) {
            throw Failure.usage(
                    Wording.quoted(name) + " is no name of a table.",
                    "Write it as database.table, or as catalog.database.table.");
        }
        if (parts.size() > 2
                && !isCatalog(parts.get(0))
                && isOwnCatalog(spark.conf().get("spark.sql.defaultCatalog"))) {
            throw Failure.usage(
                    "Spark has no catalog " + parts.get(0) + ", which " + Wording.quoted(name) + " names.",
                    "Check the name, or define the catalog in spark-arg. Iceberg needs " + Lake.ICEBERG.sparkArgs()
                            + ".");
        }
    }

    private boolean isCatalog(String first) {
        return isOwnCatalog(first)
                || !spark.conf().get("spark.sql.catalog." + first, "").isEmpty();
    }

    private static boolean isOwnCatalog(String catalog) {
        return catalog.equalsIgnoreCase("spark_catalog");
    }

    public SparkSession spark() {
        return spark;
    }

    Configuration hadoop() {
        return spark.sparkContext().hadoopConfiguration();
    }

    public String name() {
        return name;
    }

    String database() {
        return detail("Database");
    }

    public String bareName() {
        return detail("Table");
    }

    /** The name as SQL takes it. */
    public String sqlName() {
        return quoted(parts);
    }

    /** The catalog, the database and the table, also if the name leaves the first two to the session. */
    public List<String> fullName() {
        List<String> full = new ArrayList<>(parts);
        if (parts.size() == 1) {
            full.add(0, spark.catalog().currentDatabase());
        }
        if (!isCatalog(full.get(0)) || full.size() == 2) {
            full.add(0, spark.catalog().currentCatalog());
        }
        return full;
    }

    public static String quoted(List<String> parts) {
        return parts.stream().map(part -> "`" + part.replace("`", "``") + "`").collect(Collectors.joining("."));
    }

    public static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    public boolean exists() {
        return spark.catalog().tableExists(quoted(parts));
    }

    /** The rows at the table's present location; they stay the same if it is moved later. */
    public Dataset<org.apache.spark.sql.Row> rows() {
        spark.catalog().refreshTable(quoted(parts));
        return spark.table(quoted(parts));
    }

    /** Asks the catalog again. */
    public void describe() {
        partitionColumns.clear();
        details = describe("", partitionColumns);
    }

    private Map<String, String> describe(String partition, List<String> columns) {
        Map<String, String> found = new HashMap<>();
        String section = "";
        for (var line : spark.sql("DESCRIBE TABLE EXTENDED " + quoted(parts) + partition)
                .collectAsList()) {
            String label = line.getString(0);
            if (label.startsWith("# ")) {
                section = label.equals("# col_name") ? section : label;
            } else if (section.equals("# Partition Information") && !label.isEmpty()) {
                columns.add(label);
            } else if (section.equals("# Partitioning") && !label.isEmpty()) {
                // Such as dt or bucket(16, id). The second is no column, and so matches none.
                columns.add(line.getString(1));
            } else if (section.startsWith("# Detailed")) {
                found.put(label, line.getString(1));
            }
        }
        return found;
    }

    /** A line of what the catalog says; empty if it has none. */
    String detail(String label) {
        return Objects.toString(details.get(label), "");
    }

    public String location() throws IOException {
        return decode(detail("Location"));
    }

    /** Of a partition as {@link #partitions} names it. */
    String location(String partition) throws IOException {
        String[] names = partition.split("/", -1);
        String values = IntStream.range(0, names.length)
                .mapToObj(i -> quoted(List.of(partitionColumns.get(i))) + " = "
                        + literal(Partitions.value(names[i]).isEmpty() ? Partitions.NULL : Partitions.value(names[i])))
                .collect(Collectors.joining(", "));
        return decode(requireNonNull(
                describe(" PARTITION (" + values + ")", new ArrayList<>()).get("Location")));
    }

    /** Some releases of Spark show it with {@code %20} for a space and others do not, so the file system must decide. */
    private String decode(String location) throws IOException {
        Path shown = new Path(location);
        Path decoded;
        try {
            decoded = new Path(new URI(location));
        } catch (URISyntaxException notEncoded) {
            return shown.toString();
        }
        FileSystem files = shown.getFileSystem(hadoop());
        if (!decoded.equals(shown) && files.exists(decoded) == files.exists(shown)) {
            throw Failure.usage(
                    name + " may be at " + shown + " or at " + decoded + ".",
                    "Make sure that just one of these folders exists.");
        }
        return (decoded.equals(shown) || files.exists(shown) ? shown : decoded).toString();
    }

    /** Spark's own tables may leave them to the folders. */
    public boolean listsPartitions() {
        return isHive() || (lake() == null && detail("Partition Provider").equals("Catalog"));
    }

    public boolean isView() {
        return detail("Type").equals("VIEW");
    }

    /** The tables and views that a view reads, at any depth, by their names in Spark's plan of it. */
    List<CatalogTable> sources() {
        return SOURCE.matcher(rows().queryExecution().analyzed().toString())
                .results()
                .map(found -> found.group(1))
                .distinct()
                .map(source -> new CatalogTable(spark, source))
                .toList();
    }

    boolean isManaged() {
        return detail("Type").equals("MANAGED");
    }

    public List<String> partitionColumns() {
        return partitionColumns;
    }

    /** One row a partition, with a column {@code partition} such as {@code dt=2015-08-21/hour=3}. */
    public Dataset<org.apache.spark.sql.Row> partitions() {
        return spark.sql("SHOW PARTITIONS " + quoted(parts));
    }

    Map<String, String> properties() {
        Map<String, String> properties = new TreeMap<>();
        spark.sql("SHOW TBLPROPERTIES " + quoted(parts))
                .collectAsList()
                .forEach(row -> properties.put(row.getString(0), row.getString(1)));
        return properties;
    }

    /** Null unless Spark shows it as a table of such a format. */
    public @Nullable Lake lake() {
        return Lake.namedIn(detail("Provider"));
    }

    boolean isHive() {
        return detail("Provider").equalsIgnoreCase("hive");
    }

    public boolean isText() {
        return isHive() && detail("Serde Library").equals(TEXT_SERDE);
    }

    /** {@code orc} or {@code parquet}; else empty. */
    String columnarFormat() {
        String storage = detail(isHive() ? "Serde Library" : "Provider").toLowerCase(Locale.ROOT);
        return storage.contains("orc") ? "orc" : storage.contains("parquet") ? "parquet" : "";
    }

    /** Whether a property of the table or of its SerDe is set so. */
    boolean hasProperty(String pattern) {
        return (detail("Table Properties") + detail("Storage Properties"))
                .matches("(?is).*[\\[ ]" + pattern + "[,\\]].*");
    }

    /** A table property, or else one of the SerDe's, which the catalog shows as {@code [a=1, b=2]}. */
    String property(Map<String, String> properties, String key, String fallback) {
        Matcher stored = Pattern.compile("(?s)[\\[ ]" + Pattern.quote(key) + "=(.*?)(, [\\w.]+=|]$)")
                .matcher(detail("Storage Properties"));
        return requireShown(key, properties.getOrDefault(key, stored.find() ? stored.group(1) : fallback));
    }

    private String requireShown(String key, String value) {
        if (value.equals(REDACTED)) {
            throw Failure.usage(
                    "Spark hides the property " + key + " of " + name
                            + " as a secret, but zipper needs it to write the table.",
                    "Narrow spark.redaction.regex or spark.sql.redaction.options.regex in spark-arg.");
        }
        return value;
    }

    /**
     * Writes rows to a new location just as this table stores them, through an external twin. {@code readBack} sees them
     * there before the twin is dropped.
     */
    public <T> T writeLike(
            Dataset<org.apache.spark.sql.Row> rows,
            String location,
            Function<Dataset<org.apache.spark.sql.Row>, T> readBack) {
        List<String> twinParts = new ArrayList<>(parts);
        twinParts.set(parts.size() - 1, parts.get(parts.size() - 1) + "__zipper_staging");
        String twin = quoted(twinParts);
        // LIKE leaves the properties behind, a custom NULL marker among them. With purge, the drop would take the
        // files.
        Map<String, String> properties = properties();
        properties
                .keySet()
                .removeIf(key -> key.toLowerCase(Locale.ROOT).contains("purge") || key.equals("transient_lastDdlTime"));
        properties.forEach((key, value) -> {
            if (key.matches("(serialization|orc|parquet)\\..*|.*\\.delim")) {
                requireShown(key, value);
            }
        });
        properties.values().removeIf(REDACTED::equals);
        String passedOn = properties.entrySet().stream()
                .map(entry -> literal(entry.getKey()) + " = " + literal(entry.getValue()))
                .collect(Collectors.joining(", "));
        spark.sql("DROP TABLE IF EXISTS " + twin);
        // CREATE TABLE LIKE takes no catalog.
        int first = Math.max(parts.size() - 2, 0);
        spark.sql("CREATE TABLE " + quoted(twinParts.subList(first, parts.size())) + " LIKE "
                + quoted(parts.subList(first, parts.size())) + " LOCATION " + literal(location)
                + (passedOn.isEmpty() ? "" : " TBLPROPERTIES (" + passedOn + ")"));
        try {
            rows.write().insertInto(twin);
            return readBack.apply(spark.table(twin));
        } finally {
            spark.sql("DROP TABLE IF EXISTS " + twin);
        }
    }

    void moveTo(String location) {
        spark.sql("ALTER TABLE " + quoted(parts) + " SET LOCATION " + literal(location));
    }
}
