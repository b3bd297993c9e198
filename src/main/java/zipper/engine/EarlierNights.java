package zipper.engine;

import static zipper.history.Period.DAWN;
import static zipper.history.Period.FOREVER;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.history.Grain;
import zipper.history.InputStamp;
import zipper.history.Load;
import zipper.history.Period;
import zipper.ledger.State;
import zipper.settings.Settings;
import zipper.time.DatePattern;

/** Finds the nights whose inputs the table is not true to: those that were never loaded, and those that have changed. */
final class EarlierNights {
    private final LoadCommands commands;
    private final Settings settings;
    private @Nullable Boolean visible;

    final NavigableSet<Long> missed = new TreeSet<>();

    /** The loads whose inputs would give another table, each with its input as it is now. */
    private final NavigableMap<Long, Load> changed = new TreeMap<>();

    /** The same for inputs that were only touched, or written anew with the same rows. */
    private final NavigableMap<Long, Load> touched = new TreeMap<>();

    /** The loads that an amend would make others. */
    final NavigableMap<Long, Load> outdated = new TreeMap<>();

    EarlierNights(LoadCommands commands) {
        this.commands = commands;
        this.settings = commands.settings;
    }

    /** The guards look only at files whose names show their dates. */
    private boolean areVisible() {
        if (visible == null) {
            visible = commands.table.inputs().showsArrivals();
        }
        return visible;
    }

    /** Reports and returns the nights that a merge at this time would step over. */
    List<Long> missedBefore(State state, long time) throws IOException {
        DatePattern source = settings.input().source();
        long last = Math.max(state.loads().last(), state.expiredBefore());
        // An ordinary night follows the last one, and lists no folder.
        if (last == DAWN
                || source.grain().between(last, time) < 2
                || !areVisible()
                || commands.guards.allows(Guard.MISSED_INPUT)) {
            return List.of();
        }
        Set<Long> skipped = state.skipped();
        for (Map.Entry<Long, Arrival> night : commands.table
                .inputs()
                .arrivals(new Period(last + 1, source.grain().floor(time)))
                .entrySet()) {
            if (!skipped.contains(night.getKey()) && stamp(night, false) != null) {
                missed.add(night.getKey());
            }
        }
        reportMissed("`zipper backfill` loads them in date order.", commands.doubts);
        return List.copyOf(missed);
    }

    /** Null while the input is not complete. */
    private @Nullable InputStamp stamp(Map.Entry<Long, Arrival> night, boolean summed) throws IOException {
        return settings.input().isReady(night.getKey()) ? night.getValue().stamp(summed) : null;
    }

    /** Looks over the inputs up to the last load. An amend looks for what {@code allow} passes, too. */
    void search(State state, NavigableMap<Long, Arrival> arrivals, boolean amend) throws IOException {
        if (arrivals.isEmpty() || state.loads().isEmpty()) {
            return;
        }
        NavigableMap<Long, Load> loads = state.loads().from(arrivals.firstKey());
        if (loads.isEmpty()) {
            return;
        }
        Grain step = areVisible() ? settings.input().source().grain() : settings.grain();
        boolean hasEarlier =
                state.expiredBefore() != DAWN || state.loads().hasAnyIn(new Period(DAWN, arrivals.firstKey()));
        long first = Math.max(
                hasEarlier ? state.expiredBefore() : step.floor(loads.firstKey()) - 1, LoadChecks.lastInferred(loads));
        NavigableSet<Long> skipped = state.skipped();
        boolean seeksMissed = amend || !commands.guards.allows(Guard.MISSED_INPUT);
        boolean seeksChanged = amend || !commands.guards.allows(Guard.CHANGED_INPUT);
        for (Map.Entry<Long, Arrival> night : arrivals.tailMap(first, false).entrySet()) {
            long time = night.getKey();
            // Where several loads a day read one file, it is the last one's.
            Map.Entry<Long, Load> load = loads.lowerEntry(step.plus(time, 1));
            if (load != null && load.getKey() >= time) {
                if (seeksChanged) {
                    review(state, load.getValue(), night);
                }
            } else if (time < loads.lastKey()
                    && seeksMissed
                    && skipped.subSet(time, step.plus(time, 1)).isEmpty()
                    && (!areVisible() || stamp(night, false) != null)) {
                missed.add(time);
            }
        }
    }

