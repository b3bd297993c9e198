package zipper.files;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TextInputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;

/** A table that is partitioned by its end date. */
class FolderTest {
    private static final String DIM = "table = 'dim'\npartition-column = 'dt'";
    private static final String HIVE = "table-format = 'hive'\ntable-columns = 'id,v,link_start_date,link_end_date'";
    private static final String CLOSED = "dim/dt=2020-01-01/part-00000.csv";
    private static final String OPEN = "dim/dt=9999-12-31/part-00000.csv";
    private static final String HEADER = Folder.HEADER;

    @TempDir
    Path path;

    private Folder folder;

    private void threeNights(String... settings) {
        folder = new Folder(path).configure(settings.length == 0 ? new String[] {DIM} : settings);
        folder.merge(1, "id,v\n1,a\n2,a\n", "--input-format csv");
        folder.merge(2, "id,v\n1,b\n", "--input-format csv");
        folder.merge(3, "id,v\n2,b\n", "--input-format csv");
    }

    @Test
    void eachRowLiesInThePartitionOfItsEndAndNothingElseIsLeft() {
        threeNights();
        Map<String, String> three = Map.of(
                "_SUCCESS",
                "",
                "dt=1/part-00000.csv",
                HEADER + "1,a,1,1\n",
                "dt=2/part-00000.csv",
                HEADER + "2,a,1,2\n",
                "dt=-/part-00000.csv",
                HEADER + "1,b,2,-\n2,b,3,-\n");
        assertThat(folder.parts("dim")).isEqualTo(three);
        assertThat(folder.run("ddl")).contains("PARTITIONED BY (`dt` STRING)", "/dim'", "MSCK REPAIR TABLE `dim`");
        folder.run("rollback --to", day(1));
        assertThat(path.resolve("dim").toFile().list()).containsExactlyInAnyOrder("_SUCCESS", "dt=9999-12-31");
        folder.run("undo");
        assertThat(folder.parts("dim")).isEqualTo(three);
        folder.merge(4, "id,v\n", "--mode snapshot --force");
        assertThat(folder.run("asof")).as("no open partition").isEqualTo("id,v\n");
        folder.run("rollback --force --to", day(0));
        assertThat(folder.parts("dim")).containsOnlyKeys("_SUCCESS");
        assertThat(folder.merge(1, "v,id\na,1\n")).contains("1 open of 1 row");
        assertThat(folder.fails(2, "asof --output dim/out.csv")).contains("would overwrite");
    }

    @Test
    void aNightAndAQuestionLeaveClosedPartsUnreadAndVerifyReadsThem() throws IOException {
        threeNights();
        for (String part : List.of(CLOSED, OPEN)) {
            FileTime time = Files.getLastModifiedTime(path.resolve(part));
            Files.setLastModifiedTime(folder.write(part, folder.read(part).replace("1,", "?;")), time);
            if (part.equals(CLOSED)) {
                folder.merge(4, "id,v\n1,c\n");
                folder.merge(3, "id,v\n2,c\n", "--amend");
                assertThat(folder.run("asof --date", day(2))).hasLineCount(3);
                folder.fails(5, "verify");
            } else {
                assertThat(folder.mergeFails(5, 5, "id,v\n")).contains("dt=9999-12-31/part-00000.csv was altered");
            }
        }
    }

    @Test
    void aCopyWorksAndWhatIsStrayMissingOrAlteredIsNamed() throws IOException {
        threeNights();
        Files.setLastModifiedTime(path.resolve(CLOSED), FileTime.fromMillis(0));
        folder.merge(4, "id,v\n1,c\n");
        Runnable sound = folder.save();
        Map.of(
                        "dim/notes.txt",
                        "notes.txt is no partition",
                        "dim/day=1/a",
                        "day=1 is no partition",
                        "dim/dt=2020-01-01/sub/a",
                        "sub is a folder",
                        "dim/dt=2020-01-01/more.csv",
                        "dt=2020-01-01/more.csv is new",
                        CLOSED,
                        "dt=2020-01-01/part-00000.csv was altered")
                .forEach((name, message) -> {
                    folder.write(name, HEADER + "9,z,2020-01-01,2020-01-01\n");
                    assertThat(folder.mergeFails(5, 5, "id,v\n")).contains(message);
                    sound.run();
                });
        Files.delete(path.resolve(CLOSED));
        assertThat(folder.fails(5, "verify")).contains("dt=2020-01-01/part-00000.csv is missing");
    }

