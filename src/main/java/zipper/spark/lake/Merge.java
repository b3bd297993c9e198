package zipper.spark.lake;

import static zipper.spark.catalog.CatalogTable.literal;
import static zipper.spark.catalog.CatalogTable.quoted;

import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The one statement that applies {@link Slots}. A slot that has one row before and after is updated. Any other loses its
 * rows and gains the new ones. The statement fails as a whole if a row is not as the slot has it.
 *
 * @param isSmall whether the slots surely fit in memory, so that the join need not sort the table's rows
 * @param scope gives a condition on the target's end column that holds for every row that is touched; it spares files
 */
record Merge(Slots change, boolean isSmall, boolean hasNullKeyPart, Function<String, String> scope) {
    static final String NOT_AS_READ = "a row is not as zipper read it";

    private static final String HASHED_JOINS_UP_TO = "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold";
    private static final String VIEW = "zipper_slots";
    private static final String UPDATES = "size(before) = 1 AND size(after) = 1";

    /** Makes the slots known to the session, and gives the statement. */
    String into(String target) {
        change.slots().createOrReplaceTempView(VIEW);
        // A hint would not reach the join that Spark makes of a MERGE.
        change.slots().sparkSession().conf().set(HASHED_JOINS_UP_TO, isSmall ? "64m" : "0");
        // Spark sorts twice as many columns for a join that matches NULL.
        String match = change.identity().stream()
                .map(i -> "t." + name(i) + (hasNullKeyPart ? " <=> " : " = ") + "s.old." + change.field(i))
                .collect(Collectors.joining(" AND "));
        String stored = json("named_struct(" + list(i -> literal(change.field(i)) + ", t." + name(i)) + ")");
        String refusal = "raise_error(" + literal(NOT_AS_READ) + ")";
        // Delta evaluates a clause's condition on rows of other clauses too, so it must not refuse those.
        String isAsRead = "CASE WHEN " + match + " AND NOT array_contains(s.expected, " + stored + ") THEN " + refusal
                + " ELSE true END";
        return "MERGE INTO " + target + " t USING (" + source() + ") s ON s.expected IS NOT NULL AND " + match + " AND "
                + scope.apply("t.")
                + " WHEN MATCHED AND s.new IS NOT NULL AND " + isAsRead
                + " THEN UPDATE SET " + list(i -> "t." + name(i) + " = s.new." + change.field(i))
                + " WHEN MATCHED AND " + isAsRead + " THEN DELETE"
                + " WHEN NOT MATCHED THEN INSERT (" + list(this::name) + ") VALUES ("
                + list(i -> i == change.identity().get(0)
                        ? "if(s.expected IS NULL, s.new." + change.field(i) + ", " + refusal + ")"
                        : "s.new." + change.field(i))
                + ")";
    }

    private static String source() {
        // In ANSI mode before[0] fails on an empty array, and Spark may compute it ahead of the filter.
        return "SELECT get(before, 0) AS old, transform(before, row -> " + json("row") + ") AS expected, if(" + UPDATES
                + ", get(after, 0), NULL) AS new FROM " + VIEW + " WHERE size(before) > 0"
                + " UNION ALL SELECT NULL, NULL, explode(after) FROM " + VIEW + " WHERE NOT (" + UPDATES + ")";
    }

    private static String json(String row) {
        return RowHash.EXACT_JSON.entrySet().stream()
                .map(option -> literal(option.getKey()) + ", " + literal(option.getValue()))
                .collect(Collectors.joining(", ", "to_json(" + row + ", map(", "))"));
    }

    private String name(int column) {
        return quoted(List.of(change.schema().apply(column).name()));
    }

    private String list(IntFunction<String> part) {
        return IntStream.range(0, change.schema().size()).mapToObj(part).collect(Collectors.joining(", "));
    }
}
