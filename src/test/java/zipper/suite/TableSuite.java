package zipper.suite;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import zipper.Folder;

/** What every kind of table must pass. A kind joins with a subclass that hands over its {@link Fixture}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class TableSuite {
    /**
     * How much a kind can afford.
     *
     * @param series how many random series each law runs; an even number tries each feature with and without
     * @param rounds how often a series has each command
     * @param everyFault whether every command meets every sort of fault, for which it runs anew for each operation.
     *     Otherwise merge and undo meet failing operations, and the others are killed before each.
     */
    public record Effort(int series, int rounds, boolean everyFault) {}

    private final Fixture fixture;
    private final Effort effort;

    protected TableSuite(Fixture fixture, Effort effort) {
        this.fixture = fixture;
        this.effort = effort;
    }

    IntStream seeds() {
        return IntStream.range(0, effort.series());
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theLawHolds(int seed, @TempDir Path path) {
        new Law(new Folder(path), fixture, seed).check(effort.rounds());
    }

    IntStream eventSeeds() {
        return seeds().limit(fixture.features().contains(Fixture.Feature.EVENTS) ? (effort.series() + 2) / 2 : 0);
    }

    @ParameterizedTest(name = "seed {0}", allowZeroInvocations = true)
    @MethodSource("eventSeeds")
    void eventsGiveTheNaiveTable(int seed, @TempDir Path path) {
        new EventLaw(new Folder(path), fixture, seed).check(12 * effort.rounds());
    }

    /** Whether the command of this name is crashed. A kind on which that is very slow may pick some. */
    protected boolean crashes(String change) {
        return true;
    }

    List<Change> changes() {
        return Change.of(fixture).stream()
                .filter(change -> crashes(change.name()))
                .toList();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("changes")
    void isAllOrNothingInACrash(Change change, @TempDir Path path) {
        CommitFaults faults = change.prepare(new Folder(path), fixture);
        if (effort.everyFault() || List.of("merge", "undo").contains(change.name())) {
            faults.crash();
        } else {
            faults.kill();
        }
    }

    List<Change> changesForEveryFault() {
        return effort.everyFault() ? changes() : List.of();
    }

    @Tag("slow")
    @ParameterizedTest(name = "{0}", allowZeroInvocations = true)
    @MethodSource("changesForEveryFault")
    void isAllOrNothingAfterOneFailureAndAfterACrashOfTheRecovery(Change change, @TempDir Path path) {
        CommitFaults faults = change.prepare(new Folder(path), fixture);
        faults.failOnce();
        faults.crashTwice();
    }
}
