package zipper;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.history.Days.FOREVER;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Drives an engine through a random series of every writing command, and holds it to the {@link Model} after each. */
public final class Law {

    /** A table keyed by {@code a} and {@code b}, with a value {@code v} and a status. */
    public interface Subject {
        /** Makes these rows of {@code a,b,v,op} the input, and returns the flags that name it. */
        String offer(List<List<String>> rows);

        /** As {@code a,b,v,start,end,status}. */
        List<String> rows();
    }

    public static final String SETTINGS = "key = ['a', 'b']\ndelete-when = 'op=D'\nstatus-column = 'status'";

    private Law() {}

    public static void check(Folder folder, Subject subject, boolean inclusive, long seed, int steps) {
        Random random = new Random(seed);
        Model model = new Model();
        for (int step = 0; step < steps; step++) {
            Map<Integer, Model.Input> before = new TreeMap<>(model.loads);
            int choice = model.loads.size() < 2 ? 0 : random.nextInt(12);
            String command;
            if (choice < 7) {
                int day = 1 + random.nextInt(9);
                model.loads.put(day, Model.randomInput(random, 9));
                command = merge(day, model, subject) + " --amend";
            } else if (choice < 9) {
                int day = model.randomLoadedDay(random);
                model.loads.remove(day);
                command = "revert --date " + Folder.day(day);
            } else if (choice == 9) {
                int day = 1 + random.nextInt(9);
                model.loads.tailMap(day, false).clear();
                command = "rollback --to " + Folder.day(day);
            } else {
                command = choice == 10 ? merge(model.randomLoadedDay(random), model, subject) : "repair";
            }
            folder.run(command, "--force");
            String where = "seed " + seed + ", step " + step + ": " + command;
            assertThat(subject.rows()).as(where).containsExactlyInAnyOrderElementsOf(rows(model, inclusive));
            if (!before.keySet().equals(model.loads.keySet()) && !before.isEmpty() && random.nextInt(3) == 0) {
                Model earlier = new Model();
                earlier.loads.putAll(before);
                folder.run("undo");
                assertThat(subject.rows())
                        .as(where + ", undone")
                        .containsExactlyInAnyOrderElementsOf(rows(earlier, inclusive));
                if (random.nextBoolean()) {
                    folder.run("redo");
                } else {
                    model = earlier;
                }
            }
        }
        folder.run("verify");
        long open =
                model.replay().stream().filter(held -> held.until() == FOREVER).count();
        assertThat(folder.run("repair"))
                .contains("; " + open + " open of " + model.replay().size() + " row");
    }

    private static String merge(int day, Model model, Subject subject) {
        Model.Input input = model.loads.get(day);
        List<List<String>> rows = new ArrayList<>();
        input.values()
                .forEach((key, value) -> rows.add(
                        List.of("" + key / 3, "" + key % 3, value == null ? "x" : value, value == null ? "D" : "U")));
        return "merge --date " + Folder.day(day) + " " + subject.offer(rows)
                + (input.snapshot() ? " --mode snapshot" : "") + (input.everyRow() ? " --unchanged version" : "");
    }

    private static List<String> rows(Model model, boolean inclusive) {
        return model.replay().stream()
                .map(held ->
                        held.key() / 3 + "," + held.key() % 3 + "," + held.value() + "," + Folder.day(held.from()) + ","
                                + (held.until() == FOREVER
                                        ? Folder.OPEN + ",active"
                                        : Folder.day(held.until() - (inclusive ? 1 : 0)) + ",expired"))
                .toList();
    }
}
