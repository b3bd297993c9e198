package zipper.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Examples;
import zipper.history.Audit;
import zipper.history.Census;
import zipper.history.Days;
import zipper.history.Fault;
import zipper.history.Row;
import zipper.history.Span;
import zipper.rows.Inspector;
import zipper.rows.Layout;

/** Checks one key after another, on an executor. It yields their faults or, for a repair, their mended rows. */
final class SparkSurvey implements Grouping.Work<SparkSurvey.Totals> {

    /** {@code undecided} are the keys that a repair must refuse. */
    record Totals(Census census, Examples undecided) implements Serializable {}

    private final Frame frame;
    private final Layout layout;
    private final Inspector inspector;
    private final boolean mends;
    private final Totals totals = new Totals(new Census(), new Examples());
    private final List<org.apache.spark.sql.Row> entries = new ArrayList<>();

    SparkSurvey(Frame frame, boolean mends) {
        this.frame = frame;
        this.layout = frame.layout();
        this.inspector = new Inspector(layout);
        this.mends = mends;
    }

    static StructType faultSchema() {
        return new StructType()
                .add("kind", DataTypes.StringType)
                .add("label", DataTypes.StringType)
                .add("detail", DataTypes.StringType);
    }

    static Fault fault(org.apache.spark.sql.Row row) {
        return new Fault(Fault.Kind.valueOf(row.getString(0)), row.getString(1), 0, row.getString(2));
    }

    @Override
    public void add(org.apache.spark.sql.Row entry) {
        entries.add(entry);
        if (entries.size() > Inspector.MOST_ROWS_PER_KEY) {
            throw inspector.tooManyRows(Frame.row(entry, "key"));
        }
    }

    @Override
    public List<@Nullable Object[]> finish(Row key) {
        List<Fault> faults = new ArrayList<>();
        List<Span> spans = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            Row dates = Frame.row(entries.get(i), "bookkeeping");
            Fault fault = inspector.inspect(key, dates.get(0), dates.get(1), dates.get(2), 0);
            if (fault != null) {
                faults.add(fault);
            }
            if (fault == null || !fault.kind().isUnreadable()) {
                spans.add(new Span(layout.from(dates.get(0)), layout.until(dates.get(1)), i));
            }
        }
        Audit audit = Audit.of(spans);
        totals.census().count(spans.size(), audit.mended());
        List<@Nullable Object[]> results = new ArrayList<>();
        if (mends) {
            checkEqualStarts(key, spans);
            audit.mended()
                    .forEach(kept -> results.add(new @Nullable Object[] {
                        entry(kept).getAs("values"), frame.bookkeeping(kept.from(), kept.until())
                    }));
        } else {
            audit.findings().forEach(finding -> faults.add(inspector.describe(key, finding, false)));
            faults.forEach(
                    fault -> results.add(new @Nullable Object[] {fault.kind().name(), fault.key(), fault.detail()}));
        }
        entries.clear();
        return results;
    }

    /** In a file the later row would stay, but here none is later. */
    private void checkEqualStarts(Row key, List<Span> spans) {
        Map<Integer, Span> byStart = new HashMap<>();
        for (Span span : spans) {
            Span other = span.until() > span.from() ? byStart.put(span.from(), span) : null;
            if (other != null
                    && (other.until() != span.until()
                            || !Frame.row(entry(other), "texts").equals(Frame.row(entry(span), "texts")))) {
                totals.undecided()
                        .add(() -> layout.table().name() + ": key " + layout.describe(key)
                                + " has differing versions that start on " + Days.text(span.from()) + ".");
                return;
            }
        }
    }

    private org.apache.spark.sql.Row entry(Span span) {
        return entries.get((int) span.row());
    }

    @Override
    public Totals totals() {
        return totals;
    }
}
