package zipper.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import zipper.Folder;
import zipper.ledger.LedgerFormat;

/** The tables that releases stored. */
class SparkGoldenTest extends SparkCase {
    /** Git keeps no times, so they are listed beside the table. */
    private static void setTimes(Folder golden) throws IOException {
        for (String line : golden.read("times.txt").lines().toList()) {
            String[] timeAndFile = line.split(" ", 2);
            Files.setLastModifiedTime(
                    golden.path.resolve(timeAndFile[1]), FileTime.fromMillis(Long.parseLong(timeAndFile[0])));
        }
    }

    /** A ledger on Spark holds its table's whole path, so the goldens lie under one that every checkout has. */
    @ParameterizedTest
    @MethodSource("zipper.ledger.GoldenLedgerTest#versions")
    void aGoldenLedgerOpensWhole(int version) throws IOException {
        Path root = Path.of("/proc/self/cwd/target/golden");
        FileUtils.deleteDirectory(root.toFile());
        Folder golden = new Folder(root).copy(Path.of("src/test/resources/golden/spark-format-" + version));
        setTimes(golden);
        String live = Stream.of(root.resolve("t.zipper").toFile().list())
                .filter(name -> name.startsWith("generation-3-"))
                .findAny()
                .orElseThrow();
        create("(id STRING, v STRING, " + DATES + ") STORED AS TEXTFILE LOCATION '" + root + "/t.zipper/" + live + "'");
        Map<String, String> files = golden.files();
        folder.run("verify");
        assertThat(Folder.brief(folder.run("log")))
                .endsWith(
                        "\n1,inferred,2,0,0,0,0\n2,snapshot,1,0,1,1,0\n5,increment,0,0,0,1,2\n6,increment,0,1,0,0,0\n");
        assertThat(golden.files()).as("a question never migrates").isEqualTo(files);
        assertThat(folder.run("undo")).contains("the last load is 2020-01-05");
        assertThat(location().resolve("_zipper")).doesNotExist();
        assertThat(golden.read("t.zipper/ledger-4.json")).startsWith("{\"format\":" + LedgerFormat.VERSION);
        folder.run("redo");
        feed("SELECT '1' id, 'late' v");
        folder.run("merge --amend --date", day(3));
        assertThat(briefRows())
                .containsExactlyInAnyOrder("1,a,1,2", "1,late,3,4", "1,a,5,-", "2,b,1,1", "東,c,2,5", "東,d,6,-");
    }

    /** It has an erased key, ids, a zone and a journal. The catalog is no file, so its partitions are listed too. */
    private void restore(int version) throws IOException {
        setTimes(folder.copy(Path.of("src/test/resources/golden/spark-format-" + version + "-partitions")));
        create(
                "(id STRING, v STRING, " + DATES + ", vid STRING) STORED AS TEXTFILE PARTITIONED BY (dt STRING)"
                        + " LOCATION '" + path.resolve("t") + "'",
                "partition-column = 'dt'",
                "id-column = 'vid'",
                "time-zone = 'Asia/Shanghai'");
        for (String place : folder.read("partitions.txt").lines().toList()) {
            spark.sql("ALTER TABLE " + table + " ADD PARTITION (dt = '" + place.replaceFirst(".*=", "")
                    + "') LOCATION '" + path.resolve(place) + "'");
        }
    }

    private List<String> versions() {
        return briefRows().stream()
                .map(row -> row.replaceFirst("(,[^,]*){2}$", ""))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("zipper.ledger.GoldenLedgerTest#laterVersions")
    void aGoldenTableOpensWhole(int version) throws IOException {
        restore(version);
        List<String> stored = rows();
        Map<String, String> files = folder.files();
        folder.run("verify");
        assertThat(Folder.brief(folder.run("log"))).endsWith("""
                2019-12-31,inferred,0,0,1,0,0
                1,snapshot,4,0,0,0,0
                2,increment,0,2,0,0,0
                5,increment,0,1,0,1,2
                6,increment,0,1,0,0,0
                """);
        assertThat(Folder.brief(folder.run("log --changes")).lines().skip(1))
                .map(line -> line.replaceAll("^[^,]*,|,[^,]*$", ""))
                .containsExactly(
                        "etl,merge,1,feed", "etl,merge,2,feed", "etl,merge,5,feed", "etl,erase,,", "etl,merge,6,feed");
        assertThat(folder.fails(2, "verify --time-zone UTC")).contains("Asia/Shanghai");
        assertThat(folder.files()).as("a question never migrates").isEqualTo(files);

        assertThat(folder.run("undo")).contains("the last load is 2020-01-05");
        assertThat(versions()).contains("東,c,1,-").hasSize(5);
        folder.run("redo");
        assertThat(rows()).isEqualTo(stored);

        // Only its stored keys tell that the load of the 5th spoke for key 1, and not for key 2.
        feed("SELECT * FROM VALUES ('1', 'late'), ('2', 'late') AS v(id, v)");
        folder.run("merge --amend --date", day(3));
        feed("SELECT * FROM VALUES ('gone', 'back'), ('3', 'new') AS v(id, v)");
        assertThat(folder.warnings("merge --date", day(7))).contains("erased");
        assertThat(versions())
                .containsExactlyInAnyOrder(
                        "0,old,2019-12-30,2019-12-30",
                        "1,a,1,2",
                        "1,late,3,4",
                        "1,a,5,-",
                        "2,b,1,1",
                        "2,b2,2,2",
                        "2,late,3,-",
                        "3,new,7,-",
                        "東,c,1,5",
                        "東,d,6,-");
        assertThat(spark.table(table)
                        .where("vid <> md5(concat_ws(chr(31), id, link_start_date))")
                        .collectAsList())
                .extracting(row -> row.getString(4))
                .containsExactly("kept");
        folder.run("verify");
    }
}
