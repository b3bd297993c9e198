package zipper.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;
import static zipper.history.Period.FOREVER;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import zipper.diagnostics.Failure;
import zipper.history.Counts;
import zipper.history.Grain;
import zipper.history.Load;
import zipper.history.Mode;
import zipper.history.Period;
import zipper.history.Ticks;
import zipper.ledger.Contents;
import zipper.ledger.LoadLog;
import zipper.ledger.Part;
import zipper.ledger.State;
import zipper.schema.Schema;

/** What a backfill and a repair decide, with no table. */
class PlansTest {
    private static final Contents FOUND = Contents.of(List.of(Part.ofFile("", 10, "sum", 0)));
    private static final Period FROM_FIVE = new Period(night(5), FOREVER);

    private static long night(int number) {
        return Ticks.parse(day(number));
    }

    private static NavigableSet<Long> nights(int... numbers) {
        return IntStream.of(numbers).mapToObj(PlansTest::night).collect(Collectors.toCollection(TreeSet::new));
    }

    private static State loaded(int... numbers) {
        NavigableMap<Long, Load> loads = new TreeMap<>();
        nights(numbers).forEach(time -> loads.put(time, new Load(time, Mode.SNAPSHOT, null, Counts.NONE, 1)));
        return new State(FOUND, Map.of(), Schema.EMPTY, 7, 7, new LoadLog(loads, null), Map.of());
    }

    private static BackfillPlan backfill(State state, Period period, int... inputs) throws IOException {
        return BackfillPlan.of(state, period, Grain.DAY, nights(inputs), time -> time != night(8));
    }

    @Test
    void aBackfillLoadsTheNightsAfterTheLastUpToOneThatIsNotReady() throws IOException {
        assertThat(backfill(loaded(1, 3), Period.ALWAYS, 1, 2, 3, 4, 6, 8, 9))
                .isEqualTo(new BackfillPlan(nights(4, 6), night(8), false));
        assertThat(backfill(loaded().with(State.Note.EXPIRED, day(4)), Period.ALWAYS, 4, 5)
                        .due())
                .isEqualTo(nights(5));
    }

    @Test
    void aBackfillFindsNothingOnlyWhereNoLoadStandsForAMissingInput() throws IOException {
        assertThat(backfill(loaded(1), Period.ALWAYS).findsNothing()).isTrue();
        assertThat(backfill(loaded(6), FROM_FIVE).findsNothing()).isTrue();
        assertThat(backfill(loaded(1), FROM_FIVE, 8).findsNothing()).isTrue();
        assertThat(backfill(loaded(6), FROM_FIVE, 6).findsNothing()).isFalse();
        assertThat(backfill(loaded(6), Period.through(night(5), night(7))).findsNothing())
                .isFalse();
    }

    private static LedgerDamage damage(boolean whole, String... keyless) {
        List<Failure> failures = whole && keyless.length == 0 ? List.of() : List.of(Failure.unsound("", ""));
        return new LedgerDamage(failures, new TreeMap<>(), List.of(keyless), whole, false, false);
    }

    @Test
    void aRepairDoesNoMoreThanItMust() {
        State state = loaded(1);

        assertThat(RepairPlan.of(state, FOUND, 7, 0, damage(true), Dating.BY_LOAD))
                .isEqualTo(RepairPlan.NOTHING);
        assertThat(RepairPlan.of(state, FOUND, 7, 1, damage(true), Dating.BY_LOAD))
                .isEqualTo(RepairPlan.MEND_ROWS);
        assertThat(RepairPlan.of(state, FOUND, 7, 0, damage(true, day(1)), Dating.BY_LOAD))
                .isEqualTo(RepairPlan.FORGET_FILES);
        assertThat(List.of(
                        RepairPlan.of(null, FOUND, 7, 0, damage(true), Dating.BY_LOAD),
                        RepairPlan.of(state, Contents.of(List.of()), 7, 0, damage(true), Dating.BY_LOAD),
                        RepairPlan.of(state, FOUND, 6, 0, damage(true), Dating.BY_LOAD),
                        RepairPlan.of(state, FOUND, 7, 0, damage(false), Dating.BY_LOAD),
                        RepairPlan.of(state, FOUND, 7, 0, damage(true, day(1)), Dating.BY_EVENT)))
                .containsOnly(RepairPlan.ACCEPT_ROWS);
    }
}
