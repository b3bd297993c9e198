package zipper.sql;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import zipper.history.Row;
import zipper.text.Bytes;
import zipper.text.Chunk;
import zipper.text.Dialect;
import zipper.text.Printer;

/** Rows of text on their way into DuckDB, through a file. */
public final class TextTable implements Closeable {
    private static final int LEAST_LINE_SIZE = 2 << 20;
    private static final Printer PRINTER = new Printer(Dialect.COMMAS, "", true);

    private final Path file;
    private final OutputStream out;
    private int longest = LEAST_LINE_SIZE;

    public TextTable(DuckDb duck) throws IOException {
        this.file = duck.folder.resolve("rows.csv");
        this.out = new BufferedOutputStream(Files.newOutputStream(file), Chunk.USUAL_SIZE);
    }

    /** The first field keeps a row from being an empty line, or starting with a byte-order mark. */
    public static void print(Row row, Bytes into) {
        into.add((byte) '0');
        into.add((byte) ',');
        PRINTER.print(row, into);
        into.add((byte) '\n');
    }

    /** Takes what {@link #print} gave, and clears it. */
    public void add(Bytes lines) throws IOException {
        longest = Math.max(longest, lines.size());
        lines.writeTo(out);
        lines.clear();
    }

    /** Ends the writing. Every column is text. */
    public String select(List<String> names) throws IOException {
        out.close();
        return "SELECT "
                + IntStream.range(0, names.size())
                        .mapToObj(i -> "c" + (i + 1) + " AS " + DuckDb.identifier(names.get(i)))
                        .collect(Collectors.joining(", "))
                + " FROM read_csv(" + DuckDb.exactly(file) + ", columns = {"
                + IntStream.rangeClosed(0, names.size())
                        .mapToObj(i -> "c" + i + ": 'VARCHAR'")
                        .collect(Collectors.joining(", "))
                + "}, auto_detect = false, header = false, delim = ',', quote = '\"', escape = '\"', new_line = '\\n', allow_quoted_nulls = false,"
                + " hive_partitioning = false, parallel = false, max_line_size = " + (longest + 1) + ", buffer_size = "
                + 2L * (longest + 1) + ")";
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
