package zipper.history;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.history.Period.FOREVER;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import zipper.Model;

class LoadRuleTest {
    private static final Comparison.Values AS_WRITTEN = new Comparison.Values() {
        @Override
        public String canonical(String type, String text) {
            return text;
        }

        @Override
        public Respellings.Kind likeness(String old, String now) {
            return Respellings.Kind.NONE;
        }
    };

    private static final int KEYS = 4;

    @Test
    void aPaintSplitsWhatItCoversAndJoinsOnlyAtItsEdges() {
        assertIs(paint("a[1,5) c[5,-)", 3, 5, "b", Row::equals), "a[1,3) b[3,5) c[5,-)");
        assertIs(paint("a[1,3) b[3,5) a[5,7) a[7,-)", 3, 5, "a", Row::equals), "a[1,7) a[7,-)");
        assertIs(paint("a[1,-)", 3, 5, null, Row::equals), "a[1,3) a[5,-)");
        assertIs(paint("a[1,-)", 3, FOREVER, "a", Join.NEVER), "a[1,3) a[3,-)");
    }

    private static void assertIs(Timeline painted, String expected) {
        assertThat(painted.editsTo(Timeline.of(versions(expected)))).isEmpty();
    }

    private static Timeline paint(String before, long from, long until, String value, Join atFrom) {
        return Timeline.of(versions(before))
                .paint(new Period(from, until), value == null ? null : new Row(value), atFrom, Row::equals);
    }

    @Test
    void aVersionIsEditedInPlaceWhileItsStartStays() {
        List<Version> old = versions("a[1,3) b[3,5) c[5,7) d[7,-)");
        List<Version> now = versions("a[1,2) x[2,5) y[5,7) d[7,-)");
        assertThat(Timeline.of(old).editsTo(Timeline.of(now)))
                .containsExactly(
                        Edit.setEnd(old.get(0), 2),
                        Edit.append(now.get(1)),
                        Edit.drop(old.get(1)),
                        Edit.replace(old.get(2), now.get(2)));
    }

    @Test
    void anySeriesOfChangesGivesWhatReplayingTheSurvivingLoadsDoes() {
        for (int seed = 0; seed < 5000; seed++) {
            Random random = new Random(seed);
            Model model = new Model();
            List<List<Version>> table =
                    Stream.<List<Version>>generate(ArrayList::new).limit(KEYS).toList();
            for (int step = 0; step < 15; step++) {
                int choice = model.loads.isEmpty() ? 0 : random.nextInt(9);
                if (choice < 6) {
                    put(table, model, 1 + random.nextInt(8), Model.randomInput(random, KEYS, "a", "a", "b"));
                } else if (choice < 8) {
                    put(table, model, model.randomLoadedDay(random), null);
                } else {
                    int day = random.nextInt(9);
                    table.forEach(versions -> apply(new RollbackRule(day), versions, Listings.NONE));
                    model.loads.tailMap(day, false).clear();
                }
                Set<Model.Held> held = new HashSet<>();
                for (int key = 0; key < KEYS; key++) {
                    for (Version version : table.get(key)) {
                        held.add(new Model.Held(key, version.values().get(0), version.from(), version.until()));
                    }
                }
                assertThat(held)
                        .as("seed %d, step %d", seed, step)
                        .hasSize(table.stream().mapToInt(List::size).sum())
                        .isEqualTo(Set.copyOf(model.replay()));
            }
        }
    }

    private static void put(List<List<Version>> table, Model model, int day, Model.Input input) {
        TreeMap<Long, Load> loads = new TreeMap<>();
        model.loads.forEach((loaded, known) -> loads.put((long) loaded, load(loaded, known)));
        LoadRule rule = new LoadRule(
                day,
                input == null ? null : load(day, input),
                loads,
                new Comparison.Columns(List.of("v"), 1, AS_WRITTEN),
                null,
                (row, stored, remarks) -> {});
        for (int key = 0; key < KEYS; key++) {
            Listings listings = Listings.NONE;
            for (Load load : rule.incrementsToConsult()) {
                listings = model.loads.get((int) load.time()).values().containsKey(key)
                        ? listings.listedAt(load.time(), day)
                        : listings;
            }
            if (input != null && input.values().containsKey(key)) {
                String value = input.values().get(key);
                listings = listings.with(new InputRow(new Row(value), value == null, new Row(), 0, 0));
            }
            apply(rule, table.get(key), listings);
        }
        model.loads.compute(day, (any, old) -> input);
    }

    /** As an engine does, it gives the rule only the versions that concern it. */
    private static void apply(Rule rule, List<Version> versions, Listings listings) {
        for (Edit edit : rule.apply(
                        versions.stream()
                                .filter(version -> rule.concerns(version.period()))
                                .toList(),
                        listings,
                        new Tally())
                .edits()) {
            versions.remove(edit.removed());
            Stream.ofNullable(edit.stored()).forEach(versions::add);
        }
    }

    private static Load load(int day, Model.Input input) {
        return new Load(
                day,
                input.snapshot() ? Mode.SNAPSHOT : Mode.INCREMENT,
                new Matching(input.everyRow() ? Unchanged.VERSION : Unchanged.SKIP, List.of(), List.of(), Map.of()),
                Counts.NONE,
                0);
    }

    private static List<Version> versions(String notation) {
        return Pattern.compile("(\\w)\\[(\\d),(.)\\)")
                .matcher(notation)
                .results()
                .map(part -> new Version(
                        new Row(part.group(1)),
                        Long.parseLong(part.group(2)),
                        part.group(3).equals("-") ? FOREVER : Long.parseLong(part.group(3))))
                .toList();
    }
}
