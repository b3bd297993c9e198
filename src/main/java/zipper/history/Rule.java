package zipper.history;

import static zipper.history.Period.DAWN;
import static zipper.history.Period.FOREVER;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of stored versions. Every change to a table is one of the two kinds, on every engine. */
public sealed interface Rule extends Serializable permits Rule.ForEachKey, Rule.ForEachRow {
    /** For those versions of one key that concern the rule. It counts the key in the tally. Engines use {@link KeyRunner}. */
    Outcome apply(List<Version> stored, Listings listings, Tally tally);

    /** The time at which a load is put in or taken out, if it has one time for all keys. */
    default long time() {
        return DAWN;
    }

    /** A key counts as open for this load if it has a version that ends no earlier than this. */
    default long openFrom() {
        return time() == DAWN ? FOREVER : time();
    }

    /** Whether a version can matter. The others need not be read. */
    default boolean concerns(Period period) {
        return true;
    }

    /** No version that ends before this concerns the rule. */
    default long earliestEnd() {
        return DAWN;
    }

    /** If not, versions may come without their values. */
    default boolean readsValues() {
        return true;
    }

    /** Needs no version's neighbours. */
    non-sealed interface ForEachRow extends Rule {}

    /** Needs a key's versions together, and what the loads say of it. The defaults suit a rule about no load. */
    non-sealed interface ForEachKey extends Rule {

        /** Whether only open versions concern it. */
        default boolean isLatest() {
            return false;
        }

        /** Whether a key that neither the input nor the increment being replaced lists can change. */
        default boolean reachesUnlistedKeys() {
            return true;
        }

        /** Whether a row that equals the open version leaves it alone. An engine may then just count it. */
        default boolean skipsEqualRows() {
            return false;
        }

        /** Null unless an engine may close and append without asking the rule. */
        default @Nullable PlainNight plainNight() {
            return null;
        }

        /** The increments whose keys go into {@link Listings}. */
        default List<Load> incrementsToConsult() {
            return List.of();
        }

        /** Whether every key of that one of them is concerned. */
        default boolean takesOut(Load increment) {
            return increment.time() == time();
        }
    }
}
