package zipper.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;
import zipper.diagnostics.Failure;
import zipper.engine.Generations;
import zipper.engine.Report;
import zipper.settings.Given;
import zipper.settings.Settings;
import zipper.settings.SettingsFile;

final class InitCommand extends Command {
    InitCommand() {
        super(
                "init",
                Kind.WRITES,
                "Write zipper.toml, and with --source create the table.",
                "zipper init --table orders.csv --key orderid --input 'in/{date}.csv'");
    }

    @Override
    String details() {
        return "The settings come from the flags. Neither an existing file nor an existing table is replaced.";
    }

    @Override
    List<ArgSpec> arguments() {
        return List.of(
                Flags.value("--source", "PATH", "A zipper table to import: a file, or a Hive table's folder."),
                Flags.value(
                        "--opened-on", "COLUMN", "The source is a plain table; each row opens on this column's date."));
    }

    @Override
    boolean usesEngine() {
        return false;
    }

    @Override
    void run(Invocation invocation) throws IOException {
        Flags flags = invocation.flags();
        Given given = invocation.given();
        Settings settings = Settings.from(given);
        Path file = invocation.settingsFile();
        boolean existed = Files.exists(file);
        Generations.Prelude writeSettings = () -> {
            if (!existed && !flags.isOn("--dry-run")) {
                SettingsFile.write(given, file);
            }
        };
        String source = flags.text("--source");
        if (source == null) {
            if (flags.text("--opened-on") != null) {
                throw Failure.usage("--opened-on needs --source.", "Name the file whose rows are to open.");
            }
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
                : invocation.surroundings().folder().resolve(source);
        invocation.report(invocation
                .localEngine(settings)
                .create(
                        invocation.access(true),
                        flags.isOn("--force"),
                        from.toString(),
                        flags.text("--opened-on"),
                        writeSettings));
    }
}
