package zipper.history;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The settings by which a load's rows are matched with the stored ones. Each load keeps its own.
 *
 * @param types by column
 */
public record Matching(Unchanged unchanged, List<String> untracked, List<String> overwrite, Map<String, String> types)
        implements Serializable {
    /** What opens a version if it differs. */
    public Comparison tracked(Comparison.Columns columns) {
        return columns.comparing(ignored(), types);
    }

    /** The columns whose change alone opens no version. */
    public List<String> ignored() {
        return Stream.concat(untracked.stream(), overwrite.stream()).toList();
    }

    Comparison overwritten(Comparison.Columns columns) {
        return only(overwrite, columns);
    }

    Comparison untracked(Comparison.Columns columns) {
        return only(untracked, columns);
    }

    private Comparison only(List<String> wanted, Comparison.Columns columns) {
        return columns.comparing(
                columns.names().stream().filter(name -> !wanted.contains(name)).toList(), types);
    }

    public Matching renamed(UnaryOperator<String> newName) {
        Map<String, String> renamed = new LinkedHashMap<>();
        types.forEach((column, type) -> renamed.put(newName.apply(column), type));
        return new Matching(
                unchanged,
                untracked.stream().map(newName).toList(),
                overwrite.stream().map(newName).toList(),
                renamed);
    }
}
