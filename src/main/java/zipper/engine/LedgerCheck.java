package zipper.engine;

import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Examples;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.history.Census;
import zipper.history.Counts;
import zipper.history.Load;
import zipper.history.Period;
import zipper.history.Ticks;
import zipper.ledger.Contents;
import zipper.ledger.LoadLog;
import zipper.ledger.State;
import zipper.rows.Layout;
import zipper.rows.MatchingRules;
import zipper.schema.Names;
import zipper.schema.Schema;
import zipper.settings.Setting;
import zipper.settings.Settings;
import zipper.settings.TableSettings;
import zipper.time.Zone;

/** Decides whether a table can be trusted: it matches its ledger, or it has none and proves sound. */
public final class LedgerCheck {
    private final Table table;
    private final Settings settings;
    private final String name;

    LedgerCheck(Table table, Settings settings) {
        this.table = table;
        this.settings = settings;
        this.name = settings.table().name();
    }

    /** The recorded state, if there is one, once the settings prove to mean what they meant then. */
    @Nullable
    State recorded() throws IOException {
        if (table.stored().isLost()) {
            throw Failure.unsound(
                    table.stored().place + " is missing, though the history of earlier loads lies beside it.",
                    "Restore it from a backup. Or run `zipper repair`, which infers the loads from the table and deletes the rest of that history.");
        }
        State state = table.ledger().state();
        if (state == null) {
            return null;
        }
        Map<String, String> meaning = settings.table().meaning();
        // The default of open-end follows from date-format, so that is named first.
        Stream.of(
                        Set.of(Setting.DATE_FORMAT.label()),
                        meaning.keySet(),
                        state.meaning().keySet())
                .flatMap(Set::stream)
                .forEach(setting -> requireEqual(
                        setting,
                        meaning.getOrDefault(setting, ""),
                        state.meaning().getOrDefault(setting, "")));
        Names columns = new Names(settings.table().columns());
        if (!settings.table().columns().isEmpty()
                && IntStream.range(0, state.columns().size())
                        .anyMatch(i -> columns.positionOf(state.columns().get(i)) != i)) {
            requireEqual(
                    Setting.TABLE_COLUMNS.label(),
                    String.join(",", settings.table().columns()),
                    String.join(",", state.columns()));
        }
        requireZone(state, Zone.Use.NONE);
        requireSameNumbers(state, settings);
        return state;
    }

    /** Under a decimal comma, the loads' types tell how a stored point is meant. The last one vouches for its own. */
    public static void requireSameNumbers(State state, Settings settings) throws IOException {
        if (settings.input().decimalMark() != '.') {
            MatchingRules rules = new MatchingRules(settings);
            Map<String, String> types = rules.types(state.columns());
            LoadLog loads = state.loads();
            if (loads.from(loads.last()).values().stream()
                    .anyMatch(last -> !last.matching().types().entrySet().containsAll(types.entrySet()))) {
                loads.from(Period.DAWN).values().forEach(load -> rules.requireSameReading(load.matching()));
            }
        }
    }

    /** The system's zone matters only to a command that converts a time, or loads one. */
    void requireZone(State state, Zone.Use use) {
        Zone zone = settings.zone();
        String fixed = state.note(State.Note.TIME_ZONE);
        if (!fixed.isEmpty() && (zone.isSet() || use == Zone.Use.CONVERSION || table.usesZone()) && !zone.is(fixed)) {
            requireEqual(Setting.TIME_ZONE.label(), zone.id().getId(), fixed);
        }
    }

    /** For a command line that has a time such as {@code now}. */
    public static void requireZoneOfFlags(Table table, Settings settings) {
        State state = table.ledger().state();
        if (state != null) {
            new LedgerCheck(table, settings).requireZone(state, Zone.Use.CONVERSION);
        }
    }

    private void requireEqual(String setting, String given, String recorded) {
        if (setting.equals(Setting.TABLE_NULL.label()) && given.equals(TableSettings.BARE_NULL) && recorded.isEmpty()) {
            throw Failure.usage(
                    "table-null is set to an empty string, which keeps NULL and empty apart, but in " + name
                            + " they are the same value.",
                    "Remove table-null. To keep them apart from now on, import the table with `zipper init --source`.");
        }
        if (!given.equals(recorded)) {
            throw Failure.usage(
                    setting + " is " + Wording.quoted(given) + ", but the ledger of " + name + " fixed it as "
                            + Wording.quoted(recorded) + ".",
                    "Use the ledger's value. A different one would change what the stored rows mean."
                            + (settings.engine().keepsFiles && !setting.equals(Setting.TIME_ZONE.label())
                                    ? " To change it, import the table into a new one that has the setting, as in `zipper init --source "
                                            + name + " --table NEW`."
                                    : ""));
        }
    }