    @Test
    void aFolderThatOthersWroteIsAdoptedAndItsFaultsMended() {
        folder = new Folder(path).cramped().configure(DIM);
        folder.write("dim/dt=9999-12-31/a", HEADER + "1,a,2020-01-01,2020-01-01\n1,b,2020-01-02,9999-12-31");
        folder.write("dim/dt=9999-12-31/.a.crc", "Hadoop's");
        folder.write("dim/dt=9999-12-31/b", HEADER + "2,b,2020-01-03,9999-12-31\n");
        folder.write("dim/dt=9999-12-31/empty", "");
        folder.write("dim/dt=someday/a", HEADER + "3,a,2020-01-01,2020-01-01\n");
        folder.write("dim/dt=2020-01-02/000000_0", "v,id,link_start_date,link_end_date\na,2,2020-01-01,2020-01-02\n");
        assertThat(folder.fails(5, "verify")).contains("dt=2020-01-02/000000_0 has the columns v, id");
        folder.write("dim/dt=2020-01-02/000000_0", HEADER + "2,a,2020-01-01,2020-01-02\n");
        assertThat(folder.attempt("verify").out())
                .contains("wrong partition,id=1,2,", "dt=9999-12-31/a: ", "wrong partition,id=3");
        folder.run("repair");
        assertThat(folder.parts("dim"))
                .isEqualTo(Map.of(
                        "_SUCCESS",
                        "",
                        "dt=1/part-00000.csv",
                        HEADER + "1,a,1,1\n3,a,1,1\n",
                        "dt=2/000000_0",
                        HEADER + "2,a,1,2\n",
                        "dt=-/part-00000.csv",
                        HEADER + "1,b,2,-\n2,b,3,-\n"));
        folder.run("undo");
        assertThat(folder.parts("dim"))
                .containsKeys("dt=-/a", "dt=-/b", "dt=someday/a")
                .doesNotContainKey("dt=-/part-00000.csv");
    }