    private void review(State state, Load load, Map.Entry<Long, Arrival> night) throws IOException {
        InputStamp recorded = load.input();
        InputStamp seen = recorded == null ? null : night.getValue().stamp(false);
        if (recorded == null || seen == null || !seen.path().equals(recorded.path()) || seen.looksLike(recorded)) {
            return;
        }
        InputStamp now = stamp(night, true);
        if (now == null) {
            return;
        }
        LoadCommands.Likeness likeness = LoadCommands.Likeness.SAME;
        try {
            if (now.size() != recorded.size() || !now.checksum().equals(recorded.checksum())) {
                likeness = commands.compare(state, load);
            }
        } catch (Failure failure) {
            if (failure.kind() == Failure.Kind.NO_INPUT) {
                return;
            } else if (failure.kind() != Failure.Kind.REFUSED && failure.kind() != Failure.Kind.USAGE) {
                throw failure;
            }
            // The amend says what is wrong with it, and tonight's load need not wait for that.
            likeness = LoadCommands.Likeness.OTHER;
        }
        (likeness == LoadCommands.Likeness.SAME ? touched : outdated).put(load.time(), load.from(now));
        if (likeness == LoadCommands.Likeness.OTHER) {
            changed.put(load.time(), load.from(now));
        }
    }

    /** Of what {@link #search} found. */
    Doubts report(State state) throws IOException {
        Doubts doubts = new Doubts();
        long first = Stream.concat(missed.stream(), changed.keySet().stream())
                .min(Long::compare)
                .orElse(FOREVER);
        if (first == FOREVER) {
            return doubts;
        }
        String remedy = commands.amendsEarlierNights()
                ? "`zipper backfill --amend` fits them in, and keeps the later loads."
                : "With starts-at, run `zipper rollback --to '"
                        + commands.text(settings.grain().plus(first, -1))
                        + (state.loads().hasAnyIn(new Period(DAWN, first)) ? "'" : "' --force")
                        + "`, and then `zipper backfill`.";
        if (!areVisible()) {
            Log.warn("these nights before the last load were never loaded: " + list(missed) + ". " + remedy);
            return doubts;
        }
        reportMissed(remedy, doubts);
        if (!changed.isEmpty()) {
            doubts.add(
                    Guard.CHANGED_INPUT,
                    "the inputs of these nights have changed since they were loaded, and would now give another table: "
                            + list(changed.keySet()) + ".",
                    remedy);
        }
        return doubts;
    }

    private void reportMissed(String remedy, Doubts doubts) {
        if (!missed.isEmpty()) {
            doubts.add(
                    Guard.MISSED_INPUT,
                    "the inputs of these nights are there, but were never loaded: " + list(missed) + ".",
                    remedy);
        }
    }

    private String list(Collection<Long> times) {
        return Wording.list(times.stream().map(commands::text).toList());
    }

    boolean areInDoubt() {
        return areVisible() && !(missed.isEmpty() && changed.isEmpty());
    }

    /** With the touched inputs recorded as they are now and, if they are {@code passed}, the doubtful ones too. */
    State settle(State state, boolean passed) throws IOException {
        NavigableMap<Long, Load> stamped = new TreeMap<>(touched);
        State settled = state;
        if (passed && areInDoubt()) {
            stamped.putAll(changed);
            settled = state.alsoSkipping(missed);
        }
        if (stamped.isEmpty()) {
            return settled;
        }
        NavigableMap<Long, Load> loads = state.loads().from(stamped.firstKey());
        loads.putAll(stamped);
        return settled.with(state.loads().replacingFrom(stamped.firstKey(), loads));
    }
}
