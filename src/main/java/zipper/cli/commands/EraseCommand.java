package zipper.cli.commands;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.diagnostics.Failure;
import zipper.engine.Erase;
import zipper.engine.Report;
import zipper.history.Row;

final class EraseCommand extends Command {
    private static final Option<Optional<String>> KEYS_FILE =
            Option.text("FILE", "A CSV of the key columns, with their header.", "--keys-file");
    private static final Option<Boolean> LIFT = Option.toggle("Let later loads add the key again.", "--lift");

    EraseCommand() {
        super(
                "erase",
                Kind.WRITES,
                "Remove a key from the table and the ledger for good. It needs --force, since there is no undo. Later loads leave the key out.",
                "zipper erase 3 --force",
                Flags.KEY,
                KEYS_FILE,
                LIFT);
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        Flags flags = invocation.flags;
        String file = flags.get(KEYS_FILE).orElse(null);
        if (flags.get(Flags.KEY).isEmpty() == (file == null)) {
            throw Failure.usage("erase takes either a key or --keys-file.", "As in: " + example);
        }
        List<Row> keys = file == null
                ? List.of(Keys.of(flags.get(Flags.KEY), invocation.settings()))
                : Keys.read(invocation.environment.folder().resolve(file), invocation.settings());
        if (keys.isEmpty()) {
            invocation.report(Report.plain("erase", file + " has no keys"));
            return;
        }
        invocation.change(false, committer -> {
            Erase commands = new Erase(committer);
            invocation.report(flags.get(LIFT) ? commands.lift(keys) : commands.erase(keys));
        });
    }
}
