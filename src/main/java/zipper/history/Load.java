package zipper.history;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One dated input, as the ledger remembers it. It has no values: what it said of a key is what the table holds at its time.
 *
 * @param serial the number of the change that made it, which tells its stored keys from those of a load it replaced
 * @param repaired whether the table was repaired since, so that keys it never listed may change on its day
 * @param edition the number of the last change that erased some of its keys; 0 if none did
 * @param demoted whether it came as a snapshot, and counts as an increment for its bad rows
 * @param input null unless it was read from files, and recorded
 */
public record Load(
        long time,
        Mode mode,
        Matching matching,
        Counts counts,
        long serial,
        boolean repaired,
        long edition,
        boolean demoted,
        @Nullable InputStamp input)
        implements Serializable {
    public Load(long time, Mode mode, Matching matching, Counts counts, long serial) {
        this(time, mode, matching, counts, serial, false, 0, false, null);
    }

    public Load inEdition(long change) {
        return new Load(time, mode, matching, counts, serial, repaired, change, demoted, input);
    }

    public Load with(Counts reported) {
        return new Load(time, mode, matching, reported, serial, repaired, edition, demoted, input);
    }

    public Load with(Matching other) {
        return new Load(time, mode, other, counts, serial, repaired, edition, demoted, input);
    }

    public Load from(@Nullable InputStamp files) {
        return new Load(time, mode, matching, counts, serial, repaired, edition, demoted, files);
    }

    public Load afterRepair() {
        return new Load(time, mode, matching, counts, serial, true, edition, demoted, input);
    }

    /** For an increment whose keys are lost. */
    public Load inferred() {
        return new Load(time, Mode.INFERRED, matching, counts, serial, repaired, edition, false, null);
    }

    /** The mode in which its input is read again. */
    public Mode modeOfInput() {
        return demoted || mode == Mode.SNAPSHOT ? Mode.SNAPSHOT : Mode.INCREMENT;
    }

    public boolean hasKeys() {
        return mode == Mode.INCREMENT;
    }

    boolean opensEveryRow() {
        return matching.unchanged() == Unchanged.VERSION && mode != Mode.SNAPSHOT;
    }
}
