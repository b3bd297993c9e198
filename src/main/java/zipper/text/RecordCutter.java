package zipper.text;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;

/**
 * Tuned: cuts a stream into chunks of whole records. It reads in order, so it always knows whether a line break is
 * inside quotes; the costlier work on fields is left to parallel workers.
 */
public final class RecordCutter {
    public static final int LONGEST_RECORD = 16 << 20;

    private static final int INCOMPLETE = GeneralScanner.INCOMPLETE;

    /**
     * What to call the stream in an error, and its limit.
     *
     * @param skipped null for a table. An input also loses a byte-order mark that starts a record.
     */
    public record Options(
            String name, int longestRecord, @Nullable SkippedLines skipped) {}

    private final InputStream in;
    private final Options source;
    private final @Nullable GeneralScanner general;
    private final @Nullable SkippedLines skipped;
    private final boolean isInput;
    private final byte delimiter;
    private final boolean quotes;
    private final long flip;
    private final long bound;
    private final int chunkSize;
    private final Bytes carried = new Bytes();
    private boolean ended;
    private long nextLine;
    private long records;
    private int lines;
    private long offset;
    private @Nullable LongSupplier picked;
    private long nextPicked;

    public RecordCutter(InputStream in, Dialect dialect, Options source, long firstLine, int chunkSize) {
        this.in = in;
        this.source = source;
        this.general = dialect.isPlain() ? null : new GeneralScanner(dialect, "");
        this.isInput = source.skipped() != null;
        this.skipped = source.skipped() == null || source.skipped().patterns().isEmpty() ? null : source.skipped();
        this.delimiter = (byte) dialect.delimiter().charAt(0);
        this.quotes = dialect.quotes();
        // One comparison finds every byte of interest: with these bits flipped, each is below the bound. For CSV
        // that is the quote and all control characters; for Hive text, 0x0A and 0x0C to 0x0F.
        this.flip = EightBytes.repeat(quotes ? 0x02 : 0x0E);
        this.bound = EightBytes.repeat(quotes ? 0x21 : 0x05);
        this.chunkSize = chunkSize;
        this.nextLine = firstLine;
    }

    /** Says where the stream starts in its file, which is what offsets count from. */
    public RecordCutter startingAt(long first) {
        offset = first;
        return this;
    }

    /** Has it find only the records at these offsets, which come in order and end with {@link Long#MAX_VALUE}. */
    public RecordCutter finding(LongSupplier offsets) {
        picked = offsets;

        nextPicked = offsets.getAsLong();
        return this;
    }

    /** Fills the chunk with the next records. Returns false at the end of the stream. */
    public boolean next(Chunk chunk) throws IOException {
        int filled = carried.size();
        int wanted = Math.max(filled, chunkSize);
        reserve(chunk, wanted);
        System.arraycopy(carried.array(), 0, chunk.bytes, 0, filled);
        carried.clear();
        chunk.firstLine = nextLine;
        while (true) {
            if (!ended) {
                filled += in.readNBytes(chunk.bytes, filled, wanted - filled);
                ended = filled < wanted;
            }
            // A sentinel, so that the search for a line's end needs no bound.
            chunk.bytes[filled] = '\n';
            chunk.count = 0;
            if (picked == null) {
                cut(chunk, filled);
            } else {
                pick(chunk, filled, picked);
            }
            if (chunk.size > 0 || ended) {
                break;
            }
            if (filled > source.longestRecord() + 1) {
                throw tooLong(0);
            }
            wanted = Math.min(wanted * 2, source.longestRecord() + 2);
            reserve(chunk, wanted);
        }
        carried.add(chunk.bytes, chunk.size, filled);
        chunk.isSparse = picked != null;
        chunk.offset = offset;
        offset += chunk.size;
        chunk.recordsBefore = records;
        records += chunk.count;
        return chunk.size > 0;
    }

    private static void reserve(Chunk chunk, int size) {
        if (chunk.bytes.length < size + EightBytes.SLACK) {
            chunk.bytes = Arrays.copyOf(chunk.bytes, size + EightBytes.SLACK);
        }
    }

    private void cut(Chunk chunk, int limit) {
        byte[] bytes = chunk.bytes;

        lines = 0;
        int start = 0;
        while (start < limit && start < chunkSize) {
            int line = lines;
            int first = isInput ? Utf8.afterMarks(bytes, start, limit) : start;
            int skippedEnd = skipped == null ? INCOMPLETE : skippedEnd(skipped, bytes, first, limit);
            int end = skippedEnd != INCOMPLETE
                    ? skippedEnd
                    : general == null ? recordEnd(bytes, first, limit, line) : recordEnd(general, bytes, first, limit);
            if (mayGoOn(bytes, end, limit)) {
                lines = line;
                break;
            }
            if (end - start > source.longestRecord()) {
                throw tooLong(line);
            }
            // An empty line is nothing in CSV, but a row in Hive text.
            if (skippedEnd == INCOMPLETE && (end > first || !quotes)) {
                chunk.add(first, end, line);
            }
            lines++;
            start = bytes[end] == '\r' && bytes[end + 1] == '\n' ? end + 2 : end + 1;
        }
        chunk.size = Math.min(start, limit);
        nextLine += lines;
    }

