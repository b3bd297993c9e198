package zipper.output;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import zipper.engine.Answer;
import zipper.history.Row;
import zipper.schema.Names;
import zipper.schema.Schema;
import zipper.settings.Settings;
import zipper.sql.DuckDb;
import zipper.sql.TextTable;
import zipper.text.Bytes;

/** An answer as a Parquet file, with the types of its columns. */
public final class ParquetOutput implements Answer {
    /** DuckDB holds a whole row group in memory, so a wide one gets fewer rows than it would give it. */
    private static final int GROUP_VALUES = 8_000_000;

    private static final int GROUP_ROWS = 122_880;

    private final OutputStream out;
    private final Function<String, ParquetColumn> columnsByName;
    private final DuckDb duck;
    private final TextTable table;
    private final Bytes line = new Bytes();
    private List<String> names = List.of();
    private List<ParquetColumn> columns = List.of();

    /** {@code known} has the types that zipper or a source gives. {@code ofTable} if the answer has the table's own columns. */
    public ParquetOutput(OutputStream out, Settings settings, Schema known, boolean ofTable, IOSupplier<Path> folders)
            throws IOException {
        Names positions = new Names(known.names());
        this.columnsByName = name -> new ParquetColumn(
                name,
                positions.has(name) ? known.get(positions.positionOf(name)).type() : null,
                ofTable,
                settings);
        this.out = out;
        this.duck = new DuckDb(folders);
        this.table = new TextTable(duck);
    }

    @Override
    public void header(List<String> header) {
        names = header;
        columns = header.stream().map(columnsByName).toList();
    }

    /** A column that may turn out to be text has a second field, with the stored value where that is spelled otherwise. */
    @Override
    public void row(Row row) {
        List<@Nullable String> fields = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            String typed = columns.get(i).typed(row.get(i));
            fields.add(typed);
            if (columns.get(i).mayBeText) {
                fields.add(Objects.equals(typed, row.get(i)) ? null : row.get(i));
            }
        }
        TextTable.print(new Row(fields.toArray(new String[0])), line);
        Uncheck.run(() -> table.add(line));
    }

    private String select() throws IOException, SQLException {
        List<String> fields = new ArrayList<>();
        StringJoiner values = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            String typed = "f" + i;
            String stored = columns.get(i).mayBeText ? "s" + i : typed;
            fields.addAll(columns.get(i).mayBeText ? List.of(typed, stored) : List.of(typed));
            String type = columns.get(i).sqlType();
            values.add((type == null ? "coalesce(" + stored + ", " + typed + ")" : typed + "::" + type) + " AS "
                    + DuckDb.identifier(names.get(i)));
        }
        duck.fit(fields.size());
        return "SELECT " + values + " FROM (" + table.select(fields) + ")";
    }

    @Override
    public void close() throws IOException {
        try (duck;
                table) {
            if (!names.isEmpty()) {
                Path file = duck.folder.resolve("answer.parquet");
                duck.run("COPY (" + select() + ") TO " + DuckDb.literal(file) + " (FORMAT parquet, ROW_GROUP_SIZE "
                        + Math.min(GROUP_ROWS, GROUP_VALUES / names.size()) + ")");
                Files.copy(file, out);
            }
        } catch (SQLException failure) {
            throw new IOException(DuckDb.cause(failure), failure);
        }
    }
}
