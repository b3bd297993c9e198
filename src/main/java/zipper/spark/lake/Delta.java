package zipper.spark.lake;

import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import zipper.spark.catalog.CatalogTable;

/** Delta has no branch, so the MERGE itself is the commit. It carries a mark, by which zipper knows it for its own. */
record Delta(CatalogTable table) implements LakeFormat {
    private static final String USER_METADATA = "spark.databricks.delta.commitInfo.userMetadata";
    private static final String OURS = "zipper ";

    private static final Pattern KEEPING_ROWS = Pattern.compile(
            "OPTIMIZE|REORG|VACUUM (START|END)|ADD COLUMNS|(UN)?SET TBLPROPERTIES|(ADD|DROP) CONSTRAINT|CLUSTER BY"
                    + "|UPGRADE PROTOCOL|COMPUTE STATS");

    @Override
    public List<Commit> history() {
        return table
                .spark()
                .sql("DESCRIBE HISTORY " + table.sqlName())
                .selectExpr("version", "unix_millis(timestamp)", "operation", "userMetadata")
                .collectAsList()
                .stream()
                .sorted(Comparator.comparingLong(row -> -row.getLong(0)))
                .map(Delta::commit)
                .toList();
    }

    private static Commit commit(Row row) {
        String version = Long.toString(row.getLong(0));
        String operation = String.valueOf(row.getString(2));
        String note = String.valueOf(row.getString(3));
        // A compaction that Delta starts by itself carries the mark of the MERGE before it.
        boolean isOurs = operation.equals("MERGE") && note.startsWith(OURS);
        return new Commit(
                version,
                isOurs ? note : version + " at " + row.getLong(1),
                operation,
                KEEPING_ROWS.matcher(operation).matches());
    }

    @Override
    public Dataset<Row> rows(Commit head) {
        return table.spark().sql("SELECT * FROM " + table.sqlName() + " VERSION AS OF " + head.version());
    }

    @Override
    public Anchor prepare(Commit head, UnaryOperator<String> merge) {
        return new Anchor(head.mark(), OURS + UUID.randomUUID(), "");
    }

    @Override
    public void publish(Anchor prepared, UnaryOperator<String> merge) {
        table.spark().conf().set(USER_METADATA, prepared.own());
        try {
            table.spark().sql(merge.apply(table.sqlName()));
        } finally {
            table.spark().conf().unset(USER_METADATA);
        }
    }

    @Override
    public List<String> losingEmptyStrings() {
        return table.partitionColumns();
    }

    @Override
    public List<String> remains() {
        return List.of(
                "files that are not rewritten yet (REORG TABLE " + table.sqlName() + " APPLY (PURGE))",
                "the files of older versions (SET spark.databricks.delta.retentionDurationCheck.enabled = false; VACUUM "
                        + table.sqlName() + " RETAIN 0 HOURS)",
                "the statistics in _delta_log, until delta.logRetentionDuration has passed");
    }
}
