package zipper.cli.commands;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.cli.options.When;
import zipper.cli.terminal.Environment;
import zipper.cli.terminal.ProgressBars;
import zipper.cli.terminal.Stdout;
import zipper.database.DatabaseEngine;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Progress;
import zipper.diagnostics.Wording;
import zipper.engine.Access;
import zipper.engine.Answer;
import zipper.engine.Committer;
import zipper.engine.Engine;
import zipper.engine.LedgerCheck;
import zipper.engine.LockedTable;
import zipper.engine.Questions;
import zipper.engine.Report;
import zipper.engine.Table;
import zipper.files.EmptyValues;
import zipper.files.FileEngine;
import zipper.local.LocalEngine;
import zipper.machine.Drafts;
import zipper.machine.Host;
import zipper.machine.WholeFile;
import zipper.schema.Schema;
import zipper.settings.EngineTraits;
import zipper.settings.RawSettings;
import zipper.settings.Setting;
import zipper.settings.Settings;
import zipper.settings.SettingsFile;
import zipper.settings.TableSettings;
import zipper.spark.SparkEngine;

/** What a command works with: its flags, the settings, the engine, and where its output goes. */
public final class Invocation {
    private final Command command;
    public final Flags flags;
    public final Environment environment;
    private final Optional<String> config;
    private final long started = System.nanoTime();
    private long lastReport = started;
    private final Map<String, Invocation> others = new HashMap<>();
    private boolean hasShownStatus;
    private @Nullable RawSettings raw;
    private @Nullable Settings settings;

    public Invocation(Command command, Flags flags, Environment environment) {
        this(command, flags, environment, flags.get(Flags.CONFIG));
    }

    private Invocation(Command command, Flags flags, Environment environment, Optional<String> config) {
        this.config = config;
        this.command = command;
        this.flags = flags;
        this.environment = environment;
    }

    public <T> T get(Option<T> option) {
        return flags.get(option);
    }

    /** The same command line, for the table of another settings file. */
    Invocation forFile(String file) {
        return others.computeIfAbsent(file, any -> new Invocation(command, flags, environment, Optional.of(file)));
    }

    /** Whether a failure is still to be printed as JSON. The objects of a status say by themselves what is wrong. */
    public boolean owesJsonError() {
        return !hasShownStatus;
    }

    void noteStatusShown() {
        hasShownStatus = true;
    }

    /** As the setting has it; null until the settings are read. */
    public @Nullable String tableLabel() {
        return settings == null ? null : settings.table().label();
    }

    /** Null until the settings are read. */
    public @Nullable String tableName() {
        return settings == null ? null : settings.table().name();
    }

    Path settingsFile() {
        return environment.folder().resolve(config.orElse(SettingsFile.NAME));
    }

    /** The file's settings, if there is a file, overlaid with the flags. */
    RawSettings given() throws IOException {
        raw = raw == null ? read() : raw;
        return raw;
    }

    private RawSettings read() throws IOException {
        RawSettings given = new RawSettings(environment.variables(), command.need(flags));

        for (Setting setting : Setting.values()) {
            flags.get(Option.of(setting))
                    .ifPresent(texts -> given.put(setting, texts, "--" + setting.label(), environment.folder(), false));
        }
        SettingsFile.read(settingsFile(), given);
        return given;
    }

    public Settings settings() throws IOException {
        if (settings == null) {
            if (config.isPresent() && !Files.isRegularFile(settingsFile())) {
                throw Failure.usage(
                        "there is no settings file " + settingsFile() + ".",
                        "Check the path, or write one with `zipper init`.");
            }
            settingsFrom(given());
            if (leavesNullOpen() && emptyValues().areKeptByTable()) {
                quoteEmptyValues();
            }
        }
        return requireNonNull(settings);
    }

    /** If there is no table yet, the first input decides whether it keeps NULL and empty apart. */
    void startWith(Predicate<EmptyValues> knowsBoth) throws IOException {
        requireFittingName(settings());
        if (leavesNullOpen() && !engine().hasTable() && knowsBoth.test(emptyValues())) {
            quoteEmptyValues();
        }
    }

    /** Throws if the table is not there yet, and could not start under its name. */
    void requireFittingName(Settings chosen) throws IOException {
        if (chosen.engine().keepsFiles && !fileEngine(chosen).hasTable()) {
            chosen.table().checkName(given());
        }
    }

    private boolean leavesNullOpen() {
        return requireNonNull(settings).emptyIsNull();
    }

    private EmptyValues emptyValues() {
        return new EmptyValues(requireNonNull(settings), environment.hosts().apply(Progress.NONE));
    }

    private void quoteEmptyValues() throws IOException {
        RawSettings given = given();
        given.put(Setting.TABLE_NULL, "");
        settingsFrom(given);
    }

