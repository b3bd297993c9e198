package zipper.files;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static zipper.history.Period.DAWN;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Log;
import zipper.engine.Access;
import zipper.engine.LedgerCheck;
import zipper.engine.LedgerDamage;
import zipper.files.store.DiskStore;
import zipper.files.store.PartFile;
import zipper.files.store.Staging;
import zipper.history.Load;
import zipper.input.InputRows;
import zipper.ledger.Contents;
import zipper.ledger.Ledger;
import zipper.ledger.State;
import zipper.machine.Host;
import zipper.rows.InputRules;
import zipper.schema.Names;
import zipper.settings.Setting;
import zipper.settings.TableSettings;
import zipper.settings.TextSettings;

/** The ledger of a table that is being imported, which comes along if it still describes the rows. */
final class SourceLedger implements Closeable {
    private static final List<Setting> MEANING_OF_VERSIONS = List.of(
            Setting.KEY,
            Setting.START_COLUMN,
            Setting.END_COLUMN,
            Setting.END_BOUND,
            Setting.OPEN_END,
            Setting.DATE_FORMAT,
            Setting.STARTS_AT);

    private static final Set<Setting> NAMES_OF_COLUMNS =
            Set.of(Setting.KEY, Setting.START_COLUMN, Setting.END_COLUMN, Setting.STARTS_AT);

    private final Path source;
    private final InputRules rules;
    private final TableSettings settings;
    private final DiskStore store;
    private final boolean hasLedger;
    private boolean matches;
    private boolean isNamedAnew;
    private @Nullable Failure unreadable;

    SourceLedger(Path source, InputRules rules, Host host) throws IOException {
        this.source = source;
        this.rules = rules;
        this.settings = rules.settings().table();
        String column = Files.isDirectory(source)
                ? Stream.of(requireNonNullElse(source.toFile().list(), new String[0]))
                        .filter(name -> name.contains("="))
                        .findAny()
                        .orElse("=")
                        .split("=", -1)[0]
                : null;
        this.store = DiskStore.at(source, column, settings.openPartition(), host);
        this.hasLedger = Files.exists(Path.of(store.locate("ledger.json"))) || store.isUntidy();
        if (hasLedger) {
            // So that no change to it is under way while its files are read.
            store.lock(new Access(Duration.ZERO, true, false, 0), source.toString());
        }
        if (column != null && Files.exists(Path.of(store.locate("pending.json")))) {
            store.close();
            throw Failure.unsound(
                    source + " is half way through a change that was cut short.",
                    "Finish it by running `zipper repair` on that table.");
        }
    }

    /** The rules by which its rows are to be read. */
    InputRules reading() throws IOException {
        if (hasLedger && store.owns(Path.of(settings.name()))) {
            throw Failure.usage(settings.name() + " would lie inside the source, and break it.", "Name another place.");
        }
        State state = hasLedger ? open() : null;
        if (state == null) {
            return rules;
        }
        LedgerCheck.requireSameNumbers(state, rules.settings());
        InputRules reading = new SourceReading(source, rules, state).decide(matches);
        reading.confirmedExclusions()
                .addAll(state.note(State.Note.EXCLUDED).lines().toList());
        isNamedAnew = !reading.storedColumns().equals(state.columns());
        return reading;
    }

    private @Nullable State open() throws IOException {
        try {
            // Opening the table is what reads its ledger.
            Contents found = contents();
            matches = store.ledger().current().contents().matches(found);
        } catch (Failure warnedOfLater) {
            unreadable = warnedOfLater;
        }
        return store.ledger().state();
    }

    private String renamed(String column) {
        return String.join("", rules.renamed(List.of(column)));
    }

    /** Whether its ids were made of other keys than the imported rows have. */
    boolean hasOtherKeys(InputRows imported) {
        State state = store.ledger().state();
        return state != null && (differsIn(Setting.KEY, state) || respellsKeys(imported, state));
    }

    private boolean respellsKeys(InputRows imported, State state) {
        // In csv, an empty part of a key is NULL.
        return imported.findings().hasRespelledKeys()
                || (settings.key().size() > 1
                        && rules.settings().emptyIsNull()
                        && (TextSettings.quotesEmpty(state.meaning())
                                || !TextSettings.ofTable(state.meaning(), List.of())
                                        .nullMarker()
                                        .isEmpty()));
    }

