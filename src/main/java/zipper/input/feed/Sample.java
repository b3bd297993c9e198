package zipper.input.feed;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.rows.Layout;
import zipper.text.Chunk;
import zipper.text.Dialect;
import zipper.text.Fields;
import zipper.text.RecordCutter;
import zipper.text.SkippedLines;
import zipper.text.Utf8;

/** One of a text file's first records, which show its shape: its fields, and the index after it. */
record Sample(List<String> fields, int end) {
    static final int NO_FIT = Integer.MAX_VALUE;
    private static final int SAMPLED_ROWS = 20;

    /** The first records from an index on, as far as they can be read. */
    static List<Sample> read(String name, byte[] head, int from, Dialect dialect, SkippedLines skipped)
            throws IOException {
        List<Sample> rows = new ArrayList<>();
        RecordCutter cutter = new RecordCutter(
                new ByteArrayInputStream(head, from, head.length - from),
                dialect,
                new RecordCutter.Options(name, head.length, skipped),
                1,
                1);
        Fields fields = new Fields(dialect, 2 * Layout.MOST_COLUMNS, "", true);
        Chunk chunk = new Chunk();
        try {
            for (int end = from; rows.size() < SAMPLED_ROWS && cutter.next(chunk); ) {
                end += chunk.size();
                if (chunk.count() > 0) {
                    fields.split(chunk, 0);
                    if (!fields.areBlankFrom(0) && fields.count() <= 2 * Layout.MOST_COLUMNS) {
                        rows.add(new Sample(
                                IntStream.range(0, fields.count())
                                        .mapToObj(fields::text)
                                        .toList(),
                                end));
                    }
                }
            }
        } catch (Failure reportedByTheScan) {
            Log.detail(name + " is not " + Wording.quoted(dialect.delimiter()) + "-delimited to its end");
        }
        return rows;
    }

    /** Whether a delimiter starts each of these rows, and there are some. */
    static boolean startWithDelimiter(List<Sample> rows) {
        return !rows.isEmpty()
                && rows.stream()
                        .allMatch(row ->
                                row.fields.size() > 1 && row.fields.get(0).isEmpty());
    }

    static List<Sample> lessFirstField(List<Sample> rows) {
        return rows.stream()
                .map(row -> new Sample(row.fields.subList(1, row.fields.size()), row.end))
                .toList();
    }

    /**
     * Whether these are the fields of the line of dashes that query tools print under a header. A dash or two may be data,
     * unless they are as long as the names.
     */
    static boolean isUnderline(List<String> fields, List<String> names) {
        List<String> dashes =
                fields.stream().map(field -> field.replace(" ", "")).toList();
        if ((dashes.size() > 1 && dashes.size() < names.size())
                || !String.join("", dashes).chars().allMatch(c -> c == '-')) {
            return false;
        }
        boolean isLong = dashes.stream().anyMatch(field -> field.length() > 2);
        return IntStream.range(0, names.size()).allMatch(i -> {
            long letters =
                    names.get(i).replace(Utf8.MARK, "").strip().codePoints().count();
            return dashes.get(Math.min(i, dashes.size() - 1)).length() >= (isLong ? Math.min(letters, 1) : letters);
        });
    }

    boolean isSpacedOut() {
        return fields.stream().skip(1).anyMatch(field -> field.startsWith(" ") && !field.isBlank())
                && fields.stream().skip(1).allMatch(field -> field.isEmpty() || field.startsWith(" "));
    }

    /** A NULL may be bare. */
    boolean isAllInQuotes() {
        return fields.stream().anyMatch(field -> field.startsWith("\""))
                && fields.stream().allMatch(field -> field.matches("(?s)\".*\"|\\\\N|"));
    }

    /** Less the sooner a row has so many fields, and then if it does not seem to be cut inside its quotes. */
    static int misfit(List<Sample> rows, int count, String quote) {
        for (int i = 0; i < rows.size(); i++) {
            Sample row = rows.get(i);
            if (row.fields.size() == count || row.isPadded(count, count + 1)) {
                return 2 * i
                        + (count > 1
                                        && !quote.isEmpty()
                                        && String.join("", row.fields).contains(quote)
                                ? 1
                                : 0);
            }
        }
        return NO_FIT;
    }

    /** Some writers end every row with a delimiter, but not the header. If most rows have it, all must. */
    static int paddedWidth(List<Sample> rows, int named, int width, int most) {
        List<Sample> padded = rows.stream()
                .filter(row -> row.fields().size() > width && row.isPadded(named, most))
                .toList();
        long plain = rows.stream()
                .filter(row -> row.fields().size() >= named && row.fields().size() <= width)
                .count();
        return padded.size() > plain ? padded.get(0).fields().size() : width;
    }

    private boolean isPadded(int named, int most) {
        return fields.size() > named
                && fields.size() <= most
                && String.join("", fields.subList(named, fields.size())).isEmpty();
    }
}
