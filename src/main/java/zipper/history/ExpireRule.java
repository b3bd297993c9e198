package zipper.history;

import java.util.List;

/** Drops the versions that hold at no time from this one on. */
public record ExpireRule(long before) implements Rule.ForEachRow {
    @Override
    public Outcome apply(List<Version> stored, Listings listings, Tally tally) {
        return new Outcome(stored.stream().map(Edit::drop).toList());
    }

    @Override
    public boolean concerns(Period period) {
        return period.until() <= before;
    }

    @Override
    public boolean readsValues() {
        return false;
    }
}
