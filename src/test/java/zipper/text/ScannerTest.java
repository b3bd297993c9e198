package zipper.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import zipper.diagnostics.Failure;
import zipper.history.Row;
import zipper.settings.Format;

/** Holds the tuned code to the libraries that define what it must do. */
class ScannerTest {
    private static final List<String> PIECES = List.of(
            "a",
            "b7",
            "東",
            "😀",
            "é",
            " ",
            "\t",
            ",",
            ";",
            "\"",
            "\"\"",
            ",\"",
            "\",",
            "\n",
            "\r\n",
            "\r",
            "\\",
            "#",
            "\001",
            "0123456789");

    private static String randomText(Random random, int pieces) {
        return random.ints(random.nextInt(pieces), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }

    @Test
    void cutsAnyTextAsCommonsCsvDoesOrRefusesItAsThatDoes() throws IOException {
        Random random = new Random(1);
        int readable = 0;
        for (int i = 0; i < 30_000; i++) {
            Dialect dialect = Dialect.of(Format.CSV, ",;\t".charAt(random.nextInt(3)));
            String text = randomText(random, 25);
            int chunkSize = 1 + random.nextInt(20);
            List<List<String>> expected;
            try (CSVParser parser = dialect.csv().parse(new StringReader(text))) {
                expected = parser.stream().map(CSVRecord::toList).toList();
            } catch (UncheckedIOException malformed) {
                assertThatThrownBy(() -> scan(text, dialect, chunkSize), text).isInstanceOf(Failure.class);
                continue;
            }
            readable++;
            assertThat(scan(text, dialect, chunkSize)).as(text).isEqualTo(expected);
        }
        assertThat(readable).isBetween(10_000, 29_000);
    }

    @Test
    void whatIsPrintedReadsBackInBoth() throws IOException {
        Random random = new Random(2);
        for (int i = 0; i < 5000; i++) {
            Dialect dialect = Dialect.of(Format.CSV, ",;\t".charAt(random.nextInt(3)));
            List<String> values =
                    Stream.generate(() -> randomText(random, 5)).limit(3).toList();
            Bytes line = new Bytes();
            new Printer(dialect).print(new Row(values.toArray(new String[0])), line);
            String text = new String(line.array(), 0, line.size(), UTF_8);
            try (CSVParser parser = dialect.csv().parse(new StringReader(text))) {
                assertThat(parser.stream().map(CSVRecord::toList)).containsExactly(values);
            }
            assertThat(scan(text + "\r\n" + text, dialect, 1 + random.nextInt(9)))
                    .containsExactly(values, values);
        }
    }

    @Test
    void hiveTextHasLinesAndDelimitersAndNothingElse() throws IOException {
        Random random = new Random(3);
        for (int i = 0; i < 5000; i++) {
            String text = randomText(random, 25);
            List<List<String>> expected =
                    text.lines().map(line -> List.of(line.split("\001", -1))).toList();
            assertThat(scan(text, Dialect.of(Format.HIVE, '\001'), 1 + random.nextInt(20)))
                    .as(text)
                    .isEqualTo(expected);
        }
    }

    @Test
    void findsTheSameInvalidByteAsTheJdk() {
        int[] edges = {
            0x41, 0x41, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED, 0xEF, 0xF0,
            0xF1, 0xF4, 0xF5, 0xFE, 0xFF
        };
        Random random = new Random(4);
        for (int i = 0; i < 200_000; i++) {
            byte[] bytes = new byte[16 + EightBytes.SLACK];
            int ascii = random.nextInt(10);
            for (int at = ascii; at < bytes.length; at++) {
                bytes[at] = (byte) edges[random.nextInt(edges.length)];
            }
            int size = ascii + random.nextInt(6);
            ByteBuffer in = ByteBuffer.wrap(bytes, 0, size);
            boolean invalid =
                    UTF_8.newDecoder().decode(in, CharBuffer.allocate(16), true).isError();
            assertThat(Utf8.firstInvalid(bytes, size)).isEqualTo(invalid ? in.position() : -1);
        }
    }

    /** Also checks each record's line, and that the short cuts agree with the full split. */
    private static List<List<String>> scan(String text, Dialect dialect, int chunkSize) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        RecordCutter cutter = new RecordCutter(
                new ByteArrayInputStream(bytes), dialect, new RecordCutter.Options("test", 1000, null), 1, chunkSize);
        Fields fields = new Fields(dialect, 100, "NULL", false);
        List<List<String>> records = new ArrayList<>();
        Chunk chunk = new Chunk();
        int offset = 0;
        while (cutter.next(chunk)) {
            for (int record = 0; record < chunk.count(); record++) {
                assertThat(chunk.line(record))
                        .isEqualTo((new String(bytes, 0, offset + chunk.start(record), UTF_8) + "x")
                                .lines()
                                .count());
                fields.split(chunk, record);
                List<String> values = IntStream.range(0, fields.count())
                        .mapToObj(fields::text)
                        .toList();
                records.add(values);
                Bytes packed = new Bytes();
                fields.pack(IntStream.range(0, values.size()).toArray(), packed);
                assertThat(packed.unpack(0, values.size()).toArray()).containsExactlyElementsOf(values);
                fields.splitLast(chunk, record, values.size() - 1, values.size());
                assertThat(fields.text(values.size() - 1)).isEqualTo(values.get(values.size() - 1));
                fields.splitFirst(chunk, record, 1);
                packed.clear();
                packed.pack(values.get(0));
                assertThat(fields.hash(new int[] {0}, new Bytes())).isEqualTo(packed.hash(0, packed.size()));
            }
            offset += chunk.size();
        }
        assertThat(offset).isEqualTo(bytes.length);
        return records;
    }
}