    private void pick(Chunk chunk, int limit, LongSupplier offsets) {
        chunk.size = limit;
        for (; nextPicked - offset < limit; nextPicked = offsets.getAsLong()) {
            int start = (int) (nextPicked - offset);
            int end = recordEnd(chunk.bytes, start, limit, 0);
            if (mayGoOn(chunk.bytes, end, limit)) {
                chunk.size = start;
                return;
            }
            chunk.add(start, end, 0);
        }
    }

    /** Whether the record, or its line ending, may continue in bytes that are not read yet. */
    private boolean mayGoOn(byte[] bytes, int end, int limit) {
        return end == INCOMPLETE || (!ended && (end == limit || (end == limit - 1 && bytes[end] == '\r')));
    }

    /** The line's end if it is dropped, or if too little of it is there to tell. */
    private int skippedEnd(SkippedLines dropped, byte[] bytes, int start, int limit) {
        int end = SkippedLines.endOfLine(bytes, start, limit);
        return (end == limit && !ended) || dropped.has(bytes, start, end) ? end : INCOMPLETE;
    }

    private int recordEnd(GeneralScanner scanner, byte[] bytes, int start, int limit) {
        int end = scanner.scan(bytes, start, limit, (from, to, escaped) -> {});
        if (end == GeneralScanner.TEXT_AFTER_QUOTE) {
            throw textAfterQuote(lines);
        }
        if (end == INCOMPLETE && ended) {
            throw fault(lines, "the file ends inside a quote or an escape.", "Check that the file is complete.");
        }
        lines += lineBreaks(bytes, start, end);
        return end;
    }

    private int recordEnd(byte[] bytes, int start, int limit, int line) {
        int i = nextOfInterest(bytes, start);
        while (bytes[i] != '\n' && bytes[i] != '\r') {
            // A quote inside an unquoted field is plain text.
            boolean opens = bytes[i] == '"' && (i == start || bytes[i - 1] == delimiter);
            i = opens ? afterQuoted(bytes, i + 1, limit, line) : i + 1;
            if (i == INCOMPLETE) {
                return INCOMPLETE;
            }
            i = nextOfInterest(bytes, i);
        }
        return i;
    }

    private int nextOfInterest(byte[] bytes, int from) {
        int i = from;
        long found;
        while ((found = EightBytes.below(EightBytes.at(bytes, i) ^ flip, bound)) == 0) {
            i += 8;
        }
        return i + EightBytes.firstMatch(found);
    }

    /** Skips a quoted field's text, its closing quote, and the white space that Commons CSV allows after it. */
    private int afterQuoted(byte[] bytes, int from, int limit, int line) {
        int i = nextOfInterest(bytes, from);
        while (bytes[i] != '"' || bytes[i + 1] == '"') {
            if (i == limit) {
                if (ended) {
                    throw fault(
                            line,
                            "a quote opens a field and is never closed.",
                            "Close the quote, or check that the file is complete.");
                }
                return INCOMPLETE;
            }
            lines += bytes[i] == '\r' || (bytes[i] == '\n' && bytes[i - 1] != '\r') ? 1 : 0;
            i = nextOfInterest(bytes, bytes[i] == '"' ? i + 2 : i + 1);
        }
        for (i++; bytes[i] != delimiter && bytes[i] != '\n' && bytes[i] != '\r'; i++) {
            if (!Character.isWhitespace(bytes[i])) {
                throw textAfterQuote(line);
            }
        }
        return i;
    }

    static int lineBreaks(byte[] bytes, int from, int to) {
        int count = 0;
        for (int i = from; i < to; i++) {
            count += bytes[i] == '\r' || (bytes[i] == '\n' && (i == from || bytes[i - 1] != '\r')) ? 1 : 0;
        }
        return count;
    }

    private Failure tooLong(int line) {
        return fault(
                line,
                "the record is longer than 16 MiB, which is the limit.",
                "Look for an unclosed quote there, or shorten the value.");
    }

    private Failure textAfterQuote(int line) {
        return fault(
                line,
                "text follows a closing quote, so a quote is unclosed or not doubled.",
                "Close each quoted field, and write a quote inside one as \"\".");
    }

    private Failure fault(int line, String problem, String remedy) {
        Failure fault = isInput
                ? Failure.refused(problem, remedy + " If quotes are plain text here, set input-quote = \"none\".")
                : Failure.unsound(problem, remedy);
        return fault.at(source.name() + ":" + (nextLine + line));
    }
}
