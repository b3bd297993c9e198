package zipper.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Row;
import zipper.schema.Names;
import zipper.settings.Settings;
import zipper.text.Dialect;

/** Keys as people give them: on the command line, or in a file. NULL is written as the table does. */
final class Keys {
    private static final int MOST_IN_A_FILE = 100_000;

    private Keys() {}

    static Row of(List<String> parts, Settings settings) {
        List<String> columns = settings.key();
        if (parts.size() != columns.size()) {
            throw Failure.usage(
                    "the key has " + Wording.count(columns.size(), "part") + ", not " + parts.size() + ".",
                    "Give one value for each of " + Wording.list(columns) + ".");
        }
        String marker = settings.typedNull();
        return new Row(parts.stream()
                .map(part ->
                        part.equals(marker) ? null : settings.table().quotesEmpty() && part.equals("\"\"") ? "" : part)
                .toArray(String[]::new));
    }

    /** The parser gives null for a bare nothing, and has taken the quotes off an empty value. */
    private static String asTyped(@Nullable String field, Settings settings) {
        return field == null ? "" : field.isEmpty() && settings.table().quotesEmpty() ? "\"\"" : field;
    }

    /** A CSV whose header names the key columns. Other columns are passed over. */
    static List<Row> read(Path file, Settings settings) throws IOException {
        if (Files.notExists(file)) {
            throw new Failure(Failure.Kind.NO_INPUT, file + " is not there.", "Check --keys-file.");
        }
        if (Files.isDirectory(file)) {
            throw Failure.usage(file + " is a folder.", "Give --keys-file one file.");
        }
        List<String> columns = settings.key();
        String remedy = "Give it the header " + String.join(",", columns)
                + " and one key on each line. Separate the fields with commas, and save the file as UTF-8.";
        try (CSVParser csv = Dialect.COMMAS
                .csv()
                .builder()
                .setQuoteMode(QuoteMode.ALL_NON_NULL)
                .get()
                .parse(new InputStreamReader(
                        BOMInputStream.builder().setPath(file).get(), UTF_8.newDecoder()))) {
            Iterator<CSVRecord> records = csv.iterator();
            List<String> header = records.hasNext()
                    ? records.next().stream()
                            .map(name -> Objects.toString(name, ""))
                            .toList()
                    : List.of();
            int[] positions =
                    columns.stream().mapToInt(new Names(header)::positionOf).toArray();
            if (IntStream.of(positions).anyMatch(position -> position == Names.ABSENT)) {
                throw Failure.refused(file + ":1: the header does not name the key.", remedy);
            }
            List<Row> keys = new ArrayList<>();
            while (records.hasNext()) {
                CSVRecord record = records.next();
                if (record.stream().allMatch(StringUtils::isBlank)) {
                    continue;
                }
                if (record.size() != header.size()) {
                    throw Failure.refused(
                            file + ":" + csv.getCurrentLineNumber() + ": the row has "
                                    + Wording.count(record.size(), "field") + ", not " + header.size() + ".",
                            remedy);
                }
                if (keys.size() == MOST_IN_A_FILE) {
                    throw Failure.refused(file + " has more than 100,000 keys, which is the limit.", "Split it.");
                }
                keys.add(of(
                        IntStream.of(positions)
                                .mapToObj(position -> asTyped(record.get(position), settings))
                                .toList(),
                        settings));
            }
            return keys;
        } catch (UncheckedIOException unreadable) {
            throw Failure.refused(file + " is not a CSV file in UTF-8: " + unreadable.getMessage() + ".", remedy);
        }
    }
}
