package zipper.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;
import zipper.Law;

class LawTest {
    @TempDir
    Path path;

    static IntStream seeds() {
        return IntStream.range(0, 48);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void holdsInAFileAndInAFolder(int seed) {
        boolean hive = seed % 2 == 0;
        boolean inclusive = seed / 2 % 2 == 0;
        boolean bySecond = seed >= 32;
        String partition =
                List.of("", "dt", "", bySecond ? "dt" : "link_end_date").get(seed / 4 % 4);
        Folder folder = seed % 3 == 0 ? new Folder(path).cramped() : new Folder(path);
        Consumer<String> configure = added -> folder.configure(
                Law.SETTINGS,
                "input-format = 'csv'\nnew-columns = 'add'",
                "partition-column = '" + partition + "'",
                inclusive ? "" : "end-bound = 'exclusive'",
                bySecond ? "date-format = 'yyyy-MM-dd HH:mm:ss'" : "",
                hive
                        ? "table-format = 'hive'\ntable-columns = 'a,b,v,u,link_start_date,link_end_date,status" + added
                                + "'"
                        : "");
        configure.accept("");
        Law.Subject subject = new Law.Subject() {
            @Override
            public String offer(String columns, List<List<String>> rows) {
                folder.write(
                        "in.csv",
                        columns
                                + rows.stream()
                                        .map(row -> "\n" + String.join(",", row))
                                        .collect(Collectors.joining()));
                return "--input in.csv";
            }

            @Override
            public void addColumn() {
                configure.accept(",w");
            }

            @Override
            public List<String> rows() {
                List<String> rows = new ArrayList<>();
                folder.files().forEach((name, content) -> {
                    String end = name.replaceFirst(".*=(.*)/.*", "$1");
                    if (name.startsWith("t.csv") && !name.endsWith("_SUCCESS")) {
                        assertThat(content.replace('\001', ',')
                                        .lines()
                                        .skip(hive ? 0 : 1)
                                        .map(row -> partition.equals("link_end_date")
                                                ? row.replaceFirst(",(active|expired)", "," + end + "$0")
                                                : row)
                                        .peek(rows::add)
                                        .toList())
                                .as(name)
                                .matches(part -> partition.isEmpty()
                                        || (!part.isEmpty()
                                                && part.stream()
                                                        .allMatch(row -> row.split(",", -1)[5].startsWith(end))));
                    }
                });
                return rows;
            }
        };
        Law law = new Law(folder, subject, inclusive);
        (bySecond ? law.bySecond() : law).check(seed, 30);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
    void holdsWithAllFeaturesMixed(int seed) {
        boolean bySecond = seed % 2 == 0;
        Folder folder = seed % 3 == 0 ? new Folder(path).cramped() : new Folder(path);
        folder.configure(
                MixedLaw.SETTINGS,
                bySecond ? "date-format = 'yyyy-MM-dd HH:mm:ss'" : "",
                seed / 2 % 2 == 0 ? "partition-column = 'dt'" : "",
                seed / 4 % 2 == 0
                        ? "table-format = 'hive'\ninput-format = 'csv'\ntable-columns = 'sk,id,at,v,link_start_date,link_end_date,o,vid'"
                        : "");
        new MixedLaw(folder, seed, bySecond).check(30);
    }
}
