package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Sql;

class ParquetTest extends FolderCase {
    @Test
    void eachTypeHasItsOneSpelling() {
        Path file = Sql.parquet(folder, "in.parquet", """
        SELECT 1 id, 0.5::DECIMAL(2,2) a, 1.5::DECIMAL(30,3) b, 1e21::DOUBLE c, 0.1::FLOAT d, -0.0::DOUBLE e, 'nan'::DOUBLE f, true g,
          DATE '2020-02-05' h, TIMESTAMP '2020-02-05 09:30:00.250' i, TIMESTAMPTZ '2020-02-05 01:30:00+00' j, '\\xAB\\x00'::BLOB k, [1, 2] l, {'x': 'y'} m,
          TIME '09:30:00' n, '' o, NULL::INT p, '#a' || chr(13) || chr(0) q, TIMESTAMP_NS '2020-02-05 09:30:00.000000001' r""");
        folder.run("merge --time-zone Asia/Shanghai --table-null NULL --date", day(1), "--input", file);
        assertThat(folder.table())
                .contains(
                        "\n1,0.50,1.500,1000000000000000000000,0.1,0,NaN,true,2020-02-05,2020-02-05 09:30:00.25,2020-02-05 09:30:00,ab00,"
                                + "\"[1,2]\",\"{\"\"x\"\":\"\"y\"\"}\",09:30:00,,NULL,\"#a\r\0\",2020-02-05 09:30:00.000000001,2020-01-01,");
    }

    @Test
    void aPathStaysTextAndTheWorkingFilesGo() {
        folder.configure("table = \"it's [t]/t.csv\"", "input = \"it's [a]/dt={date}\"");
        Sql.parquet(folder, "it's [a]/dt=2020-01-01/[1].snappy.parquet", "SELECT 1 id, 'a' v");
        Sql.parquet(folder, "it's [a]/dt=2020-01-01/1.snappy.parquet", "SELECT 'b' v, 2 id");
        folder.write("it's [a]/dt=2020-01-01/_SUCCESS", "");
        folder.run("backfill");
        assertThat(folder.run("merge --date", day(1), "--input-query", Path.of("FROM input")))
                .contains("2 unchanged");
        assertThat(folder.run("asof")).isEqualTo("v,id\nb,2\na,1\n");
        assertThat(path.resolve("it's [t]/.t.csv.zipper/staging")).doesNotExist();
    }

    @Test
    void aCutFileAndPartsThatDifferLoadNothing() throws IOException {
        byte[] whole = Files.readAllBytes(
                Sql.parquet(folder, "in/1.parquet", "SELECT range id, md5(range::TEXT) v FROM range(5000)"));
        folder.run("merge --input in --date", day(1));
        String merge = "merge --input in --date " + day(2);
        Sql.parquet(folder, "in/2.parquet", "SELECT 1::BIGINT id, 2 v");
        assertThat(folder.fails(3, merge)).contains("2.parquet has another schema", "v INTEGER in place of v VARCHAR");
        for (int length : new int[] {0, 4, whole.length / 2, whole.length - 1}) {
            folder.write("in/2.parquet", Arrays.copyOf(whole, length));
            assertThat(folder.fails(3, merge)).contains("2.parquet cannot be read as Parquet");
        }
        Arrays.fill(whole, 4, 200, (byte) 0xFF);
        folder.write("in/2.parquet", whole);
        assertThat(folder.fails(3, merge)).contains("2.parquet cannot be read as Parquet");
        assertThat(folder.fails(3, merge, "--input-query", Path.of("FROM input")))
                .contains("2.parquet cannot be read as Parquet");
    }

    @Test
    void aBadRowIsNamedByItsNumber() throws IOException {
        folder.stdin = Files.newInputStream(
                Sql.parquet(folder, "rows", "FROM (VALUES (1, 'a' || chr(10)), (NULL, 'b')) t(id, v)"));
        assertThat(folder.fails(3, "merge --input - --input-format parquet --date", day(1)))
                .contains("stdin:2: the key");
    }

