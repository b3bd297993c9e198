package zipper.history;

import java.time.LocalDate;

/** A day is an {@code int}: the number of days since 1970-01-01. */
public final class Days {
    /** The end of an open version. */
    public static final int FOREVER = Integer.MAX_VALUE;

    /** Earlier than every day. */
    public static final int DAWN = Integer.MIN_VALUE;

    private Days() {}

    public static int of(LocalDate date) {
        return Math.toIntExact(date.toEpochDay());
    }

    public static String text(int day) {
        return LocalDate.ofEpochDay(day).toString();
    }
}
