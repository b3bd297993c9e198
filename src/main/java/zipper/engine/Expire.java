package zipper.engine;

import static zipper.history.Period.DAWN;

import java.io.IOException;
import java.util.NavigableMap;
import java.util.TreeMap;
import zipper.diagnostics.Failure;
import zipper.history.ExpireRule;
import zipper.history.Load;
import zipper.history.Tally;
import zipper.history.Tally.Count;
import zipper.history.Ticks;
import zipper.ledger.Journal;
import zipper.ledger.LoadLog;
import zipper.ledger.State;

/** The command that drops the history before a time. */
public final class Expire extends WritingCommands {

    public Expire(Committer committer) throws IOException {
        super(committer);
    }

    public Report run(long time, boolean keepRows) throws IOException {
        if (!Dating.of(settings).followsLoads() && !keepRows) {
            throw Failure.usage(
                    "with starts-at, zipper needs the old versions to recognize events that it has seen. Without them, it would take a resent old event for a new one.",
                    "Pass --keep-rows to trim only the ledger.");
        }
        State before = current();
        if (time > before.loads().last()) {
            throw Failure.refused(
                    text(time) + " is after the last load"
                            + (before.loads().isEmpty()
                                    ? ""
                                    : ", " + text(before.loads().last())) + ".",
                    "Check the date.");
        }
        Staged staged = check.thenRequireMatch(
                before,
                () -> keepRows
                        ? Staged.nothing(before.contents(), table.layout(), new Tally(), 0, null)
                        : table.stage(new ExpireRule(time)));
        NavigableMap<Long, Load> loads = before.loads().from(DAWN);
        State after = after(before, staged)
                .with(new LoadLog(new TreeMap<>(loads.tailMap(time, true)), null))
                .with(State.Note.EXPIRED, Ticks.text(Math.max(time, before.expiredBefore())))
                .with(State.Note.DROPPED, staged.changes() ? Ticks.text(time) : droppedEarlier(before))
                .withSkipped(before.skipped().tailSet(time, false));
        if (time > before.expiredBefore() || staged.changes()) {
            commit(before, after, staged, Journal.Line.of("expire", text(time), ""));
        }
        return new Report("expire", text(time))
                .count("loads", loads.headMap(time).size(), "earlier load", "forgotten")
                .removed(staged.tally().get(Count.DROPPED))
                .leaving(after);
    }

    private static String droppedEarlier(State before) {
        return before.expiredBefore() == DAWN ? State.NOTHING_DROPPED : before.note(State.Note.DROPPED);
    }
}
