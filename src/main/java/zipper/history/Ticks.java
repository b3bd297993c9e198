package zipper.history;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** A time is a {@code long}, its tick: the microseconds since 1970-01-01 00:00 on the wall clock. */
public final class Ticks {
    static final long A_SECOND = 1_000_000;
    private static final long A_DAY = 86_400 * A_SECOND;

    private Ticks() {}

    public static long of(LocalDate date) {
        return date.toEpochDay() * A_DAY;
    }

    public static long of(LocalDateTime time) {
        return of(time.toLocalDate()) + time.toLocalTime().toNanoOfDay() / 1000;
    }

    public static LocalDate date(long tick) {
        return LocalDate.ofEpochDay(Math.floorDiv(tick, A_DAY));
    }

    public static LocalDateTime dateTime(long tick) {
        return date(tick).atTime(LocalTime.ofNanoOfDay(Math.floorMod(tick, A_DAY) * 1000));
    }

    /** Midnight is a bare date. */
    public static String text(long tick) {
        return tick % A_DAY == 0 ? date(tick).toString() : text(dateTime(tick));
    }

    /** With seconds, and any fraction less its trailing zeros. */
    public static String text(LocalDateTime time) {
        String clock = time.toLocalTime().toString();
        int end = clock.length();
        while (end > 8 && clock.charAt(end - 1) == '0') {
            end--;
        }
        return time.toLocalDate() + " " + (end == 5 ? clock + ":00" : clock.substring(0, end));
    }

    /** For a file's name, in which HDFS forbids a colon. */
    public static String name(long tick) {
        return text(tick).replace(' ', 'T').replace(":", "");
    }

    /** Reads {@link #text}. The date is cut by hand, since a formatter takes long to start. */
    public static long parse(String text) {
        LocalDate date = LocalDate.of(
                Integer.parseInt(text, 0, 4, 10), Integer.parseInt(text, 5, 7, 10), Integer.parseInt(text, 8, 10, 10));
        return text.length() == 10 ? of(date) : of(date.atTime(LocalTime.parse(text.substring(11))));
    }
}
