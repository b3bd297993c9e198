package zipper.engine;

import static zipper.history.Period.DAWN;
import static zipper.history.Period.FOREVER;

import java.io.IOException;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import zipper.history.Grain;
import zipper.history.Period;
import zipper.ledger.State;

/**
 * The new nights of a backfill.
 *
 * @param due those after the last load, up to the first that is not ready
 * @param waiting that one; null if all are
 * @param findsNothing whether the period has neither an input nor a load that could stand for one
 */
record BackfillPlan(NavigableSet<Long> due, @Nullable Long waiting, boolean findsNothing) {

    /** {@code times} are those of the inputs in the period. */
    static BackfillPlan of(State state, Period period, Grain grain, NavigableSet<Long> times, Predicate<Long> isReady)
            throws IOException {
        long last = state.loads().last();
        long expired = state.expiredBefore();
        NavigableSet<Long> later = times.tailSet(Math.max(last, expired), false);
        Long waiting = later.stream().filter(isReady.negate()).findFirst().orElse(null);
        long until = waiting == null ? FOREVER : waiting;
        // A cron line with one bound always has loads in its period, so they must not hide that all inputs are gone.
        boolean looksAhead =
                (period.from() == DAWN || period.isOpen()) && (last == DAWN || period.holds(grain.plus(last, 1)));
        boolean findsNothing = (period.equals(Period.ALWAYS) || (looksAhead && times.isEmpty()))
                ? times.isEmpty()
                : (times.lower(until) == null
                        && !state.loads().hasAnyIn(period)
                        && (expired == DAWN || period.from() >= expired));
        return new BackfillPlan(new TreeSet<>(later.headSet(until)), waiting, findsNothing);
    }
}
