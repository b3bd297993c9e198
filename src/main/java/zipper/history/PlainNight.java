package zipper.history;

import static zipper.history.Period.FOREVER;

import zipper.history.Tally.Count;

/**
 * Tuned: the two outcomes that {@link LoadRule} has for nearly every key of an ordinary night. An engine that holds rows
 * as bytes has them counted here, and makes their edits itself. {@code PlainNightTest} holds that to the rule.
 */
public final class PlainNight {
    private final LoadRule rule;
    private final Comparison tracked;
    private final Edit closing;
    private final Edit appending;

    PlainNight(LoadRule rule, Comparison tracked) {
        this.rule = rule;
        this.tracked = tracked;
        Version any = new Version(new Row(), rule.time(), FOREVER);
        this.closing = Edit.setEnd(any, rule.time());
        this.appending = Edit.append(any);
    }

    /** When the old versions end, and the new ones start. */
    public long time() {
        return rule.time();
    }

    /** Counts a key that has no open version. The engine appends the listed row. */
    public void countAdded(Tally tally) {
        tally.count(Count.ADDED);
        countAppended(tally);
    }

    /**
     * Counts a key whose open version the engine closes before it appends the listed row. If the rule would do anything
     * else, it counts nothing and returns false. The two rows need only those values that differ.
     */
    public boolean countChanged(long openSince, Row stored, Row listed, Tally tally) {
        if (openSince >= rule.time() || (rule.skipsEqualRows() && tracked.agree(stored, listed))) {
            return false;
        }
        tally.countChanged(stored, listed, tracked);
        rule.reviewSpellings(stored, listed, tally);
        tally.countEdit(closing);
        countAppended(tally);
        return true;
    }

    private void countAppended(Tally tally) {
        tally.count(Count.LISTED);
        tally.count(Count.RELISTED);
        tally.countEdit(appending);
    }
}
