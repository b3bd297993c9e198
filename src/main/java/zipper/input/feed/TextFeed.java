package zipper.input.feed;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import zipper.diagnostics.Failure;
import zipper.machine.Host;
import zipper.rows.InputRules;
import zipper.schema.Schema;
import zipper.settings.TextSettings;
import zipper.spill.Pipeline;
import zipper.text.Heading;
import zipper.text.RecordCutter;
import zipper.text.SkippedLines;

/** Files of CSV or Hive text, packed or not. */
public final class TextFeed implements Feed {
    private final InputFiles files;
    private final InputRules rules;
    private final TextSettings settings;
    private final List<String> expected;
    private final FolderColumns folders;
    private final Host host;

    /** {@code expected} are the table's columns that the input is to fill; none if there is no table yet. */
    public TextFeed(InputFiles files, FolderColumns folders, InputRules rules, List<String> expected, Host host) {
        this.folders = folders;
        this.files = files;
        this.rules = rules;
        this.settings = rules.settings().input().text();
        this.expected = expected;
        this.host = host;
    }

    @Override
    public void read(Function<Section, Supplier<Sink>> parts) throws IOException {
        new InputStreams(files, settings, rules.doubts(), host).read((name, text) -> read(name, text, parts));
    }

    private void read(String name, InputStream text, Function<Section, Supplier<Sink>> parts) throws IOException {
        byte[] head = text.readNBytes(Heading.SEARCHED_BYTES);

        TextShape shape =
                new ShapeFinder(name, head, rules, List.copyOf(folders.of(name).keySet())).find(expected);
        Schema.Form form =
                shape.dialect().delimiter().equals(";") ? Schema.Form.TEXT_WITH_SEMICOLONS : Schema.Form.TEXT;
        Section part = new Section(name, shape.place(), Schema.ofText(shape.names(), form));
        Supplier<Sink> sinks = shape.names().isEmpty() ? () -> new NoRows(name) : parts.apply(part);
        RecordCutter cutter = new RecordCutter(
                InputStreams.resume(head, shape.firstRow(), text),
                shape.dialect(),
                new RecordCutter.Options(name, RecordCutter.LONGEST_RECORD, new SkippedLines(settings.skipLines())),
                Heading.lineAt(head, shape.firstRow()),
                host.chunkSize());
        Pipeline.scan(cutter, () -> new TextRecords(name, shape, rules, sinks.get()));
    }

    /** For a file in which no header was found, which is fine if it holds nothing else. */
    private record NoRows(String name) implements Sink {
        @Override
        public void take(Item item) {
            throw Failure.refused(
                    name + ":" + item.line() + ": there is no header that can be read in the 100 lines at the top.",
                    "Drop the lines above it with skip-lines, or check input-quote.");
        }

        @Override
        public void deliver() {}
    }
}
