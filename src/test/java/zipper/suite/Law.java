package zipper.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.history.Period.FOREVER;
import static zipper.suite.Bounds.END;
import static zipper.suite.Bounds.START;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import zipper.Folder;
import zipper.Model;

/** Drives a table through a random series of every writing command, and holds it to the {@link Model} after each. */
final class Law {
    private static final int KEYS = 9;

    /** The model's value for a row that also fills the added column {@code w}. */
    private static final String WIDE = "wide";

    private enum Trait {
        BY_SECOND,
        EXCLUSIVE,
        NULL_END,
        TWO_PART_KEY,
        TYPED,
        UNTRACKED,
        OVERWRITE,
        STATUS,
        GENERATED
    }

    private record Version(List<String> key, String v, String w, String start, String end, String status) {}

    /** A value of the untracked or the overwritten column, with what it came with. */
    private record Sent(List<String> key, String v, String stamp) {}

    private final Folder folder;
    private final Fixture fixture;
    private final Random random;
    private final Set<Trait> traits;
    private final Bounds bounds;
    private final List<String> keyColumns;

    private final IdentityHashMap<Model.Input, String> stamps = new IdentityHashMap<>();
    private final Set<Sent> sent = new HashSet<>();
    private final Set<Integer> erased = new HashSet<>();
    private final Set<String> usedNumbers = new HashSet<>();
    private State state = new State();
    private boolean widened;
    private int step;

    /** What an undo takes back. */
    private static final class State {
        final Model model = new Model();
        Map<String, String> numbers = Map.of();
        int expired;
        int dropped;

        State copy() {
            State copy = new State();
            copy.model.loads.putAll(model.loads);
            copy.numbers = numbers;
            copy.expired = expired;
            copy.dropped = dropped;
            return copy;
        }
    }

    Law(Folder folder, Fixture fixture, int seed) {
        this.folder = folder;
        this.fixture = fixture;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.traits = traits(seed);
        this.bounds = new Bounds(has(Trait.BY_SECOND), has(Trait.EXCLUSIVE), has(Trait.NULL_END));
        this.keyColumns = has(Trait.TWO_PART_KEY) ? List.of("a", "b") : List.of("a");
        fixture.create(folder, design(seed));
    }

    /** An odd seed has the traits that the one before it lacks, so even two series try each with and without. */
    private static Set<Trait> traits(int seed) {
        SplittableRandom coins = new SplittableRandom(seed / 2);
        Set<Trait> traits = EnumSet.allOf(Trait.class);
        traits.removeIf(trait -> coins.nextBoolean() == (seed % 2 == 0));
        return traits;
    }

    private boolean has(Trait trait) {
        return traits.contains(trait);
    }

    private boolean isNumbered() {
        return has(Trait.GENERATED) && fixture.features().contains(Fixture.Feature.SEQUENCE);
    }

    private Design design(int variant) {
        List<Column> columns = new ArrayList<>(bounds.columns());
        List<String> rules = new ArrayList<>(List.of(
                "key = '" + String.join(",", keyColumns) + "'", "delete-when = 'op=D'", "missing-columns = 'null'"));
        columns.add(new Column("a", has(Trait.TYPED) ? Column.Type.INT : Column.Type.TEXT));
        columns.add(new Column("v", has(Trait.TYPED) ? Column.Type.DECIMAL : Column.Type.TEXT));
        if (has(Trait.TWO_PART_KEY)) {
            columns.add(Column.text("b"));
        }
        record Extra(boolean wanted, String setting, Column column) {}
        for (Extra extra : List.of(
                new Extra(has(Trait.UNTRACKED), "untracked", Column.text("u")),
                new Extra(has(Trait.OVERWRITE), "overwrite", Column.text("o")),
                new Extra(has(Trait.STATUS), "status-column", Column.text("status")),
                new Extra(has(Trait.GENERATED), "id-column", Column.text("vid")),
                new Extra(has(Trait.GENERATED), "loaded-at-column", new Column("written", Column.Type.TIMESTAMP)),
                new Extra(isNumbered(), "sequence-column", Column.text("sk")))) {
            if (extra.wanted()) {
                columns.add(extra.column());
                rules.add(extra.setting() + " = '" + extra.column().name() + "'");
            }
        }
        Collections.shuffle(columns, random);
        return new Design(columns, bounds, rules, variant);
    }

