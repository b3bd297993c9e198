package zipper.history;

import static java.util.Objects.requireNonNull;
import static zipper.history.Period.FOREVER;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.history.Tally.Count;

/** Puts one load in place, or takes it out. Merge, amend, retry and revert are all this rule. */
public final class LoadRule implements Rule.ForEachKey {
    private static final long serialVersionUID = 1;

    /** Notices a row that is older than the version that it replaces. */
    public interface Staleness extends Serializable {
        /** Remarks on the row if it is older, or may be. */
        void review(InputRow row, Row stored, Tally tally);

        /** False if it never remarks on anything. */
        default boolean looks() {
            return true;
        }
    }

    private final long time;
    private final @Nullable Load incoming;
    private final @Nullable Load outgoing;
    private final TreeMap<Long, Load> later = new TreeMap<>();
    private final HashMap<Matching, Comparison> trackedByLater = new HashMap<>();
    private final Comparison tracked;
    private final Comparison untracked;
    private final @Nullable Comparison settled;
    /** The same, for a row that a later load may have overwritten. */
    private final @Nullable Comparison settledIfRelisted;

    /** Null unless this is the last load, and overwrites a column. */
    private final @Nullable Comparison overwritten;

    private final Staleness staleness;
    private long nextSnapshot = FOREVER;

    /**
     * @param incoming the new load at that time; null for a revert
     * @param loads the loads as they stand, at least from that time on
     * @param settled for a retry, what still shows that a stored row is the one that was loaded; null for any other
     */
    public LoadRule(
            long time,
            @Nullable Load incoming,
            NavigableMap<Long, Load> loads,
            Comparison.Columns columns,
            @Nullable Comparison settled,
            Staleness staleness) {
        this.time = time;
        this.incoming = incoming;
        this.outgoing = loads.get(time);
        Matching own = requireNonNull(incoming != null ? incoming : outgoing).matching();
        this.tracked = own.tracked(columns);
        this.untracked = own.untracked(columns);
        this.settled = settled;
        this.settledIfRelisted = settled == null
                ? null
                : settled.without(loads.tailMap(time, false).values().stream()
                        .flatMap(load -> load.matching().overwrite().stream())
                        .collect(Collectors.toSet()));
        this.overwritten =
                incoming == null || incoming.matching().overwrite().isEmpty() || loads.higherKey(time) != null
                        ? null
                        : incoming.matching().overwritten(columns);
        this.staleness = staleness;
        for (Load load : loads.tailMap(time, false).values()) {
            later.put(load.time(), load);
            trackedByLater.computeIfAbsent(load.matching(), matching -> matching.tracked(columns));
            if (isSnapshot(load)) {
                // It speaks for every key, so no later load can matter.
                nextSnapshot = load.time();
                break;
            }
        }
    }

    @Override
    public long time() {
        return time;
    }

    @Override
    public boolean isLatest() {
        return outgoing == null && later.isEmpty();
    }

    @Override
    public boolean reachesUnlistedKeys() {
        return isSnapshot(incoming) || (outgoing != null && (!outgoing.hasKeys() || outgoing.is(Load.Trait.REPAIRED)));
    }

    @Override
    public boolean skipsEqualRows() {
        return incoming != null && !incoming.opensEveryRow();
    }

    @Override
    public @Nullable PlainNight plainNight() {
        return isLatest() && overwritten == null && !staleness.looks() ? new PlainNight(this, tracked) : null;
    }

    @Override
    public List<Load> incrementsToConsult() {
        return Stream.concat(Stream.ofNullable(outgoing), later.values().stream())
                .filter(Load::hasKeys)
                .toList();
    }

    @Override
    public boolean concerns(Period period) {
        return period.until() >= time && period.from() <= nextSnapshot;
    }

    @Override
    public long earliestEnd() {
        return isLatest() ? FOREVER : time;
    }

