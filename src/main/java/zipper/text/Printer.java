package zipper.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;

/** Writes values in a dialect; CSV through Commons CSV. One thread uses one printer. */
public final class Printer {
    private final Dialect dialect;
    private final CSVFormat csv;
    private final StringBuilder text = new StringBuilder();

    public Printer(Dialect dialect) {
        this.dialect = dialect;
        this.csv = dialect.csv();
    }

    /** The values, delimited, without a line ending. */
    public byte[] print(Row row) {
        text.setLength(0);
        for (int i = 0; i < row.size(); i++) {
            if (i > 0) {
                text.append(dialect.delimiter());
            }
            append(row.get(i));
        }
        byte[] bytes = text.toString().getBytes(UTF_8);
        if (bytes.length > Chunk.USUAL_SIZE) {
            text.setLength(0);
            text.trimToSize();
        }
        return bytes;
    }

    private void append(@Nullable String value) {
        if (!dialect.quotes()) {
            text.append(value == null ? Dialect.HIVE_NULL : value);
        } else if (value != null && !value.isEmpty()) {
            try {
                csv.print(value, text, true);
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
        }
    }
}
