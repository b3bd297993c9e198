package zipper.input.duckdb;

import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import zipper.diagnostics.Failure;
import zipper.sql.DuckDb;

/**
 * Refuses a query that rounds a number in JSON. DuckDB reads each one with a fraction as a double, and says nothing.
 * Where the input has a number that no double holds, the query is tried with that number in quotes, which keeps its digits.
 */
final class LongNumbers {
    /** Sums up a column {@code %s}, blind to the marks that the trials add. */
    static final String DIGEST = "sum(hash(translate(%s::VARCHAR, '\"''\\ ', '')))";

    private static final String NUMBER = "\\d+(?:\\.\\d+)?[eE][-+]?\\d+|\\d+\\.\\d+";

    private static final String WITH_DIGITS = "JSON|DECIMAL\\(\\d+,\\d+\\)";

    /** Spares most values the closer look. */
    private static final String MAYBE_LONG = "regexp_matches(%s, '[\\d.]{17}|\\d[eE]')";

    private final DuckDb duck;
    private final String rows;

    /** Those of the input that have such a number. */
    private final List<DuckDb.Column> columns;

    /** {@code rows} selects the input, of which the query uses these columns. */
    LongNumbers(DuckDb duck, String rows, List<DuckDb.Column> used) throws SQLException {
        this.duck = duck;
        this.rows = rows;
        List<DuckDb.Column> texts = used.stream()
                .filter(column -> column.isNested() || column.type().matches("VARCHAR|JSON"))
                .toList();
        this.columns = duck.occurring(texts, LongNumbers::hasOne, "(" + rows + ")");
    }

    private static String hasOne(DuckDb.Column column) {
        String text = asText(column, "JSON");
        return "CASE WHEN " + MAYBE_LONG.formatted(text) + " THEN list_bool_or(list_transform(regexp_extract_all("
                + text + ", '[:,\\[](?:\\s|\\\\[nrt])*-?(" + NUMBER + ")\\b', 1), lambda n: " + isRounded("n")
                + ")) END";
    }

    /** Gives queries the function that the refusal advises. */
    static void define(DuckDb duck) throws SQLException {
        duck.run("CREATE MACRO quote_long_numbers(document) AS " + marked("document::VARCHAR", "\"", "\"", 0));
    }

    /** The fields of these types become strings, or DuckDB would round their numbers on the way. */
    private static String asText(DuckDb.Column column, String types) {
        String name = DuckDb.identifier(column.name());
        return (column.isNested() ? "to_json(" + name + "::" + withText(column, types) + ")" : name) + "::VARCHAR";
    }

    private static String withText(DuckDb.Column column, String types) {
        return column.type().replaceAll("\\b(" + types + ")(?=[,)\\[])", "VARCHAR");
    }

    private static String isRounded(String number) {
        String digits = "trim(regexp_replace(%s, '[eE].*|\\D', '', 'g'), '0')";
        return digits.formatted(number) + " <> " + digits.formatted("TRY_CAST(" + number + " AS DOUBLE)::VARCHAR");
    }

    /** The JSON text with marks around each such number. {@code depth} is how far to look into strings that hold JSON. */
    private static String marked(String text, String before, String after, int depth) {
        String token = "token" + depth;
        String inString = depth == 0
                ? ""
                : " WHEN regexp_matches(%1$s, '^\"\\s*[{\\[]') AND json_valid(%1$s) THEN to_json(%2$s)::VARCHAR"
                        .formatted(token, marked("(" + token + "->>'$')", before, after, depth - 1));
        return """
                CASE WHEN %1$s AND regexp_matches(%2$s, '[{\\[]') THEN array_to_string(list_transform(
                  regexp_extract_all(%2$s, '(?s)"(?:[^"\\\\]|\\\\.)*"|-?(?:%3$s|\\d+)|[^"\\d-]+|.'),
                  lambda %4$s: CASE WHEN regexp_full_match(%4$s, '-?(?:%3$s)') AND %5$s THEN '%6$s' || %4$s || '%7$s'%8$s ELSE %4$s END), '')
                ELSE %2$s END""".formatted(
                        MAYBE_LONG.formatted(text), text, NUMBER, token, isRounded(token), before, after, inString);
    }

    /**
     * @param digests selects a 0, and then the {@link #DIGEST} of each of these columns of the result
     * @param readsDecimals whether the query reads typed decimals as JSON, which no quotes can protect
     */
    void requireKept(String digests, List<String> names, boolean readsDecimals) throws SQLException {
        if (columns.isEmpty()) {
            return;
        }
        if (readsDecimals) {
            throw Failure.refused(
                    "input-query reads a decimal as JSON, and DuckDB would round one that has more digits than a double.",
                    "Select a field of a nested value by its name, as in price.amount, and not with -> or ->>.");
        }
        List<String> plain = trial(digests, "", "");
        try {
            List<String> quoted = trial(digests, "\"", "\"");
            // A column that a mere space changes, such as a hash, depends on the text and not on the number.
            List<String> spaced = plain.equals(quoted) ? plain : trial(digests, " ", "");
            for (int i = 1; i < plain.size(); i++) {
                if (!plain.get(i).equals(quoted.get(i)) && plain.get(i).equals(spaced.get(i))) {
                    throw rounding("would round a number in its column " + names.get(i - 1));
                }
            }
        } catch (SQLException failure) {
            throw rounding("may round a number, since it fails when that is in quotes (" + DuckDb.cause(failure) + ")");
        }
    }

    private static Failure rounding(String problem) {
        return Failure.refused(
                "input-query " + problem
                        + ": DuckDB reads a number in JSON as a double, and the input has one with more digits.",
                "To keep every digit, write quote_long_numbers(payload)->>'amount' in place of payload->>'amount'. If a double will do, cast the value to DOUBLE.");
    }

    private List<String> trial(String digests, String before, String after) throws SQLException {
        StringJoiner input = new StringJoiner(", ", "SELECT * REPLACE (", ") FROM (" + rows + ")");
        for (DuckDb.Column column : columns) {
            input.add("(" + marked(asText(column, WITH_DIGITS), before, after, 1) + ")"
                    + (column.isNested() ? "::JSON::" + withText(column, WITH_DIGITS) : "") + "::" + column.type()
                    + " AS "
                    + DuckDb.identifier(column.name()));
        }
        duck.run("CREATE OR REPLACE VIEW input AS " + input);
        return duck.firstRow(digests);
    }
}
