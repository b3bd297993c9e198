package zipper.history;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Examples;

/** What a change did, summed over keys. Parallel workers each keep one and add them up. */
@SuppressWarnings("EnumOrdinal") // the counts are never stored
public final class Tally implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_EXCERPT = 200;

    public enum Count {
        ADDED,
        CHANGED,
        DELETED,
        UNCHANGED,
        /** Unchanged keys whose open row was overwritten. */
        OVERWRITTEN,
        /** Keys whose values differ in a column that the table had already. */
        DIFFERING,
        /** Keys in the new input. */
        LISTED,
        /** Keys that only one of the new input and the increment that it replaces lists. */
        RELISTED,
        /** Keys whose remembered deletes are others now. */
        CHANGED_DELETES,
        /** Values that were to stay as they are stored. */
        KEPT,

        EDITS,
        /** Stored rows that are dropped or altered. */
        TOUCHED,
        DROPPED,
        /** Rows that are open, and were not or were not there. */
        REOPENED,
        ROW_GROWTH,
        OPEN_GROWTH
    }

    private static final int COUNTS = Count.values().length;

    /** In how many keys a column changed, with one such change. */
    public record ColumnChange(
            long keys, @Nullable String oldValue, @Nullable String newValue) implements Serializable {
        static ColumnChange of(@Nullable String old, @Nullable String now) {
            return new ColumnChange(1, StringUtils.left(old, LONGEST_EXCERPT), StringUtils.left(now, LONGEST_EXCERPT));
        }

        ColumnChange plus(ColumnChange other) {
            return new ColumnChange(keys + other.keys, oldValue, newValue);
        }
    }

    private final long[] counts = new long[COUNTS];
    private final TreeMap<Integer, ColumnChange> columns = new TreeMap<>();
    private final TreeMap<Remark, Examples<String>> remarks = new TreeMap<>();
    private final Respellings respellings = new Respellings();
    private final HashSet<Row> noted = new HashSet<>();

    public long get(Count count) {
        return counts[count.ordinal()];
    }

    void count(Count count) {
        counts[count.ordinal()]++;
    }

    void countIf(boolean condition, Count count) {
        counts[count.ordinal()] += condition ? 1 : 0;
    }

    void countChanged(Row before, Row after, Comparison tracked) {
        boolean differs = false;
        for (int column : tracked.columns) {
            if (tracked.differsIn(column, before, after)) {
                columns.merge(column, ColumnChange.of(before.get(column), after.get(column)), ColumnChange::plus);
                differs |= column < tracked.table.established();
            }
        }
        count(Count.CHANGED);
        countIf(differs, Count.DIFFERING);
    }

    /** Counts a key that an engine found equal without decoding it; see {@link Rule.ForEachKey#skipsEqualRows}. */
    public void countEqualRow() {
        count(Count.LISTED);
        count(Count.RELISTED);
        count(Count.UNCHANGED);
    }

    void countEdit(Edit edit) {
        Version old = edit.removed();
        Version now = edit.stored();
        int wasOpen = old != null && old.period().isOpen() ? 1 : 0;
        int isOpen = now != null && now.period().isOpen() ? 1 : 0;
        count(Count.EDITS);
        countIf(old != null, Count.TOUCHED);
        countIf(now == null, Count.DROPPED);
        countIf(isOpen > wasOpen, Count.REOPENED);
        counts[Count.ROW_GROWTH.ordinal()] += (now == null ? 0 : 1) - (old == null ? 0 : 1);
        counts[Count.OPEN_GROWTH.ordinal()] += isOpen - wasOpen;
    }

    public void add(Tally other) {
        Arrays.setAll(counts, count -> counts[count] + other.counts[count]);
        other.columns.forEach((column, change) -> columns.merge(column, change, ColumnChange::plus));
        other.remarks.forEach((remark, examples) -> remarks(remark).addAll(examples));
        respellings.addAll(other.respellings);
        noted.addAll(other.noted);
    }

    public Counts counts() {
        return new Counts(get(Count.ADDED), get(Count.CHANGED), get(Count.DELETED), get(Count.UNCHANGED));
    }

    /** By position among the business columns. */
    public SortedMap<Integer, ColumnChange> columns() {
        return Collections.unmodifiableSortedMap(columns);
    }

    public Examples<String> remarks(Remark remark) {
        return remarks.computeIfAbsent(remark, any -> new Examples<>());
    }

    public boolean has(Remark remark) {
        return remarks(remark).total() > 0;
    }

    public Respellings respellings() {
        return respellings;
    }

    /** The few keys that a rule was told to look out for, and met. */
    public Set<Row> noted() {
        return noted;
    }
}
