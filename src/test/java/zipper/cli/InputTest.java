package zipper.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people send them. */
class InputTest extends FolderCase {
    private static final String CLEAN = "id,name,note\n1,東誠,\"a,b\"\n008,NA,\n";
    private static final List<String> ROWS = List.of("1,東誠,\"a,b\",1,-", "008,NA,,1,-");

    static Stream<Arguments> sameAsClean() {
        return Stream.of(
                Arguments.of("\uFEFF" + CLEAN.replace("\n", "\r\n"), "-q"),
                Arguments.of(CLEAN.replace("\n", "\r").strip(), "-q"),
                Arguments.of("sep=;\nDaily \"export;;\n\n id ;name;note;;\n1;東誠;a,b;;\n;;;;\n  \n008;NA;;;\n\n", "-q"),
                Arguments.of("id\tname\tnote\n1\t東誠\ta,b\t\n008\tNA\t\t\n", "-q"),
                Arguments.of("\"id\"|\"name\"|\"note\"\n\"1\"|\"東誠\"|\"a,b\"\n\"008\"|\"NA\"|\"\"\n", "-q"),
                Arguments.of("id, name, note\n1,\u00a0東誠 ,\"a,b \"\n008, NA, \n", "--trim"),
                Arguments.of("1;東誠;a,b\n008;NA;null\n", "--input-columns id,name,note --input-null null"),
                Arguments.of(
                        "1\001東誠\001a,b\n\n008\001NA\001\\N\n", "--input-columns id,name,note --input-format hive"),
                Arguments.of(
                        "No,name,secret,note\n1,東誠,x,\"a,b\"\n008,NA,y,\n1,東誠,z,\"a,b\"\n008,NA,y,\n",
                        "--rename no=id --exclude secret"));
    }

    @ParameterizedTest
    @MethodSource("sameAsClean")
    void givesTheCleanResult(String input, String flags) {
        folder.cramped().merge(1, input, flags);
        assertThat(folder.table()).startsWith("id,name,note,link_start_date,link_end_date\n");
        assertThat(folder.rows()).isEqualTo(ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"GBK", "UTF-16"})
    void anotherEncodingMustBeNamed(String encoding) {
        byte[] input = "id|name|note\n1|東誠|a,b\n008|NA|\n".getBytes(Charset.forName(encoding));
        assertThat(folder.fails(3, folder.mergeOf(1, input))).contains("in.csv:", "input-encoding");
        folder.run(folder.mergeOf(1, input, "--input-encoding", encoding));
        assertThat(folder.rows()).isEqualTo(ROWS);
    }

    @Test
    void aTitleMayNameTheKey() {
        folder.merge(1, CLEAN);
        assertThat(folder.merge(2, "Sorted by:,id,\nid\n" + CLEAN)).contains("2 unchanged");
    }

    @Test
    void aSpaceAfterEveryDelimiterIsAGuardAndAnyOtherIsKept() {
        assertThat(folder.mergeFails(3, 1, "id, v\n1, a\n")).contains("spaced-values", "trim = true");
        folder.mergeFails(3, 1, "1, a\n2, b\n", "--input-columns id,v");
        folder.merge(1, "id, v\n1, a\n", "--trim");
        assertThat(folder.mergeWarnings(2, "id, v\n1,b\n")).isEmpty();
        assertThat(folder.mergeWarnings(3, "id,v\n1, c\n")).isEmpty();
        assertThat(folder.rows()).containsExactly("1,a,1,1", "1,b,2,2", "1,\" c\",3,-");
    }

    @Test
    void anInvalidByteNamesItsLineInAnyEncoding() {
        byte[] input = ("id,v\n" + "1,\"a\nb\"\n".repeat(5000) + "2,\u0081\n").getBytes(ISO_8859_1);
        assertThat(folder.fails(3, folder.mergeOf(1, input))).contains("in.csv:10002:");
        assertThat(folder.fails(3, folder.mergeOf(1, input, "--input-encoding GBK")))
                .contains("in.csv:10002:", "not GBK");
    }

