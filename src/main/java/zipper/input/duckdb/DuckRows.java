package zipper.input.duckdb;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.input.feed.Feed;
import zipper.schema.JsonText;
import zipper.schema.Numbers;
import zipper.settings.Settings;
import zipper.spill.Pipeline;
import zipper.sql.DuckDb;
import zipper.text.Bytes;
import zipper.text.Chunk;
import zipper.text.Dialect;
import zipper.text.Fields;
import zipper.text.RecordCutter;

/** Hands the result of a DuckDB query to a feed's sinks. DuckDB writes it as text for the byte scanner, which is ten times as quick as fetching it. */
final class DuckRows implements Pipeline.Worker<Chunk>, Feed.Item {
    static final String INSTANT = "TIMESTAMP WITH TIME ZONE";

    private final Feed.Sink sink;
    private final Fields fields;
    private final List<Conversion> conversions;
    private final List<Lost> lost;
    private final boolean[] decoded;
    private Chunk chunk = new Chunk();
    private int record;

    /** Values that throw if they are asked for: those of a column in some rows, or in all if {@code rows} is null. */
    record Lost(int column, @Nullable BitSet rows, Failure failure) {
        boolean has(long line) {
            return rows == null || rows.get(Math.toIntExact(line));
        }
    }

    /** How a type gets its one spelling: what DuckDB writes for a column {@code %s}, and what is left to do. */
    private record Conversion(String sql, @Nullable UnaryOperator<String> respelling) {
        static Conversion of(DuckDb.Column column) {
            String type = column.type();
            if (column.isNested()) {
                return new Conversion("to_json(%s)", null);
            }
            return switch (type) {
                case "DOUBLE" ->
                    new Conversion("%s", text -> Numbers.shortest(Double.parseDouble(Numbers.asJavas(text))));
                case "FLOAT" -> new Conversion("%s", text -> Numbers.shortest(Float.parseFloat(Numbers.asJavas(text))));
                case "JSON" -> new Conversion("%s", JsonText::compact);
                case "BLOB" -> new Conversion("lower(hex(%s))", null);
                // Infinity, and a time before the year 1 or after 9999, stay as they are written.
                case INSTANT ->
                    new Conversion(
                            "timezone('UTC', %s)",
                            text -> text.indexOf('-') == 4 && !text.contains("BC") ? text + "Z" : text);
                // Without room for a whole digit, DuckDB writes no zero before the point.
                default ->
                    new Conversion(
                            "%s",
                            type.matches("DECIMAL\\((\\d+),\\1\\)")
                                    ? text -> new BigDecimal(text).toPlainString()
                                    : null);
            };
        }
    }

    private DuckRows(List<Conversion> conversions, List<Lost> lost, Settings settings, Feed.Sink sink) {
        this.sink = sink;
        this.conversions = conversions;
        this.lost = lost;
        this.fields =
                new Fields(Dialect.COMMAS, conversions.size(), "", true).keepingQuotedEmpty(!settings.emptyIsNull());
        this.decoded = new boolean[conversions.size()];
        IntStream.range(0, decoded.length)
                .forEach(i -> decoded[i] = conversions.get(i).respelling() != null);
        lost.forEach(values -> decoded[values.column()] = true);
    }

    /** Whether the column's text has the session's zone in it, as that of an instant inside JSON does. */
    static boolean showsZone(DuckDb.Column column) {
        return column.isNested() && column.type().contains(INSTANT);
    }

    static void deliver(
            DuckDb duck,
            String name,
            String select,
            List<DuckDb.Column> columns,
            List<Lost> lost,
            Settings settings,
            Supplier<Feed.Sink> sinks)
            throws SQLException, IOException {
        List<Conversion> conversions = columns.stream().map(Conversion::of).toList();
        String values = IntStream.range(0, columns.size())
                .mapToObj(i -> conversions.get(i).sql().replace("%s", "c" + i))
                .collect(Collectors.joining(", "));
        duck.fit(columns.size());
        Path file = duck.folder.resolve("result.csv");
        // The last field keeps a row that has one NULL from being an empty line.
        duck.run("COPY (SELECT " + values + ", 0 FROM " + DuckDb.numbered(select, columns.size()) + ") TO "
                + DuckDb.literal(file) + " (FORMAT csv, HEADER false)");
        try (InputStream in = Files.newInputStream(file, StandardOpenOption.DELETE_ON_CLOSE)) {
            Pipeline.scan(
                    new RecordCutter(
                            in,
                            Dialect.COMMAS,
                            new RecordCutter.Options(name, RecordCutter.LONGEST_RECORD, null),
                            1,
                            Chunk.USUAL_SIZE),
                    () -> new DuckRows(conversions, lost, settings, sinks.get()));
        } catch (Failure failure) {
            // The scanner takes text that zipper had written for a table's.
            throw failure.kind() == Failure.Kind.UNSOUND ? new Failure(Failure.Kind.REFUSED, failure.lines()) : failure;
        }
    }

    @Override
    public IORunnable work(Chunk next) {
        chunk = next;
        for (record = 0; record < chunk.count(); record++) {
            fields.split(chunk, record);
            sink.take(this);
        }
        return sink::deliver;
    }

    @Override
    public long line() {
        return chunk.number(record);
    }

    @Override
    public @Nullable Failure flaw() {
        return null;
    }

    @Override
    public @Nullable String value(int column) {
        for (Lost values : lost) {
            if (values.column() == column && values.has(line())) {
                throw values.failure();
            }
        }
        String text = fields.value(column);
        UnaryOperator<String> respelling = conversions.get(column).respelling();
        return text == null || respelling == null ? text : respelling.apply(text);
    }

    @Override
    public void pack(int column, Bytes into) {
        if (column >= 0 && decoded[column]) {
            into.pack(value(column));
        } else {
            fields.pack(column, into);
        }
    }

    @Override
    public String text() {
        return chunk.text(record).replaceFirst(",0\\z", "");
    }
}
