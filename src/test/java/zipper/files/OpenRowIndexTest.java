package zipper.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import zipper.Folder;
import zipper.history.Row;
import zipper.rows.FoldedHash;

class OpenRowIndexTest {
    private static final String UNINDEXED = "every row is read";
    private static final String NIGHT = "id,v\n3,c\n5,v5\n40,new\n";

    @TempDir
    Path path;

    private Folder folder;

    @BeforeEach
    void loadTwoNights() {
        folder = new Folder(path).cramped().configure();
        folder.merge(
                1,
                IntStream.range(0, 30)
                        .mapToObj(id -> id + ",v" + id + "\n")
                        .collect(Collectors.joining("", "id,v\n", "")));
        folder.merge(2, "id,v\n3,b\n29,b\n");
    }

    static List<Path> indexes(Folder folder) {
        return folder.names().stream()
                .filter(name -> name.contains("/index-"))
                .map(folder.path::resolve)
                .toList();
    }

    @Test
    void aNightUsesTheIndexThatTheCommandBeforeItLeft() {
        assertThat(folder.mergeWarnings(3, NIGHT, "-v")).doesNotContain(UNINDEXED);
        folder.run("revert --date", day(2));
        assertThat(folder.mergeWarnings(4, "id,v\n7,d\n", "-v")).doesNotContain(UNINDEXED);
        folder.run("undo");
        assertThat(folder.mergeWarnings(4, "id,v\n8,d\n", "-v")).doesNotContain(UNINDEXED);
        assertThat(indexes(folder)).as("of the table, and of what undo gives").hasSize(2);
        folder.run("verify");
    }

    @Test
    void aLostOrStaleOrDamagedIndexOnlyCostsTime() throws IOException {
        Runnable start = folder.save();
        Path index = folder.path.resolve(".t.csv.zipper").resolve(liveIndex());
        byte[] whole = Files.readAllBytes(index);
        List<byte[]> wrong = new ArrayList<>(List.of(new byte[0], Arrays.copyOf(whole, whole.length - 8)));
        for (Path other : indexes(folder)) {
            if (!other.equals(index)) {
                wrong.add(Files.readAllBytes(other));
            }
        }
        for (int i = 0; i < whole.length; i += 7) {
            byte[] flipped = whole.clone();
            flipped[i] ^= 0x10;
            wrong.add(flipped);
        }
        wrong.add(null);
        String report = folder.merge(3, NIGHT);
        String table = folder.table();

        for (byte[] stored : wrong) {
            start.run();
            Files.delete(index);
            if (stored != null) {
                Files.write(index, stored);
            }
            Folder.Result result = folder.attempt(folder.mergeOf(3, NIGHT.getBytes(UTF_8), "-v"));
            assertThat(result.err()).contains(UNINDEXED);
            assertThat(result.out()).isEqualTo(report);
            assertThat(folder.table()).isEqualTo(table);
            assertThat(folder.mergeWarnings(4, "id,v\n4,d\n", "-v")).doesNotContain(UNINDEXED);
        }
    }

    private String liveIndex() {
        return indexes(folder).stream()
                .map(index -> index.getFileName().toString())
                .filter(name -> name.contains("-" + folder.table().length() + "-"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void anIndexForAnotherKeyIsNotUsed() throws IOException {
        folder.run("rollback --to", day(1));
        String name = ".t.csv.zipper/" + liveIndex();
        byte[] byId = Files.readAllBytes(path.resolve(name));
        FileUtils.deleteDirectory(path.resolve(".t.csv.zipper").toFile());
        folder.configure("key = ['v']").run("repair");
        folder.write(name, byId);

        assertThat(folder.merge(2, "id,v\n99,v7\n")).contains("1 changed");
    }

    @Test
    void rowsThatAnotherProgramMovedAreNoticed() {
        // The size stays, and every row between the two starts elsewhere.
        String moved = folder.table().replace("\n1,v1,", "\n1,v100,").replace("\n20,v20,", "\n20,v,");
        folder.write("t.csv", moved);

        assertThat(folder.mergeFails(5, 3, NIGHT)).contains("changed outside zipper");
        assertThat(folder.table()).isEqualTo(moved);
    }

    @Test
    void eraseDropsEveryIndexThatKnewTheKey() {
        List<Path> before = indexes(folder);
        folder.run("erase 3 --force");
        assertThat(indexes(folder)).hasSize(1).doesNotContainAnyElementsOf(before);
    }

    /** If this fails, raise the version in OpenRowIndex, or stored indexes would hide keys. */
    @Test
    void theHashesThatAnIndexStoresStayTheSame() {
        assertThat(Stream.of(new Row("007"), new Row(" Ab ", null), new Row("键-0.0"), new Row("Élan-and-nine-more"))
                        .map(key -> FoldedHash.shortened(FoldedHash.of(key))))
                .containsExactly(-2001054946, 1770876065, -1781527216, 1404493594);
    }
}
