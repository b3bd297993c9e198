package zipper.history;

import java.io.Serializable;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One dated input, as the ledger remembers it. It has no values: what it said of a key is what the table holds at its time.
 *
 * @param serial the number of the change that made it, which tells its stored keys from those of a load it replaced
 * @param edition the number of the last change that erased some of its keys; 0 if none did
 * @param input null unless it was read from files, and recorded
 */
public record Load(
        long time,
        Mode mode,
        Matching matching,
        Counts counts,
        long serial,
        Set<Trait> traits,
        long edition,
        @Nullable InputStamp input)
        implements Serializable {

    public enum Trait {
        /** The table was repaired since, so keys that it never listed may change on its day. */
        REPAIRED,

        /** It came as a snapshot, and counts as an increment for its bad rows. */
        DEMOTED,

        /** It took values over from earlier loads, which a correction of those would not reach. */
        KEPT,

        /** It is a snapshot of events, whose steps are stored as an increment's are. */
        STEPS
    }

    public Load(long time, Mode mode, Matching matching, Counts counts, long serial) {
        this(time, mode, matching, counts, serial, Set.of(), 0, null);
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    public Load with(Trait trait) {
        Set<Trait> more = EnumSet.of(trait);
        more.addAll(traits);
        return new Load(time, mode, matching, counts, serial, more, edition, input);
    }

    public Load inEdition(long change) {
        return new Load(time, mode, matching, counts, serial, traits, change, input);
    }

    public Load with(Counts reported) {
        return new Load(time, mode, matching, reported, serial, traits, edition, input);
    }

    public Load with(Matching other) {
        return new Load(time, mode, other, counts, serial, traits, edition, input);
    }

    public Load from(@Nullable InputStamp files) {
        return new Load(time, mode, matching, counts, serial, traits, edition, files);
    }

    /** For a load whose keys are lost. */
    public Load inferred() {
        Set<Trait> lasting = new HashSet<>(traits);
        lasting.removeAll(Set.of(Trait.DEMOTED, Trait.STEPS));
        return new Load(time, Mode.INFERRED, matching, counts, serial, lasting, edition, null);
    }

    /** The mode in which its input is read again. */
    public Mode modeOfInput() {
        return is(Trait.DEMOTED) || mode == Mode.SNAPSHOT ? Mode.SNAPSHOT : Mode.INCREMENT;
    }

    public boolean hasKeys() {
        return mode == Mode.INCREMENT || is(Trait.STEPS);
    }

    boolean opensEveryRow() {
        return matching.unchanged() == Unchanged.VERSION && mode != Mode.SNAPSHOT;
    }
}
