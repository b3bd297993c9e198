package zipper.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.input.CharSequenceReader;
import org.jspecify.annotations.Nullable;
import zipper.settings.Format;

/**
 * The header of a CSV file, as Commons CSV reads it from the file's first bytes.
 *
 * @param end the index after its line ending
 * @param line the line on which it starts
 * @param nextLine the line after it
 * @param firstRow the record that follows it, or none
 */
public record Heading(Dialect dialect, List<String> names, int end, int line, int nextLine, List<String> firstRow) {
    /** How much of a file is searched for its header. */
    public static final int SEARCHED_BYTES = 1 << 20;

    private static final int SEARCHED_LINES = 100;

    /**
     * The first record that passes the test under one of the delimiters; title lines above it are passed over. If
     * none does, the likeliest header, for the caller to complain about. Null if the bytes hold no text at all.
     */
    public static @Nullable Heading find(byte[] head, String delimiters, Predicate<List<String>> isHeader) {
        // In Latin-1 a character's position is its byte's; names are decoded once they are cut apart.
        String text = new String(head, ISO_8859_1);
        Heading likeliest = null;
        int start = Utf8.markLength(head);
        for (int tried = 0; tried < SEARCHED_LINES; tried++) {
            start = afterLineBreaks(head, start);
            Heading found = null;
            for (int i = 0; i < delimiters.length(); i++) {
                Heading heading = read(head, text, start, new Dialect(Format.CSV, delimiters.charAt(i)));
                found = heading != null && isHeader.test(heading.names) ? wider(found, heading) : found;
                likeliest = heading != null && !String.join("", heading.names).isBlank()
                        ? wider(likeliest, heading)
                        : likeliest;
                if (found != null && found.names.size() > 1) {
                    break;
                }
            }
            if (found != null) {
                return found;
            }
            while (start < head.length && !isLineBreak(head[start])) {
                start++;
            }
        }
        return likeliest;
    }

    /** The very first record. */
    public static @Nullable Heading first(byte[] head, Dialect dialect) {
        return read(head, new String(head, ISO_8859_1), afterLineBreaks(head, Utf8.markLength(head)), dialect);
    }

    private static int afterLineBreaks(byte[] head, int from) {
        int i = from;
        while (i < head.length && isLineBreak(head[i])) {
            i++;
        }
        return i;
    }

    private static Heading wider(@Nullable Heading first, Heading second) {
        return first != null && first.names.size() >= second.names.size() ? first : second;
    }

    private static boolean isLineBreak(byte value) {
        return value == '\n' || value == '\r';
    }

    private static @Nullable Heading read(byte[] head, String text, int start, Dialect dialect) {
        if (start == head.length) {
            return null;
        }
        try (CSVParser parser = dialect.csv().parse(new CharSequenceReader(text, start))) {
            Iterator<CSVRecord> records = parser.iterator();
            List<String> names = decoded(records.next());
            int end = afterLines(head, start, parser.getCurrentLineNumber());
            return new Heading(
                    dialect,
                    names,
                    end,
                    RecordCutter.lineBreaks(head, 0, start) + 1,
                    RecordCutter.lineBreaks(head, 0, end) + 1,
                    firstRow(records));
        } catch (IOException | UncheckedIOException notCsvFromHere) {
            return null;
        }
    }

    private static List<String> firstRow(Iterator<CSVRecord> records) {
        try {
            return records.hasNext() ? decoded(records.next()) : List.of();
        } catch (UncheckedIOException reportedByTheScan) {
            return List.of();
        }
    }

    private static List<String> decoded(CSVRecord record) {
        return record.stream()
                .map(field -> new String(field.getBytes(ISO_8859_1), UTF_8))
                .toList();
    }

    private static int afterLines(byte[] head, int start, long lines) {
        int i = start;
        for (long seen = 0; seen < lines && i < head.length; i++) {
            boolean endsLine = head[i] == '\n' || (head[i] == '\r' && (i + 1 == head.length || head[i + 1] != '\n'));
            seen += endsLine ? 1 : 0;
        }
        return i;
    }

    /** The line of the first byte up to the header's end that is not UTF-8, or 0. */
    public int firstInvalidLine(byte[] head) {
        int index = Utf8.firstInvalid(Arrays.copyOf(head, end + Words.SLACK), end);
        return index < 0 ? 0 : RecordCutter.lineBreaks(head, 0, index) + 1;
    }
}
