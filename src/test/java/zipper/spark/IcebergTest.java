package zipper.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.spark.actions.SparkActions;
import org.junit.jupiter.api.Test;
import zipper.spark.catalog.Lake;

class IcebergTest extends LakeCases {
    IcebergTest() {
        super(Lake.ICEBERG);
    }

    private void call(String procedure, String arguments) {
        other("CALL lake.system." + procedure + "(table => '" + table + "', " + arguments + ")");
    }

    @Override
    void compact() {
        call("rewrite_data_files", "options => map('rewrite-all', 'true')");
    }

    @Override
    void vacuum() {
        call("expire_snapshots", "older_than => TIMESTAMP '9999-01-01'");
        // The procedure refuses to look at files that are younger than a day.
        SparkActions.get(spark)
                .deleteOrphanFiles(new HadoopTables().load(icebergs.resolve(table.split("\\.", -1)[1]) + "/t"))
                .olderThan(Long.MAX_VALUE / 1000)
                .execute();
    }

    @Override
    void forgetHistory() {
        compact();
        compact();
        call("expire_snapshots", "older_than => TIMESTAMP '9999-01-01'");
    }

    @Test
    void eraseNamesOtherBranchesAndTags() {
        loadFirstNight(false);
        other("ALTER TABLE " + table + " CREATE BRANCH audit; ALTER TABLE " + table + " CREATE TAG january");
        assertThat(folder.warnings("erase 1 --force")).contains("DROP BRANCH `audit`", "DROP TAG `january`");
    }

    @Test
    void aDroppedColumnIsAnOutsideChangeThoughNoSnapshotShowsIt() {
        loadFirstNight(false);
        other("ALTER TABLE " + table + " DROP COLUMN v; ALTER TABLE " + table + " ADD COLUMN v STRING");
        folder.fails(5, "merge --date", day(2));
    }

    @Test
    void aCatalogThatGivesNoAccessByPathHasNoPlaceForTheLedger() throws IOException {
        create(COLUMNS, "", false);
        Path metadata = path.resolve("t/metadata/v1.metadata.json");
        damage(metadata, json -> json.replaceFirst("\"location\":\"[^\"]*", "\"location\":\"vended://bucket/t"));
        assertThat(folder.fails(2, "verify")).contains("cannot reach that folder", "vended");
    }

    @Test
    void anUnknownCatalogIsRefusedWithWhatToAdd() {
        folder.configure("engine = 'spark'", "table = 'prod.db.t'");
        assertThat(folder.fails(2, "verify")).contains("no catalog prod", "spark-arg", "iceberg-spark-runtime");
    }
}
