package zipper.history;

import static zipper.history.Days.FOREVER;

import org.jspecify.annotations.Nullable;

/**
 * What the loads say of one key.
 *
 * @param listed whether the new input lists it
 * @param values its row in the new input; null if it is not listed, or listed as deleted
 * @param listedBefore whether the increment being replaced listed it
 * @param nextListed the first later day on which an increment lists it, or {@link Days#FOREVER}
 */
public record Mentions(boolean listed, @Nullable Row values, boolean listedBefore, int nextListed) {
    public static final Mentions NONE = new Mentions(false, null, false, FOREVER);

    public static Mentions listing(@Nullable Row values) {
        return new Mentions(true, values, false, FOREVER);
    }
}
