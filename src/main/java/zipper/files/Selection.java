package zipper.files;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import zipper.engine.Answer;
import zipper.files.parts.TableRow;
import zipper.history.Period;
import zipper.history.Row;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.settings.Format;
import zipper.spill.Pipeline;
import zipper.text.Bytes;
import zipper.text.Dialect;
import zipper.text.Fields;
import zipper.text.Formulas;
import zipper.text.Printer;
import zipper.text.Utf8;

/** Answers with some columns of the rows that hold in a period. For plain CSV it copies bytes and decodes next to nothing. */
final class Selection implements Pipeline.Worker<TableRow> {
    private final Period period;
    private final int[] columns;
    private final int[] inFile;
    private final Answer answer;
    private final @Nullable OutputStream csv;
    private final boolean alreadyCsv;
    private final Printer printer;
    private final Bytes lines = new Bytes();
    private final List<Row> rows = new ArrayList<>();

    Selection(Layout layout, Period period, int[] columns, Answer answer) {
        this.printer = new Printer(Dialect.COMMAS, "", layout.table.hasOwnNull());
        this.period = period;
        this.columns = columns;
        this.inFile = IntStream.of(columns).map(layout::field).toArray();
        this.answer = answer;
        this.csv = answer.plainCsv();
        this.alreadyCsv = layout.table.format() == Format.CSV && layout.table.delimiter() == ',';
    }

    @Override
    public IORunnable work(TableRow row) {
        row.checkEncoding();
        for (int record = 0; record < row.chunk().count(); record++) {
            row.moveTo(record);
            if (row.period().overlaps(period)) {
                if (csv == null) {
                    rows.add(row.values(columns));
                } else {
                    print(row);
                }
            }
        }
        return this::deliver;
    }

    private void print(TableRow row) {
        Fields fields = row.fields();
        byte[] bytes = row.chunk().bytes();
        int start = lines.size();
        for (int i = 0; i < columns.length; i++) {
            int field = inFile[i];
            if (field != Names.ABSENT && !fields.isNull(field) && Formulas.mayStartWith(fields.initial(field))) {
                answer.inspect(i, fields.text(field));
            }
            if (field == Names.ABSENT || (!fields.isNull(field) && mayNeedQuotes(bytes, fields, field))) {
                lines.add(printer.bytesOf(row.value(columns[i])));
            } else if (!fields.isNull(field)) {
                lines.add(bytes, fields.start(field), fields.end(field));
            }
            lines.add((byte) ',');
        }
        lines.truncate(lines.size() - 1);
        Printer.endLine(lines, start);
    }

    private boolean mayNeedQuotes(byte[] bytes, Fields fields, int field) {
        return fields.isQuoted(field)
                || fields.start(field) == fields.end(field)
                || fields.contains(field, '"')
                || (!alreadyCsv && fields.contains(field, ','))
                || Utf8.afterMarks(bytes, fields.start(field), fields.end(field)) > fields.start(field);
    }

    private void deliver() throws IOException {
        if (csv != null) {
            lines.writeTo(csv);
        }
        lines.clear();
        rows.forEach(answer::row);
        rows.clear();
    }
}
