package zipper.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;

/** Writes values in a dialect. Commons CSV quotes those that need it. */
public final class Printer {
    private final Dialect dialect;
    private final CSVFormat csv;

    public Printer(Dialect dialect) {
        this.dialect = dialect;
        this.csv = dialect.csv();
    }

    /** Adds the values, delimited, without a line ending. */
    public void print(Row row, Bytes into) {
        for (int i = 0; i < row.size(); i++) {
            if (i > 0) {
                into.add((byte) dialect.delimiter());
            }
            into.add(bytesOf(row.get(i)));
        }
    }

    public byte[] bytesOf(@Nullable String value) {
        if (value == null) {
            return (dialect.quotes() ? "" : Dialect.HIVE_NULL).getBytes(UTF_8);
        }
        byte[] bytes = value.getBytes(UTF_8);
        return dialect.quotes() && needsQuotes(bytes) ? quoted(value).getBytes(UTF_8) : bytes;
    }

    /** White space at either end counts, since some readers trim what is not quoted. */
    private boolean needsQuotes(byte[] value) {
        for (byte next : value) {
            if (next == dialect.delimiter() || next == '"' || next == '\n' || next == '\r') {
                return true;
            }
        }
        return value.length > 0 && (value[0] == ' ' || value[value.length - 1] == ' ');
    }

    private String quoted(String value) {
        StringBuilder text = new StringBuilder(value.length() + 8);
        try {
            csv.print(value, text, true);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text.toString();
    }
}