    /** A round deals every command from a shuffled deck, so even one round has them all. */
    void check(int rounds) {
        List<BooleanSupplier> series = new ArrayList<>(List.of(this::merge, this::merge));
        for (int round = 0; round < rounds; round++) {
            List<BooleanSupplier> deck = new ArrayList<>(List.of(
                    this::merge,
                    this::merge,
                    this::merge,
                    this::amend,
                    this::amend,
                    this::amend,
                    this::amend,
                    this::retry,
                    this::revert,
                    this::revert,
                    this::rollback,
                    this::repair,
                    this::expire,
                    this::erase,
                    this::lift));
            Collections.shuffle(deck, random);
            series.addAll(deck);
        }
        for (step = 0; step < series.size(); step++) {
            if (step == series.size() / 2) {
                fixture.addColumn(Column.text("w"));
                widened = true;
            }
            State before = state.copy();
            boolean canUndo =
                    state.model.loads.isEmpty() ? merge() : series.get(step).getAsBoolean();
            assertHolds("done");
            if (canUndo && !before.model.loads.isEmpty() && random.nextInt(3) == 0) {
                undo(before);
            }
        }
        assertAnswersAgree();
    }

    private void undo(State before) {
        State after = state;
        folder.run("undo");
        state = before;
        assertHolds("undone");
        if (random.nextBoolean()) {
            folder.run("redo");
            state = after;
            assertHolds("redone");
        }
    }

    // Each command returns whether it has surely left something to undo.

    private boolean merge() {
        return load(Math.max(state.expired, lastLoad()) + 1 + random.nextInt(2), "");
    }

    private boolean amend() {
        return load(anyTime(), " --amend");
    }

    private boolean load(int time, String flag) {
        Model.Input input = Model.randomInput(random, KEYS, "1.0", widened ? WIDE : "1.0", "2.5");
        stamps.put(input, "s" + step);
        String command = offer(time, input) + flag;
        if (!expect(time > state.expired, command)) {
            return false;
        }
        input.values().keySet().removeAll(erased);
        boolean isNew = state.model.loads.put(time, input) == null;
        if (has(Trait.OVERWRITE) && time == lastLoad()) {
            assertOverwritten(input);
        }
        return isNew;
    }

    private boolean retry() {
        int time = anyLoad();
        if (time > state.expired) {
            folder.run(offer(time, state.model.loads.get(time)));
        }
        return false;
    }

    private boolean revert() {
        int time = random.nextInt(4) == 0 ? anyTime() : anyLoad();
        return expect(
                        time > state.expired && state.model.loads.containsKey(time),
                        "revert --force --date " + word(time))
                && state.model.loads.remove(time) != null;
    }

    private boolean rollback() {
        int time = anyTime();
        return expect(time >= state.expired, "rollback --force --to " + word(time))
                && state.model.loads.keySet().removeIf(later -> later > time);
    }

    private boolean repair() {
        folder.run("repair");
        return false;
    }

    private boolean expire() {
        int time = 1 + anyTime() / 2;
        boolean keepsRows = random.nextInt(3) == 0;
        if (!expect(
                lastLoad() >= Math.max(time, state.expired),
                "expire --before " + word(time) + (keepsRows ? " --keep-rows" : ""))) {
            return false;
        }
        boolean moves = time > state.expired;
        state.expired = Math.max(state.expired, time);
        state.dropped = keepsRows ? state.dropped : Math.max(state.dropped, time);
        return moves;
    }

    private boolean erase() {
        int key = random.nextInt(KEYS);
        folder.run("erase --force", String.join(" ", key(key)));
        erased.add(key);
        state.model.loads.values().forEach(input -> input.values().remove(key));
        return false;
    }

    private boolean lift() {
        if (erased.isEmpty()) {
            erase();
        }
        int key = Collections.min(erased);
        folder.run("erase --force --lift", String.join(" ", key(key)));
        erased.remove(key);
        return false;
    }

    private boolean expect(boolean allowed, String command) {
        if (allowed) {
            folder.run(command);
        } else {
            folder.fails(3, command);
        }
        return allowed;
    }

    private int lastLoad() {
        return state.model.loads.isEmpty() ? 0 : state.model.loads.lastKey();
    }

    private int anyLoad() {
        return state.model.randomLoadedDay(random);
    }

    /** Mostly one that has not expired. */
    private int anyTime() {
        int first = Math.max(1, state.expired - 1);
        return first + random.nextInt(Math.max(lastLoad(), first) + 2 - first);
    }

    /** By the second, the loads lie around a midnight. */
    private LocalDateTime clock(long time) {
        return LocalDateTime.of(2020, 1, 6, 0, 0).plus(time - 5, bounds.grain());
    }

    private String word(int time) {
        return bounds.word(clock(time));
    }

    private List<String> key(int key) {
        return has(Trait.TWO_PART_KEY) ? List.of("" + key / 3, "" + key % 3) : List.of("" + key);
    }

    private static String v(String value) {
        return WIDE.equals(value) ? "1.0" : value;
    }

