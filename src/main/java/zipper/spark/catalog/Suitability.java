package zipper.spark.catalog;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.rows.Partitions;
import zipper.schema.Names;

/** Refuses the tables and inputs that Spark would misread, or that zipper cannot commit to. */
public record Suitability(CatalogTable table) {
    private static final Pattern OTHER_FORMAT = Pattern.compile("(?i)hudi|hoodie|(paimon)");

    /** For the table that is kept. It describes it, too. */
    public void requireKeepable(@Nullable String partitionColumn) throws IOException {
        try {
            if (!table.exists()) {
                throw Failure.unsound(
                        "the catalog has no table " + table.name() + ".",
                        "Check the name, or create the table yourself. On Spark, zipper never creates one.");
            }
            table.describe();
        } catch (Failure ours) {
            throw ours;
        } catch (Exception failure) {
            // Without that format's library, Spark cannot even describe it.
            Lake missed = Lake.missedIn(failure);
            if (missed != null) {
                throw missed.missingFor(table.name());
            }
            refuseOtherFormat(ExceptionUtils.getRootCauseMessage(failure).replace(table.name(), ""));
            throw failure;
        }
        Lake lake = table.lake();
        if (lake != null) {
            requireLakeKeepable(lake, partitionColumn);
            return;
        }
        refuseOtherFormat(storage());
        refuseUnreadLake(storage());
        if (!(table.isText() || !table.columnarFormat().isEmpty())
                || !table.detail("Num Buckets").isEmpty()
                || table.hasProperty("transactional=true")) {
            throw Failure.usage(
                    table.name() + " is not a plain table of Hive text, ORC or Parquet.",
                    "Copy it into one that has no buckets or transactions.");
        }
        Path location = new Path(table.location());
        for (String mark : List.of("_delta_log", ".hoodie")) {
            if (location.getFileSystem(table.hadoop()).exists(new Path(location, mark))) {
                refuseOtherFormat(mark);
                refuseUnreadLake(mark);
            }
        }
        requirePartitioning(partitionColumn);
        requireWholeFiles();
        requireFolder(location);
    }

    private String storage() {
        return Stream.of("Provider", "InputFormat", "Serde Library")
                        .map(table::detail)
                        .collect(Collectors.joining(" "))
                + (table.hasProperty("table_type=iceberg") ? " iceberg" : "");
    }

    private void requireLakeKeepable(Lake lake, @Nullable String partitionColumn) throws IOException {
        if (!table.spark().conf().get("spark.sql.extensions", "").contains(lake.extension)) {
            throw lake.missingFor(table.name());
        }
        if (partitionColumn != null) {
            throw Failure.usage(
                    "partition-column is set, but " + table.name() + " keeps its partitions itself.",
                    "Remove this setting. An Iceberg or Delta table may be partitioned in any way.");
        }
        String obstacle = table.detail("Location").isEmpty() ? "the catalog shows no location" : obstacleToPath();
        if (obstacle != null) {
            throw Failure.usage(
                    "zipper keeps its ledger in the folder of " + table.name() + ", but cannot reach that folder: "
                            + obstacle + ".",
                    "Give Spark the file system and the credentials for that path in spark-arg. If the catalog forbids access by path, keep the table in another.");
        }
    }

    private @Nullable String obstacleToPath() throws IOException {
        try {
            Path location = new Path(table.location());
            location.getFileSystem(table.hadoop()).exists(new Path(location, CatalogFolder.INNER));
            return null;
        } catch (UnsupportedFileSystemException
                | AccessControlException
                | AccessDeniedException
                | SecurityException denied) {
            return denied.getMessage();
        }
    }

    /** Renaming a managed table of its own, Spark points it at the new name's folder, and leaves zipper's behind. */
    private void requireFolder(Path location) throws IOException {
        if (table.isManaged()
                && !table.isHive()
                && table.partitionColumns().isEmpty()
                && !location.getName().startsWith(CatalogFolder.GENERATION)
                && !location.getFileSystem(table.hadoop()).exists(location)) {
            throw Failure.unsound(
                    "the catalog has " + table.name() + " at " + location + ", but there is no such folder.",
                    "If it was renamed, its rows are in the .zipper folder of its old name. Use SET LOCATION to point the table at the subfolder there that it last used. If it is new, create the folder.");
        }
    }

    /** Hive's discovery skips folders that start with an underscore, and so takes zipper's partitions for lost. */
    public void requireNoDiscovery() {
        if (!table.partitionColumns().isEmpty() && table.hasProperty("discover\\.partitions=true")) {
            throw Failure.usage(
                    table.name()
                            + " has the property discover.partitions, under which Hive drops the partitions that zipper writes, and may delete their files.",
                    "Run ALTER TABLE " + table.name()
                            + " SET TBLPROPERTIES ('discover.partitions' = 'false'). If some were dropped already, `zipper repair` then adds them back.");
        }
    }

    private void refuseOtherFormat(String evidence) {
        Matcher found = OTHER_FORMAT.matcher(evidence);
        if (found.find()) {
            throw Failure.usage(
                    table.name() + " is a " + (found.group(1) == null ? "Hudi" : "Paimon")
                            + " table, whose commits zipper does not write.",
                    "Keep the history in an Iceberg or Delta table, or in a plain table of Hive text, ORC or Parquet.");
        }
    }

    /** For a table that Spark does not show as one of a lake. It would read all its files, or none. */
    private void refuseUnreadLake(String evidence) {
        Lake lake = Lake.namedIn(evidence);
        if (lake != null) {
            throw lake.missingFor(table.name());
        }
    }

