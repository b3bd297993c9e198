package zipper.rows;

import zipper.diagnostics.Doubt;

/** Told of what reading one row showed, besides its values. */
public interface Witness {
    /** For a row that was read before. */
    Witness NONE = doubt -> {};

    void doubt(Doubt doubt);

    /** A time with an offset was put on the table's wall clock, so that what is stored depends on the zone. */
    default void converted() {}

    /** The row's {@code starts-at} lies in the hour that the clock shows twice: in its first showing, or its second. */
    default void startsInRepeatedHour(boolean second) {}
}
