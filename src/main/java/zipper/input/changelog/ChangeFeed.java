package zipper.input.changelog;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import zipper.diagnostics.Failure;
import zipper.history.Mode;
import zipper.input.feed.Feed;
import zipper.input.feed.HeldRows;
import zipper.input.feed.InputFiles;
import zipper.input.feed.InputStreams;
import zipper.machine.Workspace;
import zipper.rows.InputRules;
import zipper.settings.InputFormat;
import zipper.settings.InputSettings;
import zipper.settings.Settings;
import zipper.spill.Pipeline;
import zipper.text.Chunk;
import zipper.time.Zone;

/** Files with one message of Debezium, Canal or Maxwell on each line, as the rows of one table. */
public final class ChangeFeed implements Feed {
    private final InputFiles files;
    private final InputRules rules;
    private final Settings settings;
    private final InputFormat format;
    private final Workspace workspace;
    private final SourceColumns columns;
    private final boolean isFirstLoad;
    private final TableChoice tables;
    private boolean hasWholeRows;

    /** {@code expected} are the table's columns that the input is to fill; none if there is no table yet. */
    public ChangeFeed(InputFiles files, InputRules rules, List<String> expected, Workspace workspace) {
        this.files = files;
        this.rules = rules;
        this.settings = rules.settings();
        this.format = requireNonNull(settings.input().format());
        this.workspace = workspace;
        this.columns = new SourceColumns(rules, expected);
        this.isFirstLoad = expected.isEmpty();
        this.tables = new TableChoice(settings.input().logTable());
    }

    @Override
    public void read(Function<Section, Supplier<Sink>> parts) throws IOException {
        if (rules.mode() == Mode.SNAPSHOT) {
            throw Failure.usage(
                    "this night was loaded as a snapshot, and the input is a change feed.",
                    InputSettings.NO_SNAPSHOT + " To replace the night with these changes, pass --mode increment.");
        }
        try (HeldRows held = new HeldRows(settings, workspace.scratch())) {
            new InputStreams(files, settings.input().text(), rules.doubts(), workspace.host())
                    .scanLines(file -> new Lines(file, held.new Batch(file)));
            tables.check(isFirstLoad);
            if (!hasWholeRows) {
                // A delete may have no more than its key.
                columns.unfilled(held.names()).forEach(held::addColumn);
            }
            held.replay(parts, columns.usesTime() ? Zone.Use.CONVERSION : Zone.Use.NONE, columns.gaps(held.names()));
        }
    }

    /** One thread's share of a file. */
    private final class Lines implements Pipeline.Worker<Chunk> {
        private final String file;
        private final HeldRows.Batch batch;
        private final ChangeRows rows;
        private final MessageParser parser = new MessageParser();
        private final Tool tool = Tool.of(format);
        private boolean hasWholeRowsHere;

        Lines(String file, HeldRows.Batch batch) {
            this.file = file;
            this.batch = batch;
            this.rows = new ChangeRows(columns, batch, settings);
        }

        @Override
        public IORunnable work(Chunk chunk) {
            TableChoice seen = new TableChoice(settings.input().logTable());
            for (int record = 0; record < chunk.count(); record++) {
                long line = chunk.line(record);
                try {
                    for (Change change : open(chunk.text(record))) {
                        if (seen.takes(change, () -> file + ":" + line) && change instanceof Change.OfRow row) {
                            rows.add(row, line);
                            hasWholeRowsHere |= row.operation() != Change.Operation.DELETE;
                        }
                    }
                } catch (Failure failure) {
                    throw failure.at(file + ":" + line);
                }
            }
            return () -> {
                batch.deliver();
                tables.addAll(seen);
                hasWholeRows |= hasWholeRowsHere;
            };
        }

        private List<Change> open(String line) {
            Message message = parser.parse(line);
            if (message != null && !tool.wrote(message)) {
                throw foreign(message);
            }
            return message == null ? List.of() : tool.open(message);
        }
    }

    private Failure foreign(Message message) {
        String problem = "this is not a message of " + format.label();
        return Stream.of(InputFormat.values())
                .filter(other -> other.isChangeLog() && Tool.of(other).wrote(message))
                .findFirst()
                .map(other -> Failure.refused(
                        problem + ". It looks like one of " + other.label() + ".",
                        "Set input-format = \"" + other.label() + "\"."))
                .orElseGet(
                        () -> Failure.refused(
                                problem + ".",
                                "If the file has plain rows, or messages that were flattened, set input-format = \"json\". skip-lines drops lines that are no messages."));
    }
}
