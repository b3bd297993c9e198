package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.Folder;

/** What databases and transfer tools write. */
class ExportsTest extends FolderCase {
    static Stream<Arguments> sameAsClean() {
        return Stream.of(
                Arguments.of("id|@|v\n1|@|a|b\n2|@|\n", "input-delimiter = '|@|'"),
                Arguments.of("id¦v\n1¦a|b\n2¦\n", "input-delimiter = '¦'"),
                Arguments.of("id\001\002v\n1\001\002a|b\n2\001\002\n", "input-delimiter = '\\001\\002'"),
                Arguments.of("'id'|'v'\n'1'|'a|b'\n'2'|''\n", "input-quote = \"'\""),
                Arguments.of("1;a|b;\n2;;\n", "input-columns = 'id,v'"),
                Arguments.of("id|v\n1|a\\|b\n2|\\N\n", "input-escape = '\\'\ninput-null = '\\N'"),
                Arguments.of(
                        "1\001a\\|b\n2\001\\N\n", "input-escape = '\\'\ninput-format = 'hive'\ninput-columns = 'id,v'"),
                Arguments.of("\uFEFF\uFEFFid,\uFEFFv\n\uFEFF\"1\",a|b\n\uFEFF\n\uFEFF2,\n", ""),
                Arguments.of(
                        "id  ,v  \n----,---\n1   ,a|b\n2   ,   \n\n(2 rows affected)\n",
                        "trim = true\nskip-lines = '\\(\\d{1,9} rows affected\\)'"),
                Arguments.of("id,v\n-----\n1,a|b\n2,\n", ""),
                Arguments.of("#a,b\n#c,d\nid,v\n#\"open\n1,a|b\n#,\"\n2,\n#end", "skip-lines = ['#.*']"));
    }

    @ParameterizedTest
    @MethodSource("sameAsClean")
    void givesTheCleanResultWithoutAWord(String input, String settings) {
        assertThat(folder.cramped().configure(settings).mergeWarnings(1, input)).isEmpty();
        assertThat(folder.table()).startsWith(Folder.HEADER);
        assertThat(folder.rows()).containsExactly("1,a|b,1,-", "2,,1,-");
    }

    @Test
    void whatOnlyLooksLikeNoiseIsKept() {
        folder.merge(1, "id,v\n-,-\n--,x\n1,\"x\n#y\"\n\"\uFEFF2\",b\n", "--skip-lines #.*");
        assertThat(folder.run("asof")).isEqualTo("id,v\n-,-\n--,x\n1,\"x\n#y\"\n\"\uFEFF2\",b\n");
        folder.run("init --source t.csv --table copy.csv");
        assertThat(folder.read("copy.csv")).isEqualTo(folder.table());
    }

    @Test
    void mySqlLeavesACarriageReturnBare() {
        folder.configure("input-escape = '\\'", "input-quote = 'none'", "input-columns = 'id,v'");
        assertThat(folder.mergeFails(3, 1, "1\ta\r\\\nb\\0\n2\t\\N\n")).contains("null-marker", "input-null = '\\N'");
        folder.merge(1, "1\ta\r\\\nb\\0\n2\t\\N\n", "--input-null \\N");
        assertThat(folder.run("asof")).isEqualTo("id,v\n1,\"a\r\nb\0\"\n2,\n");
        assertThat(folder.mergeFails(3, 2, "1\ta\n2\tb\\")).contains("in.csv:2", "escape");
    }

    static Stream<Arguments> ambiguous() {
        return Stream.of(
                Arguments.of("id\tv\n1\t\"big\n\n2\tpipe 5\"\n", "in.csv:2", "input-quote", "--input-quote none"),
                Arguments.of("id|v\n1|\"big\" one\n", "in.csv:2", "input-quote", "--input-quote none"),
                Arguments.of("id|!v\n1|!a\n", "in.csv:1", "input-delimiter", "--input-delimiter |!"),
                Arguments.of("id|+|v\n1|+|a\n", "|+|", "input-delimiter", "--input-delimiter |+|"),
                Arguments.of("id||v\n1||a\n", "||", "input-delimiter", "--input-delimiter ||"),
                Arguments.of("id~|v\n1~|a\n", "~|", "input-delimiter", "--input-delimiter ~|"),
                Arguments.of("1,a\n2,b\nid,v\n3,c\n", "in.csv:1", "skip-lines", "--force"),
                Arguments.of("id,v\n1,a\n(1 row)\n", "in.csv:3", "skip-lines", "--skip-lines \\(.*"));
    }

    @ParameterizedTest
    @MethodSource("ambiguous")
    void isRefusedNamingTheSettingThatDecides(String input, String place, String setting, String decision) {
        assertThat(folder.mergeFails(3, 1, input)).contains(place, setting);
        folder.merge(1, input, decision);
        assertThat(folder.table()).startsWith(Folder.HEADER);
    }

    @Test
    void aLongerBarShowsInRowsAloneAndAnOddNameIsNone() {
        assertThat(folder.mergeFails(3, 1, "1|!a\n2|!b\n", "--input-columns id,v"))
                .contains("input-delimiter");
        folder.merge(1, "id|#orders\n1|\"two\nlines\"\n");
        assertThat(folder.merge(2, "1|$5\n2|6\n", "--input-columns id,#orders")).contains("1 added, 1 changed");
    }

    @Test
    void oneLineAboveTheHeaderIsQuotedButForItsSecrets() {
        assertThat(folder.mergeWarnings(1, "no,a,hunter2\nid,v,password\n1,a,x\n", "--exclude password"))
                .contains("in.csv:1", "no,a,...")
                .doesNotContain("hunter2");
    }

