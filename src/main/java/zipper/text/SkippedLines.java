package zipper.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.regex.Pattern;
import zipper.diagnostics.Failure;

/** The lines that {@code skip-lines} drops from an input. */
public record SkippedLines(List<Pattern> patterns) {
    /** Whether the line that lies between these two indexes is one. */
    public boolean has(byte[] bytes, int from, int to) {
        String line = new String(bytes, from, to - from, UTF_8);
        try {
            return patterns.stream().anyMatch(pattern -> pattern.matcher(line).matches());
        } catch (StackOverflowError groupRepeatedTooOften) {
            throw Failure.usage(
                    "skip-lines has a pattern that is too complex for a line of " + line.length() + " characters.",
                    "Repeat a character class instead of a group. For example, write [ab]* instead of (a|b)*.");
        }
    }

    /** A pattern for this text with any amount of its white space, which can stand in single quotes. */
    public static String literally(String text) {
        return text.replaceAll("[\\\\.^$|?*+()\\[\\]{}]", "\\\\$0")
                .replace("'", "\\x27")
                .replace("\001", "\\x01")
                .replaceAll("\\s+", "\\\\s*");
    }

    /** Where the line's ending starts, or {@code limit}. */
    public static int endOfLine(byte[] bytes, int from, int limit) {
        int i = from;
        while (i < limit && bytes[i] != '\n' && bytes[i] != '\r') {
            i++;
        }
        return i;
    }
}