    @Test
    void thePartitionMayBeTheEndWhoseNamesAreEscaped() {
        threeNights(
                "table = 'dim'", "partition-column = 'link_end_date'", "open-end = ''", "date-format = 'yyyy/MM/dd'");
        assertThat(folder.parts("dim"))
                .containsEntry("link_end_date=2020%2F01%2F01/part-00000.csv", "id,v,link_start_date\n1,a,2020/01/01\n")
                .containsKey("link_end_date=__HIVE_DEFAULT_PARTITION__/part-00000.csv");
        String history = HEADER + "1,a,2020/01/01,2020/01/01\n1,b,2020/01/02,\n";
        assertThat(folder.run("history 1")).isEqualTo(history);
        assertThat(folder.run("ddl")).containsOnlyOnce("link_end_date");
        assertThat(folder.warnings("init --source dim --table t.csv --partition-column="))
                .isEmpty();
        assertThat(folder.run("history 1 --table t.csv --partition-column=")).isEqualTo(history);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", HIVE})
    void aTableMovesBetweenTheLayoutsWithItsLoads(String format) {
        threeNights(format);
        folder.merge(5, "id,v\n1,b\n", "--input-format csv");
        String log = folder.run("log");
        assertThat(folder.configure(format, "table = 'dim'", "partition-column = 'link_end_date'")
                        .warnings("init --source t.csv"))
                .isEmpty();
        assertThat(folder.configure(format, "table = 'back'").warnings("init --source dim"))
                .isEmpty();
        assertThat(folder.run("log")).isEqualTo(log);
        folder.merge(4, "id,v\n1,late\n", "--amend --input-format csv");
        assertThat(Folder.brief(folder.run("history 1"))).endsWith("1,late,4,4\n1,b,5,-\n");
        folder.run("verify");
        assertThat(folder.warnings("init --source back --table other --key id,v"))
                .contains("another key", "inferred");
        folder.write("back", folder.read("back").replace("late", "LATE"));
        assertThat(folder.warnings("init --source back --table third")).contains("does not match its ledger");
    }

    @Test
    void aDryRunOfManyNightsReportsTheSame() {
        folder = new Folder(path).copy(Path.of("samples/partitioned"));
        Map<String, String> files = folder.files();
        String report = folder.run("backfill --dry-run");
        assertThat(folder.files()).isEqualTo(files);
        assertThat(folder.run("backfill")).isEqualTo(report).hasLineCount(3);
    }

    @Test
    void hadoopAndHiveReadTheSameRows() throws IOException, SerDeException {
        threeNights(DIM, HIVE);
        JobConf job = new JobConf();
        FileInputFormat.setInputPaths(job, path + "/dim/dt=*");
        TextInputFormat format = new TextInputFormat();
        format.configure(job);
        AbstractSerDe serDe = HiveTextTest.serDe(new LazySimpleSerDe(), 4, Map.of());
        List<String> rows = new ArrayList<>();
        for (InputSplit split : format.getSplits(job, 1)) {
            try (var reader = format.getRecordReader(split, job, Reporter.NULL)) {
                for (Text line = new Text(); reader.next(new LongWritable(), line); ) {
                    List<Object> fields = ((StructObjectInspector) serDe.getObjectInspector())
                            .getStructFieldsDataAsList(serDe.deserialize(line));
                    rows.add(fields.stream().map(String::valueOf).collect(Collectors.joining(",")));
                    assertThat(split.toString()).contains("dt=" + fields.get(3));
                }
            }
        }
        assertThat(rows)
                .hasSize(4)
                .containsExactlyInAnyOrderElementsOf(
                        folder.run("history").lines().skip(1).toList());
    }

    @Test
    void atEveryStepOfANightZipperSeesOneTableAndOthersMissNoVersion() {
        threeNights();
        Folder other = new Folder(path);
        Set<Long> sizes = new LinkedHashSet<>();
        Set<String> whole = new LinkedHashSet<>();
        folder.watcher = (operation, name) -> {
            other.run("verify");
            sizes.add(other.run("history").lines().count());
            NavigableMap<String, String> parts = other.parts("dim");
            assertThat(String.join("", parts.values())).contains("1,a,1,", "1,b,2,", "2,a,1,", "2,b,3,");
            if (parts.containsKey("_SUCCESS")) {
                whole.add(parts.toString());
            }
        };
        folder.merge(4, "id,v\n1,c\n");
        assertThat(sizes).containsExactly(5L, 6L);
        assertThat(whole).hasSize(2);
    }

    @Test
    void aReaderBesideAWriterGetsTheOldTableOrTheNew() throws Exception {
        threeNights();
        Set<String> states =
                Set.of(folder.run("history"), folder.run("rollback -q --to", day(1)) + folder.run("history"));
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() ->
                IntStream.range(0, 60).forEach(i -> folder.run(i % 2 == 0 ? "undo" : "redo")));
        do {
            assertThat(new Folder(path).run("history")).isIn(states);
        } while (!writer.isDone());
        writer.get();
    }

    @Test
    void aQuestionRefusesAPartThatWasAlteredOrMoved() {
        folder = new Folder(path).configure(DIM);
        folder.merge(1, "id,v\n1,a\n");
        folder.merge(2, "id,v\n1,b\n");
        Runnable restore = folder.save();

        folder.write(CLOSED, folder.read(CLOSED));
        assertThat(folder.warnings("asof --date 2020-01-01")).isEmpty();
        folder.write(CLOSED, folder.read(CLOSED).replace(",a,", ",X,"));
        assertThat(folder.fails(5, "asof --date 2020-01-01 --output out.csv")).containsOnlyOnce("changed outside");

        restore.run();
        assertThat(folder.path
                        .resolve("dim/dt=2020-01-01")
                        .toFile()
                        .renameTo(folder.path.resolve("dim/dt=2019-01-01").toFile()))
                .isTrue();
        assertThat(folder.fails(5, "asof --date 2020-01-01 --output out.csv")).containsOnlyOnce("changed outside");
        folder.fails(5, "status");
    }

    @Test
    void aPartitionColumnThatReadersWouldSkipIsRefused() {
        folder = new Folder(path).configure();
        assertThat(folder.mergeFails(2, 1, "id,v\n1,a\n", "--table dim --partition-column _dt"))
                .contains("skip");
    }
}
