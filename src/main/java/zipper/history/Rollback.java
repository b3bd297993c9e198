package zipper.history;

import static zipper.history.Days.FOREVER;

import java.io.Serializable;

/**
 * Paints every day after {@code day} with what held on it. That needs no neighbour, so it is decided row by row.
 */
public record Rollback(int day) implements Serializable {
    public boolean removes(int from) {
        return from > day;
    }

    /** Whether a version that is not removed loses its end. */
    public boolean reopens(int until) {
        return until > day && until != FOREVER;
    }
}
