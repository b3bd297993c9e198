package zipper.time;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A date as someone wrote it, with any time of day.
 *
 * @param time null if none was written
 * @param offset null if none was written
 * @param rest what followed the date, with its separator
 * @param unread the end of that, which is no time or offset
 */
public record Moment(
        LocalDate date, @Nullable LocalTime time, @Nullable ZoneOffset offset, String rest, String unread) {
    /** Whether anything but a time and its offset follows the date. */
    public boolean hasUnread() {
        return !unread.isBlank();
    }

    /** As {@code date-columns} stores it. */
    public String respelled() {
        return date + rest;
    }

    /** Compares instants. Beside one with an offset, a time without one is in the zone, at its last showing there. */
    public int compareInstants(Moment other, Zone zone) {
        return offset == null && other.offset == null
                ? local().compareTo(other.local())
                : instant(zone).compareTo(other.instant(zone));
    }

    public LocalDateTime local() {
        return date.atTime(time == null ? LocalTime.MIDNIGHT : time);
    }

    private Instant instant(Zone zone) {
        return local().atZone(offset == null ? zone.id() : offset)
                .withLaterOffsetAtOverlap()
                .toInstant();
    }
}
