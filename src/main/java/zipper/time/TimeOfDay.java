package zipper.time;

import java.time.Duration;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** The one spelling of a time of day, and of a time's fraction. */
public final class TimeOfDay {
    private TimeOfDay() {}

    /** MySQL's can be negative, and longer than a day. */
    public static String text(Duration sinceMidnight) {
        Duration length = sinceMidnight.abs();
        return withoutTrailingZeros(String.format(
                Locale.ROOT,
                "%s%02d:%02d:%02d.%09d",
                sinceMidnight.isNegative() ? "-" : "",
                length.toHours(),
                length.toMinutesPart(),
                length.toSecondsPart(),
                length.toNanosPart()));
    }

    public static String withoutTrailingZeros(String time) {
        return time.contains(".") ? StringUtils.stripEnd(StringUtils.stripEnd(time, "0"), ".") : time;
    }
}
