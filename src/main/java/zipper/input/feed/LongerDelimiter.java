package zipper.input.feed;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.settings.TextSettings;
import zipper.text.Dialect;

/** Notices a {@code |} that is only a part of the delimiter. */
final class LongerDelimiter {
    private LongerDelimiter() {}

    /** {@code rows} were cut by the dialect that zipper found. */
    static void refuse(TextSettings settings, Dialect dialect, List<List<String>> rows, String place) {
        if (settings.delimiter() != null || !dialect.delimiter().equals("|")) {
            return;
        }
        List<List<String>> cut = rows.stream().filter(row -> row.size() != 1).toList();
        if (!cut.isEmpty() && cut.stream().allMatch(row -> suggestedBy(row) != null)) {
            throw Failure.refused(
                    place + ": the | may be part of a longer delimiter, such as " + suggestedBy(cut.get(0)) + ".",
                    "Set input-delimiter to the whole delimiter, or to | alone.");
        }
    }

    /** The delimiter that fields cut at each | suggest instead; null if they suggest none. */
    static @Nullable String suggestedBy(List<String> fields) {
        int last = fields.size() - 1;
        if (last < 1) {
            return null;
        }
        String second = fields.get(1);
        if (last > 1
                && second.codePoints().noneMatch(Character::isLetterOrDigit)
                && IntStream.rangeClosed(1, last)
                        .allMatch(i -> i % 2 == 0 || fields.get(i).equals(second))
                && (!second.isEmpty() || !fields.get(2).isEmpty())) {
            return "|" + second + "|";
        }
        String after = second.substring(0, Math.min(second.length(), 1));
        if (isSign(after) && fields.stream().skip(1).allMatch(field -> field.startsWith(after))) {
            return "|" + after;
        }
        String before = fields.get(0).substring(Math.max(fields.get(0).length() - 1, 0));
        return isSign(before) && fields.stream().limit(last).allMatch(field -> field.endsWith(before))
                ? before + "|"
                : null;
    }

    /** Whether it is a character that a name or a value seldom starts or ends with. */
    private static boolean isSign(String character) {
        return character.matches("[\\p{P}\\p{S}\\p{Cntrl}&&[^-_.\\\\\"'\\p{Ps}\\p{Pe}]]");
    }
}