    /** Returns the command that merges it. */
    private String offer(int time, Model.Input input) {
        String stamp = stamps.get(input);
        List<String> columns = new ArrayList<>(keyColumns);
        columns.addAll(List.of("v", "op"));
        Stream.of(
                        has(Trait.UNTRACKED) ? "u" : null,
                        has(Trait.OVERWRITE) ? "o" : null,
                        input.values().containsValue(WIDE) ? "w" : null)
                .filter(Objects::nonNull)
                .forEach(columns::add);
        List<Map<String, String>> rows = new ArrayList<>();
        input.values().forEach((key, value) -> {
            Map<String, String> row = Rows.row(keyColumns, key(key));
            row.putAll(Map.of("op", value == null ? "D" : "U", "u", stamp, "o", stamp));
            row.put("v", v(value));
            row.put("w", WIDE.equals(value) ? "x" : null);
            if (has(Trait.TYPED)) {
                row.compute("a", (column, number) -> "0".repeat(random.nextInt(2)) + number);
                row.computeIfPresent("v", (column, number) -> number + "0".repeat(random.nextInt(3)));
            }
            rows.add(row);
            sent.add(new Sent(key(key), v(value), stamp));
        });
        fixture.offer(folder, new Rows(columns, rows), bounds.text(clock(time)));
        return "merge --force --date " + word(time) + " --mode " + (input.snapshot() ? "snapshot" : "increment")
                + " --unchanged " + (input.everyRow() ? "version" : "skip");
    }

    private List<Model.Held> held() {
        return state.model.replay().stream()
                .filter(held -> held.until() > state.dropped)
                .toList();
    }

    private Version expected(Model.Held held) {
        boolean open = held.until() == FOREVER;
        String status = open ? "active" : "expired";
        return new Version(
                key(held.key()),
                v(held.value()),
                WIDE.equals(held.value()) ? "x" : null,
                bounds.text(clock(held.from())),
                open ? bounds.openEnd() : bounds.end(clock(held.until())),
                has(Trait.STATUS) ? status : null);
    }

    private Version version(Map<String, String> row) {
        return new Version(
                Rows.fields(row, keyColumns),
                row.get("v"),
                row.get("w"),
                row.get(START),
                row.get(END),
                row.get("status"));
    }

    private void assertVersions(List<Map<String, String>> rows, String where) {
        assertThat(rows.stream().map(this::version))
                .as(where)
                .containsExactlyInAnyOrderElementsOf(
                        held().stream().map(this::expected).toList());
    }

    private void assertHolds(String stage) {
        String where = traits + ", step " + step + ", " + stage;
        List<Map<String, String>> rows = fixture.rows();
        assertVersions(rows, where);
        Map<String, String> numbers = new HashMap<>();
        for (Map<String, String> row : rows) {
            List<String> key = Rows.fields(row, keyColumns);
            // Both may keep their value from any load, but the untracked one only with the values that it came with.
            if (has(Trait.UNTRACKED)) {
                assertThat(sent).as(where).contains(new Sent(key, row.get("v"), row.get("u")));
            }
            if (has(Trait.OVERWRITE)) {
                assertThat(sent)
                        .as(where)
                        .anyMatch(one -> one.key().equals(key) && one.stamp().equals(row.get("o")));
            }
            String identity = String.join("\037", key) + "\037" + row.get(START);
            if (has(Trait.GENERATED)) {
                assertThat(row.get("vid")).as(where).isEqualTo(DigestUtils.md5Hex(identity));
                assertThat(row.get("written")).as(where).matches("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d");
            }
            if (isNumbered()) {
                String kept = state.numbers.get(identity);
                assertThat(kept == null ? usedNumbers.add(row.get("sk")) : kept.equals(row.get("sk")))
                        .as("%s: the number of %s", where, row)
                        .isTrue();
                numbers.put(identity, row.get("sk"));
            }
        }
        state.numbers = numbers;
    }

    private void assertOverwritten(Model.Input last) {
        Map<List<String>, String> open = new HashMap<>();
        fixture.rows().stream()
                .filter(row -> Objects.equals(row.get(END), bounds.openEnd()))
                .forEach(row -> open.put(Rows.fields(row, keyColumns), row.get("o")));
        last.values()
                .forEach((key, value) -> assertThat(open.get(key(key)))
                        .as("%s, step %d, key %d", traits, step, key)
                        .isEqualTo(value == null ? null : stamps.get(last)));
    }

    private void assertAnswersAgree() {
        folder.run("verify");
        assertVersions(Rows.ofCsv(folder.run("history")).values(), traits + ", history");
        long open = held().stream().filter(held -> held.until() == FOREVER).count();
        assertThat(folder.run("repair")).contains("; " + open + " open of " + held().size() + " row");
    }
}
