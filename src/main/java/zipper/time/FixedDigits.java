package zipper.time;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * Tuned: reads and writes a pattern whose fields are all digits of a fixed width. A table by the second has too many
 * times to remember, and the JDK's formatter takes ten times as long.
 */
final class FixedDigits {
    private static final String FIELDS = "yMdHmsS";

    private final String shape;

    /** For each character, its field; negative for a literal. */
    private final int[] fields;

    private final int nanosPerStep;

    FixedDigits(String shape) {
        this.shape = shape;
        this.fields = new int[shape.length()];
        int step = 1_000_000_000;
        for (int i = 0; i < fields.length; i++) {
            fields[i] = FIELDS.indexOf(shape.charAt(i));
            step /= shape.charAt(i) == 'S' ? 10 : 1;
        }
        this.nanosPerStep = step;
    }

    /** Null for a pattern of another kind. */
    static @Nullable FixedDigits of(String pattern) {
        return pattern.matches("yyyy[-/.]?MM[-/.]?dd((?:[- _]|'T')?HH([-:]?mm([-:]?ss([.,]?S{1,6})?)?)?)?")
                ? new FixedDigits(pattern.replace("'", ""))
                : null;
    }

    /** Null unless the text is just such a time. */
    @Nullable
    LocalDateTime parse(String text) {
        if (text.length() != fields.length) {
            return null;
        }
        int[] values = new int[FIELDS.length()];
        for (int i = 0; i < fields.length; i++) {
            char c = text.charAt(i);
            if (fields[i] < 0 ? c != shape.charAt(i) : (c < '0' || c > '9')) {
                return null;
            } else if (fields[i] >= 0) {
                values[fields[i]] = values[fields[i]] * 10 + (c - '0');
            }
        }
        try {
            return values[0] == 0
                    ? null
                    : LocalDateTime.of(
                            values[0], values[1], values[2], values[3], values[4], values[5], values[6] * nanosPerStep);
        } catch (DateTimeException noSuchTime) {
            return null;
        }
    }

    String format(LocalDateTime time) {
        int[] values = {
            time.getYear(),
            time.getMonthValue(),
            time.getDayOfMonth(),
            time.getHour(),
            time.getMinute(),
            time.getSecond(),
            time.getNano() / nanosPerStep
        };
        char[] text = shape.toCharArray();
        for (int i = text.length - 1; i >= 0; i--) {
            if (fields[i] >= 0) {
                text[i] = (char) ('0' + values[fields[i]] % 10);
                values[fields[i]] /= 10;
            }
        }
        return new String(text);
    }
}
