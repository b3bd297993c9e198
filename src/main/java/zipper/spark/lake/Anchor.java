package zipper.spark.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Ties a ledger to the table's history. The table has the ledger's rows if every commit after {@code base} is either
 * zipper's {@code own} or maintenance. The two marks are the same unless another commit could come between them.
 *
 * @param columns a digest of the table's schema, which Iceberg changes with no commit of rows
 */
record Anchor(String base, String own, String columns) {
    static Anchor at(String mark) {
        return new Anchor(mark, mark, "");
    }

    Anchor with(StructType schema) {
        return new Anchor(base, own, DigestUtils.sha256Hex(schema.sql()));
    }

    /** Null if it is lost or damaged. The rows' fingerprint then decides. */
    static @Nullable Anchor of(byte @Nullable [] stored) {
        String[] lines = stored == null ? new String[0] : new String(stored, UTF_8).split("\n", -1);
        return lines.length == 3 ? new Anchor(lines[0], lines[1], lines[2]) : null;
    }

    byte[] bytes() {
        return String.join("\n", base, own, columns).getBytes(UTF_8);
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
