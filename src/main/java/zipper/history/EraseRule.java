package zipper.history;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Drops every version of some keys, and notes those that are {@code alike}. */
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
    public List<Edit> apply(List<Version> stored, Listings listings, Tally tally) {
        List<Edit> edits = new ArrayList<>(0);
        for (Version old : stored) {
            Row key = keyOf.in(old.values());
            if (keys.has(key)) {
                tally.countErased(key);
                edits.add(Edit.drop(old));
            } else if (alike.has(key)) {
                tally.countSpared(key);
            }
        }
        return tally.counting(edits);
    }
}
