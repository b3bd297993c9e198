package zipper.ledger;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import zipper.diagnostics.Wording;

/**
 * Tells one version of a table's rows from another. The commands only compare two. Its parts, in name order, are the
 * engine's own affair: a table in one file has one, and a table that is changed in place needs no more than a count and a sum.
 */
public record Contents(boolean exists, List<Part> parts) {
    public static final Contents NO_TABLE = new Contents(false, List.of());

    public static Contents of(List<Part> parts) {
        return new Contents(true, parts);
    }

    /** Negative if there is no table. */
    public long size() {
        return exists ? parts.stream().mapToLong(Part::size).sum() : -1;
    }

    public boolean matches(Contents other) {
        return exists == other.exists && parts.equals(other.parts);
    }

    /** The parts that the other lacks, or has otherwise. */
    public List<Part> without(Contents other) {
        Set<Part> shared = new HashSet<>(other.parts);
        return parts.stream().filter(part -> !shared.contains(part)).toList();
    }

    /** The names of its parts that the other replaces or lacks. */
    public List<String> replacedIn(Contents other) {
        return without(other).stream().map(Part::name).toList();
    }

    /** Sentences that name the parts that are not as recorded; none for a table that is one part. */
    public String differencesFrom(Contents recorded) {
        Map<String, String> changes = new TreeMap<>();
        recorded.without(this).forEach(part -> changes.put(part.name(), " is missing"));
        without(recorded).forEach(part -> changes.merge(part.name(), " is new", (missing, found) -> " was altered"));
        changes.remove("");
        return changes.isEmpty()
                ? ""
                : " "
                        + Wording.list(changes.keySet().stream()
                                .map(name -> name + changes.get(name))
                                .toList()) + ".";
    }
}
