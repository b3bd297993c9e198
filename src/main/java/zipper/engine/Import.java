package zipper.engine;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.history.Load;
import zipper.history.Mode;
import zipper.ledger.ErasedKeys;
import zipper.ledger.Generation;
import zipper.ledger.Journal;
import zipper.ledger.Ledger;
import zipper.ledger.State;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.settings.Query;

/** The command that creates a table from another, or from plain rows. */
public final class Import extends WritingCommands {
    private final Source source;

    public Import(Committer committer, Source source) throws IOException {
        super(committer);
        this.source = source;
    }

    /**
     * If its guard is passed, it takes an unsound table as it is, for {@code repair} to mend.
     *
     * @param seen what opening the source has shown
     * @param nightlyQuery the text of {@code input-query}, if that reads files; else empty
     * @param prelude is run if, and before, the table is committed
     */
    public Report run(Source.Receiver receiver, Doubts seen, String nightlyQuery, IORunnable prelude)
            throws IOException {
        if (table.exists()) {
            throw Failure.refused(
                    settings.table().name() + " exists already, and --source never replaces a table.",
                    "Choose another table, or leave --source out. " + MAY_BE_DONE);
        }
        check.currentOrEmpty();
        doubts.addAll(seen);
        InputRules rules = reading(this::rules);
        ErasedKeys brought = erasures.of(source);
        Source.Copy copy = guards.listing(doubts, () -> reading(() -> receiver.stageCopy(source, rules, brought)));
        checkNightlyQuery(nightlyQuery, copy.table().layout());
        Inheritance inheritance = new Inheritance(source, rules, copy);
        State state = adopted(copy.table(), inheritance.loads());
        State passedOn = state == null
                ? null
                : inheritance
                        .passOn(state, table.stored().files)
                        .with(State.Note.EXCLUDED, String.join("\n", rules.confirmedExclusions()));
        Generation created = passedOn == null
                ? new Generation(copy.table().contents(), null)
                : Generation.of(withZone(passedOn, copy.zoneUse()));
        ErasedKeys erased = erasures.afterImport(source, brought, inheritance.keyChange(state));
        guards.judge(doubts);
        inheritance.warnIfInferred();
        prelude.run();
        Ledger next = inheritance.base(table.ledger()).changed(Generation.NONE, created);
        Journal.Line line = Journal.Line.of("init", "", source.path().toString());
        committer.commit(committer.naming(next, erased), null, line);
        return Report.ofGeneration(line, created, settings.grain()).with("erased", copy.erased());
    }

    /** If the work fails on a source that was changed, that change is the error to report. */
    private <T> T reading(IOSupplier<T> work) throws IOException {
        try {
            return work.get();
        } catch (Failure failure) {
            Table from = source.table();
            if (from == null || from.contents().matches(from.ledger().contents())) {
                throw failure;
            }
            throw Failure.unsound(
                    source.path() + " was changed outside zipper, and cannot be imported as its ledger describes it: "
                            + failure.problem(),
                    "Restore it, or import a copy of it. A copy has no ledger, so zipper reads it with input-encoding and the other input settings.");
        }
    }

    private InputRules rules() throws IOException {
        InputRules plain = new InputRules(settings, InputRules.Purpose.SOURCE, Mode.INCREMENT, doubts);
        InputRules rules = plain.forSource(source.newNames(plain), source.query(), source.table() != null);
        State state = source.ledger().state();
        if (state != null) {
            LedgerCheck.requireSameNumbers(state, settings);
            requireFilledColumns(rules);
            requireSameZone(state.note(State.Note.TIME_ZONE));
            rules.confirmedExclusions()
                    .addAll(state.note(State.Note.EXCLUDED).lines().toList());
            // Names that are swapped each night would be swapped back.
            Names stored = new Names(state.columns());
            boolean moves = IntStream.range(0, state.columns().size())
                    .anyMatch(
                            i -> stored.positionOf(plain.renamed(state.columns().get(i))) != i);
            if (moves && settings.input().renames().values().stream().allMatch(stored::has)) {
                doubts.add(
                        Guard.RENAMED_TWICE,
                        source.path()
                                + " has all the names that rename gives, so rename may have been applied to it already.",
                        "If so, pass --rename ''.");
            }
        }
        return rules;
    }

    /** As a business column, an id or a status would be compared with inputs that never have it. */
    private void requireFilledColumns(InputRules rules) throws IOException {
        if (source.query() != null || source.openedOn() != null) {
            return;
        }
        Names filled = new Names(settings.table().bookkeepingColumns());
        requireNonNull(source.table()).layout().table.roles().forEach((role, old) -> {
            String column = rules.renamed(old);
            if (!settings.table().roles().containsKey(role) && !filled.has(column) && !rules.excludes(column)) {
                throw Failure.usage(
                        "zipper fills the column " + old + " of " + source.path() + ", but " + role.label()
                                + " is not set for the new table.",
                        "Set " + role.label() + " = \"" + column
                                + "\" to keep the column, or leave it out with exclude.");
            }
        });
    }

    private void requireSameZone(String fixed) {
        if (!fixed.isEmpty() && settings.zone().isSet() && !settings.zone().is(fixed) && source.query() == null) {
            throw Failure.usage(
                    source.path() + " keeps its times on the clock of " + fixed + ", but time-zone is "
                            + settings.zone().id() + ", and an import converts no times by itself.",
                    "Keep that zone. Or convert the start, the end and every other time in --source-query.");
        }
    }

    /** That query may be there to mask a column, and an import does not run it. */
    private void checkNightlyQuery(String sql, Layout layout) {
        Query nightly = settings.input().query();
        boolean wasApplied =
                nightly != null && nightly.digest().equals(source.ledger().note(State.Note.QUERY));
        if (!sql.isEmpty()
                && source.query() == null
                && !wasApplied
                && !Query.leavesAlone(sql, layout.businessColumns())) {
            doubts.add(
                    Guard.UNAPPLIED_QUERY,
                    "an import does not run input-query, so a column that it masks or drops would be stored as "
                            + source.path() + " has it.",
                    "Pass --source-query with a SELECT that does the same to the source. If its rows need no change, pass --source-query 'SELECT * FROM input', or allow this guard.");
        }
    }

    /** Null if it is unsound. */
    private @Nullable State adopted(Table staged, NavigableMap<Long, Load> known) throws IOException {
        try {
            return new LedgerCheck(staged, settings)
                    .adopted(
                            "The line numbers refer to the table that the import would create. Check date-format, open-end and end-bound."
                                    + (source.query() == null
                                            ? " Faulty versions can be imported as they are, for `zipper repair` to mend."
                                            : " Check --source-query too."),
                            known);
        } catch (Failure unsound) {
            if (source.query() != null) {
                throw unsound;
            }
            List<String> lines = unsound.lines();
            doubts.add(
                    Guard.FAULTY_TABLE,
                    String.join(" ", lines.subList(0, lines.size() - 1)),
                    lines.get(lines.size() - 1));
            return null;
        }
    }
}
