package zipper.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import zipper.Folder;

/**
 * Events give the naive table, however they are shuffled, repeated, grouped into loads and taken back. Every other
 * pair of seeds has positions, with times that tie and run backward, and with full loads. All have snapshots.
 */
final class EventLaw {
    static final List<String> RULES = List.of("starts-at = 'ts'", "delete-when = 'op=D'");
    static final List<String> STORED = List.of("id", "v", "ts");
    private static final LocalDateTime FIRST = LocalDateTime.of(2020, 1, 1, 0, 0);
    private static final int KEYS = 6;

    private record Load(List<EventModel.Event> events, boolean isSnapshot) {}

    private record Version(String key, String value, String start, String end) {}

    private final Folder folder;
    private final Fixture fixture;
    private final Random random;
    private final Bounds bounds;
    private final List<String> input = new ArrayList<>(STORED);
    private final List<EventModel.Event> world = new ArrayList<>();
    private TreeMap<LocalDateTime, Load> loads = new TreeMap<>();

    EventLaw(Folder folder, Fixture fixture, int seed) {
        this.folder = folder;
        this.fixture = fixture;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.bounds = new Bounds(seed % 2 == 0, random.nextBoolean(), random.nextBoolean());
        boolean hasPositions = (seed + 1) / 2 % 2 == 1;
        List<String> rules = new ArrayList<>(RULES);
        if (hasPositions) {
            rules.add("log-position = 'pos'");
            input.add("pos");
        }
        fixture.create(folder, Design.of(bounds, List.copyOf(input), rules, seed / 2));
        input.add("op");
        for (int key = 0; key < KEYS; key++) {
            if (hasPositions) {
                int position = 5;
                for (int step = 0; step < 12; step++) {
                    position += 1 + random.nextInt(20);
                    invent(key, Math.max(2 * step + random.nextInt(7) - 4, 0), position);
                }
            }
            int[] times = hasPositions
                    ? random.ints(0, 8)
                            .distinct()
                            .limit(3)
                            .map(unit -> 3 * unit + random.nextInt(3))
                            .toArray()
                    : random.ints(0, 24).distinct().limit(10).toArray();
            for (int thirds : times) {
                invent(key, thirds, null);
            }
        }
    }

    /** Three to a unit, so that they contend for it. */
    private void invent(int key, int thirds, Integer position) {
        LocalDateTime time = FIRST.plus(
                bounds.grain().getDuration().dividedBy(3).multipliedBy(thirds).plusMillis(1));
        world.add(new EventModel.Event(
                "" + key,
                time,
                time,
                position,
                Arrays.asList("a", "a", "b", null).get(random.nextInt(4))));
    }

    void check(int steps) {
        for (int step = 0; step < steps; step++) {
            TreeMap<LocalDateTime, Load> before = new TreeMap<>(loads);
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
            loads.put(date, choice == 4 ? loads.get(any) : newLoad());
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

    private Load newLoad() {
        List<EventModel.Event> events = random.ints(1 + random.nextInt(20), 0, world.size())
                .mapToObj(world::get)
                .toList();
        if (loads.isEmpty() || random.nextInt(4) > 0) {
            return new Load(events, false);
        }
        Map<String, EventModel.Event> rows = new TreeMap<>();
        events.stream()
                .filter(event -> event.position() == null && event.value() != null)
                .forEach(event -> rows.put(event.key(), event));
        return new Load(List.copyOf(rows.values()), true);
    }

    private String merge(LocalDateTime date, String flags) {
        Load load = loads.get(date);
        fixture.offer(
                folder, new Rows(input, load.events().stream().map(this::row).toList()), bounds.text(date));
        return folder.run(
                "merge --date", bounds.word(date), "--mode", load.isSnapshot() ? "snapshot" : "increment", flags);
    }

    private Map<String, String> row(EventModel.Event event) {
        Map<String, String> row = Rows.row(
                STORED, Arrays.asList(event.key(), event.value(), event.time().toString()));
        row.put("op", event.value() == null ? "D" : "U");
        row.put("pos", event.position() == null ? null : "log.07:" + event.position());
        return row;
    }

    private void assertHolds(String where) {
        assertThat(fixture.rows())
                .map(row -> new Version(row.get("id"), row.get("v"), row.get(Bounds.START), row.get(Bounds.END)))
                .as("%s, %s", bounds, where)
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, KEYS)
                        .boxed()
                        .flatMap(key -> naive("" + key))
                        .toList());
    }

    private Stream<Version> naive(String key) {
        EventModel model = new EventModel(bounds.grain());
        loads.forEach((date, load) -> model.load(
                key,
                load.events().stream().filter(event -> event.key().equals(key)).toList(),
                load.isSnapshot() ? date : null));
        NavigableMap<LocalDateTime, EventModel.Event> units = model.winners();
        return units.keySet().stream()
                .filter(start -> units.get(start).value() != null)
                .map(start -> {
                    LocalDateTime next = units.higherKey(start);
                    return new Version(
                            key,
                            units.get(start).value(),
                            bounds.text(start),
                            next == null ? bounds.openEnd() : bounds.end(next));
                });
    }
}
