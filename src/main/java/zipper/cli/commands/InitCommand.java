package zipper.cli.commands;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.engine.Access;
import zipper.engine.Committer;
import zipper.engine.Import;
import zipper.engine.Report;
import zipper.engine.Source;
import zipper.engine.Table;
import zipper.local.LocalEngine;
import zipper.local.LocalTable;
import zipper.settings.Database;
import zipper.settings.Query;
import zipper.settings.RawSettings;
import zipper.settings.Setting;
import zipper.settings.Settings;
import zipper.settings.SettingsFile;

final class InitCommand extends LoadingCommand {
    private static final Option<Optional<String>> SOURCE =
            Option.text("PATH", "A zipper table to import: a file or a folder.", "--source");
    private static final Option<Optional<String>> OPENED_ON =
            Option.text("COLUMN", "Import plain rows. Each row starts on the date in this column.", "--opened-on");

    private static final Option<Optional<String>> SOURCE_QUERY =
            Option.text("SQL", "A SELECT FROM input that reshapes the source.", "--source-query");

    InitCommand() {
        super(
                "init",
                "Write zipper.toml, and with --source create the table. It overwrites nothing.",
                "zipper init --table orders.csv --key orderid --input 'in/{date}.csv'",
                SOURCE,
                OPENED_ON,
                SOURCE_QUERY);
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        Flags flags = invocation.flags;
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
        if (source != null) {
            invocation.report(importTable(invocation, source, writeSettings));
            return;
        }
        if (flags.get(OPENED_ON).isPresent() || flags.get(SOURCE_QUERY).isPresent()) {
            throw Failure.usage(
                    "--opened-on and --source-query need --source.", "Name the file whose rows are to be imported.");
        }
        invocation.requireFittingName(settings);
        writeSettings.run();
        invocation.report(
                Report.plain("init", existed ? file + " exists already, and is left as it is" : "wrote " + file));
    }

    private static Report importTable(Invocation invocation, String name, IORunnable prelude) throws IOException {
        if (!invocation.settings().engine().readsInputs) {
            throw Failure.usage(
                    "--source creates a file, but on Spark the table must exist already.",
                    "Create and fill the table with SQL. The first merge then takes it over.");
        }
        if (Database.looksLikeOne(name)) {
            throw Failure.usage(
                    "--source is a database's URL, but it takes a file or a folder.",
                    "Export the history table as CSV or Parquet, and import that file. To start from the database's current rows, put the URL in input, and run `zipper merge`.");
        }
        Path path = name.equals("-")
                ? Path.of(name)
                : invocation.environment.folder().resolve(name);
        invocation.startWith(first -> first.areKnownToSource(path));
        Settings settings = invocation.settings();
        Query query = invocation
                .get(SOURCE_QUERY)
                .map(sql -> Query.ofSource(sql, invocation.environment.variables(), settings.table()))
                .orElse(null);
        String nightlyQuery =
                settings.input().database() == null ? invocation.given().unfilled(Setting.INPUT_QUERY) : "";
        LocalEngine engine = invocation.localEngine();
        Access access = invocation.access(true);
        Doubts seen = new Doubts();
        try (Table from =
                engine.hasTable() ? null : invocation.fileEngine(settings).openSource(path, seen)) {
            Source source = new Source(path, from, invocation.get(OPENED_ON).orElse(null), query);
            LocalTable table = engine.lock(access);
            try (Committer committer = new Committer(table, settings, access)) {
                return new Import(committer, source).run(table, seen, nightlyQuery, prelude);
            }
        }
    }

    @Override
    public @Nullable Settings sparkSettings(Invocation invocation) {
        return null;
    }

    @Override
    Setting.Need need(Flags flags) {
        return flags.get(SOURCE).isPresent() ? Setting.Need.ROWS : Setting.Need.NOTHING;
    }
}
