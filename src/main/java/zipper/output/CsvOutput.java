package zipper.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Wording;
import zipper.engine.Answer;
import zipper.history.Row;
import zipper.settings.Format;
import zipper.text.Bytes;
import zipper.text.Dialect;
import zipper.text.Formulas;
import zipper.text.Printer;
import zipper.text.Utf8;

/** An answer as CSV with a header. */
public final class CsvOutput implements Answer {
    private final OutputStream out;
    private final boolean excel;
    private final boolean onTerminal;
    private final Bytes line = new Bytes();
    private final char delimiter;
    private final Printer printer;
    private final @Nullable Doubts formulas;
    private List<String> names = List.of();

    /**
     * @param onTerminal spells out control characters
     * @param quotesEmpty tells empty from NULL
     * @param formulas takes the values that a spreadsheet would run; null where none will open the answer
     */
    public CsvOutput(
            OutputStream out,
            char delimiter,
            boolean excel,
            boolean onTerminal,
            boolean quotesEmpty,
            @Nullable Doubts formulas)
            throws IOException {
        this.formulas = formulas;
        this.delimiter = delimiter;
        this.printer = new Printer(Dialect.of(Format.CSV, delimiter), "", quotesEmpty);
        this.onTerminal = onTerminal;
        this.out = new BufferedOutputStream(out, 32 << 10);
        this.excel = excel;
        if (excel) {
            this.out.write(Utf8.MARK.getBytes(UTF_8));
        }
    }

    @Override
    public void header(List<String> columns) {
        names = columns;
        row(new Row(columns.toArray(new String[0])));
    }

    @Override
    public void inspect(int column, String value) {
        if (formulas != null && Formulas.isLive(value)) {
            formulas.add(
                    Guard.FORMULA,
                    names.get(column) + " has the value " + Wording.quoted(value)
                            + ", which a spreadsheet would run as a formula.",
                    "Pass --excel to mark such values as text. For another program, use a pipe, which gets the values unchanged.");
        }
    }

    @Override
    public void row(Row row) {
        @Nullable String[] values = row.toArray();
        for (int i = 0; i < values.length; i++) {
            String value = values[i];
            if (value != null) {
                inspect(i, value);
            }
            value = excel && value != null ? Formulas.asText(value) : value;
            values[i] = onTerminal && value != null ? Wording.escaped(value) : value;
        }
        line.clear();
        printer.print(new Row(values), line);
        Printer.endLine(line, 0);
        Uncheck.run(() -> line.writeTo(out));
    }

    @Override
    public @Nullable OutputStream plainCsv() {
        return excel || onTerminal || delimiter != ',' ? null : out;
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
