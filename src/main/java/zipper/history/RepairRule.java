package zipper.history;

import static java.util.Objects.requireNonNullElse;
import static zipper.history.Period.FOREVER;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Leaves what an {@link Audit} keeps, and remarks on versions with one start of which either could be the right one.
 *
 * @param ordered whether rows have an order, so that of two with one start one is the later
 */
public record RepairRule(boolean ordered, Naming naming) implements Rule.ForEachKey {

    /** Names a version in a message. */
    public interface Naming extends Serializable {
        String of(Remark remark, Version version);
    }

    @Override
    public Outcome apply(List<Version> stored, Listings listings, Tally tally) {
        Map<Long, Version> kept = new HashMap<>();
        Audit.of(stored).mended().forEach(version -> kept.put(version.place(), version));
        NavigableMap<Long, List<Version>> byStart = new TreeMap<>();
        List<Edit> edits = new ArrayList<>();
        for (Version old : stored) {
            Version mended = kept.get(old.place());
            if (mended == null || mended.until() != old.until() || old.misfiled()) {
                edits.add(mended == null ? Edit.drop(old) : Edit.setEnd(old, mended.until()));
            }
            if (old.from() < old.until()) {
                byStart.computeIfAbsent(old.from(), start -> new ArrayList<>(1)).add(old);
            }
        }
        byStart.forEach((start, twins) -> review(twins, requireNonNullElse(byStart.higherKey(start), FOREVER), tally));
        return new Outcome(edits);
    }

    /** An end is a recorded deletion unless the key's next version starts by then. */
    private void review(List<Version> twins, long nextStart, Tally tally) {
        Version open = twins.stream()
                .filter(twin -> twin.period().isOpen())
                .findFirst()
                .orElse(null);
        for (Version twin : twins) {
            if (!ordered
                    && (twin.until() != twins.get(0).until()
                            || !twin.values().equals(twins.get(0).values()))) {
                tally.remarks(Remark.TIE).add(() -> naming.of(Remark.TIE, twin));
            } else if (open != null && twin.until() < nextStart && twin.values().equals(open.values())) {
                tally.remarks(Remark.OPEN_AND_DELETED).add(() -> naming.of(Remark.OPEN_AND_DELETED, twin));
            }
        }
    }
}
