package zipper.history;

import static zipper.history.Period.FOREVER;

import org.jspecify.annotations.Nullable;

/**
 * What the loads say of one key.
 *
 * @param row its row in the new input, if that lists it
 * @param listedBefore whether the increment being replaced listed it
 * @param nextListed the first later time at which an increment lists it, or {@link Period#FOREVER}
 * @param events under {@code starts-at}, these take the place of the rest
 */
public record Listings(@Nullable InputRow row, boolean listedBefore, long nextListed, KeyEvents events) {
    public static final Listings NONE = new Listings(null, false, FOREVER, KeyEvents.NONE);

    public Listings with(@Nullable InputRow listed) {
        return new Listings(listed, listedBefore, nextListed, events);
    }

    public Listings with(KeyEvents known) {
        return new Listings(row, listedBefore, nextListed, known);
    }

    /** Adds that the increment at {@code time} lists the key, for a rule about the load at {@code now}. */
    public Listings listedAt(long time, long now) {
        return time == now
                ? new Listings(row, true, nextListed, events)
                : new Listings(row, listedBefore, Math.min(nextListed, time), events);
    }

    /** Null if the key is not listed, or listed as deleted. */
    @Nullable
    Row values() {
        return row == null ? null : row.unlessDeleted();
    }
}