    @Test
    void theWidestTableCanBeFedAndImported() {
        String names = IntStream.range(1, 4096).mapToObj(i -> ",c" + i).collect(Collectors.joining());
        folder.merge(1, "op,id" + names + "\nI,1" + ",x".repeat(4095) + ",\n", "--delete-when op=D");
        folder.run("init --source t.csv --table copy.csv");
        assertThat(folder.read("copy.csv")).isEqualTo(folder.table());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void randomRowsInAnySyntaxReadBackEqual(int seed) throws IOException {
        Random random = new Random(seed);
        List<String> pieces = List.of(
                "a", "東", " ", "|", "!", "|!", "¦", "§", "'", "\"", "\\", "\\N", "N", "n", "\t", "\n", "\r\n", "\r",
                "\0", "\b", "\013", ",", "#");
        for (int day = 1; day <= 25; day++) {
            String delimiter = List.of("|!", "|@|", "¦", "\t", ",", "東西").get(random.nextInt(6));
            String quote = List.of("", "\"", "'", "§").get(random.nextInt(4));
            boolean escapes = random.nextBoolean();
            String ending = random.nextBoolean() ? "\n" : "\r\n";
            boolean headed = random.nextBoolean();
            String padding = random.nextInt(3) == 0 ? delimiter : "";
            StringBuilder input = new StringBuilder(headed ? String.join(delimiter, "id", "v", "w") + ending : "");
            List<List<String>> rows = new ArrayList<>();
            for (int key = 0; key < 12; key++) {
                List<String> row = new ArrayList<>(List.of("k" + key));
                input.append(random.nextInt(5) == 0 ? "# \"'§" + ending : "")
                        .append("k")
                        .append(key);
                for (int column = 0; column < 2; column++) {
                    String value = random.ints(random.nextInt(5), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .collect(Collectors.joining());
                    value = quote.isEmpty() && !escapes ? value.replaceAll("[\r\n" + delimiter + "]", "") : value;
                    row.add(value);
                    input.append(delimiter).append(written(value, delimiter, quote, escapes, random));
                }
                rows.add(row);
                input.append(padding).append(ending);
            }
            folder.chunkSize = 1 + random.nextInt(40);
            folder.merge(
                    day,
                    input.toString(),
                    "--allow null-marker,spaced-values --skip-lines #.* --input-delimiter " + delimiter
                            + " --input-quote "
                            + (quote.isEmpty() ? "none" : quote)
                            + (escapes ? " --input-escape \\ --input-null \\N" : "")
                            + (headed ? "" : " --input-columns id,v,w"));
            try (CSVParser answer = CSVFormat.DEFAULT.parse(new StringReader(folder.run("asof")))) {
                assertThat(answer.stream().skip(1).map(CSVRecord::toList))
                        .as("day %d: %s", day, input)
                        .containsExactlyInAnyOrderElementsOf(rows);
            }
        }
    }

    private static String written(String value, String delimiter, String quote, boolean escapes, Random random) {
        if (escapes && value.isEmpty() && random.nextBoolean()) {
            return "\\N";
        }
        if (!quote.isEmpty() && (!escapes || random.nextBoolean())) {
            return quote
                    + (escapes ? value.replace("\\", "\\\\") : value)
                            .replace(quote, (escapes && random.nextBoolean() ? "\\" : quote) + quote)
                    + quote;
        }
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            int named = "\t\n\r\0\b\f\013".indexOf(c);
            if (escapes && named >= 0 && (c == '\r' || random.nextBoolean())) {
                text.append('\\').append("tnr0bfv".charAt(named));
            } else {
                text.append(escapes && ("\\\n" + delimiter + quote).indexOf(c) >= 0 ? "\\" : "")
                        .append(c);
            }
        }
        return text.toString();
    }

    @Test
    void aHeaderlessFileThatFitsTwoDelimitersIsRefused() {
        folder.configure("input-columns = ['id', 'v']");
        for (String rows : List.of("1;12,50\n2;7\n", "1,a|b\n2,c|d\n3,e, f|g\n", "1|Lee, Bo\n2|Wu, a|b\n")) {
            assertThat(folder.mergeFails(3, 1, rows)).contains("in.csv:1", "input-delimiter");
        }
        assertThat(folder.mergeFails(3, 1, "1\n2,x\n3\n", "--input-columns id")).contains("in.csv:2");
        folder.merge(1, "1,a;b\n2,7\n");
        folder.merge(2, "3;\"a,b\"\n");
        assertThat(folder.rows()).containsExactly("1,a;b,1,-", "2,7,1,-", "3,\"a,b\",2,-");
    }

    @Test
    void aHeaderIsNoRowInAnyCaseOrOrder() {
        assertThat(folder.mergeFails(3, 1, "ID,NAME\n1,a\n", "--input-columns id,name"))
                .contains("in.csv:1", "repeats");
        assertThat(folder.mergeFails(3, 1, "id,n,c\n1,a,x\nc, N,id\n2,y,b\n")).contains("in.csv:3", "repeats");
        assertThat(folder.mergeFails(3, 1, "id,n\n1,a\n\tid,\u00a0n\n")).contains("repeats");
        assertThat(folder.mergeFails(3, 1, "id,n\n1,a\nid,w\n", "--rename n=w")).contains("repeats");
        assertThat(folder.mergeFails(3, 1, "id,w\n1,a\nid,n\n", "--rename n=w")).contains("repeats");
        assertThat(folder.merge(1, "id,n\nn,n\nid,no\n")).contains("2 added");
    }
}
