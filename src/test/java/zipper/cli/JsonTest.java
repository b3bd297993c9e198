package zipper.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest extends FolderCase {
    /** An apostrophe stands for a quote. */
    private Object[] load(String name, String json) {
        return new Object[] {"merge --date", day(1), "--input", folder.write(name, json.replace('\'', '"'))};
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s\n%s\n", "\uFEFF%s\r\n\r\n%s", "\uFEFF%s\n\uFEFF%s\n", "[%s,%s]", " [\n%s ,\n%s\n]\n"})
    void linesAndArraysGiveTheSameRows(String shape) {
        folder.run(load(
                "in.json",
                shape.formatted(
                        "{'id':1,'v':1.50,'n':{'a': [1e5, -0, null, '}<\\\\'],\n'a':true}}",
                        "{'late':'\\u8336\\'','id':'2','v':null,'n':false}")));
        assertThat(folder.run("asof")).isEqualTo("""
      id,v,n,late
      1,1.50,"{""a"":[1e5,-0,null,""}<\\\\""],""a"":true}",
      2,,false,"茶\"\"\"
      """);
    }

    @Test
    void theColumnsAreThoseOfAllParts() throws IOException {
        folder.write("in/1.ndjson", "{\"id\":1}\n");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(path.resolve("in/2.jsonl.gz")))) {
            out.write("{\"id\":2,\"v\":\"a\"}".getBytes(UTF_8));
        }
        folder.write("in/3.json", "[]");
        folder.cramped().run("merge --input in --date", day(1));
        assertThat(folder.rows()).containsExactly("1,,1,-", "2,a,1,-");
        folder.write("in/4.csv", "id,v\n");
        assertThat(folder.fails(3, "merge --input in --date", day(2))).contains("different formats");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id':1}\n{'id':2,'v':'secret",
                "{'id':1}\n{'id':2,'v':secret}",
                "{'id':1}\n{'id':2,'v':'secret'\n{'id':3}",
                "{'id':1}\n'secret'",
                "{'id':1}\n{'id':2,}",
                "{'id':1}\n{'id':02}",
                "{'id':1}\n{'id':2,'v':NaN}",
                "{'id':1}\n{'id':2,'v':'secret\\uZZZZ'}",
                "{'id':1}\n{'id':2]",
                "[{'id':1},\n{'id':2}",
                "[{'id':1}\n{'id':2}]",
                "[{'id':1},\n]",
                "[{'id':1}]\n[{'id':2}]",
                "[\n1]",
                "[\n,{'id':1}]",
                "[]\n{'id':1}",
                "{'id':1}\n[{'id':2}]",
                "{'id':1}\n{'id':'\\ud800'}"
            })
    void brokenJsonNamesItsLineAndNoValue(String json) {
        folder.configure("max-rejects = 5", "rejects = '{date}.bad'");
        assertThat(folder.fails(3, load("in.jsonl", json)))
                .contains("in.jsonl:2: this is not JSON")
                .doesNotContain("secret");
    }

    @Test
    void whatIsPastALimitOrAmbiguousIsRefused() {
        folder.run(Stream.concat(
                        Stream.of(load("in.json", "{'id':1,'v':" + "[".repeat(99) + "]".repeat(99) + "}")),
                        Stream.of("--dry-run"))
                .toArray());
        assertThat(folder.fails(3, load("in.json", "{'id':1,'v':" + "[".repeat(100_000))))
                .contains("in.json:1", "100 deep");
        assertThat(folder.fails(
                        3,
                        load(
                                "in.json",
                                IntStream.range(0, 5000)
                                        .mapToObj(i -> "{'id':1,'c" + i + "':1}")
                                        .collect(Collectors.joining("\n")))))
                .contains("4,096 columns");
        assertThat(folder.fails(3, load("in.json", "{'id':1,'v':1,'v':2}"))).contains("\"v\" twice");
        folder.write("in.json", new byte[] {'{', '"', (byte) 0xC3, '"', ':', '1', '}'});
        assertThat(folder.fails(3, "merge --input in.json --date", day(1))).contains("input-encoding");
    }

    @Test
    void anAnswerKeepsItsTextAndItsNulls() {
        folder.merge(1, "id,v\n007,\"a\n\"\"b\"\n8,\n");
        folder.run("asof --output out.jsonl");
        assertThat(folder.read("out.jsonl"))
                .isEqualTo("{\"id\":\"007\",\"v\":\"a\\n\\\"b\"}\n{\"id\":\"8\",\"v\":null}\n");
        assertThat(folder.fails(2, "asof --excel --output out.jsonl")).contains("--excel");
    }

    @Test
    void aNightWithoutDeletesMayLackTheirFieldIfMissingColumnsAreNull() {
        folder.configure("input-format = 'json'", "delete-when = 'deleted_at=*'");
        folder.mergeFails(2, 1, "{\"id\":1}\n");
        assertThat(folder.merge(1, "{\"id\":1}\n", "--missing-columns null")).contains("1 added");
    }
}
