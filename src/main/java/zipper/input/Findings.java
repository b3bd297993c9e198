package zipper.input;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Wording;
import zipper.history.Row;
import zipper.history.Version;
import zipper.rows.FileLines;
import zipper.rows.Layout;
import zipper.time.Zone;

/** What reading an input showed, besides its rows. The packers add to it as they deliver, one at a time. */
public final class Findings {
    final Doubts doubts;
    Zone.Use zoneUse = Zone.Use.NONE;
    boolean respelledKeys;
    boolean hasRepeatedHour;

    /** The place of each part's last row, by the part's number. */
    final Map<Integer, Long> lastRows = new HashMap<>();

    /** Those of a query's result that came from a file's last row. */
    final Set<Long> fileEnds = new HashSet<>();

    final Map<Row, Unended> unended = new HashMap<>();

    /**
     * The value with which a file ends, where no line break follows it.
     *
     * @param column among the business columns
     * @param value the text as the table would store it
     */
    record Unended(
            String place, int column, String text, @Nullable String value) {}

    Findings(Doubts doubts) {
        this.doubts = doubts;
    }

    void use(Zone.Use use) {
        zoneUse = use.compareTo(zoneUse) > 0 ? use : zoneUse;
    }

    public Zone.Use zoneUse() {
        return zoneUse;
    }

    /** Whether trim, types or date-columns changed any. */
    public boolean hasRespelledKeys() {
        return respelledKeys;
    }

    /** Whether the row at this place is the last of its file. */
    public boolean endsPart(long place) {
        return Objects.equals(lastRows.get(FileLines.number(place)), place)
                || (!fileEnds.isEmpty() && fileEnds.contains(place));
    }

    /** Reports a file that seems to be cut, if it ends in the row of these versions' key. Those around that time count. */
    public void checkEnd(Layout layout, List<Version> stored, long time) {
        if (unended.isEmpty() || stored.isEmpty()) {
            return;
        }
        Unended last = unended.get(layout.keyOf(stored.get(0).values()));
        for (Version version : last == null ? List.<Version>of() : stored) {
            String whole = version.values().get(requireNonNull(last).column());
            if (version.from() <= time
                    && version.until() >= time
                    && whole != null
                    && whole.startsWith(last.text())
                    && whole.length() > last.text().length()
                    && !whole.equals(last.value())) {
                doubts.add(
                        Guard.CUT_FILE,
                        last.place() + ": the file ends with no line break, and its last value, "
                                + Wording.quoted(last.text()) + ", is only the beginning of the stored "
                                + layout.businessColumns().get(last.column()) + ", " + Wording.quoted(whole) + ".",
                        "The file may be cut short, so fetch it again. If it is whole, end it with a line break.");
                return;
            }
        }
    }
}
