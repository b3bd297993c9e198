package zipper.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Log;
import zipper.diagnostics.Secrets;
import zipper.history.Row;
import zipper.ledger.ErasedKeys;
import zipper.machine.WholeFile;
import zipper.rows.KeySpelling;
import zipper.rows.Partitions;
import zipper.schema.JsonText;
import zipper.settings.Settings;
import zipper.text.Bytes;
import zipper.text.Dialect;
import zipper.text.Formulas;
import zipper.text.Printer;

/**
 * The lines of a {@code rejects} file, which never show an erased key. A bad row's fields may have slipped, so one that
 * has such a key in any of them keeps only its file and line.
 */
public record RejectsFile(Settings settings, ErasedKeys erased) {
    static final byte[] HEADER = "file,line,reason,record\n".getBytes(UTF_8);

    private static final String WITHHELD = "the row is not shown, since it may belong to an erased key.";
    private static final List<String> USUAL_DELIMITERS = List.of(",", ";", "\t", "|", "\001");

    /** Beyond so many ways to pick a key of several parts from a row, the row is taken to have one. */
    private static final int MOST_PICKS = 100_000;

    /** {@code isShown} is false where the record may have a value that is excluded or masked. */
    void print(String file, String line, String reason, String record, boolean isShown, Bytes into) {
        // A folder such as id=7 may hold a part of the key.
        Set<String> inFolders = Stream.of(file.split("/", -1))
                .filter(level -> level.contains("="))
                .map(Partitions::value)
                .collect(Collectors.toSet());
        Row row = mayHaveErasedKey(record, inFolders)
                ? new Row(file.replaceAll("=[^/]*", "=..."), line, WITHHELD, null)
                : new Row(file, line, Secrets.hidden(reason), isShown ? record : null);
        new Printer(Dialect.COMMAS).print(row.map(Formulas::asText), into);
        into.add((byte) '\n');
    }

    /** Others may have a file of that name. */
    static boolean isOne(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(HEADER.length), HEADER);
        }
    }

    /** Writes the file anew. With no record, nothing says whose the value in a reason is, so such a reason goes too. */
    public void erase(Path file, WholeFile files) throws IOException {
        if (!isOne(file)) {
            return;
        }
        files.write(file, out -> {
            Bytes line = new Bytes();
            try (CSVParser rows = CSVParser.parse(file, UTF_8, CSVFormat.DEFAULT)) {
                for (CSVRecord row : rows) {
                    if (row.size() != 4) {
                        throw new IOException("it is not as zipper wrote it");
                    }
                    String record = row.get(3);
                    String reason = record.isEmpty() && row.get(2).contains("\"") ? WITHHELD : row.get(2);
                    line.clear();
                    print(row.get(0), row.get(1), reason, record, true, line);
                    line.writeTo(out);
                }
            }
        });
    }

    private boolean mayHaveErasedKey(String shown, Set<String> inFolders) {
        if (erased.isEmpty()) {
            return false;
        }
        // Without the mark that keeps a formula from running.
        String record = shown.startsWith("'") ? shown.substring(1) : shown;
        String delimiter = settings.input().text().delimiter();
        return Stream.concat(
                        Stream.of(jsonValues(record)),
                        Stream.concat(Stream.ofNullable(delimiter), USUAL_DELIMITERS.stream())
                                .filter(usual -> usual.equals(",") || record.contains(usual))
                                .map(found -> fields(record, found)))
                .anyMatch(fields -> holdErasedKey(
                        Stream.concat(fields.stream(), inFolders.stream()).toList()));
    }

    /** Cut with and without regard to quotes and escapes. */
    private static Set<String> fields(String record, String delimiter) {
        Set<String> fields = new HashSet<>();
        for (String field : StringUtils.splitByWholeSeparatorPreserveAllTokens(record, delimiter)) {
            fields.add(field);
            fields.add(StringUtils.strip(field.strip(), "\"'"));
        }
        if (record.contains("\\")) {
            Pattern.compile("(?s)(?:\\\\.|(?!" + Pattern.quote(delimiter) + ").)++")
                    .matcher(record)
                    .results()
                    .forEach(escaped -> fields.add(escaped.group().replaceAll("(?s)\\\\(.)", "$1")));
        }
        Pattern.compile("\"((?:[^\"]++|\"\")*+)\"")
                .matcher(record)
                .results()
                .forEach(quoted -> fields.add(quoted.group(1).replace("\"\"", "\"")));
        return fields;
    }

    private static Set<String> jsonValues(String record) {
        Set<String> values = new HashSet<>();
        try {
            JsonReader json = JsonText.reader(record);
            for (json.beginObject(); json.hasNext(); ) {
                // That skips the field's name.
                json.skipValue();
                values.add(json.peek() == JsonToken.STRING ? json.nextString() : JsonText.next(json));
            }
        } catch (IOException | IllegalStateException | IllegalArgumentException noJson) {
            Log.detail("a bad row is no JSON");
        }
        return values;
    }

    private boolean holdErasedKey(List<String> fields) {
        KeySpelling spelling = new KeySpelling(settings);
        int parts = settings.key().size();
        List<@Nullable String> values = new ArrayList<>(fields);
        values.add(null);
        double picks = Math.pow(values.size(), parts);
        for (int pick = 0; pick < picks && picks <= MOST_PICKS; pick++) {
            @Nullable String[] key = new String[parts];
            for (int part = 0, rest = pick; part < parts; part++, rest /= values.size()) {
                key[part] = values.get(rest % values.size());
            }
            if (erased.has(new Row(key)) || erased.resemble(spelling.cleaned(new Row(key)))) {
                return true;
            }
        }
        return picks > MOST_PICKS;
    }
}
