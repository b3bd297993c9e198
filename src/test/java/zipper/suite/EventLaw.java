package zipper.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.suite.Bounds.END;
import static zipper.suite.Bounds.START;

import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import zipper.Folder;

/** Events with distinct times give one table, however they are shuffled, repeated, grouped into loads and taken back. */
final class EventLaw {
    static final List<String> RULES = List.of("starts-at = 'ts'", "delete-when = 'op=D'");
    static final List<String> STORED = List.of("id", "v", "ts");

    private static final List<String> INPUT = List.of("id", "v", "ts", "op");
    private static final LocalDateTime FIRST = LocalDateTime.of(2020, 1, 1, 0, 0);

    /** A null value deletes. */
    private record Event(String key, LocalDateTime time, String value) {
        Map<String, String> row() {
            return Rows.row(INPUT, Arrays.asList(key, value, time.toString(), value == null ? "D" : "U"));
        }
    }

    private record Version(String key, String value, String start, String end) {}

    private final Folder folder;
    private final Fixture fixture;
    private final Random random;
    private final Bounds bounds;
    private final List<Event> world = new ArrayList<>();
    private TreeMap<LocalDateTime, List<Event>> loads = new TreeMap<>();

    EventLaw(Folder folder, Fixture fixture, int seed) {
        this.folder = folder;
        this.fixture = fixture;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.bounds = new Bounds(seed % 2 == 0, random.nextBoolean(), random.nextBoolean());
        fixture.create(folder, Design.of(bounds, STORED, RULES, seed / 2));
        // Three to a unit, so that they contend for it.
        Duration third = bounds.grain().getDuration().dividedBy(3);
        for (int key = 0; key < 6; key++) {
            for (int thirds : random.ints(0, 24).distinct().limit(10).toArray()) {
                world.add(new Event(
                        "" + key,
                        FIRST.plus(third.multipliedBy(thirds).plusMillis(1)),
                        Arrays.asList("a", "a", "b", null).get(random.nextInt(4))));
            }
        }
    }

    void check(int steps) {
        for (int step = 0; step < steps; step++) {
            TreeMap<LocalDateTime, List<Event>> before = new TreeMap<>(loads);
            change(FIRST.plusDays(20 + step));
            assertHolds("step " + step);
            if (!before.isEmpty() && !before.keySet().equals(loads.keySet()) && random.nextInt(4) == 0) {
                folder.run("undo");
                loads = before;
                assertHolds("step " + step + ", undone");
            }
        }
        folder.run("verify");
    }

    private void change(LocalDateTime next) {
        int choice = loads.size() < 2 ? 0 : random.nextInt(10);
        LocalDateTime any = loads.isEmpty() ? next : List.copyOf(loads.keySet()).get(random.nextInt(loads.size()));
        if (choice < 6) {
            LocalDateTime date = choice < 5 ? next : loads.lastKey();
            loads.put(
                    date,
                    random.ints(1 + random.nextInt(15), 0, world.size())
                            .mapToObj(world::get)
                            .toList());
            merge(date, "--amend --force");
        } else if (choice == 6) {
            assertThat(merge(any, "--json")).contains("\"retry\"");
        } else if (choice == 7) {
            folder.run(
                    "revert --force --date", bounds.word(loads.pollLastEntry().getKey()));
        } else {
            loads.tailMap(any, false).clear();
            folder.run("rollback --force --to", bounds.word(any));
        }
    }

    private String merge(LocalDateTime date, String flags) {
        fixture.offer(
                folder, new Rows(INPUT, loads.get(date).stream().map(Event::row).toList()), bounds.text(date));
        return folder.run("merge --date", bounds.word(date), flags);
    }

    private void assertHolds(String where) {
        assertThat(fixture.rows())
                .map(row -> new Version(row.get("id"), row.get("v"), row.get(START), row.get(END)))
                .as("%s, %s", bounds, where)
                .containsExactlyInAnyOrderElementsOf(naive());
    }

    private List<Version> naive() {
        Map<String, TreeMap<LocalDateTime, Event>> winners = new HashMap<>();
        loads.values().stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Event::time))
                .forEach(event -> winners.computeIfAbsent(event.key(), key -> new TreeMap<>())
                        .put(event.time().truncatedTo(bounds.grain()), event));
        List<Version> versions = new ArrayList<>();
        winners.forEach((key, units) -> units.forEach((start, event) -> {
            LocalDateTime next = units.higherKey(start);
            if (event.value() != null) {
                versions.add(new Version(
                        key, event.value(), bounds.text(start), next == null ? bounds.openEnd() : bounds.end(next)));
            }
        }));
        return versions;
    }
}
