package zipper.history;

import static zipper.history.Days.FOREVER;

/** A key's values on the days {@code [from, until)}. */
public record Version(Row values, int from, int until) {
    public boolean isOpen() {
        return until == FOREVER;
    }

    boolean holdsOn(int day) {
        return from <= day && day < until;
    }
}