    void requireTable() throws IOException {
        if (!table.exists()) {
            throw table.ledger().contents().exists()
                    ? Failure.unsound(
                            name + " is missing, though its ledger records it.",
                            "Restore it, and run `zipper repair` if it is an older copy. To start anew, delete its ledger, "
                                    + table.stored().files.locate("") + ".")
                    : Failure.unsound(
                            name + " does not exist.",
                            "Check the table setting. `zipper merge` or `zipper init --source` creates a table.");
        }
    }

    /** The state that a change starts from: the recorded one, or that of a table adopted now. */
    State current() throws IOException {
        State state = recorded();
        requireTable();
        if (state == null) {
            return adopted("Run `zipper verify` to list the faults and `zipper repair` to mend them.", new TreeMap<>());
        }
        if (table.plainlyDiffersFrom(state.contents())) {
            requireMatch(state.contents());
        }
        return state;
    }

    /** As {@link #current}, but where there is no table and never was one, an empty state. */
    State currentOrEmpty() throws IOException {
        if (table.exists() || table.ledger().contents().exists() || recorded() != null) {
            return current();
        }
        settings.table().checkStatuses();
        return new State(Contents.NO_TABLE, settings.table().meaning(), Schema.EMPTY, 0, 0, LoadLog.EMPTY, Map.of());
    }

    State adopted(String remedyForFaults, NavigableMap<Long, Load> known) throws IOException {
        Log.detail(name + " has no ledger; verifying it");
        Examples<String> faults = new Examples<>();
        Census census = table.check(fault -> faults.add(() -> fault.describe(name)));
        faults.refuseAny(Failure.Kind.UNSOUND, "faults were found", remedyForFaults);
        return inferred(table.contents(), census, known);
    }

    /** Keeps the known loads up to the table's last date, and infers one for each date that none explains. */
    State inferred(Contents contents, Census census, NavigableMap<Long, Load> known) throws IOException {
        Layout layout = table.layout();
        Dating dating = Dating.of(settings);
        Failure future = futureDate(census);
        if (future != null && !dating.explains(known, census.changes().lastKey())) {
            throw future;
        }
        NavigableMap<Long, Load> loads = dating.infer(
                known,
                census,
                new MatchingRules(settings).of(layout, settings.rules().unchanged()));
        return new KeyTypes(table, settings)
                .recordedIfTheyHold(new State(
                        contents,
                        settings.table().meaning(),
                        Schema.of(layout.columns(), Map.of()),
                        census.rows(),
                        census.open(),
                        new LoadLog(loads, null),
                        Map.of()));
    }

    /** The objection to a table whose last date is after tomorrow; null for any other. */
    @Nullable
    Failure futureDate(Census census) throws IOException {
        Map.Entry<Long, Counts> last = census.changes().lastEntry();
        if (last == null) {
            return null;
        }
        boolean onlyEnds = last.getValue().added() + last.getValue().changed() == 0;
        long written = onlyEnds ? table.layout().writtenEnd(last.getKey()) : last.getKey();
        return settings.zone().isAfterTomorrow(written)
                ? Failure.unsound(
                        name + " has the date " + Ticks.text(written) + ", which is after tomorrow.",
                        "If it marks open versions, set open-end to it. Otherwise correct those rows and run `zipper repair`.")
                : null;
    }

    /** Does the work, and then checks that the table was the expected one: a scan yields the checksum for free. */
    <T> T thenRequireMatch(State expected, IOSupplier<T> work) throws IOException {
        T result = blamingOutsideChange(expected, work);
        requireMatch(expected.contents());
        return result;
    }

    /** Checks the table only if the work fails. If that tripped over an outside change, this is the error to report. */
    <T> T blamingOutsideChange(State expected, IOSupplier<T> work) throws IOException {
        try {
            return work.get();
        } catch (RuntimeException failure) {
            requireMatch(expected.contents());
            throw failure;
        }
    }

    void requireMatch(Contents expected) throws IOException {
        if (!table.contents().matches(expected)) {
            requireTable();
            throw Failure.unsound(
                    name + " was changed outside zipper: it no longer matches its ledger."
                            + table.contents().differencesFrom(expected),
                    "Restore it, or check it with `zipper verify` and accept it with `zipper repair`.");
        }
    }

    /** For files that look as they were recorded, and yet read otherwise. */
    public static Failure miscounted(String place, long found, long recorded) {
        return Failure.unsound(
                place + " reads as " + Wording.count(found, "row") + ", but its ledger recorded " + recorded + ".",
                "A file may be damaged: restore it. If the rows are right, accept them with `zipper repair`.");
    }
}
