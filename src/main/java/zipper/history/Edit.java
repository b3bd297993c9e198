package zipper.history;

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
}
