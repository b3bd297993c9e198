package zipper.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.spark.sql.delta.DeltaLog;
import org.junit.jupiter.api.Test;
import zipper.spark.catalog.Lake;

class DeltaTest extends LakeCases {
    DeltaTest() {
        super(Lake.DELTA);
    }

    @Override
    void compact() {
        other("OPTIMIZE " + table + "; REORG TABLE " + table + " APPLY (PURGE)");
    }

    @Override
    void vacuum() {
        other("VACUUM " + table + " RETAIN 0 HOURS");
    }

    /** As Delta does after a month: a checkpoint takes the place of the commits before it. */
    @Override
    void forgetHistory() throws IOException {
        other("ALTER TABLE " + table + " SET TBLPROPERTIES ('delta.checkpointInterval' = '1')");
        List<String> commits = folder.names().stream()
                .filter(name -> name.matches("t/_delta_log/\\d+\\.json"))
                .toList();
        for (String older : commits.subList(0, commits.size() - 1)) {
            Files.delete(path.resolve(older));
        }
        DeltaLog.clearCache();
    }

    @Test
    void anEmptyStringInAPartitionColumnIsRefused() {
        create(COLUMNS, "PARTITIONED BY (v)", false);
        feed("SELECT 1 id, '' v");
        assertThat(folder.fails(3, "merge --date", day(1))).contains("empty string in v");
    }
}
