package zipper.history;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Drops every version of some keys, and notes the keys that are {@code alike} those that were asked for. */
public record EraseRule(Keys keys, Keys alike, KeyOf keyOf) implements Rule.ForEachRow {
    /** A set of keys. */
    public interface Keys extends Serializable {
        boolean has(Row key);
    }

    /** Finds the key among a version's values. */
    public interface KeyOf extends Serializable {
        Row in(Row values);
    }

    @Override
    public Outcome apply(List<Version> stored, Listings listings, Tally tally) {
        List<Edit> edits = new ArrayList<>(0);
        for (Version old : stored) {
            Row key = keyOf.in(old.values());
            if (keys.has(key)) {
                edits.add(Edit.drop(old));
            }
            if (alike.has(key)) {
                tally.noted().add(key);
            }
        }
        return new Outcome(edits);
    }
}