    @Test
    void aFolderOfPackedPartsAndStdinAreInputs() throws IOException {
        try (OutputStream gzip = new GZIPOutputStream(Files.newOutputStream(folder.write("parts/a.gz", "")));
                OutputStream deflate =
                        new DeflaterOutputStream(Files.newOutputStream(folder.write("parts/sub/b.deflate", "")))) {
            gzip.write("id,name,note\n1,東誠,\"a,b\"\n".getBytes(UTF_8));
            deflate.write("note,name,id\n,NA,008\n".getBytes(UTF_8));
        }
        Stream.of("parts/_SUCCESS", "parts/.a.gz.crc", "parts/_temporary/0")
                .forEach(name -> folder.write(name, "junk"));
        folder.write("parts/0-empty", "");
        folder.run("merge --input parts --date", day(1));
        assertThat(folder.rows()).isEqualTo(ROWS);
        folder.stdin = new ByteArrayInputStream(CLEAN.getBytes(UTF_8));
        assertThat(folder.run("merge --input - --date", day(2))).contains("2 unchanged");
        folder.write("cut.gz", Arrays.copyOf(Files.readAllBytes(path.resolve("parts/a.gz")), 30));
        assertThat(folder.fails(3, "merge --input cut.gz --date", day(3))).contains("cut.gz", "cut short");
    }

    @Test
    void anInputThatHasNotArrivedIsNoEmptyNight() {
        folder.merge(1, CLEAN);
        assertThat(folder.fails(4, "merge --input in/{date}.csv --date", day(2)))
                .contains("in/2020-01-02.csv");
        folder.write("parts/_temporary/0", "");
        folder.fails(4, "merge --input parts --date", day(2));
        folder.write("parts/_SUCCESS", "");
        assertThat(folder.run("merge --input parts --date", day(2))).contains("0 added");
        assertThat(folder.merge(3, "")).contains("0 added");
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                Arguments.of(
                        "id,v\n1,a\n2,a,b\n" + "3\n".repeat(9),
                        List.of("in.csv:3: the row has 3 fields, not 2", "In all, 10 rows")),
                Arguments.of("id,v\n1,a\n2,a,\n", List.of("in.csv:3: the row has 3 fields")),
                Arguments.of("id,v,\n1,a,b\n", List.of("in.csv:2")),
                Arguments.of("id,v\n1,a\n2,\"open\n3,b\n", List.of("in.csv:3", "never closed")),
                Arguments.of("id,v\n1,\"a\"b\n", List.of("in.csv:2", "closing quote")),
                Arguments.of("id,v\n,a\n", List.of("in.csv:2", "key (id) is empty")),
                Arguments.of(
                        "id,v\n7,a\n8,a\n7,b\n8,b\n",
                        List.of(
                                "in.csv:4: key id=7 is also on line 2, with another v.",
                                "In all, 2 keys",
                                "latest-by")),
                Arguments.of("id,v\n1,a\nid,v\n2,a\n", List.of("in.csv:3", "repeats")),
                Arguments.of("id,v,V\n1,a,b\n", List.of("in.csv:1", "two columns")),
                Arguments.of("id,,v\n1,a,b\n", List.of("column 2 has no name")),
                Arguments.of("idx,v\n1,a\n", List.of("key column id", "Did you mean idx?")),
                Arguments.of("id,v,link_end_date\n1,a,b\n", List.of("fills itself")),
                Arguments.of("PK\003\004rest", List.of("Excel")),
                Arguments.of("PAR1\025\004", List.of("Parquet")),
                Arguments.of("id" + ",c".repeat(4096) + "\n", List.of("4,096 columns")));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("refused")
    void isRefusedWithPlaceAndCause(String input, List<String> message) {
        folder.merge(1, "id,v\n1,a\n");
        assertThat(folder.mergeFails(3, 2, input)).contains(message);
    }

    @Test
    void aRecordMayHaveSixteenMebibytesAndNoMore() {
        String longest = "1," + "x".repeat((16 << 20) - 2);
        folder.merge(1, "id,v\n" + longest + "\r\n");
        assertThat(folder.merge(2, "id,v\n" + longest)).contains("1 unchanged");
        assertThat(folder.attempt(folder.mergeOf(3, ("id,v\n" + longest + "x\n").getBytes(UTF_8)))
                        .err())
                .contains("in.csv:2", "16 MiB");
    }
}
