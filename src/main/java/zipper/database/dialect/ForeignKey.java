package zipper.database.dialect;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import zipper.history.Row;

/**
 * Columns of another table that point at some of this one's.
 *
 * @param targets this table's columns, in the order of {@code columns}
 * @param followsDeletes whether deleting a row here changes the rows that point at it
 * @param followsUpdates whether changing one of the targets does
 */
public record ForeignKey(
        TableName owner,
        List<String> columns,
        List<String> targets,
        boolean followsDeletes,
        boolean followsUpdates,
        boolean isReadable) {

    /** Each row has a constraint's id, schema, table, column and target, and the three answers. They are in the columns' order. */
    static List<ForeignKey> of(List<Row> rows) {
        return rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.select(new int[] {0, 1, 2}), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(pairs -> new ForeignKey(
                        new TableName(Session.text(pairs.get(0), 1), Session.text(pairs.get(0), 2)),
                        pairs.stream().map(pair -> Session.text(pair, 3)).toList(),
                        pairs.stream().map(pair -> Session.text(pair, 4)).toList(),
                        Session.isTrue(pairs.get(0), 5),
                        Session.isTrue(pairs.get(0), 6),
                        Session.isTrue(pairs.get(0), 7)))
                .toList();
    }
}
