package zipper.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import zipper.engine.Answer;
import zipper.history.Row;

/** An answer as one JSON object a line, bare or in one array. Every value is a string, or null. */
public final class JsonOutput implements Answer {
    private final Writer out;
    private final boolean inArray;
    private List<String> names = List.of();
    private boolean hasRows;

    public JsonOutput(OutputStream out, boolean inArray) {
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        this.inArray = inArray;
    }

    @Override
    public void header(List<String> columns) {
        names = columns;
    }

    @Override
    public void row(Row row) {
        Uncheck.run(() -> {
            out.write(!inArray ? "" : hasRows ? ",\n" : "[\n");
            hasRows = true;
            JsonWriter json = new JsonWriter(out).beginObject();
            for (int i = 0; i < row.size(); i++) {
                json.name(names.get(i)).value(row.get(i));
            }
            json.endObject();
            out.write(inArray ? "" : "\n");
        });
    }

    @Override
    public void close() throws IOException {
        try (out) {
            out.write(!inArray ? "" : hasRows ? "\n]\n" : "[]\n");
        }
    }
}
