package zipper.engine;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubt;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guards;
import zipper.diagnostics.Log;
import zipper.history.Tally;
import zipper.history.Tally.Count;
import zipper.ledger.Generation;
import zipper.ledger.Journal;
import zipper.ledger.Ledger;
import zipper.ledger.State;
import zipper.schema.Schema;
import zipper.settings.Settings;
import zipper.time.Zone;

/** What the commands that change a table work with. Each starts by recovering from any crash. */
abstract class WritingCommands {
    static final String MAY_BE_DONE =
            "If this command was cut short before, it may be done already; `zipper log --changes` shows that.";

    final Committer committer;
    final LockedTable table;
    final Settings settings;
    final LedgerCheck check;
    final Guards guards;

    /** Of the change at hand. They are judged before it is committed. */
    final Doubts doubts = new Doubts();

    final Erasures erasures;

    WritingCommands(Committer committer) throws IOException {
        this.committer = committer;
        this.table = committer.table;
        this.settings = committer.settings;
        this.check = new LedgerCheck(table, settings);
        this.guards = new Guards(settings.allowed(), committer.access.force());
        this.erasures = new Erasures(table, settings, doubts);
        committer.recover();
    }

    /** The state that a change starts from: the recorded one, or that of a table which is adopted now. */
    State current() throws IOException {
        State state = check.current();
        checkForOrphanedLedger();
        return state;
    }

    State currentOrEmpty() throws IOException {
        State state = check.currentOrEmpty();
        checkForOrphanedLedger();
        return state;
    }

    void checkForOrphanedLedger() throws IOException {
        Stream.ofNullable(orphanedLedger()).forEach(doubts::add);
    }

    @Nullable
    Doubt orphanedLedger() throws IOException {
        return table.ledger().serial() > 0 || !table.exists() ? null : table.orphanedLedger();
    }

    String text(long time) {
        return settings.grain().text(time);
    }

    /** The first change that depends on the zone fixes it. */
    State withZone(State state, Zone.Use use) {
        Zone zone = settings.zone();
        check.requireZone(state, use);
        if ((use == Zone.Use.NONE && !table.usesZone())
                || !state.note(State.Note.TIME_ZONE).isEmpty()) {
            return state;
        }
        if (use == Zone.Use.CONVERSION && !zone.isSet() && zone.repeatsHours()) {
            throw Failure.usage(
                    "this load would permanently set the table's time zone to the system's, " + zone.id()
                            + ", whose clocks show an hour twice when daylight saving ends.",
                    "Set time-zone = \"UTC\", which has no such hour. To keep local times anyway, set time-zone = \""
                            + zone.id() + "\".");
        }
        return state.with(State.Note.TIME_ZONE, zone.id().getId());
    }

    /** Judges the doubts, and commits. {@code undo} goes back to the recorded state or, for a table that is adopted now, to {@code before}. */
    void commit(State before, State after, @Nullable Staged staged, Journal.Line line) throws IOException {
        guards.judge(doubts);
        Ledger ledger = table.ledger();
        commit(
                ledger.changed(Generation.of(requireNonNullElse(ledger.state(), before)), Generation.of(after)),
                staged,
                line);
    }

    /** For a change to a table that may have had no ledger. */
    void commit(Ledger next, @Nullable Staged staged, Journal.Line line) throws IOException {
        boolean adopts = table.ledger().state() == null && table.exists();
        committer.commit(next, staged, line);
        if (adopts) {
            Log.tell(settings.table().name()
                    + " had no ledger, so it is adopted, and its earlier loads are inferred from its rows.");
        }
    }

    /** With the staged rows, and the loads as they were. */
    static State after(State before, Staged staged) {
        Tally tally = staged.tally();

        return new State(
                staged.contents(),
                before.meaning(),
                Schema.of(staged.layout().columns(), before.schema().types()),
                before.rows() + tally.get(Count.ROW_GROWTH),
                before.open() + tally.get(Count.OPEN_GROWTH),
                before.loads(),
                before.notes());
    }
}
