package zipper.output;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.engine.Answer;
import zipper.history.Row;
import zipper.schema.Names;
import zipper.schema.Spelling;
import zipper.schema.ValueType;
import zipper.settings.Settings;
import zipper.sql.DuckDb;
import zipper.sql.TextTable;
import zipper.text.Bytes;

/** An answer as a Parquet file. A column that has no type is text. */
public final class ParquetOutput implements Answer {
    private static final int LONGEST_TIMESTAMP = "2015-08-21 14:00:05.123456".length();

    /** DuckDB holds a whole row group in memory, so a wide one gets fewer rows than it would give it. */
    private static final int GROUP_VALUES = 8_000_000;

    private static final int GROUP_ROWS = 122_880;

    private final OutputStream out;
    private final Map<String, ValueType> types;
    private final Spelling spelling;
    private final DuckDb duck;
    private final TextTable table;
    private final Bytes line = new Bytes();
    private List<String> names = List.of();
    private List<@Nullable ValueType> columnTypes = List.of();

    public ParquetOutput(OutputStream out, Settings settings, Map<String, ValueType> types, IOSupplier<Path> folders)
            throws IOException {
        this.out = out;
        this.types = types;
        this.spelling = settings.spelling();
        this.duck = new DuckDb(folders);
        this.table = new TextTable(duck);
    }

    @Override
    public void header(List<String> columns) {
        names = columns;
        columnTypes = columns.stream()
                .<@Nullable ValueType>map(name -> types.get(Names.trimmed(name)))
                .toList();
    }

    @Override
    public void row(Row row) {
        @Nullable String[] values = row.toArray();
        for (int i = 0; i < values.length; i++) {
            ValueType type = columnTypes.get(i);
            try {
                values[i] = type == null ? values[i] : typed(type, values[i]);
            } catch (Failure unfit) {
                throw Failure.refused(
                        names.get(i) + " cannot be written as Parquet: " + unfit.problem(),
                        "Pass --types '' to write every column as text, or correct that load.");
            }
        }
        TextTable.print(new Row(values), line);
        Uncheck.run(() -> table.add(line));
    }

    private @Nullable String typed(ValueType type, @Nullable String stored) {
        String value = spelling.stored(type, stored);
        if (value != null && type.kind() == ValueType.Kind.TIMESTAMP && value.length() > LONGEST_TIMESTAMP) {
            throw Failure.refused(Wording.quoted(value) + " is finer than a microsecond.", "");
        }
        return value;
    }

    @Override
    public void close() throws IOException {
        try (duck;
                table) {
            if (!names.isEmpty()) {
                Path file = duck.folder.resolve("answer.parquet");
                duck.fit(names.size());
                duck.run("COPY ("
                        + table.select(
                                names,
                                column -> Optional.ofNullable(columnTypes.get(column))
                                        .map(ValueType::sql)
                                        .orElse("VARCHAR"))
                        + ") TO " + DuckDb.literal(file) + " (FORMAT parquet, ROW_GROUP_SIZE "
                        + Math.min(GROUP_ROWS, GROUP_VALUES / names.size()) + ")");
                Files.copy(file, out);
            }
        } catch (SQLException failure) {
            throw new IOException(DuckDb.cause(failure), failure);
        }
    }
}
