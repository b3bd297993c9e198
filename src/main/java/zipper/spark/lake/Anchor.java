package zipper.spark.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import org.jspecify.annotations.Nullable;
import java.util.List;

/**
 * Ties a ledger to the table's history. The table has the ledger's rows if every commit after {@code base} is either
 * zipper's {@code own} or maintenance. The two marks are the same unless another commit could come between them.
 */
record Anchor(String base, String own) {
    static Anchor at(String mark) {
        return new Anchor(mark, mark);
    }

    /** Null if it is lost or damaged. The rows' fingerprint then decides. */
    static @Nullable Anchor of(byte @Nullable [] stored) {
        String[] marks = stored == null ? new String[0] : new String(stored, UTF_8).split("\n", -1);
        return marks.length == 3 ? new Anchor(marks[0], marks[1]) : null;
    }

    byte[] bytes() {
        return (base + "\n" + own + "\n").getBytes(UTF_8);
    }

    /** Whether zipper's commit is in this history. */
    boolean hasLandedIn(List<Commit> history) {
        return history.stream().anyMatch(commit -> commit.mark().equals(own));
    }

    /** False if the history has expired that far, or the table was set back past it. The rest then says nothing. */
    boolean holdsIn(List<Commit> history) {
        return hasLandedIn(history) && at(base).hasLandedIn(history);
    }

    /** The latest commit since the base by which someone else may have changed rows. The history starts with its newest. */
    @Nullable
    Commit intruderIn(List<Commit> history) {
        return history.stream()
                .takeWhile(commit -> !commit.mark().equals(base))
                .filter(commit -> !commit.keepsRows() && !commit.mark().equals(own))
                .findFirst()
                .orElse(null);
    }
}
