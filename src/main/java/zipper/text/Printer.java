package zipper.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;

/** Writes values in a table's dialect. Commons CSV quotes those that need it. */
public final class Printer {
    private static final byte FIRST_OF_MARK = (byte) 0xEF;

    private final Dialect dialect;
    private final byte delimiter;
    private final CSVFormat csv;
    private final byte[] nullMarker;
    private final boolean quotesEmpty;

    public Printer(Dialect dialect) {
        this(dialect, dialect.quotes() ? "" : Dialect.HIVE_NULL, false);
    }

    /** {@code quotesEmpty} tells an empty value from a NULL that is written as nothing. */
    public Printer(Dialect dialect, String nullMarker, boolean quotesEmpty) {
        this.nullMarker = nullMarker.getBytes(UTF_8);
        this.quotesEmpty = quotesEmpty;
        this.dialect = dialect;
        this.delimiter = (byte) dialect.delimiter().charAt(0);
        this.csv = dialect.csv().builder().setQuoteMode(QuoteMode.ALL).get();
    }

    /** Adds the values, delimited, without a line ending. */
    public void print(Row row, Bytes into) {
        for (int i = 0; i < row.size(); i++) {
            if (i > 0) {
                into.add(delimiter);
            }
            into.add(bytesOf(row.get(i)));
        }
    }

    /** Ends the CSV line that starts at an index. One that is empty gets quotes, or readers would skip it. */
    public static void endLine(Bytes lines, int start) {
        if (lines.size() == start) {
            lines.add("\"\"".getBytes(UTF_8));
        }
        lines.add((byte) '\n');
    }

    public byte[] bytesOf(@Nullable String value) {
        if (value == null) {
            return nullMarker.clone();
        }
        byte[] bytes = value.getBytes(UTF_8);
        return dialect.quotes() && needsQuotes(bytes) ? quoted(value).getBytes(UTF_8) : bytes;
    }

    /** Tuned: true for most values that any table writes just as they are, and false for all others. */
    public boolean isBare(byte[] bytes, int from, int to) {
        if (from == to || bytes[from] == ' ' || bytes[from] == FIRST_OF_MARK || bytes[to - 1] == ' ') {
            return false;
        }
        for (int i = from; i < to; i++) {
            if (bytes[i] == delimiter || bytes[i] == '"' || bytes[i] == '\n' || bytes[i] == '\r') {
                return false;
            }
        }
        return to - from != nullMarker.length || !Arrays.equals(bytes, from, to, nullMarker, 0, nullMarker.length);
    }

    /** Spaces at either end and a byte-order mark count, since some readers drop them unless they are quoted. */
    private boolean needsQuotes(byte[] value) {
        for (byte next : value) {
            if (next == delimiter || next == '"' || next == '\n' || next == '\r') {
                return true;
            }
        }
        return value.length == 0
                ? quotesEmpty
                : (value[0] == ' ' || Utf8.markLength(value) > 0 || value[value.length - 1] == ' ');
    }

    private String quoted(String value) {
        StringBuilder text = new StringBuilder(value.length() + 8);
        Uncheck.run(() -> csv.print(value, text, true));
        return text.toString();
    }
}