    @Test
    void anAnswerFollowsTheTypesAndCanStartATable() {
        folder.configure("types = 'id=int,p=decimal(5,2),w=double,b=boolean,d=date,t=timestamp'");
        folder.merge(1, "id,p,w,b,d,t,s\n1,1.5,NaN,Y,2020/2/5,2020-02-05 09:30:00.25,\"a\nb\"\n2,,,,,,\n");
        folder.run("history --output out.parquet");
        assertThat(Sql.run("jdbc:duckdb:", "SELECT column_type FROM (DESCRIBE FROM '" + path + "/out.parquet')"))
                .containsExactly(
                        "BIGINT", "DECIMAL(5,2)", "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP", "VARCHAR", "DATE", "DATE");
        folder.run("init --table copy.csv --source out.parquet");
        assertThat(folder.read("copy.csv")).isEqualTo(folder.table());
        folder.run("asof --date 2019-01-01 --output none.parquet");
        assertThat(Sql.run("jdbc:duckdb:", "SELECT count(id) FROM '" + path + "/none.parquet'"))
                .containsExactly("0");
    }

    @Test
    void aNestedInstantIsInTheTablesZone() {
        folder.run(
                "merge --time-zone Asia/Shanghai --date",
                day(1),
                "--input",
                Sql.parquet(folder, "in.parquet", "SELECT 1 id, [TIMESTAMPTZ '2020-02-05 01:30:00+00'] v"));
        assertThat(folder.table()).contains("2020-02-05 09:30:00+08");
    }

    @Test
    void jsonLosesItsWhiteSpaceAsInOtherSources() {
        folder.run(
                "merge --date",
                day(1),
                "--input",
                Sql.parquet(folder, "in.parquet", "SELECT 1 id, '[1.50, 2]'::JSON v"));
        assertThat(folder.rows()).containsExactly("1,\"[1.50,2]\",1,-");
    }

    @Test
    void aBooleanMarkerDeletesByValue() {
        folder.configure("delete-when = 'del=1'").merge(1, "id,del\n1,0\n2,0\n");
        Path file = Sql.parquet(folder, "in.parquet", "FROM (VALUES (1, true), (2, false)) t(id, del)");
        assertThat(folder.run("merge --force --date 2020-01-02 --input", file)).contains("1 deleted, 1 unchanged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "input-query = 'FROM input'"})
    void aFolderNamedAfterAColumnFillsIt(String setting) {
        Sql.parquet(folder, "in/region=eu/shop=a%2Fb/1.parquet", "SELECT 1 id");
        Sql.parquet(folder, "in/region=eu/shop=a%2Fb/2.parquet", "SELECT 2 id");
        Sql.parquet(folder, "in/region=us/shop=007/1.parquet", "SELECT 3 id");
        Sql.parquet(folder, "in/region=us/shop=__HIVE_DEFAULT_PARTITION__/1.parquet", "SELECT 4 id");
        folder.configure(setting).run("merge --input in --date", day(1));
        assertThat(folder.run("asof")).isEqualTo("id,region,shop\n1,eu,a/b\n2,eu,a/b\n3,us,007\n4,us,\n");
        Sql.parquet(folder, "moved/region=us/shop=a%2Fb/1.parquet", "SELECT 1 id");
        assertThat(folder.run("merge --input moved --date", day(2))).contains("1 changed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "input-query = 'FROM input'"})
    void fieldsInAnotherOrderOpenNoVersion(String setting) {
        folder.configure(setting);
        Sql.parquet(folder, "1.parquet", "SELECT 1 id, {a: 1, b: [{c: 2, d: 3}]} s, MAP {'x': 1, 'y': 2} m");
        Sql.parquet(folder, "2.parquet", "SELECT 1 id, {b: [{d: 3, c: 2}], a: 1} s, MAP {'y': 2, 'x': 1} m");
        Sql.parquet(folder, "3.parquet", "SELECT 1 id, {b: [{d: 3, c: 2}], a: 1} s, MAP {'y': 1, 'x': 2} m");
        folder.run("merge --input 1.parquet --date", day(1));
        assertThat(folder.run("merge --input 2.parquet --date", day(2))).contains("1 unchanged");
        assertThat(folder.run("merge --input 3.parquet --date", day(3))).contains("1 changed");
    }
}
