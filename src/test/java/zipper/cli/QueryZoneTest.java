package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.nio.file.Path;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Sql;

/** Which queries depend on the zone. Such a one may not fix a system's zone that has daylight saving. */
class QueryZoneTest extends FolderCase {
    private static final List<String> INPUTS = List.of("in.csv", "in.jsonl", "in.parquet");

    private final TimeZone system = TimeZone.getDefault();

    @BeforeEach
    void moveToBerlin() {
        TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
        folder.write("in.csv", "id,s,t,z\n1,86400,2021-02-05 09:30:00,2021-02-05 09:30:00+00\n");
        folder.write(
                "in.jsonl", "{\"id\":1,\"s\":86400,\"t\":\"2021-02-05 09:30:00\",\"z\":\"2021-02-05 09:30:00+00\"}\n");
        Sql.parquet(
                folder,
                "in.parquet",
                "SELECT 1 id, 86400 s, '2021-02-05 09:30:00' t, TIMESTAMPTZ '2021-02-05 09:30:00+00' z, {n: 1, z: z} AS nested");
        folder.write("names.csv", "id,name\n1,a\n");
    }

    @AfterEach
    void moveBack() {
        TimeZone.setDefault(system);
    }

    private Object[] merge(String input, String query) {
        return new Object[] {
            "merge --date", day(1), "--input", input, "--input-query", Path.of(query.replace("DIR", path.toString()))
        };
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, to_timestamp(s::BIGINT)::TIMESTAMP v FROM input",
                "SELECT id, z::TIMESTAMPTZ::DATE v FROM input",
                "SELECT id, hour(z::TIMESTAMPTZ) v FROM input",
                "SELECT id, strptime(t || '+0200', '%Y-%m-%d %H:%M:%S%z')::VARCHAR v FROM input",
                "SELECT id FROM input WHERE z::TIMESTAMPTZ > TIMESTAMP '2021-01-01'",
                "SELECT id, TIMESTAMPTZ '2021-02-05 23:30:00+00'::DATE v FROM input",
                "SELECT id, current_date v FROM input",
                "SELECT id, name, z::TIMESTAMPTZ::DATE v FROM input JOIN 'DIR/names.csv' USING (id)"
            })
    void aConversionNeedsAZone(String query) {
        for (String input : INPUTS) {
            assertThat(folder.fails(2, merge(input, query))).contains("Europe/Berlin", "daylight saving");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, sha256('salt' || t) v FROM input",
                "SELECT id, t::TIMESTAMP v, strptime(t, '%Y-%m-%d %H:%M:%S') w, 'WITH TIME ZONE' x FROM input",
                "WITH a AS (SELECT * FROM input) SELECT id, t FROM a QUALIFY row_number() OVER (PARTITION BY id) = 1",
                "SELECT id, unnest(list_transform([s], lambda x: x || 'a')) v FROM input a WHERE EXISTS (FROM input b WHERE b.id = a.id)",
                "SELECT id, count(*) n, max(t) t FROM input WHERE id IN (SELECT id FROM input) GROUP BY id ORDER BY 1 LIMIT 5",
                "SELECT id, t FROM input UNION SELECT id, t FROM input EXCEPT SELECT NULL, NULL",
                "FROM (PIVOT (SELECT id, t FROM input) ON t IN ('a', 'b') USING count(*))",
                "SELECT id, t FROM input JOIN (VALUES ('1'), ('2')) v(k) ON k = id::VARCHAR, range(1)",
                "SELECT id, names.name FROM input JOIN 'DIR/names.csv' USING (id)",
                "SELECT id, n.b FROM input JOIN read_csv('DIR/names.csv') n(id, b) USING (id)"
            })
    void anOrdinaryQueryNeedsNone(String query) {
        for (String input : INPUTS) {
            assertThat(folder.run(merge(input, query))).contains("2020-01-01");
        }
        assertThat(folder.files().toString()).doesNotContain("Europe/Berlin");
    }

    @Test
    void aNestedInstantCountsOnlyWhereItIsRead() {
        for (String query : List.of("SELECT id, nested FROM input", "SELECT id, nested.z::DATE v FROM input")) {
            assertThat(folder.fails(2, merge("in.parquet", query))).contains("daylight saving");
        }
        assertThat(folder.fails(2, "merge --input in.parquet --exclude z --date", day(1)))
                .contains("daylight saving");
        folder.run("merge --dry-run --input in.parquet --exclude z,nested --date", day(1));
        folder.run(merge("in.parquet", "SELECT id, nested.n FROM input"));
        assertThat(folder.rows()).containsExactly("1,1,1,-");
    }

    @Test
    void theLedgerFixesTheZoneOfAConversion() {
        Object[] merge = merge("in.csv", "SELECT id, to_timestamp(s::BIGINT)::TIMESTAMP v FROM input");
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Shanghai"));
        folder.run(merge);
        assertThat(folder.rows()).containsExactly("1,1970-01-02 08:00:00,1,-");
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
        merge[1] = day(2);
        assertThat(folder.fails(2, merge)).contains("Asia/Shanghai");
    }
}
