package zipper.history;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * One key's rows, checked against each other.
 *
 * @param mended the rows that a repair keeps, in date order, with their mended ends
 */
public record Audit(List<Finding> findings, List<Span> mended) {

    /** A faulty row. {@code other} is the row that it clashes with, or itself. */
    public record Finding(Fault.Kind kind, Span span, Span other) {}

    public static Audit of(List<Span> spans) {
        List<Span> sorted = new ArrayList<>(spans);
        sorted.sort(Comparator.comparingInt(Span::from).thenComparingLong(Span::row));
        List<Finding> findings = new ArrayList<>();
        List<Span> mended = new ArrayList<>();
        Span furthest = null;
        for (Span span : sorted) {
            if (span.until() <= span.from()) {
                findings.add(new Finding(Fault.Kind.COVERS_NO_DAY, span, span));
                continue;
            }
            if (furthest != null && span.from() < furthest.until()) {
                boolean bothOpen = span.isOpen() && furthest.isOpen();
                findings.add(new Finding(bothOpen ? Fault.Kind.SEVERAL_OPEN : Fault.Kind.OVERLAP, span, furthest));
                endLast(mended, span.from());
            }
            furthest = furthest == null || span.until() >= furthest.until() ? span : furthest;
            mended.add(span);
        }
        return new Audit(findings, mended);
    }

    private static void endLast(List<Span> mended, int day) {
        Span last = mended.remove(mended.size() - 1);
        if (last.from() < day) {
            mended.add(new Span(last.from(), Math.min(last.until(), day), last.row()));
        }
    }
}
