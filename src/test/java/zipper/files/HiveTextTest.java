package zipper.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.MetaStoreUtils;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.OpenCSVSerde;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;

/** Both ways against Hive's own SerDes. */
class HiveTextTest {
    private static final List<String> VALUES = Arrays.asList(
            null, "", " ", " a ", "\\", "a\\nb", "\\\\N", "\\n", "N", "null", "\"", "\"a,b\"", "it's", "東\t誠", "008");

    @TempDir
    Path path;

    private Folder hive(String columns) {
        return new Folder(path).configure("table-format = 'hive'", "table-columns = '" + columns + "'");
    }

    static AbstractSerDe serDe(AbstractSerDe serDe, int columns, Map<String, String> more) throws SerDeException {
        Properties table = new Properties();
        table.setProperty(
                "columns", IntStream.range(0, columns).mapToObj(i -> "c" + i).collect(Collectors.joining(",")));
        table.setProperty("columns.types", String.join(":", Collections.nCopies(columns, "string")));
        table.putAll(more);
        serDe.initialize(new Configuration(false), table);
        return serDe;
    }

    private static List<String> secondColumn(AbstractSerDe serDe, List<String> lines) throws SerDeException {
        List<String> values = new ArrayList<>();
        for (String line : lines) {
            Object value = ((StructObjectInspector) serDe.getObjectInspector())
                    .getStructFieldsDataAsList(serDe.deserialize(new Text(line)))
                    .get(1);
            values.add(Objects.toString(value, null));
        }
        return values;
    }

    @Test
    void whatHiveWritesIsStoredSoThatHiveReadsTheSame() throws SerDeException {
        AbstractSerDe writer = serDe(new LazySimpleSerDe(), 2, Map.of());
        ObjectInspector strings = ObjectInspectorFactory.getStandardStructObjectInspector(
                List.of("c0", "c1"), Collections.nCopies(2, PrimitiveObjectInspectorFactory.javaStringObjectInspector));
        StringBuilder input = new StringBuilder();
        for (int i = 0; i < VALUES.size(); i++) {
            input.append(writer.serialize(Arrays.asList("" + i, VALUES.get(i)), strings))
                    .append('\n');
        }
        Folder folder = hive("id,v,link_start_date,link_end_date");
        folder.merge(1, input.toString());
        assertThat(secondColumn(
                        serDe(new LazySimpleSerDe(), 4, Map.of()),
                        folder.table().lines().toList()))
                .isEqualTo(VALUES);
        assertThat(folder.merge(2, input.toString())).contains("0 changed");
        assertThat(folder.merge(3, "0\001\n1\001\\N\n"))
                .as("NULL and empty are two values")
                .contains("2 changed");
    }

    @Test
    void theStatementForCsvMakesHiveReadEveryValue() throws SerDeException {
        Folder folder = new Folder(path).configure();
        List<String> values = VALUES.subList(1, VALUES.size());
        folder.merge(
                1,
                "id,v\n"
                        + IntStream.range(0, values.size())
                                .mapToObj(i -> i + ",\"" + values.get(i).replace("\"", "\"\"") + "\"\n")
                                .collect(Collectors.joining()));
        assertThat(folder.run("ddl"))
                .contains(
                        "'separatorChar' = ',', 'quoteChar' = '\"', 'escapeChar' = '\\000'",
                        "'skip.header.line.count' = '1'");
        assertThat(secondColumn(
                        serDe(new OpenCSVSerde(), 4, Map.of("escapeChar", "\0")),
                        folder.table().lines().skip(1).toList()))
                .isEqualTo(values);
    }

    @Test
    void ddlQuotesNamesAndPathsAndSaysWhatHiveWouldMisread() {
        Folder folder = new Folder(path.resolve("it's;${x}")).configure();
        folder.merge(1, "id,a`b\n1,ok\n2,\"two\nlines\"\n");
        Folder.Result ddl = folder.attempt("ddl");
        assertThat(ddl.out()).contains("`a``b` STRING", "it\\'s\\073\\044{x}'");
        assertThat(ddl.err())
                .contains("t.csv:3: Hive cannot read a value with a line break", "including in.csv, zipper.toml");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"a\nb\"", "a\001b", "\\N"})
    void refusesAValueThatHiveTextCannotHold(String value) {
        assertThat(hive("id,v,link_start_date,link_end_date")
                        .mergeFails(3, 1, "id,v\n1,ok\n2," + value + "\n", "--input-format csv"))
                .contains("in.csv:3: the value of v");
    }

    @Test
    void ddlWarnsOfWhatAMetastoreRefuses() {
        Folder folder = new Folder(path).configure("table = '订单.csv'");
        folder.merge(1, "id,v\n1,a\n");
        assertThat(MetaStoreUtils.validateName("订单", new Configuration(false))).isFalse();
        assertThat(folder.warnings("ddl")).contains("Rename 订单", "PostgreSQL", "NUL");
    }

    @Test
    void whatZipperItselfWouldMisreadIsNeverWritten() {
        Folder folder = hive("id,v,link_start_date,link_end_date,s");
        assertThat(folder.mergeFails(2, 1, "1\001a\n", "--status-column s --status-open \\N"))
                .contains("status-open");
        assertThat(folder.mergeFails(2, 1, "1\001a\n", "--open-end \\N")).contains("open-end");
        assertThat(folder.mergeFails(3, 1, "v,id\na,\uFEFF1\n", "--status-column s --input-format csv"))
                .contains("in.csv:2", "byte-order mark");
        folder.write("t.csv", "1\001a\0012020-01-01\0019999-12-31\001\\N\n");
        folder.run("verify --status-column s --status-open \\N");
    }

    @Test
    void gainsAColumnByANameAtTheEnd() {
        Folder folder = hive("id,v,link_start_date,link_end_date");
        folder.merge(1, "1\001a\n2\001a\n");
        hive("id,v,link_start_date,link_end_date,zone").merge(2, "1\001a\001north\n2\001a\001\\N\n");
        assertThat(Folder.brief(folder.table()).replace('\001', ',')).isEqualTo("1,a,1,1\n2,a,1,-\n1,a,2,-,north\n");
        assertThat(folder.run("asof")).isEqualTo("id,v,zone\n2,a,\n1,a,north\n");
        assertThat(folder.merge(1, "1\001a\n2\001a\n"))
                .as("a retry from before the column")
                .contains("2 unchanged");
        folder.run("verify");
        assertThat(hive("id,v,link_start_date,link_end_date").fails(2, "verify"))
                .contains("table-columns");
    }
}
