package zipper.history;

import java.io.Serializable;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a change did, summed over keys. Parallel workers each keep one and add them up. */
public final class Tally implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_EXCERPT = 200;

    /** In how many keys a column changed, with one such change. */
    public record ColumnChange(
            long keys, @Nullable String oldValue, @Nullable String newValue) implements Serializable {
        static ColumnChange of(@Nullable String old, @Nullable String now) {
            return new ColumnChange(1, excerpt(old), excerpt(now));
        }

        ColumnChange plus(ColumnChange other) {
            return new ColumnChange(keys + other.keys, oldValue, newValue);
        }
    }

    private final TreeMap<Integer, ColumnChange> columns = new TreeMap<>();
    private final Remarks remarks = new Remarks();
    private final Respellings respellings = new Respellings();
    private final HashSet<Row> erased = new HashSet<>();
    private final HashSet<Row> spared = new HashSet<>();
    private long added;
    private long changed;
    private long deleted;
    private long unchanged;
    private long overwritten;
    private long differing;
    private long listed;
    private long relisted;
    private long edited;
    private long touched;
    private long dropped;
    private long reopened;
    private boolean changedDeletes;
    private long rowGrowth;
    private long openGrowth;

    void countAdded() {
        added++;
    }

    void countDeleted() {
        deleted++;
    }

    void countUnchanged() {
        unchanged++;
    }

    void countOverwritten() {
        overwritten++;
    }

    void countErased(Row key) {
        erased.add(key);
    }

    void countSpared(Row key) {
        spared.add(key);
    }

    void countChanged(Row before, Row after, Comparison tracked) {
        boolean differs = false;
        for (int column : tracked.columns) {
            if (tracked.differsIn(column, before, after)) {
                columns.merge(column, ColumnChange.of(before.get(column), after.get(column)), ColumnChange::plus);
                differs |= column < tracked.table.established();
            }
        }
        changed++;
        differing += differs ? 1 : 0;
    }

    private static @Nullable String excerpt(@Nullable String value) {
        return value == null || value.length() <= LONGEST_EXCERPT ? value : value.substring(0, LONGEST_EXCERPT);
    }

    void noteChangedDeletes() {
        changedDeletes = true;
    }

    void countListing(Listings listings) {
        listed += listings.row() != null ? 1 : 0;
        relisted += (listings.row() != null) != listings.listedBefore() ? 1 : 0;
    }

    /** Counts a key that an engine found equal without decoding it; see {@link Rule.ForEachKey#skipsEqualRows}. */
    public void countEqualRow() {
        listed++;
        relisted++;
        unchanged++;
    }

    /** Counts the edits, and returns them. */
    List<Edit> counting(List<Edit> edits) {
        edited += edits.size();
        for (int i = 0; i < edits.size(); i++) {
            Version old = edits.get(i).removed();
            Version now = edits.get(i).stored();
            count(old, -1);
            count(now, 1);
            touched += old != null ? 1 : 0;
            dropped += now == null ? 1 : 0;
            reopened += now != null
                            && now.period().isOpen()
                            && (old == null || !old.period().isOpen())
                    ? 1
                    : 0;
        }
        return edits;
    }

    private void count(@Nullable Version version, int rows) {
        rowGrowth += version == null ? 0 : rows;
        openGrowth += version != null && version.period().isOpen() ? rows : 0;
    }

    public void add(Tally other) {
        other.columns.forEach((column, change) -> columns.merge(column, change, ColumnChange::plus));
        remarks.addAll(other.remarks);
        respellings.addAll(other.respellings);
        added += other.added;
        changed += other.changed;
        deleted += other.deleted;
        unchanged += other.unchanged;
        overwritten += other.overwritten;
        erased.addAll(other.erased);
        spared.addAll(other.spared);
        differing += other.differing;
        listed += other.listed;
        relisted += other.relisted;
        edited += other.edited;
        touched += other.touched;
        dropped += other.dropped;
        reopened += other.reopened;
        changedDeletes |= other.changedDeletes;
        rowGrowth += other.rowGrowth;
        openGrowth += other.openGrowth;
    }

    public Counts counts() {
        return new Counts(added, changed, deleted, unchanged);
    }

    /** By position among the business columns. */
    public SortedMap<Integer, ColumnChange> columns() {
        return Collections.unmodifiableSortedMap(columns);
    }

    /** Keys whose values differ in a column that the table had already. */
    public long differing() {
        return differing;
    }

    /** Whether the remembered deletes are others now. */
    public boolean changedDeletes() {
        return changedDeletes;
    }

    public Remarks remarks() {
        return remarks;
    }

    public Respellings respellings() {
        return respellings;
    }

    /** Unchanged keys whose open row was overwritten. */
    public long overwritten() {
        return overwritten;
    }

    /** Whether an {@link EraseRule} found a row of this key. */
    public boolean hasErased(Row key) {
        return erased.contains(key);
    }

    /** The keys that an {@link EraseRule} left, though they are other spellings of those that it was given. */
    public Set<Row> spared() {
        return Collections.unmodifiableSet(spared);
    }

    /** Keys in the new input. */
    public long listed() {
        return listed;
    }

    /** Whether the new input lists exactly the keys of the increment that it replaces. */
    public boolean listsSameKeys() {
        return relisted == 0;
    }

    public long edited() {
        return edited;
    }

    /** Stored rows that are dropped or altered. */
    public long touched() {
        return touched;
    }

    public long dropped() {
        return dropped;
    }

    /** Rows that are open, and were not or were not there. */
    public long reopened() {
        return reopened;
    }

    public long rowGrowth() {
        return rowGrowth;
    }

    public long openGrowth() {
        return openGrowth;
    }
}
