package zipper.engine;

import static java.util.Objects.requireNonNull;
import static zipper.history.Period.DAWN;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Log;
import zipper.history.Fault;
import zipper.history.Load;
import zipper.ledger.Ledger;
import zipper.ledger.LedgerFile;
import zipper.ledger.LedgerFiles;
import zipper.ledger.LoadLog;
import zipper.ledger.State;
import zipper.rows.InputRules;
import zipper.rows.MatchingRules;
import zipper.settings.Setting;
import zipper.settings.Settings;

/** What an imported table gets of its source's ledger: all but {@code undo} if that still describes the rows, or else a few notes. */
final class Inheritance {
    /** They are true of the rows whichever loads brought them. */
    private static final Set<State.Note> OF_THE_ROWS = Set.of(State.Note.EXPIRED, State.Note.DROPPED, State.Note.QUERY);

    private final Source source;
    private final InputRules rules;
    private final Settings settings;
    private final Source.Copy copy;
    private final Ledger origin;

    /** Why the loads cannot come along, to end a sentence; null if they can. */
    private @Nullable String obstacle;

    Inheritance(Source source, InputRules rules, Source.Copy copy) throws IOException {
        this.source = source;
        this.rules = rules;
        this.settings = rules.settings();
        this.copy = copy;
        this.origin = source.openedOn() == null ? source.ledger() : Ledger.NONE;
        this.obstacle = origin.serial() == 0 ? "has no ledger" : obstacle(requireNonNull(source.table()));
    }

    private @Nullable String obstacle(Table from) throws IOException {
        State state = origin.state();
        if (state == null || !state.contents().matches(from.contents())) {
            checkForRowsWithoutTime(from);
            return "does not match its ledger";
        }
        if (source.query() != null) {
            return "is reshaped by --source-query";
        }
        for (Setting setting : List.of(Setting.KEY, Setting.START_COLUMN, Setting.END_COLUMN, Setting.STARTS_AT)) {
            if (!source.keeps(rules, setting)) {
                return "has another " + setting.label();
            }
        }
        if (copy.keyChange() != Source.KeyChange.NONE) {
            return "spells its keys differently from the new table";
        }
        LedgerDamage damage = LedgerDamage.of(from);
        if (!damage.whole() || !damage.keyless().isEmpty() || damage.lostDeletes()) {
            return "has a ledger with a file that is missing or damaged";
        }
        // An event is kept as its unit and its place in that, so it needs the very same grain.
        boolean fitsGrain = Dating.of(settings).followsLoads()
                ? damage.loads().keySet().stream().allMatch(settings.table()::canWrite)
                : from.layout().table.grain().equals(settings.grain());
        return fitsGrain ? null : "has loads that this date-format cannot keep";
    }

    /** Reading a table passes over them, so the check of the copy cannot see them. */
    private void checkForRowsWithoutTime(Table from) throws IOException {
        from.check(fault -> {
            if (fault.kind() == Fault.Kind.COVERS_NO_DAY) {
                rules.doubts()
                        .add(
                                Guard.FAULTY_TABLE,
                                fault.describe(source.path().toString()),
                                "An import leaves such a row out, as `zipper repair` does.");
            }
        });
    }

    /** The source's loads as the new table has them; none if they do not come along. */
    NavigableMap<Long, Load> loads() throws IOException {
        NavigableMap<Long, Load> loads = obstacle == null ? origin.loads().from(DAWN) : new TreeMap<>();
        loads.replaceAll((time, load) ->
                load.with(new MatchingRules(settings).retyped(load.matching().renamed(rules::renamed))));
        return loads;
    }

    /** For the copy as it was adopted. It stages the files that come along. */
    State passOn(State adopted, LedgerFiles into) throws IOException {
        State typed = adopted.with(adopted.schema().typedBy(copy.schema()));
        State old = origin.state();
        if (old == null) {
            return typed;
        }
        if (obstacle == null && old.rows() != adopted.rows()) {
            obstacle = "has rows that are left out";
        }
        String deletes = old.note(State.Note.DELETES);
        if (obstacle != null) {
            if (!deletes.isEmpty()) {
                rules.doubts()
                        .add(LedgerDamage.FORGETTING_DELETES.at(source.path().toString()));
            }
            Map<State.Note, String> notes = new HashMap<>(old.notes());
            notes.keySet()
                    .removeIf(note -> !OF_THE_ROWS.contains(note)
                            && (note != State.Note.TIME_ZONE || settings.zone().isSet()));
            return typed.inheriting(notes);
        }
        NavigableMap<Long, Load> loads = loads();
        for (String file : Stream.concat(
                        loads.values().stream().filter(Load::hasKeys).map(LedgerFile::keysOf), Stream.of(deletes))
                .toList()) {
            if (!file.isEmpty()) {
                copy.carry().accept(file);
            }
        }
        for (String file : origin.permanent().journal().files()) {
            byte[] bytes = requireNonNull(source.table()).stored().files.read(file);
            if (bytes != null) {
                into.stage(file, out -> out.write(bytes));
            }
        }
        return typed.inheriting(old.notes()).with(new LoadLog(loads, null));
    }

    /** A key that gains a type may come in a new spelling, though no stored one does. */
    Source.KeyChange keyChange(@Nullable State adopted) {
        String types = adopted == null ? "" : adopted.note(State.Note.KEY_TYPES);
        return copy.keyChange() == Source.KeyChange.NONE
                        && !types.isEmpty()
                        && !types.equals(origin.note(State.Note.KEY_TYPES))
                ? Source.KeyChange.SPELLING
                : copy.keyChange();
    }

    void warnIfInferred() {
        if (obstacle != null && source.openedOn() == null) {
            Log.warn(source.path() + " " + obstacle + ", so its loads are inferred from its rows.");
        }
    }

    /** The ledger that the import is a change of. Its serial goes on from the source's too, since the names of keys hold it. */
    Ledger base(Ledger own) {
        return obstacle != null ? own : (origin.serial() > own.serial() ? origin : own).with(origin.permanent());
    }
}
