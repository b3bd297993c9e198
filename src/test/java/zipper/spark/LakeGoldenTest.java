package zipper.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;

/** The Iceberg and Delta tables that a release stored. Their rows have each kind of value that is hashed in its own way. */
class LakeGoldenTest extends SparkCase {
    /** Iceberg's metadata holds whole paths, so the table lies under one that every checkout has. */
    private Folder restore(String format) throws IOException {
        Path root = Path.of("/proc/self/cwd/target/golden_" + format);
        FileUtils.deleteDirectory(root.toFile());
        Folder golden = new Folder(root).copy(Path.of("src/test/resources/golden/" + format + "-format-3"));
        if (format.equals("iceberg")) {
            Files.createSymbolicLink(icebergs.resolve("golden"), root);
            table = "lake.golden.t";
        } else {
            spark.sql("CREATE TABLE " + table + " USING delta LOCATION '" + root + "/t'");
        }
        folder.configure("engine = 'spark'", "table = '" + table + "'", "input = 'feed'", "time-zone = 'UTC'");
        return golden;
    }

    private List<String> versions() {
        return briefRows().stream()
                .map(row -> row.replaceFirst("^((?:[^,]*,){3}[^,]*).*", "$1"))
                .toList();
    }

    private void feedRows(String values) {
        feed("SELECT id, v, amount, at, ratio, bytes, tags FROM VALUES " + values + " AS v(id, v), (SELECT 1.50 amount,"
                + " TIMESTAMP '2020-01-01 08:00:00.5Z' at, 0.1D ratio, X'00FF' bytes, array('x', NULL) tags)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"iceberg", "delta"})
    void aGoldenTableOpensWhole(String format) throws IOException {
        Folder golden = restore(format);
        List<String> stored = versions();
        Map<String, String> files = golden.files();
        folder.run("verify");
        assertThat(Folder.brief(folder.run("log"))).endsWith("""
                1,snapshot,3,0,0,0,0
                5,increment,0,1,0,1,3
                """);
        assertThat(golden.files()).as("a question never migrates").isEqualTo(files);

        folder.run("undo");
        assertThat(versions()).containsExactly("1,a,1,-", "2,a,1,-");
        folder.run("redo");
        assertThat(versions()).isEqualTo(stored);

        // Only its stored keys tell that the load of the 5th spoke for key 1. Key 9 is erased.
        feedRows("(1, 'late'), (9, 'back')");
        assertThat(folder.warnings("merge --amend --date", day(3))).contains("erased");
        assertThat(versions()).containsExactly("1,a,1,2", "1,a,5,-", "1,late,3,4", "2,a,1,4", "2,b,5,-");
        folder.run("verify");
    }
}
