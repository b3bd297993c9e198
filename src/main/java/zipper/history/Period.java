package zipper.history;

import java.io.Serializable;

/** The ticks {@code [from, until)}. A faulty row may claim one that has none. */
public record Period(long from, long until) implements Serializable {
    /** The end of an open version. */
    public static final long FOREVER = Long.MAX_VALUE;

    /** Earlier than every time. */
    public static final long DAWN = Long.MIN_VALUE;

    public static final Period ALWAYS = new Period(DAWN, FOREVER);
    public static final Period NEVER = new Period(0, 0);

    /** From one time to another, both included. */
    public static Period through(long first, long last) {
        return new Period(first, last == FOREVER ? FOREVER : last + 1);
    }

    public boolean isOpen() {
        return until == FOREVER;
    }

    public boolean holds(long time) {
        return from <= time && time < until;
    }

    public boolean overlaps(Period other) {
        return Math.max(from, other.from) < Math.min(until, other.until);
    }
}
