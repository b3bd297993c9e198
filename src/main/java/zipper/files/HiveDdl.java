package zipper.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.files.parts.TableText;
import zipper.rows.Layout;
import zipper.rows.Partitions;
import zipper.schema.Names;
import zipper.schema.Spelling;
import zipper.schema.ValueType;
import zipper.settings.Format;
import zipper.settings.Settings;
import zipper.text.Chunk;
import zipper.text.Fields;

/** The {@code CREATE EXTERNAL TABLE} for a table in files. */
record HiveDdl(Path path, TableText table, Settings settings) {

    String statement() throws IOException {
        Layout layout = table.layout();
        String delimiter = literal(String.valueOf(layout.table.delimiter()));
        String partition = layout.table.partitionColumn();
        String name = String.valueOf(path.getFileName())
                .replaceFirst("(?<=.)\\.[^.]*$", "")
                .replaceAll("[^\\p{L}\\p{N}]+", "_");
        StringBuilder sql = new StringBuilder("CREATE EXTERNAL TABLE " + identifier(name) + " (\n");
        sql.append(IntStream.of(layout.inFiles())
                        .mapToObj(layout.columns()::get)
                        .map(column -> "  " + identifier(column.strip()) + " "
                                + Optional.ofNullable(typeOf(column))
                                        .map(ValueType::sql)
                                        .orElse("STRING"))
                        .collect(Collectors.joining(",\n")))
                .append("\n)\n");
        if (partition != null) {
            sql.append("PARTITIONED BY (" + identifier(partition) + " STRING)\n");
        }
        boolean csv = layout.table.format() == Format.CSV;
        if (csv) {
            // With any other escape character, this SerDe eats backslashes.
            sql.append("ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'\n");
            sql.append("WITH SERDEPROPERTIES ('separatorChar' = " + delimiter
                    + ", 'quoteChar' = '\"', 'escapeChar' = '\\000')\n");
        } else {
            sql.append("ROW FORMAT DELIMITED FIELDS TERMINATED BY " + delimiter + "\n");
        }
        sql.append("STORED AS TEXTFILE\nLOCATION ")
                .append(literal("file://" + (partition == null ? path.getParent() : path)));
        sql.append(csv ? "\nTBLPROPERTIES ('skip.header.line.count' = '1');\n" : ";\n");
        if (partition == null) {
            warnOfFolder();
        } else {
            sql.append("-- Run this again after each change, so that Hive learns of new partitions:\nMSCK REPAIR TABLE "
                    + identifier(name) + ";\n");
        }
        if (!name.matches("\\w+")) {
            Log.warn("Hive's metastore takes only ASCII letters, digits and _ in a table's name. Rename " + name
                    + " in the statement.");
        }
        warnOfNames(layout);
        if (csv) {
            warnOfCsv();
        } else if (!settings.input().types().isEmpty()) {
            warnOfSpellings(layout);
        }
        return sql.toString();
    }

    /** Hive's CSV reader has nothing but strings. */
    private @Nullable ValueType typeOf(String column) {
        return settings.table().format() == Format.HIVE
                ? settings.input().types().get(Names.trimmed(column))
                : null;
    }

    private void warnOfSpellings(Layout layout) throws IOException {
        Spelling spelling = settings.spelling();
        Map<String, String> places = new LinkedHashMap<>();
        table.scan(row -> {
            Map<String, String> found = new LinkedHashMap<>();
            for (int record = 0; record < row.chunk().count(); record++) {
                row.moveTo(record);
                for (int column : layout.business()) {
                    ValueType type = typeOf(layout.columns().get(column));
                    if (type != null && !spelling.isCanonical(type, row.value(column))) {
                        found.putIfAbsent(layout.columns().get(column), table.places.of(row.place(record)));
                    }
                }
            }
            return () -> found.forEach(places::putIfAbsent);
        });
        places.forEach((column, place) -> Log.warn(place + ": " + column
                + " is not in the one spelling that zipper writes for its type, so Hive may read it as NULL."));
    }

    private static String identifier(String name) {
        return "`" + Wording.escaped(name).replace("`", "``") + "`";
    }

    /** Hive's shell cuts statements at a semicolon and fills in {@code ${name}}, even inside quotes. */
    private static String literal(String text) {
        StringBuilder literal = new StringBuilder("'");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c == ';' || c == '$') {
                literal.append(String.format(Locale.ROOT, "\\%03o", (int) c));
            } else {
                literal.append(c == '\'' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return literal.append('\'').toString();
    }

    private void warnOfFolder() throws IOException {
        if (Partitions.isHidden(String.valueOf(path.getFileName()))) {
            Log.warn("Hive skips files whose names start with . or _, and so would see no rows. Rename the table.");
        }
        try (Stream<Path> files = Files.list(path.resolveSibling(""))) {
            List<String> others = files.filter(
                            file -> !file.equals(path) && !Partitions.isHidden(String.valueOf(file.getFileName())))
                    .map(file -> String.valueOf(file.getFileName()))
                    .sorted()
                    .toList();
            if (!others.isEmpty()) {
                Log.warn("Hive reads every file in the folder as rows, including " + Wording.list(others)
                        + ". Give the table a folder of its own.");
            }
        }
    }

    private static void warnOfNames(Layout layout) {
        List<String> refused = layout.columns().stream()
                .filter(name -> name.matches("(?s).*([.,:;\\p{Cntrl}]|\\$\\{).*"))
                .toList();
        if (!refused.isEmpty()) {
            Log.warn("Hive cannot take these column names: " + Wording.list(refused)
                    + ". It reads by position, so rename them in the statement.");
        }
    }

    private void warnOfCsv() throws IOException {
        Log.warn("Hive's CSV reader has no NULL and gives "
                + (settings.table().nullMarker().isEmpty() ? "empty strings" : "table-null as text")
                + ", and Spark SQL may read the header as a row. table-format = \"hive\" avoids both.");
        Log.warn(
                "a metastore on PostgreSQL cannot store the escape character NUL, and any other escape character makes Hive drop backslashes. With such a metastore, use table-format = \"hive\".");
        Map<String, Long> firstLines = new LinkedHashMap<>();
        if (table.head().nextLine() > 2) {
            firstLines.put("Hive skips one line, but the header takes more", 1L);
        }
        table.scan(row -> {
            Map<String, Long> found = new LinkedHashMap<>();
            Chunk chunk = row.chunk();
            Fields fields = row.fields();
            int expected = 0;
            for (int record = 0; record < chunk.count(); record++) {
                row.moveTo(record);
                if (chunk.start(record) != expected) {
                    found.putIfAbsent("Hive reads an empty line as a row", row.place(record) - 1);
                }
                expected = chunk.afterLineEnding(record);
                for (int i = 0; i < fields.count(); i++) {
                    if (fields.isQuoted(i) && (fields.contains(i, '\n') || fields.contains(i, '\r'))) {
                        found.putIfAbsent(
                                "Hive cannot read a value with a line break, and cuts the row there",
                                row.place(record));
                    } else if (!fields.isQuoted(i) && fields.contains(i, '"')) {
                        found.putIfAbsent("Hive misreads a quote in an unquoted value", row.place(record));
                    }
                }
            }
            return () -> found.forEach(firstLines::putIfAbsent);
        });
        firstLines.forEach((cause, line) -> Log.warn(table.places.of(line) + ": " + cause + "."));
    }
}
