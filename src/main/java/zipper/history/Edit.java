package zipper.history;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a rule wants done to one of a key's rows.
 *
 * @param removed the stored version that goes or changes; null to append
 * @param stored what is stored in its place; null to drop it
 */
public record Edit(@Nullable Version removed, @Nullable Version stored) {
    static Edit drop(Version old) {
        return new Edit(old, null);
    }

    /** Whatever follows from the end is set anew with it. */
    static Edit setEnd(Version old, long until) {
        return new Edit(old, old.endingAt(until));
    }

    /** The two have one start. */
    static Edit replace(Version old, Version now) {
        return new Edit(old, old.with(now.values()).endingAt(now.until()));
    }

    static Edit append(Version added) {
        return new Edit(null, added);
    }

    /** Whether a key has a version that ends no earlier than this time, once its versions have had these edits. */
    public static boolean leaveAnyUntil(long time, List<Version> stored, List<Edit> edits) {
        long left = stored.stream().filter(version -> version.until() >= time).count();
        for (Edit edit : edits) {
            left -= edit.removed != null && edit.removed.until() >= time ? 1 : 0;
            left += edit.stored != null && edit.stored.until() >= time ? 1 : 0;
        }
        return left > 0;
    }

    /** Whether the row stays as it is stored but for its end. */
    public boolean keepsValues() {
        return removed != null && stored != null && removed.values().equals(stored.values());
    }
}
