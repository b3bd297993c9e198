package zipper.cli.commands;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.cli.options.Flags;
import zipper.cli.terminal.Environment;
import zipper.cli.terminal.Stdout;
import zipper.cli.terminal.TerminalTable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guards;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.engine.Answer;
import zipper.history.Row;
import zipper.machine.Drafts;
import zipper.machine.WholeFile;
import zipper.output.CsvOutput;
import zipper.output.JsonOutput;
import zipper.output.ParquetOutput;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.schema.ValueType;
import zipper.settings.Settings;

/** Where an answer goes, and in what form: by {@code --output}, {@code --excel}, {@code --limit} and the terminal. */
record Outputs(Flags flags, Environment environment) {

    /** Ends a question that has answered enough. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Null for stdout. */
    @Nullable
    Path file() {
        return flags.get(Flags.OUTPUT)
                .filter(name -> !name.equals("-"))
                .map(environment.folder()::resolve)
                .orElse(null);
    }

    /** For an answer that has no rows of a table. */
    void write(IOConsumer<OutputStream> content) throws IOException {
        try (Drafts drafts = new Drafts()) {
            write(new WholeFile(drafts, file -> {}), content);
        }
    }

    private void write(WholeFile files, IOConsumer<OutputStream> content) throws IOException {
        Path file = file();
        if (file != null) {
            files.write(file, content);
            return;
        }
        try (OutputStream out = new Stdout(environment.out())) {
            content.accept(out);
        }
    }

    Guards guards(Settings settings) {
        return new Guards(settings.allowed(), flags.get(Flags.FORCE));
    }

    /** For an answer that has no rows of a table. */
    void answer(Settings settings, IOConsumer<Answer> question) throws IOException {
        try (Drafts drafts = new Drafts()) {
            answer(settings, Map.of(), new WholeFile(drafts, file -> {}), question);
        }
    }

    /** {@code types} are for a Parquet file. */
    void answer(Settings settings, Map<String, ValueType> types, WholeFile files, IOConsumer<Answer> question)
            throws IOException {
        Doubts doubts = new Doubts();
        write(files, out -> {
            try (Answer answer = open(out, settings, types, files.drafts(), doubts)) {
                try {
                    question.accept(answer);
                } catch (Enough enough) {
                    Log.detail("--limit cuts the answer short");
                }
            }
            guards(settings).judge(doubts);
        });
    }

    private Answer open(OutputStream out, Settings settings, Map<String, ValueType> types, Drafts drafts, Doubts doubts)
            throws IOException {
        String file = flags.get(Flags.OUTPUT).orElse(null);
        boolean excel = flags.get(Flags.EXCEL);
        String name = String.valueOf(file).toLowerCase(Locale.ROOT);
        if (name.matches("(?s).*\\.(parquet|jsonl?|ndjson)")) {
            if (excel) {
                throw Failure.usage("--excel writes CSV, but --output names another format.", "Leave one out.");
            }
            return name.endsWith(".parquet")
                    ? new ParquetOutput(out, settings, types, drafts::temporaryFolder)
                    : new JsonOutput(out, name.endsWith(".json"));
        }
        Path target = file();
        boolean isSaved = target != null && !WholeFile.isStream(target);
        boolean watched = environment.isTerminal("stdout") && (file == null || file.matches("-|/dev/(stdout|tty)"));
        return watched && file == null && !excel
                ? new TerminalTable(out, environment.wantsColour(), environment.width())
                : new CsvOutput(out, excel, watched, settings.table().hasOwnNull(), isSaved && !excel ? doubts : null);
    }

    /** Takes no more rows than {@code --limit} allows. */
    Answer limited(Answer answer) {
        AtomicLong left = new AtomicLong(flags.get(Flags.LIMIT));
        return left.get() == Long.MAX_VALUE
                ? answer
                : new Answer() {
                    @Override
                    public void header(List<String> names) {
                        answer.header(names);
                    }

                    @Override
                    public void row(Row row) {
                        if (left.decrementAndGet() < 0) {
                            throw new Enough();
                        }
                        answer.row(row);
                    }

                    @Override
                    public void close() {}
                };
    }

    /** The positions that {@code --columns} names, or else the usual ones. */
    int[] columns(Layout layout, int[] usual) {
        Names names = new Names(layout.columns());
        return flags.get(Flags.COLUMNS)
                .map(given -> Stream.of(given.split(",", -1))
                        .mapToInt(name -> {
                            if (!names.has(name)) {
                                throw Failure.usage(
                                        "--columns names " + Wording.quoted(name) + ", which the table does not have.",
                                        names.suggest(name));
                            }
                            return names.positionOf(name);
                        })
                        .distinct()
                        .toArray())
                .orElse(usual);
    }
}
