package zipper.history;

import static zipper.history.Period.FOREVER;

import java.util.ArrayList;
import java.util.List;

/** Paints all that follows a time with what held at it. */
public record RollbackRule(long to) implements Rule.ForEachRow {
    @Override
    public Outcome apply(List<Version> stored, Listings listings, Tally tally) {
        List<Edit> edits = new ArrayList<>(stored.size());
        for (Version old : stored) {
            edits.add(old.from() > to ? Edit.drop(old) : Edit.setEnd(old, FOREVER));
        }
        return new Outcome(edits);
    }

    @Override
    public boolean concerns(Period period) {
        return period.from() > to || (period.until() > to && !period.isOpen());
    }

    @Override
    public long earliestEnd() {
        return to + 1;
    }

    @Override
    public boolean readsValues() {
        return false;
    }
}