    /** For init, whose settings file need not exist. */
    Settings settingsFrom(RawSettings given) {
        settings = Settings.from(given);
        return settings;
    }

    TableSettings table() throws IOException {
        return settings().table();
    }

    FileEngine fileEngine(Settings chosen) {
        return new FileEngine(chosen, host());
    }

    private Host host() {
        boolean watched = environment.isTerminal("stderr") && !flags.get(Flags.QUIET);
        return environment.hosts().apply(watched ? new ProgressBars(environment.err()) : Progress.NONE);
    }

    /** For any table but one on Spark. */
    LocalEngine localEngine() throws IOException {
        return settings().engine() == EngineTraits.DATABASE
                ? new DatabaseEngine(settings(), host())
                : fileEngine(settings());
    }

    Engine engine() throws IOException {
        return settings().engine() != EngineTraits.SPARK
                ? localEngine()
                : SparkEngine.start(
                        settings(), environment.hosts().apply(Progress.NONE).watcher());
    }

    Access access(boolean mayCreate) {
        return new Access(flags.get(Flags.WAIT), flags.get(Flags.DRY_RUN), flags.get(Flags.FORCE), mayCreate, started);
    }

    void change(boolean mayCreate, IOConsumer<Committer> change) throws IOException {
        Access access = access(mayCreate);
        LockedTable table = engine().lock(access);
        try (Committer committer = new Committer(table, settings(), access)) {
            requireZoneOfFlags(table);
            change.accept(committer);
        }
    }

    private void requireZoneOfFlags(Table table) throws IOException {
        for (Option<?> option : command.options) {
            if (flags.get(option) instanceof When when && when.needsZone(table())) {
                LedgerCheck.requireZoneOfFlags(table, settings());
            }
        }
    }

    void warnOfInput() {
        if (flags.get(Option.of(Setting.INPUT)).isPresent()) {
            Log.warn(
                    "this command reads only the table, and compares nothing with --input. `zipper merge --date D --dry-run` shows how an input differs.");
        }
    }

    /** The change is committed by now, so a report that cannot be printed is no failure. */
    void report(Report report) {
        report.fields.addProperty("table", requireNonNull(settings).table().label());
        report.fields.addProperty("seconds", BigDecimal.valueOf((System.nanoTime() - lastReport) / 1_000_000, 3));
        lastReport = System.nanoTime();
        // A source may have an erased key for good, and cron would mail this every night.
        long erased = report.fields.has("erased") ? report.fields.get("erased").getAsLong() : 0;
        if (erased > 0 && !flags.get(Flags.QUIET)) {
            Log.warn("the input has " + Wording.count(erased, "row")
                    + " of erased keys, which the load leaves out. `zipper erase --lift` lets a key back in.");
        }
        if (flags.get(Flags.QUIET) && !flags.get(Flags.JSON)) {
            return;
        }
        try {
            environment.print(
                    (flags.get(Flags.JSON) ? report.fields.toString() : Wording.escaped(report.line())) + "\n");
        } catch (Stdout.ClosedPipe nobodyReads) {
            Log.detail(report.line());
        } catch (IOException failure) {
            Log.warn("could not print the report (" + failure.getMessage() + "): " + report.line());
        }
    }

    /** For an answer that has the table's own columns. */
    void askForRows(IOBiConsumer<Questions, Answer> inquiry) throws IOException {
        ask(null, inquiry);
    }

    /** {@code own} has the types of an answer about the table; null for one that has the table's columns. */
    void ask(@Nullable Schema own, IOBiConsumer<Questions, Answer> inquiry) throws IOException {
        warnOfInput();
        try (Table table = engine().read();
                Drafts drafts = new Drafts(table.stored().files.locate(""))) {
            Questions questions = new Questions(table, settings(), outputs().guards(settings()));
            requireZoneOfFlags(table);
            requireHarmlessOutput();
            WholeFile files =
                    new WholeFile(drafts, settings().engine().readsInputs ? localEngine()::limitAccess : file -> {});
            outputs()
                    .answer(
                            settings(),
                            own == null ? questions.schema() : own,
                            own == null,
                            files,
                            answer -> inquiry.accept(questions, answer));
        }
    }

    Outputs outputs() {
        return new Outputs(flags, environment);
    }

    void requireHarmlessOutput() throws IOException {
        Path file = outputs().file();
        if (file != null
                && ((Files.exists(file) && Files.exists(settingsFile()) && Files.isSameFile(file, settingsFile()))
                        || (settings().engine().readsInputs && localEngine().owns(file)))) {
            throw Failure.usage(
                    "--output would overwrite the table, its ledger or its settings.", "Name another file.");
        }
        if (file != null
                && settings().engine().readsInputs
                && fileEngine(settings()).wouldRead(file)) {
            throw Failure.usage(
                    "--output names " + file + ", which is an input: the input setting matches it.",
                    "Name another file.");
        }
    }
}
