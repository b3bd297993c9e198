package zipper;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.history.Period.FOREVER;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;

/** Drives an engine through a random series of every writing command, and holds it to the {@link Model} after each. */
public final class Law {
    /** A table keyed by {@code a} and {@code b}, with a value {@code v}, an untracked {@code u} and a status. */
    public interface Subject {
        /** Makes these rows the input, in which an empty value is NULL, and returns the flags that name it. */
        String offer(String columns, List<List<String>> rows);

        /** From now on, an input may have the column {@code w}. */
        void addColumn();

        /** As {@code a,b,v,u,start,end,status}, and {@code w} where the row has it. */
        List<String> rows();
    }

    public static final String SETTINGS =
            "key = ['a', 'b']\ndelete-when = 'op=D'\nstatus-column = 'status'\nuntracked = ['u']\nmissing-columns = 'null'";

    private final Folder folder;
    private final Subject subject;
    private final boolean inclusive;
    /** The time of each step of the model's clock, as the table writes it. */
    private IntFunction<String> clock = Folder::day;

    private String openEnd = Folder.OPEN;

    /** The law lets an untracked column keep its value from any load, but only one that came with the key's values. */
    private final Set<String> sent = new HashSet<>();

    public Law(Folder folder, Subject subject, boolean inclusive) {
        this.folder = folder;
        this.subject = subject;
        this.inclusive = inclusive;
    }

    /** For a table by the second. The loads lie around a midnight. */
    public Law bySecond() {
        clock = step -> step < 5 ? "2020-01-01 23:59:5" + (5 + step) : "2020-01-02 00:00:0" + (step - 5);
        openEnd = Folder.OPEN + " 23:59:59";
        return this;
    }

    private String typed(int step) {
        return clock.apply(step).replace(' ', 'T');
    }

    public void check(long seed, int steps) {
        Random random = new Random(seed);
        Model model = new Model();
        for (int step = 0; step < steps; step++) {
            if (step == steps / 2) {
                subject.addColumn();
            }
            Model before = new Model();
            before.loads.putAll(model.loads);
            int choice = model.loads.size() < 2 ? 0 : random.nextInt(12);
            String command;
            if (choice < 7) {
                int day = 1 + random.nextInt(9);
                model.loads.put(day, Model.randomInput(random, 9, "a", step < steps / 2 ? "a" : "a+x", "b"));
                command = merge(day, model) + " --amend";
            } else if (choice < 9) {
                int day = model.randomLoadedDay(random);
                model.loads.remove(day);
                command = "revert --date " + typed(day);
            } else if (choice == 9) {
                int day = 1 + random.nextInt(9);
                model.loads.tailMap(day, false).clear();
                command = "rollback --to " + typed(day);
            } else {
                command = choice == 10 ? merge(model.randomLoadedDay(random), model) : "repair";
            }
            folder.run(command, "--force");
            String where = "seed " + seed + ", step " + step + ": " + command;
            assertHolds(model, where);
            if (!before.loads.keySet().equals(model.loads.keySet())
                    && !before.loads.isEmpty()
                    && random.nextInt(3) == 0) {
                folder.run("undo");
                assertHolds(before, where + ", undone");
                if (random.nextBoolean()) {
                    folder.run("redo");
                } else {
                    model = before;
                }
            }
        }
        folder.run("verify");
        long open =
                model.replay().stream().filter(held -> held.until() == FOREVER).count();
        assertThat(folder.run("repair"))
                .contains("; " + open + " open of " + model.replay().size() + " row");
    }

    /** A value {@code a+x} is {@code a} in {@code v} and {@code x} in {@code w}. */
    private String merge(int day, Model model) {
        Model.Input input = model.loads.get(day);
        boolean wide = input.values().containsValue("a+x");
        List<List<String>> rows = new ArrayList<>();
        input.values().forEach((key, value) -> {
            String[] parts = (Objects.toString(value, "gone") + "+").split("\\+", -1);
            List<String> row =
                    List.of("" + key / 3, "" + key % 3, parts[0], "u" + day, value == null ? "D" : "U", parts[1]);
            sent.add(String.join(",", row.subList(0, 4)));
            rows.add(row.subList(0, wide ? 6 : 5));
        });
        return "merge --date " + typed(day) + " " + subject.offer("a,b,v,u,op" + (wide ? ",w" : ""), rows)
                + (input.snapshot() ? " --mode snapshot" : " --mode increment")
                + (input.everyRow() ? " --unchanged version" : "");
    }

    private void assertHolds(Model model, String where) {
        List<String> rows = subject.rows();
        assertThat(rows).as(where).allMatch(row -> sent.contains(row.replaceFirst("(,u\\d),.*", "$1")));
        assertThat(rows.stream().map(row -> row.replaceFirst(",u\\d", "").replaceFirst(",(|null|\\\\N)$", "")))
                .as(where)
                .containsExactlyInAnyOrderElementsOf(
                        model.replay().stream().map(this::row).toList());
    }

    private String row(Model.Held held) {
        String end = held.until() == FOREVER
                ? openEnd + ",active"
                : clock.apply((int) held.until() - (inclusive ? 1 : 0)) + ",expired";
        return held.key() / 3 + "," + held.key() % 3 + "," + held.value().charAt(0) + ","
                + clock.apply((int) held.from()) + "," + end
                + held.value().substring(1).replace('+', ',');
    }
}
