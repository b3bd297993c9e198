package zipper.files;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.history.Period.FOREVER;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.commons.codec.digest.DigestUtils;
import zipper.Folder;
import zipper.Model;
import zipper.history.Ticks;

/** The law for a table with a typed value {@code v}, an overwritten {@code o} and every generated column, under erase and expire too. */
final class MixedLaw {
    static final String SETTINGS = """
      types = ['id=int', 'v=decimal(4,1)']
      overwrite = ['o']
      delete-when = 'op=D'
      id-column = 'vid'
      sequence-column = 'sk'
      loaded-at-column = 'at'
      end-bound = 'exclusive'
      open-end = ''
      """;

    private final Folder folder;
    private final Random random;
    private final IntFunction<String> clock;
    private final Set<Integer> erased = new HashSet<>();
    private final Set<String> sent = new HashSet<>();
    private final Set<String> usedNumbers = new HashSet<>();
    private Model model = new Model();
    private Map<String, String> numbers = Map.of();
    private int expired;
    private int dropped;

    MixedLaw(Folder folder, long seed, boolean bySecond) {
        this.folder = folder;
        this.random = new Random(seed);
        this.clock = bySecond
                ? step -> Ticks.text(LocalDateTime.of(2020, 1, 1, 23, 59, 50).plusSeconds(step))
                : Folder::day;
    }

    void check(int steps) {
        for (int step = 0; step < steps; step++) {
            Model before = new Model();
            before.loads.putAll(model.loads);
            int[] horizons = {expired, dropped};
            Map<String, String> numbersBefore = numbers;
            boolean canUndo = change(step) && !before.loads.isEmpty();
            assertHolds("step " + step);
            if (canUndo && random.nextInt(5) == 0) {
                folder.run("undo");
                model = before;
                expired = horizons[0];
                dropped = horizons[1];
                numbers = numbersBefore;
                assertHolds("step " + step + ", undone");
            }
        }
        folder.run("verify");
    }

    /** Returns whether there is now something to undo. */
    private boolean change(int step) {
        int time = 1 + random.nextInt(4 + step / 2);
        int choice = model.loads.isEmpty() ? 0 : random.nextInt(14);
        Path date = Path.of(clock.apply(time));
        if (choice < 8) {
            return load(
                    choice < 3 ? Math.max(expired, model.loads.isEmpty() ? 0 : model.loads.lastKey()) + 1 : time, step);
        } else if (choice < 10) {
            return expect(time > expired && model.loads.containsKey(time), "revert --force --date", date)
                    && model.loads.remove(time) != null;
        } else if (choice == 10) {
            return expect(time >= expired, "rollback --force --to", date)
                    && model.loads.keySet().removeIf(later -> later > time);
        } else if (choice == 11) {
            int early = 1 + time / 3;
            boolean keepsRows = random.nextBoolean();
            if (!expect(
                    model.loads.lastKey() >= Math.max(early, expired),
                    keepsRows ? "expire --keep-rows --before" : "expire --before",
                    Path.of(clock.apply(early)))) {
                return false;
            }
            boolean moves = early > expired;
            expired = Math.max(expired, early);
            dropped = keepsRows ? dropped : Math.max(dropped, early);
            return moves;
        }
        int key = random.nextInt(8);
        folder.run("erase --force", key, erased.contains(key) ? "--lift" : "--quiet");
        if (!erased.remove(key)) {
            erased.add(key);
            model.loads.values().forEach(input -> input.values().remove(key));
        }
        return false;
    }

    private boolean expect(boolean allowed, Object... command) {
        if (allowed) {
            folder.run(command);
        } else {
            folder.fails(3, command);
        }
        return allowed;
    }

    private boolean load(int time, int step) {
        Model.Input input = Model.randomInput(random, 8, "1.0", "2.5");
        StringBuilder text = new StringBuilder("id,v,o,op\n");
        input.values().forEach((key, value) -> {
            text.append("0".repeat(random.nextInt(2)) + key + ","
                    + (value == null ? "" : value + "0".repeat(random.nextInt(3))) + ",o" + step
                    + (value == null ? ",D\n" : ",U\n"));
            sent.add(key + ",o" + step);
        });
        folder.write("in.csv", text.toString());
        input.values().keySet().removeAll(erased);
        boolean isNew = !model.loads.containsKey(time);
        if (!expect(
                time > expired,
                "merge --amend --force --input in.csv --mode",
                input.snapshot() ? "snapshot" : "increment",
                "--unchanged",
                input.everyRow() ? "version" : "skip",
                "--date",
                Path.of(clock.apply(time)))) {
            return false;
        }
        model.loads.put(time, input);
        if (time == model.loads.lastKey()) {
            assertThat(folder.run("asof --columns id,o").lines())
                    .containsAll(input.values().keySet().stream()
                            .filter(key -> input.values().get(key) != null)
                            .map(key -> key + ",o" + step)
                            .toList());
        }
        return isNew;
    }

    private void assertHolds(String where) {
        List<String[]> rows = folder.run("history --columns id,v,link_start_date,link_end_date,o,vid,sk,at")
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1))
                .toList();
        assertThat(rows.stream().map(row -> String.join(",", Arrays.copyOf(row, 4))))
                .as(where)
                .containsExactlyInAnyOrderElementsOf(model.replay().stream()
                        .filter(held -> held.until() > dropped)
                        .map(held -> held.key() + "," + held.value() + "," + clock.apply((int) held.from()) + ","
                                + (held.until() == FOREVER ? "" : clock.apply((int) held.until())))
                        .toList());
        Map<String, String> now = new HashMap<>();
        for (String[] row : rows) {
            String version = row[0] + "\037" + row[2];
            assertThat(sent).as(where).contains(row[0] + "," + row[4]);
            assertThat(row[5]).as(where).isEqualTo(DigestUtils.md5Hex(version));
            assertThat(numbers.containsKey(version) ? numbers.get(version).equals(row[6]) : usedNumbers.add(row[6]))
                    .as("%s: the number of %s", where, version)
                    .isTrue();
            assertThat(row[7]).matches("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d");
            now.put(version, row[6]);
        }
        numbers = now;
    }
}
