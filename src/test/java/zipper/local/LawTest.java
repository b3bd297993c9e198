package zipper.local;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import zipper.Folder;
import zipper.Law;

class LawTest {
    @TempDir
    Path path;

    static IntStream seeds() {
        return IntStream.range(0, 24);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void holdsThroughFiles(int seed) {
        boolean hive = seed % 2 == 0;
        boolean inclusive = seed / 2 % 2 == 0;
        Folder folder = new Folder(path)
                .configure(
                        Law.SETTINGS,
                        "input-format = 'csv'",
                        inclusive ? "" : "end-bound = 'exclusive'",
                        hive
                                ? "table-format = 'hive'\ntable-columns = 'a,b,v,link_start_date,link_end_date,status'"
                                : "");
        Law.check(
                seed % 3 == 0 ? folder.cramped() : folder,
                new Law.Subject() {
                    @Override
                    public String offer(List<List<String>> rows) {
                        folder.write(
                                "in.csv",
                                "a,b,v,op\n"
                                        + rows.stream()
                                                .map(row -> String.join(",", row) + "\n")
                                                .collect(Collectors.joining()));
                        return "--input in.csv";
                    }

                    @Override
                    public List<String> rows() {
                        return folder.table()
                                .replace('\001', ',')
                                .lines()
                                .skip(hive ? 0 : 1)
                                .toList();
                    }
                },
                inclusive,
                seed,
                30);
    }
}
