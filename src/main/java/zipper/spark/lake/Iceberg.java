package zipper.spark.lake;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static zipper.spark.catalog.CatalogTable.literal;
import static zipper.spark.catalog.CatalogTable.quoted;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import zipper.spark.catalog.CatalogTable;

/** A change is merged into a branch. Moving main to that branch is the commit, and fails if main has moved on. */
final class Iceberg implements LakeFormat {
    private static final String BRANCH = "zipper_staging";
    private static final String MAIN = "main";

    /** Stands for the parent of a table's first snapshot. */
    private static final String NO_SNAPSHOT = "none";

    private final SparkSession spark;
    private final String table;
    private final String procedures;

    /** As an argument of a procedure. */
    private final String argument;

    /** Each branch and tag, as {@link #history} last saw them. */
    private Map<String, Row> refs = Map.of();

    Iceberg(CatalogTable described) {
        List<String> name = described.fullName();
        this.spark = described.spark();
        this.table = quoted(name);
        this.procedures = "CALL " + quoted(name.subList(0, 1)) + ".system.";
        this.argument = "table => " + literal(table);
        // Either would send zipper's reads or writes elsewhere.
        spark.conf().unset("spark.wap.branch");
        spark.conf().unset("spark.wap.id");
    }

    /** Iceberg caches a table, and would not show another writer's commit. */
    private void refresh() {
        spark.sql("REFRESH TABLE " + table);
        refs = byFirstField("SELECT name, string(snapshot_id), type FROM " + table + ".refs");
    }

    private Map<String, Row> byFirstField(String query) {
        return spark.sql(query).collectAsList().stream().collect(Collectors.toMap(row -> row.getString(0), row -> row));
    }

    private @Nullable String headOf(String branch) {
        Row ref = refs.get(branch);
        return ref == null ? null : ref.getString(1);
    }

    @Override
    public List<Commit> history() {
        refresh();
        Map<String, Row> snapshots =
                byFirstField("SELECT string(snapshot_id), string(parent_id), operation FROM " + table + ".snapshots");
        List<Commit> history = new ArrayList<>();
        String id = headOf(MAIN);
        for (Row snapshot; (snapshot = snapshots.get(id)) != null; id = snapshot.getString(1)) {
            String operation = String.valueOf(snapshot.getString(2));
            history.add(
                    new Commit(snapshot.getString(0), snapshot.getString(0), operation, operation.equals("replace")));
        }
        // A snapshot that has expired is still known as the next one's parent.
        history.add(new Commit("", requireNonNullElse(id, NO_SNAPSHOT), "expired", false));
        return history;
    }

    /** Time travel would show the columns that the snapshot had. If these rows are a later commit's, the fast-forward fails. */
    @Override
    public Dataset<Row> rows(Commit head) {
        return spark.table(table);
    }

    @Override
    public Anchor prepare(Commit head, UnaryOperator<String> merge) {
        tidy();
        // It expires by itself if no run comes to drop it.
        spark.sql("ALTER TABLE " + table + " CREATE BRANCH " + BRANCH
                + (head.version().isEmpty() ? "" : " AS OF VERSION " + head.version()) + " RETAIN 7 DAYS");
        spark.sql(merge.apply(table + ".branch_" + BRANCH));
        refresh();
        return Anchor.at(requireNonNull(headOf(BRANCH)));
    }

    @Override
    public void publish(Anchor prepared, UnaryOperator<String> merge) {
        spark.sql(procedures + "fast_forward(" + argument + ", branch => '" + MAIN + "', to => '" + BRANCH + "')");
    }

    @Override
    public void tidy() {
        spark.sql("ALTER TABLE " + table + " DROP BRANCH IF EXISTS " + BRANCH);
    }

    @Override
    public List<String> remains() {
        List<String> remains = new ArrayList<>();
        new TreeMap<>(refs).forEach((name, ref) -> {
            if (!name.equals(MAIN) && !name.equals(BRANCH)) {
                remains.add("the " + ref.getString(2).toLowerCase(Locale.ROOT) + " " + name + " (ALTER TABLE " + table
                        + " DROP " + ref.getString(2) + " " + quoted(List.of(name)) + ")");
            }
        });
        remains.add("files that are not rewritten yet (" + procedures + "rewrite_data_files(" + argument
                + ", options => map('rewrite-all', 'true')))");
        remains.add("the older snapshots (" + procedures + "expire_snapshots(" + argument
                + ", older_than => TIMESTAMP '9999-01-01', retain_last => 1))");
        return remains;
    }
}