    private void requirePartitioning(@Nullable String wanted) {
        List<String> columns = table.partitionColumns();
        if (columns.size() != (wanted == null ? 0 : 1)
                || (wanted != null && !wanted.equalsIgnoreCase(columns.get(0)))) {
            throw Failure.usage(
                    table.name()
                            + (columns.isEmpty() ? " has no partitions" : " is partitioned by " + Wording.list(columns))
                            + (wanted == null
                                    ? ", and partition-column is not set."
                                    : ", but partition-column is " + wanted + "."),
                    "zipper keeps a table that has no partitions, or one partition for each end date. Set partition-column only for the second kind, and name its one partition column.");
        }
        if (wanted != null && !table.listsPartitions()) {
            throw Failure.usage(
                    "the catalog does not list the partitions of " + table.name() + ".",
                    "Run MSCK REPAIR TABLE on it.");
        }
    }

    private void requireWholeFiles() {
        if (table.hasProperty("skip\\.(header|footer)\\.line\\.count=[1-9]\\d*")) {
            throw Failure.usage(
                    table.name() + " has header or footer lines, which Spark reads as rows.",
                    "Copy it into a table that has none.");
        }
        if (table.hasProperty("ignore(Corrupt|Missing)Files=true")) {
            throw Failure.usage(
                    table.name()
                            + " has the option ignoreCorruptFiles or ignoreMissingFiles, which drops rows without a warning.",
                    "Declare it without that option.");
        }
    }

    /** For an input that was described, and those of its partitions that may be read. */
    public void requireReadable(List<String> partitions) throws IOException {
        if (!table.isView()) {
            requireTableReadable(partitions);
            return;
        }
        for (CatalogTable source : table.sources()) {
            source.describe();
            if (!source.isView()) {
                // Which partitions the view picks is unknown.
                new Suitability(source).requireTableReadable(List.of());
            }
        }
    }

    private void requireTableReadable(List<String> partitions) throws IOException {
        if (table.lake() != null) {
            return;
        }
        refuseUnreadLake(storage());
        requireWholeFiles();
        if (table.hasProperty("transactional=true") && table.isHive()) {
            throw Failure.usage(
                    table.name() + " is transactional, and Spark may read it as empty or miss its changes.",
                    "Have Hive copy the day's rows into a plain table.");
        }
        boolean isPlain = !table.columnarFormat().isEmpty()
                || table.isText()
                || table.detail("Provider").matches("(?i)csv|json|text|avro");
        // The location of a table of Spark's own may be a pattern.
        if (!isPlain
                || table.detail("InputFormat").contains("hudi")
                || table.detail("Location").matches(".*[*?{\\[].*")) {
            return;
        }
        List<String> folders =
                new ArrayList<>(table.partitionColumns().isEmpty() ? List.of(table.location()) : List.of());
        for (String partition : partitions) {
            folders.add(table.location(partition));
        }
        for (String folder : folders) {
            requireFlat(new Path(folder));
        }
        if (table.hasProperty("parquet\\.column\\.index\\.access=true")) {
            requireFilesByName(folders);
        }
    }

    private void requireFlat(Path folder) throws IOException {
        FileSystem files = folder.getFileSystem(table.hadoop());
        if (!files.exists(folder)) {
            throw Failure.noInput("the catalog lists " + table.name() + " at " + folder + ", but that folder is gone.");
        }
        String conversion = "spark.sql.hive.convertMetastore" + StringUtils.capitalize(table.columnarFormat());
        boolean recurses = table.isHive()
                ? (table.isText() || table.spark().conf().get(conversion).equalsIgnoreCase("false"))
                : table.hasProperty("recursiveFileLookup=true");
        for (FileStatus inner : recurses ? new FileStatus[0] : files.listStatus(folder)) {
            if (inner.isDirectory() && !Partitions.isHidden(inner.getPath().getName())) {
                throw Failure.refused(
                        table.name() + " has the subfolder " + inner.getPath() + ", whose rows Spark would not read.",
                        table.isHive()
                                ? "Add --conf " + conversion + "=false to spark-arg."
                                : "Declare the table with the option recursiveFileLookup, or with its partitions.");
            }
        }
    }

    /** Hive can read a column that was renamed by its position. Spark goes by name, and would take it for NULL. */
    public void requireFilesByName(List<String> folders) {
        if (table.columnarFormat().isEmpty() || folders.isEmpty()) {
            return;
        }
        List<String> stored;
        try {
            stored = List.of(table.spark()
                    .read()
                    .option("mergeSchema", true)
                    .option("recursiveFileLookup", true)
                    .format(table.columnarFormat())
                    .load(folders.toArray(String[]::new))
                    .columns());
        } catch (Exception noFilesOrDamage) {
            Log.detail("the files' columns are unknown: " + noFilesOrDamage.getMessage());
            return;
        }
        List<String> declared = List.of(table.rows().columns());
        List<String> unknown = stored.stream()
                .filter(name -> !name.matches("_col\\d+") && !new Names(declared).has(name))
                .toList();
        boolean lacksOne = declared.stream()
                .anyMatch(name -> !table.partitionColumns().contains(name) && !new Names(stored).has(name));
        if (!unknown.isEmpty() && (lacksOne || table.hasProperty("parquet\\.column\\.index\\.access=true"))) {
            throw Failure.usage(
                    "the files of " + table.name() + " have " + Wording.list(unknown)
                            + ", which the table does not have. If that column was renamed, Spark reads it as NULL.",
                    "Give the column its old name, or have Hive rewrite the table with INSERT OVERWRITE.");
        }
    }
}