    private boolean differsIn(Setting setting, State state) {
        String recorded = state.meaning().getOrDefault(setting.label(), "");
        String given = settings.meaning().getOrDefault(setting.label(), "");
        return NAMES_OF_COLUMNS.contains(setting)
                ? !Stream.of(recorded.split(",", -1))
                        .map(this::renamed)
                        .collect(Collectors.joining(","))
                        .equalsIgnoreCase(given)
                : !recorded.equals(given);
    }

    /** The greatest number that it ever gave in {@code sequence-column}. */
    long greatestNumber() {
        return store.ledger().permanent().sequence();
    }

    /** Stages the files of its loads and returns it; or else warns, and returns {@link Ledger#NONE}. */
    Ledger carry(InputRows imported, Staging staging) throws IOException {
        String obstacle;
        try {
            obstacle = hasLedger ? obstacle(imported) : "has no ledger";
        } catch (Failure damage) {
            obstacle = "has a ledger that cannot be used (" + damage.lines().get(0) + ")";
        }
        if (!hasLedger && Files.isRegularFile(source)) {
            Stream.ofNullable(store.orphanedLedger(this::contents)).forEach(rules.doubts()::add);
        }
        Ledger.Permanent permanent = store.ledger().permanent();
        String deletes = store.ledger().current().note(State.Note.DELETES);
        if (obstacle != null) {
            if (!permanent.erased().isEmpty()) {
                rules.doubts()
                        .add(
                                Guard.LOST_ERASURES,
                                source + " " + obstacle
                                        + ", so its erased keys would be forgotten, and later loads would take them.",
                                "Import it with its own settings, or erase those keys again afterwards.");
            }
            if (!deletes.isEmpty()) {
                rules.doubts().add(LedgerDamage.FORGETTING_DELETES.at(source.toString()));
            }
            Log.warn(source + " " + obstacle + ", so its loads are inferred from its rows.");
            return Ledger.NONE;
        }
        for (String file : Stream.concat(permanent.journal().files().stream(), Stream.of(deletes, permanent.erased()))
                .toList()) {
            if (Files.isRegularFile(Path.of(store.locate(file)))) {
                staging.addCopy(file, Path.of(store.locate(file)));
            }
        }
        for (String file : keysFiles()) {
            if (settings.startsAt() == null) {
                staging.addCopy(file, Path.of(store.locate(file)));
            } else {
                staging.addKeys(file, EventFiles.recast(store, file, businessColumns(), imported.layout()));
            }
        }
        return store.ledger();
    }

    private Contents contents() throws IOException {
        List<PartFile> files = store.open();
        try {
            return PartFile.contents(files);
        } finally {
            requireNonNullElse(files, List.<PartFile>of()).forEach(IOUtils::closeQuietly);
        }
    }

    /** By their new names. */
    private Names businessColumns() {
        State state = requireNonNull(store.ledger().state());
        Names filled = new Names(state.meaning().entrySet().stream()
                .filter(setting -> setting.getKey().matches("(start|end|status|id|sequence|loaded-at)-column"))
                .map(Map.Entry::getValue)
                .toList());
        return new Names(state.columns().stream()
                .filter(name -> !filled.has(name))
                .map(this::renamed)
                .toList());
    }

    private List<String> keysFiles() throws IOException {
        return store.ledger().current().loads().from(DAWN).values().stream()
                .filter(Load::hasKeys)
                .map(Load::keysName)
                .toList();
    }

    private @Nullable String obstacle(InputRows imported) throws IOException {
        if (unreadable != null) {
            throw unreadable;
        }
        State state = store.ledger().state();
        if (state == null || !matches || state.rows() != imported.rows().size()) {
            return "does not match its ledger";
        }
        if (isNamedAnew) {
            return "has other names for its columns, which rename does not give";
        }
        for (Setting setting : MEANING_OF_VERSIONS) {
            if (differsIn(setting, state)) {
                return "has another " + setting.label();
            }
        }
        if (respellsKeys(imported, state)) {
            return "may have its keys spelled otherwise here";
        }
        for (String file : Stream.concat(keysFiles().stream(), Stream.of(state.note(State.Note.DELETES)))
                .toList()) {
            if (!file.isEmpty() && !store.hasIntactKeys(file)) {
                return "has a ledger whose " + file + " is missing or damaged";
            }
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        store.close();
    }
}
