package zipper.suite;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import zipper.Folder;

/** Fails the Nth operation of a store during a command, for every N. The command is all or nothing, and a retry finishes it. */
public final class CommitFaults {
    /** This is always refused, after the recovery. */
    private static final String RECOVERY = "revert --date 1999-01-01";

    private record Answers(Object rows, String log) {}

    /** Everything that a user can see of a table's state, its other generation included. */
    private record Seen(Answers answers, String swap, Object rowsAfterSwap) {}

    private final Folder folder;
    private final Fixture fixture;
    private final String command;
    private final Runnable start;
    private final List<Seen> unfinished = new ArrayList<>();
    private final Seen finished;
    private final Object finishedRows;
    private final List<List<String>> tidy = new ArrayList<>();
    private final Set<Object> crashed = new HashSet<>();
    private final Set<Object> recovered = new HashSet<>();

    /** A command that commits several times has a stage for each earlier commit: the command that makes it alone. */
    public CommitFaults(Folder folder, Fixture fixture, String command, String... stages) {
        this.folder = folder;
        this.fixture = fixture;
        this.command = command;
        this.start = fixture.save();
        unfinished.add(seen());
        for (String stage : stages) {
            folder.run(stage);
            unfinished.add(seen());
        }
        start.run();
        folder.run(command);
        this.finishedRows = storedRows();
        this.finished = seen();
        assertThat(unfinished).doesNotContain(finished);
        tidy.add(fixture.inventory());
        // A second erase commits again, and so its files have other names.
        folder.attempt(command);
        tidy.add(fixture.inventory());
    }

    /** All operations from the Nth on fail. */
    public void crash() {
        forEachFailure(true, this::followUp);
    }

    /** The command is killed before its Nth operation. It runs only once, and what each kill would leave is saved. */
    public void kill() {
        start.run();
        List<Runnable> moments = new ArrayList<>();
        folder.watcher = (operation, name) -> moments.add(fixture.save());
        folder.run(command);
        folder.watcher = (operation, name) -> {};
        assertThat(moments).hasSizeGreaterThan(2);
        List<Seen> allowed = new ArrayList<>(unfinished);
        allowed.add(finished);
        for (int nth = 1; nth <= moments.size(); nth++) {
            moments.get(nth - 1).run();
            followUp(allowed, command + ", operation " + nth + "\n");
        }
    }

    /** Many crashes leave the same things, and more do after the recovery, so only the first of each sort is tried. */
    private void followUp(List<Seen> allowed, String where) {
        if (crashed.add(List.of(allowed, fixture.inventory()))) {
            Answers answers = answers();
            List<Seen> matching = allowed.stream()
                    .filter(seen -> seen.answers().equals(answers))
                    .toList();
            assertThat(matching)
                    .as("%s%s is none of %s", where, answers, allowed)
                    .isNotEmpty();
            folder.attempt(RECOVERY);
            if (recovered.add(List.of(matching, fixture.inventory()))) {
                retry(assertWhole(matching, where), where);
            }
        }
    }

    /** Only the Nth operation fails, so the command's own tidying runs. */
    public void failOnce() {
        forEachFailure(false, (allowed, where) -> retry(assertWhole(allowed, where), where));
    }

    /** Every crash is retried. After the first of each sort, the recovery crashes too, at each of its operations. */
    public void crashTwice() {
        Set<Object> begun = new HashSet<>();
        Set<Object> cutShort = new HashSet<>();
        forEachFailure(true, (allowed, where) -> {
            Seen left = assertWhole(allowed, where);
            if (begun.add(fixture.inventory())) {
                Runnable restore = fixture.save();
                for (int nth = 1; failing(RECOVERY, nth, true) != null; nth++) {
                    if (cutShort.add(List.of(left, fixture.inventory()))) {
                        assertThat(seen())
                                .as("%s, and %d of the recovery", where, nth)
                                .isEqualTo(left);
                    }
                    restore.run();
                }
                restore.run();
            }
            retry(left, where);
        });
    }

    /** The check gets the states that the exit code allows. */
    private void forEachFailure(boolean crash, BiConsumer<List<Seen>, String> check) {
        for (int nth = 1; ; nth++) {
            start.run();
            Folder.Result result = failing(command, nth, crash);
            if (result == null) {
                assertThat(nth).as("operations that the store tells of").isGreaterThan(2);
                return;
            }
            String where = command + ", operation " + nth + ": " + result.err();
            assertThat(result.code()).as(where).isIn(0, 1);
            // Only erase fails after its commit, since erased rows may still be stored.
            boolean committed = result.code() == 0
                    || (command.startsWith("erase") && result.err().contains("the change is committed"));
            check.accept(committed ? List.of(finished) : unfinished, where);
        }
    }

    /** Null if the command has fewer operations. */
    private Folder.Result failing(String line, int nth, boolean crash) {
        AtomicInteger count = new AtomicInteger();
        folder.watcher = (operation, name) -> {
            if (count.incrementAndGet() == nth || (crash && count.get() > nth)) {
                throw new IOException("No space left on device");
            }
        };
        Folder.Result result = folder.attempt(line);
        folder.watcher = (operation, name) -> {};
        assertThat(result.err()).doesNotContain("\tat ");
        return count.get() < nth ? null : result;
    }

    private Seen assertWhole(List<Seen> allowed, String where) {
        Seen seen = seen();
        assertThat(seen).as(where).isIn(allowed);
        return seen;
    }

    private void retry(Seen left, String where) {
        Folder.Result result = folder.attempt(command);
        // What is done already may be refused.
        assertThat(result.code())
                .as("retry after %s%s", where, result.err())
                .isIn(left.equals(finished) ? List.of(0, 3) : List.of(0));
        assertThat(fixture.inventory()).as("retry after %s", where).isIn(tidy);
        assertThat(storedRows()).as("retry after %s", where).isEqualTo(finishedRows);
        assertThat(swapped(new Answers(finishedRows, log())))
                .as("retry after %s", where)
                .isEqualTo(finished);
    }

    private Seen seen() {
        Runnable restore = fixture.save();
        Seen seen = swapped(answers());
        restore.run();
        return seen;
    }

    /** It leaves the table at its other generation. */
    private Seen swapped(Answers answers) {
        String swap = folder.attempt("undo").code() == 0
                ? "undone"
                : "redo " + folder.attempt("redo").code();
        return new Seen(answers, swap, storedRows());
    }

    private Answers answers() {
        return new Answers(rows(), log());
    }

    private String log() {
        return folder.attempt("log").out();
    }

    private Object storedRows() {
        return counted(fixture.rows());
    }

    /** Without atomic reads, only zipper itself promises a whole table after a crash. */
    private Object rows() {
        if (fixture.features().contains(Fixture.Feature.ATOMIC_READS)) {
            return storedRows();
        }
        String history = folder.attempt("history").out();
        return counted(history.isEmpty() ? List.of() : Rows.ofCsv(history).values());
    }

    private static Object counted(List<Map<String, String>> rows) {
        return rows.stream().collect(groupingBy(identity(), counting()));
    }
}
