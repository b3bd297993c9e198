package zipper.cli.commands;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.diagnostics.Failure;
import zipper.engine.Report;
import zipper.files.FileEngine;
import zipper.settings.RawSettings;
import zipper.settings.Setting;
import zipper.settings.Settings;
import zipper.settings.SettingsFile;

final class InitCommand extends LoadingCommand {
    private static final Option<Optional<String>> SOURCE =
            Option.text("PATH", "A zipper table to import: a file, or a Hive table's folder.", "--source");
    private static final Option<Optional<String>> OPENED_ON =
            Option.text("COLUMN", "The source is a plain table; each row opens on this column's date.", "--opened-on");

    InitCommand() {
        super(
                "init",
                "Write zipper.toml, and with --source create the table. The settings come from the flags. Neither an existing file nor an existing table is replaced.",
                "zipper init --table orders.csv --key orderid --input 'in/{date}.csv'",
                SOURCE,
                OPENED_ON);
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        Flags flags = invocation.flags();
        RawSettings given = invocation.given();
        Settings settings = invocation.settingsFrom(given);
        Path file = invocation.settingsFile();
        boolean existed = Files.exists(file);
        IORunnable writeSettings = () -> {
            if (!existed && !flags.get(Flags.DRY_RUN)) {
                SettingsFile.write(given, file);
            }
        };
        String source = flags.get(SOURCE).orElse(null);
        String openedOn = flags.get(OPENED_ON).orElse(null);
        if (source == null) {
            if (openedOn != null) {
                throw Failure.usage("--opened-on needs --source.", "Name the file whose rows are to open.");
            }
            invocation.requireFittingName(settings);
            writeSettings.run();
            invocation.report(
                    Report.plain("init", existed ? file + " exists already, and is left as it is" : "wrote " + file));
            return;
        }
        if (settings.spark() != null) {
            throw Failure.usage(
                    "--source creates a file, but on Spark the table must exist already.",
                    "Create and fill it with SQL; the first merge adopts it.");
        }
        Path from = source.equals("-")
                ? Path.of(source)
                : invocation.environment().folder().resolve(source);
        invocation.startWith(first -> first.areKnownToSource(from));
        FileEngine engine = invocation.localEngine(invocation.settings());
        invocation.report(
                engine.create(invocation.access(true), flags.get(Flags.FORCE), from, openedOn, writeSettings));
    }

    @Override
    public @Nullable Settings sparkSettings(Invocation invocation) {
        return null;
    }

    @Override
    boolean uses(Setting setting, Flags flags) {
        return flags.get(SOURCE).isPresent()
                && switch (setting) {
                    case INPUT,
                            INPUT_QUERY,
                            INPUT_USER,
                            INPUT_PASSWORD,
                            READY_FILE,
                            EXPECT_ROWS,
                            MAX_REJECTS,
                            REJECTS -> false;
                    default -> true;
                };
    }
}
