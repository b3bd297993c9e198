package zipper.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Some whole records of a file, with the bytes between them. A worker refills its own again and again. */
public final class Chunk {
    /** Small enough that a chunk and its copy stay in a core's cache. */
    public static final int USUAL_SIZE = 128 << 10;

    byte[] bytes = new byte[0];
    int size;
    int count;
    long firstLine;
    long recordsBefore;
    long offset;
    boolean isSparse;
    private int[] starts = new int[64];
    private int[] ends = new int[64];
    private int[] lines = new int[64];

    public void add(int start, int end, int line) {
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, count * 2);
            ends = Arrays.copyOf(ends, count * 2);
            lines = Arrays.copyOf(lines, count * 2);
        }
        starts[count] = start;
        ends[count] = end;
        lines[count++] = line;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int size() {
        return size;
    }

    public int count() {
        return count;
    }

    /** Where its bytes start in the stream. */
    public long offset() {
        return offset;
    }

    /** Whether the bytes between its records may hold other records, or parts of them. Its lines are then not counted. */
    public boolean isSparse() {
        return isSparse;
    }

    public int start(int record) {
        return starts[record];
    }

    /** Where the record's line ending starts. */
    public int end(int record) {
        return ends[record];
    }

    public int afterLineEnding(int record) {
        int end = ends[record];
        return end == size ? end : end + 1 < size && bytes[end] == '\r' && bytes[end + 1] == '\n' ? end + 2 : end + 1;
    }

    /** The line on which the record starts, counted from 1. */
    public long line(int record) {
        return firstLine + lines[record];
    }

    /** Counted from 1 in the whole stream. */
    public long number(int record) {
        return recordsBefore + record + 1;
    }

    /** The line of the first byte that is not UTF-8, or 0. */
    public long firstInvalidLine() {
        int index = Utf8.firstInvalid(bytes, size);
        return index < 0 ? 0 : firstLine + RecordCutter.lineBreaks(bytes, 0, index);
    }

    public boolean hasNul() {
        return EightBytes.indexOf(bytes, 0, size, 0) < size;
    }

    /** Only a stream's last record can lack it. */
    public boolean hasLineEnding(int record) {
        return ends[record] < size;
    }

    /** The record as it is written. */
    public String text(int record) {
        return new String(bytes, starts[record], ends[record] - starts[record], UTF_8);
    }

    /** False for most records that take one line, and true for all that take more. */
    public boolean maySpanLines(int record) {
        return record + 1 == count || lines[record + 1] > lines[record] + 1;
    }
}
