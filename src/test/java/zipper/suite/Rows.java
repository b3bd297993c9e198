package zipper.suite;

import java.io.StringReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.function.Uncheck;

/** Rows as the text of each value by its column's name. A column that a row lacks is NULL in it. */
public record Rows(List<String> columns, List<Map<String, String>> values) {
    private static final CSVFormat CSV = CSVFormat.RFC4180
            .builder()
            .setNullString("")
            .setRecordSeparator('\n')
            .get();

    /** An empty field is NULL. */
    public static Rows ofCsv(String text) {
        List<CSVRecord> records =
                Uncheck.get(() -> CSV.parse(new StringReader(text)).getRecords());
        List<String> columns = records.get(0).toList();
        return new Rows(
                columns,
                records.stream()
                        .skip(1)
                        .map(record -> row(columns, record.toList()))
                        .toList());
    }

    public static Map<String, String> row(List<String> columns, List<String> fields) {
        Map<String, String> row = new HashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i) != null) {
                row.put(columns.get(i), fields.get(i));
            }
        }
        return row;
    }

    /** The row's values in these columns, with null for NULL. */
    public static List<String> fields(Map<String, String> row, List<String> columns) {
        return columns.stream().map(row::get).toList();
    }

    public List<List<String>> fields() {
        return values.stream().map(row -> fields(row, columns)).toList();
    }

    public String csv() {
        StringBuilder text = new StringBuilder();
        Uncheck.run(() -> CSV.printRecord(text, columns.toArray()));
        fields().forEach(row -> Uncheck.run(() -> CSV.printRecord(text, row.toArray())));
        return text.toString();
    }
}
