package zipper.engine;

import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import zipper.history.Census;
import zipper.history.Counts;
import zipper.history.Load;
import zipper.history.Matching;
import zipper.history.Mode;
import zipper.settings.Settings;

/**
 * What dates a table's versions: the load that brings them or, under {@code starts-at}, each row's own time. Whatever
 * a command does differently for the two stands here, or in the loads that this picks.
 */
enum Dating {
    BY_LOAD,
    BY_EVENT;

    static Dating of(Settings settings) {
        return settings.table().startsAt() == null ? BY_LOAD : BY_EVENT;
    }

    LoadCommands loads(Committer committer) throws IOException {
        return this == BY_LOAD ? new DatedLoads(committer) : new EventLoads(committer);
    }

    /** Whether one of these loads may have brought a version of that time. */
    boolean explains(NavigableMap<Long, Load> loads, long time) {
        return this == BY_LOAD ? loads.containsKey(time) : !loads.isEmpty();
    }

    /** The loads of a table that is taken as it is, of which some may be known. */
    NavigableMap<Long, Load> infer(NavigableMap<Long, Load> known, Census census, Matching matching) {
        NavigableMap<Long, Counts> changes = census.changes();
        NavigableMap<Long, Load> loads = new TreeMap<>();
        if (this == BY_EVENT && !(known.isEmpty() && changes.isEmpty())) {
            // Which load brought which event is unknown, so one stands for them all.
            long last = known.isEmpty() ? changes.lastKey() : known.lastKey();
            changes = new TreeMap<>(Map.of(last, new Counts(census.open(), 0, 0, 0)));
        } else if (!changes.isEmpty()) {
            known.headMap(changes.lastKey(), true)
                    .forEach((time, load) -> loads.put(time, load.with(Load.Trait.REPAIRED)));
        }
        changes.forEach((time, counts) -> loads.putIfAbsent(time, new Load(time, Mode.INFERRED, matching, counts, 0)));
        return loads;
    }

    /** Whether the loads are of use after this damage. Those of events build on each other, so they go together. */
    boolean survives(LedgerDamage damage) {
        return damage.whole() && (this == BY_LOAD || (damage.keyless().isEmpty() && !damage.lostDeletes()));
    }

    /** Whether no version starts before the first load, and {@code expire} may drop those that have ended. */
    boolean followsLoads() {
        return this == BY_LOAD;
    }

    /** A sentence on what a repair costs that accepts fewer rows; empty if a backfill makes up for it. */
    String costOfMissingRows() {
        return this == BY_LOAD
                ? ""
                : " The events of the missing rows are lost, and `zipper backfill` does not load their inputs again. Send them under a new date.";
    }
}