    @Override
    public Outcome apply(List<Version> stored, Listings given, Tally tally) {
        Timeline before = Timeline.of(stored);
        Listings listings = withKeptValues(given, before, tally);
        InputRow row = listings.row();
        boolean speaks = row != null || isSnapshot(incoming);
        if (!speaks && !listings.listedBefore() && !isSnapshot(outgoing) && before.nextChange(time) != time) {
            return Outcome.NONE;
        }
        Row replaced = before.valuesAt(time - 1);
        // Any later change in the timeline is a load speaking, also an inferred one, which lists no keys.
        long until = Math.min(Math.min(listings.nextListed(), nextSnapshot), before.nextChange(time + 1));
        Load next = later.get(until);
        Timeline after = isRetriedAsIs(before.at(time), listings)
                ? before
                : overwrite(
                        before.paint(
                                new Period(time, until),
                                speaks ? listings.values() : replaced,
                                speaks ? joinOf(incoming, tracked) : Join.ALWAYS,
                                next == null
                                        ? Join.NEVER
                                        : joinOf(next, trackedByLater.getOrDefault(next.matching(), tracked))),
                        listings.values());
        count(before.at(time), after.at(time), listings, tally);
        List<Edit> edits = before.editsTo(after);
        if (row != null && replaced != null && !edits.isEmpty()) {
            review(row, replaced, tally);
        }
        return new Outcome(edits);
    }

    /** They come from the history without this load. A retry does not compare them, so it takes its own row's. */
    private Listings withKeptValues(Listings listings, Timeline before, Tally tally) {
        InputRow row = listings.row();
        if (row == null || !Kept.isIn(row.values())) {
            return listings;
        }
        Row earlier = before.valuesAt(settled == null ? time - 1 : time);
        return listings.with(row.with(Kept.settled(row.values(), earlier, tally)));
    }

    /** Against the version before this load, so that an amend may take a bad night's values back. */
    private void review(InputRow row, Row replaced, Tally tally) {
        staleness.review(row, replaced, tally);
        if (!row.deletes()) {
            reviewSpellings(replaced, row.values(), tally);
        }
    }

    void reviewSpellings(Row replaced, Row listed, Tally tally) {
        tally.respellings().count(replaced, listed, tracked);
        tally.respellings().countLosses(replaced, listed, untracked);
        if (overwritten != null) {
            tally.respellings().count(replaced, listed, overwritten);
        }
    }

    private Timeline overwrite(Timeline painted, @Nullable Row listed) {
        Comparison columns = overwritten;
        return columns == null || listed == null
                ? painted
                : painted.updating(time, held -> columns.updated(held, listed));
    }

    private boolean isRetriedAsIs(@Nullable Version held, Listings listings) {
        Row listed = listings.values();
        if (held == null || listed == null) {
            return false;
        }
        Comparison proof = held.until() > Math.min(listings.nextListed(), nextSnapshot) ? settledIfRelisted : settled;
        return proof != null && proof.agree(held.values(), listed);
    }

    private void count(@Nullable Version before, @Nullable Version after, Listings listings, Tally tally) {
        tally.countIf(listings.row() != null, Count.LISTED);
        tally.countIf((listings.row() != null) != listings.listedBefore(), Count.RELISTED);
        if (before == null && after != null) {
            tally.count(Count.ADDED);
        } else if (before != null && after == null) {
            tally.count(Count.DELETED);
        } else if (before != null && after != null && isChange(before, after)) {
            tally.countChanged(before.values(), after.values(), tracked);
        } else if (listings.row() != null || (incoming == null && after != null)) {
            tally.count(Count.UNCHANGED);
            if (overwritten != null
                    && before != null
                    && after != null
                    && !overwritten.agree(before.values(), after.values())) {
                tally.count(Count.OVERWRITTEN);
            }
        }
    }

    private boolean isChange(Version before, Version after) {
        return !tracked.agree(before.values(), after.values()) || (after.from() == time && before.from() != time);
    }

    private static Join joinOf(@Nullable Load load, Comparison tracked) {
        return load == null || load.opensEveryRow() ? Join.NEVER : tracked::agree;
    }

    private static boolean isSnapshot(@Nullable Load load) {
        return load != null && load.mode() == Mode.SNAPSHOT;
    }
}
