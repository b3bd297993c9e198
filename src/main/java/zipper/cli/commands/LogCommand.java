package zipper.cli.commands;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import zipper.cli.options.Option;
import zipper.cli.terminal.LoadList;
import zipper.cli.terminal.TerminalTable;
import zipper.history.Row;
import zipper.history.Ticks;
import zipper.ledger.Journal;
import zipper.schema.Schema;
import zipper.schema.ValueType;

final class LogCommand extends Command {

    private static final Option<Boolean> CHANGES =
            Option.toggle("List each command that changed the table, even if it was later taken back.", "--changes");

    LogCommand() {
        super("log", Kind.READS, "List the loads, and what each one changed.", "zipper log", CHANGES);
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        Schema types = Schema.ofCounts("added", "changed", "deleted", "unchanged", "missed_days")
                .and("date", ValueType.of(invocation.table().grain()))
                .and("time", new ValueType(ValueType.Kind.TIMESTAMP))
                .and("seconds", new ValueType(ValueType.Kind.DOUBLE));
        invocation.ask(types, (questions, output) -> {
            questions.warnIfChanged();
            if (!invocation.get(CHANGES)) {
                LoadList.show(List.copyOf(questions.loads()), invocation.table().grain(), output);
                return;
            }
            output.header(List.of("time", "user", "action", "date", "input", "seconds"));
            if (output instanceof TerminalTable terminal) {
                terminal.keep(0);
                terminal.keep(3);
            }
            for (Journal.Line change : questions.changes()) {
                output.row(new Row(
                        Ticks.text(LocalDateTime.ofInstant(
                                Instant.ofEpochSecond(change.time()),
                                invocation.table().zone().roughId())),
                        change.user(),
                        change.action(),
                        change.date().isEmpty() ? null : change.date(),
                        change.input().isEmpty() ? null : change.input(),
                        BigDecimal.valueOf(change.millis(), 3).toPlainString()));
            }
        });
    }
}
