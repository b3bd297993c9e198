package zipper.cli.commands;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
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
import zipper.output.OutputName;
import zipper.output.ParquetOutput;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.schema.Schema;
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

    /** Throws if zipper cannot write what it promises. */
    OutputName name() {
        return OutputName.of(flags.get(Flags.OUTPUT).orElse(""));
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
            files.write(file, name().packing(content));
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
    void answer(Settings settings, Schema types, IOConsumer<Answer> question) throws IOException {
        try (Drafts drafts = new Drafts()) {
            answer(settings, types, false, new WholeFile(drafts, file -> {}), question);
        }
    }

    /** {@code types} and {@code ofTable} are for a {@link ParquetOutput}. */
    void answer(Settings settings, Schema types, boolean ofTable, WholeFile files, IOConsumer<Answer> question)
            throws IOException {
        Doubts doubts = new Doubts();
        OutputName name = name();
        if (name.isStructured() && flags.get(Flags.EXCEL)) {
            throw Failure.usage("--excel writes CSV, but --output names another format.", "Leave one out.");
        }
        write(files, out -> {
            try (Answer answer = name.kind().equals("parquet")
                    ? new ParquetOutput(out, settings, types, ofTable, files.drafts()::temporaryFolder)
                    : openText(out, settings, name, doubts)) {
                try {
                    question.accept(answer);
                } catch (Enough enough) {
                    Log.detail("--limit cuts the answer short");
                }
            }
            guards(settings).judge(doubts);
        });
    }

    private Answer openText(OutputStream out, Settings settings, OutputName name, Doubts doubts) throws IOException {
        if (name.isStructured()) {
            return new JsonOutput(out, name.kind().equals("json"));
        }
        String file = flags.get(Flags.OUTPUT).orElse(null);
        boolean excel = flags.get(Flags.EXCEL);
        Path target = file();
        boolean isSaved = target != null && !WholeFile.isStream(target);
        boolean watched = environment.isTerminal("stdout") && (file == null || file.matches("-|/dev/(stdout|tty)"));
        return watched && file == null && !excel
                ? new TerminalTable(out, environment.wantsColour(), environment.width())
                : new CsvOutput(
                        out,
                        name.kind().equals("tsv") ? '\t' : ',',
                        excel,
                        watched,
                        settings.table().hasOwnNull(),
                        isSaved && !excel ? doubts : null);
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
