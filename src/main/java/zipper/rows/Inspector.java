package zipper.rows;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Audit;
import zipper.history.Census;
import zipper.history.Fault;
import zipper.history.Period;
import zipper.history.Row;
import zipper.history.Version;
import zipper.settings.TableSettings;
import zipper.time.TimeFormat;

/** Finds a table's faults and words them: first in each row alone, then among the rows of each key. */
public record Inspector(Layout layout) implements Serializable {

    /** One key's rows are held in memory. This is a version a day for more than 500 years. */
    public static final int MOST_ROWS_PER_KEY = 200_000;

    /** The fault of a row by itself, if it has one. {@code partition} is null in a table that has none. */
    public @Nullable Fault inspect(
            Row key,
            @Nullable String start,
            @Nullable String end,
            @Nullable String status,
            @Nullable String partition) {
        TableSettings table = layout.table;
        if (key.isBlank()) {
            return new Fault(Fault.Kind.EMPTY_KEY, "", "there is no value in " + Wording.list(table.key()));
        }
        if (layout.from(start) == TimeFormat.INVALID) {
            return badDate(key, table.startColumn(), start);
        }
        long until = layout.until(end);
        if (until == TimeFormat.INVALID) {
            return badDate(key, table.endColumn(), end);
        }
        if (partition != null && !layout.endsIn(partition).include(until)) {
            if (table.partitionOf(end).equals(partition)) {
                // It is on the open end's day, and no move would mend it.
                return badDate(key, table.endColumn(), end);
            }
            String detail = table.endColumn() + " is " + Wording.quoted(end) + ", but it lies in "
                    + Partitions.name(requireNonNull(table.partitionColumn()), partition);
            return new Fault(Fault.Kind.WRONG_PARTITION, layout.describe(key), detail);
        }
        if (!layout.agrees(status, until)) {
            String detail = layout.columns().get(layout.status) + " is " + Wording.quoted(status) + ", not "
                    + Wording.quoted(layout.statusText(until));
            return new Fault(Fault.Kind.WRONG_STATUS, layout.describe(key), detail);
        }
        return null;
    }

    private Fault badDate(Row key, String column, @Nullable String text) {
        TableSettings table = layout.table;
        String detail = column + " is " + Wording.quoted(text) + ", which does not fit date-format "
                + table.dateFormat().pattern()
                + (column.equals(table.endColumn()) ? " or open-end " + Wording.quoted(table.openEnd()) : "");
        return new Fault(Fault.Kind.BAD_DATE, layout.describe(key), detail);
    }

    /** Counts one key's readable versions, and adds the faults among them. {@code places} is null where rows have no lines. */
    public void check(
            Supplier<Row> key, List<Version> versions, @Nullable FileLines places, Census census, List<Fault> faults) {
        Audit audit = Audit.of(versions);
        census.count(versions.size(), audit.mended());
        for (Audit.Finding finding : audit.findings()) {
            long place = finding.version().place();
            String detail = "it runs " + describe(finding.version().period());
            if (finding.kind() != Fault.Kind.COVERS_NO_DAY) {
                detail += ", and "
                        + (places == null
                                ? "another row"
                                : places.seenFrom(place, finding.other().place())) + " runs "
                        + describe(finding.other().period());
            }
            Period doubled = new Period(
                    finding.version().from(),
                    Math.min(finding.version().until(), finding.other().until()));
            Fault fault = new Fault(finding.kind(), layout.describe(key.get()), "", 0, detail, doubled);
            faults.add(places == null ? fault : at(fault, places, place));
        }
    }

    public Fault at(Fault fault, FileLines places, long place) {
        return fault.at(layout.table.partitionColumn() == null ? "" : places.file(place), FileLines.line(place));
    }

    private String describe(Period period) {
        return "from " + layout.table.dateFormat().format(period.from())
                + (period.isOpen() ? " on" : " to " + layout.endText(period.until()));
    }

    /** For a command that meets such a row and has no use for the details. */
    public static Failure unreadableRow() {
        return Failure.unsound(
                "a row has a bad date or the wrong number of fields.",
                "Check date-format and open-end. Run `zipper verify` to list the faults.");
    }

    public Failure tooManyRows(Row key) {
        return Failure.unsound(
                layout.table.name() + ": key " + layout.describe(key) + " has more than " + MOST_ROWS_PER_KEY
                        + " rows, which is the limit.",
                "Check that key names every column that identifies a row.");
    }
}
