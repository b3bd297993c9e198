package zipper.input.duckdb;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Kept;
import zipper.sql.DuckDb;

/**
 * Refuses a query that computes with a value which only means "as before", since its result would be stored as a real
 * one. Where the input has such values, the query is tried with another text in their place.
 */
final class KeptValues {
    /** Sums up a column {@code %s}, blind to which text stands for a kept value. */
    static final String DIGEST = "sum(hash(CASE WHEN is_kept(%s) THEN '' ELSE %s::VARCHAR END))";

    private static final String OTHER_TEXT = "\uFDD1";

    private final DuckDb duck;
    private final String rows;

    /** Those of the input that have such a value. */
    private final List<DuckDb.Column> columns;

    /** {@code rows} selects the input, of which the query uses these columns. */
    KeptValues(DuckDb duck, String rows, List<DuckDb.Column> used) throws SQLException {
        this.duck = duck;
        this.rows = rows;
        this.columns = duck.occurring(
                used.stream().filter(column -> column.type().equals("VARCHAR")).toList(),
                column -> "is_kept(" + DuckDb.identifier(column.name()) + ")",
                "(" + rows + ")");
    }

    /** Gives queries the function that the refusal advises. */
    static void define(DuckDb duck, List<String> placeholders) throws SQLException {
        String texts = Stream.concat(Stream.of(OTHER_TEXT), placeholders.stream())
                .map(DuckDb::literal)
                .collect(Collectors.joining(", "));
        duck.run("CREATE MACRO is_kept(field) AS coalesce(field::VARCHAR IN (" + texts
                + ") OR starts_with(field::VARCHAR, " + DuckDb.literal(Kept.MARK) + "), false)");
    }

    /** {@code digests} selects a 0, and then the {@link #DIGEST} of each of these columns of the result. */
    void requirePassedOn(String digests, List<String> names) throws SQLException {
        if (columns.isEmpty()) {
            return;
        }
        String replaced = columns.stream()
                .map(column -> DuckDb.identifier(column.name()))
                .map(name ->
                        "CASE WHEN is_kept(" + name + ") THEN '" + OTHER_TEXT + "' ELSE " + name + " END AS " + name)
                .collect(Collectors.joining(", ", "SELECT * REPLACE (", ") FROM (" + rows + ")"));
        List<String> other;
        try {
            other = trial(digests, replaced);
        } catch (SQLException failure) {
            if (DuckDb.cause(failure).contains(OTHER_TEXT)) {
                throw refusal("casts");
            }
            throw failure;
        }
        List<String> plain = trial(digests, rows);
        // A column such as now() differs in every trial.
        List<String> again = plain.equals(other) ? plain : trial(digests, rows);
        List<String> computed = IntStream.range(0, names.size())
                .filter(i -> !plain.get(i + 1).equals(other.get(i + 1))
                        && plain.get(i + 1).equals(again.get(i + 1)))
                .mapToObj(names::get)
                .toList();
        if (!computed.isEmpty()) {
            throw refusal("computes " + Wording.list(computed) + " from");
        }
    }

    private List<String> trial(String digests, String input) throws SQLException {
        duck.run("CREATE OR REPLACE VIEW input AS " + input);
        return duck.firstRow(digests);
    }

    private Failure refusal(String verb) {
        List<String> names = columns.stream().map(DuckDb.Column::name).toList();
        return Failure.refused(
                "input-query " + verb + " a value that only means \"as before\". The input has such values in "
                        + Wording.list(names) + ".",
                "Pass them on as they are, as in CASE WHEN is_kept(%1$s) THEN %1$s ELSE upper(%1$s) END."
                        .formatted(names.get(0)));
    }
}
