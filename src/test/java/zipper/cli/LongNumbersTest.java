package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Sql;

/** Numbers in JSON that have more digits than a double, under {@code input-query}. */
class LongNumbersTest extends FolderCase {
    private static final List<String> INPUTS = List.of("in.csv", "in.jsonl", "in.parquet");
    private static final String JSON = """
            {"n":12345678901234567.89,"in":{"l":[1,-0.1234567890123456789]},"tiny":1e-400,"text":"{\\"n\\":99999999999999.99}",\
            "price":1.50,"sum":0.30000000000000004,"big":123456789012345678901234567890,"note":"a:12345678901234567.89,"}""";

    @BeforeEach
    void writeInputs() {
        folder.write("in.csv", "id,j\n1,\"" + JSON.replace("\"", "\"\"") + "\"\n");
        folder.write("in.jsonl", "{\"id\":1,\"j\":" + JSON + "}\n");
        Sql.parquet(
                folder,
                "in.parquet",
                "SELECT 1 id, '" + JSON
                        + "'::JSON j, {a: j::VARCHAR, b: [j]} s, {d: 12345678901234567.89} m, {d: 1.5::DECIMAL(38,10)} o");
    }

    private Object[] merge(String input, String value) {
        return new Object[] {
            "merge --date",
            day(1),
            "--input",
            input,
            "--input-query",
            Path.of("SELECT id, " + value + " AS v FROM input")
        };
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "j->>'n'",
                "(j->'n')::DECIMAL(38,2)",
                "j->'in'",
                "json_extract_string(j, '$.in.l[1]')",
                "j->>'tiny'",
                "(j->>'text')->>'n'",
                "from_json(j, '{\"n\":\"VARCHAR\"}').n",
                "j::JSON::STRUCT(n VARCHAR, \"in\" JSON, tiny JSON, text JSON, price JSON, sum JSON, big JSON, note JSON)",
                "json(j)",
                "(SELECT value FROM json_each(j) WHERE key = 'n')"
            })
    void aQueryThatWouldRoundOneIsRefused(String value) {
        for (String input : INPUTS) {
            assertThat(folder.fails(3, merge(input, value)))
                    .contains("round a number in its column v", "quote_long_numbers");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            quote_long_numbers(j)->>'n'                  # 12345678901234567.89
            (quote_long_numbers(j)->>'n')::DECIMAL(38,3) # 12345678901234567.890
            quote_long_numbers(j->>'text')->>'n'         # 99999999999999.99
            (j->>'n')::DOUBLE                            # 12345678901234568
            j->>'price'                                  # 1.5
            j->>'sum'                                    # 0.30000000000000004
            j->>'big'                                    # 123456789012345678901234567890
            j->>'note'                                   # a:12345678901234567.89,
            md5(j) AS hash, j, j->>'price'               # `{""n"":12345678901234567.89,`
            """)
    void otherQueriesOverThemPass(String value, String stored) {
        for (String input : INPUTS) {
            folder.configure("table = '" + input + ".csv'").run(merge(input, value));
            assertThat(folder.read(input + ".csv")).contains(stored);
        }
    }

    @Test
    void aQueryThatCannotBeTriedIsRefused() {
        String value = "j->>'price' AS p, regexp_extract(j, ':([0-9.]*)', 1)::DECIMAL(38,2)";
        assertThat(folder.fails(3, merge("in.csv", value))).contains("may round a number", "quote_long_numbers");
    }

    @Test
    void nestedColumnsAreHeldToTheSame() {
        for (String value : List.of("s.a->>'n'", "s.b[1]->>'n'")) {
            assertThat(folder.fails(3, merge("in.parquet", value))).contains("quote_long_numbers");
        }
        assertThat(folder.fails(3, merge("in.parquet", "m->>'d'"))).contains("price.amount");
        folder.configure("table = 'short.csv'").run(merge("in.parquet", "o->>'d'"));
        folder.configure();
        folder.run(merge("in.parquet", "m.d, s.a->>'price' AS p, quote_long_numbers(s.a)->>'n'"));
        assertThat(folder.rows()).containsExactly("1,12345678901234567.89,1.5,12345678901234567.89,1,-");
    }
}
