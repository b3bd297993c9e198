package zipper.history;

import static zipper.history.Days.FOREVER;

/** The days {@code [from, until)} that a stored row claims, which may be none. {@code row} orders rows in the table. */
public record Span(int from, int until, long row) {
    public boolean isOpen() {
        return until == FOREVER;
    }
}
