package zipper.files;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import zipper.Folder;

/** Events with distinct times give one table, however they are shuffled, repeated, grouped into loads and taken back. */
class EventLawTest {
    private static final LocalDateTime FIRST = LocalDateTime.of(2020, 1, 1, 0, 0);

    @TempDir
    Path path;

    /** A null value deletes. */
    private record Change(int key, LocalDateTime time, String value) {
        String line() {
            return key + "," + Objects.toString(value, "") + "," + time + "," + (value == null ? "D" : "U") + "\n";
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, 24);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theTableIsTheNaiveOne(int seed) {
        Random random = new Random(seed);
        ChronoUnit grain = seed % 2 == 0 ? ChronoUnit.DAYS : ChronoUnit.SECONDS;
        String format = grain == ChronoUnit.DAYS ? "yyyy-MM-dd" : "yyyy-MM-dd HH:mm:ss";
        Folder folder = seed % 3 == 0 ? new Folder(path).cramped() : new Folder(path);
        folder.configure(
                "starts-at = 'at'",
                "delete-when = 'op=D'",
                "end-bound = 'exclusive'",
                "open-end = ''",
                "date-format = '" + format + "'",
                seed / 2 % 2 == 0 ? "" : "partition-column = 'dt'");
        List<Change> world = new ArrayList<>();
        // Three to a unit, so that they contend for it.
        for (int key = 0; key < 6; key++) {
            for (int third : random.ints(0, 24).distinct().limit(10).toArray()) {
                world.add(new Change(
                        key,
                        FIRST.plus(grain.getDuration()
                                .dividedBy(3)
                                .multipliedBy(third)
                                .plusMillis(1)),
                        Arrays.asList("a", "a", "b", null).get(random.nextInt(4))));
            }
        }
        TreeMap<Integer, List<Change>> loads = new TreeMap<>();
        for (int step = 20; step < 45; step++) {
            TreeMap<Integer, List<Change>> before = new TreeMap<>(loads);
            int choice = loads.size() < 2 ? 0 : random.nextInt(10);
            int any = loads.isEmpty() ? 0 : List.copyOf(loads.keySet()).get(random.nextInt(loads.size()));
            if (choice < 6) {
                int date = choice < 5 ? step : loads.lastKey();
                loads.put(
                        date,
                        random.ints(1 + random.nextInt(15), 0, world.size())
                                .mapToObj(world::get)
                                .toList());
                folder.merge(date, text(loads.get(date)), "--amend --force");
            } else if (choice == 6) {
                assertThat(folder.merge(any, text(loads.get(any)), "--json")).contains("\"retry\"");
            } else if (choice == 7) {
                folder.run("revert --force --date", day(loads.pollLastEntry().getKey()));
            } else {
                loads.tailMap(any, false).clear();
                folder.run("rollback --force --to", day(any));
            }
            if (!before.isEmpty() && !before.keySet().equals(loads.keySet()) && random.nextInt(4) == 0) {
                folder.run("undo");
                loads = before;
            }
            assertThat(folder.run("history").lines().skip(1).map(row -> row.replaceFirst(",2020[^,]*", "")))
                    .as("step %d", step)
                    .containsExactlyInAnyOrderElementsOf(
                            naive(loads.values(), grain, DateTimeFormatter.ofPattern(format)));
        }
        folder.run("verify");
    }

    private static String text(List<Change> load) {
        return "id,v,at,op\n" + load.stream().map(Change::line).collect(Collectors.joining());
    }

    private static List<String> naive(Collection<List<Change>> loads, ChronoUnit grain, DateTimeFormatter format) {
        Map<Integer, TreeMap<LocalDateTime, Change>> winners = new HashMap<>();
        loads.stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Change::time))
                .forEach(change -> winners.computeIfAbsent(change.key(), key -> new TreeMap<>())
                        .put(change.time().truncatedTo(grain), change));
        List<String> rows = new ArrayList<>();
        winners.forEach((key, units) -> units.forEach((start, change) -> {
            LocalDateTime end = units.higherKey(start);
            if (change.value() != null) {
                rows.add(key + "," + change.value() + "," + format.format(start) + ","
                        + (end == null ? "" : format.format(end)));
            }
        }));
        return rows;
    }
}
