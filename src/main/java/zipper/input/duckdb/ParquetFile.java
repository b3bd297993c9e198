package zipper.input.duckdb;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.input.duckdb.DuckRows.Lost;
import zipper.input.feed.DecodedItem;
import zipper.input.feed.Feed;
import zipper.settings.Settings;
import zipper.sql.DuckDb;

/** One Parquet file. A value that DuckDB would read wrongly is mended or refused, if the load reads it. */
final class ParquetFile {
    private static final int MOST_DIGITS = 38;
    private static final String LEAVE_OUT = ", or leave the column out with exclude or input-query.";

    final ParquetFooter footer;
    final List<DuckDb.Column> columns;

    private final DuckDb duck;
    private final ParquetTimes times;
    private final List<Loss> losses = new ArrayList<>();

    /**
     * Some rows of a column.
     *
     * @param condition the SQL that finds those rows
     * @param exact the SQL for the column's whole text, if there is one
     */
    private record Loss(
            int column,
            Failure failure,
            String condition,
            @Nullable String exact) {}

    /** {@code number} tells the file from the input's others. */
    ParquetFile(DuckDb duck, String name, Path path, int number) throws IOException, SQLException {
        this.duck = duck;
        this.columns = duck.describe(DuckDb.parquet(List.of(path)));
        this.footer = new ParquetFooter(name, path);
        footer.verifyPages();
        this.times = new ParquetTimes(duck, footer, duck.folder.resolve(number + ".times.parquet"));
        for (ParquetFooter.Leaf leaf : footer.leaves) {
            if (digits(leaf.field()) > MOST_DIGITS) {
                Failure wide = Failure.ambiguous(
                        "the column " + name(leaf) + " has decimals of " + digits(leaf.field())
                                + " digits, and zipper reads at most " + MOST_DIGITS + " from Parquet.",
                        "Have them written as text or with fewer digits" + LEAVE_OUT);
                losses.add(new Loss(leaf.column(), wide, "true", null));
            }
        }
        List<Loss> possible = times.times.stream().flatMap(this::possibleIn).toList();
        losses.addAll(duck.occurring(possible, Loss::condition, times.raw()));
    }

    private static int digits(SchemaElement field) {
        LogicalType type = field.getLogicalType();
        return type != null && type.isSetDECIMAL() ? type.getDECIMAL().getPrecision() : field.getPrecision();
    }

    private String name(ParquetFooter.Leaf leaf) {
        return columns.get(leaf.column()).name();
    }

    private Stream<Loss> possibleIn(ParquetTimes.Time time) {
        int column = time.leaf().column();
        String name = name(time.leaf());
        return Stream.of(
                new Loss(
                        column,
                        Failure.refused(name + " has a time past the year 9999.", "Correct the value" + LEAVE_OUT),
                        time.isPast9999(),
                        null),
                new Loss(
                        column,
                        Failure.refused(
                                name + " has a time with nanoseconds, which would be lost.",
                                "zipper keeps nanoseconds only if the timestamp is not nested and does not pass through input-query. Have it written in microseconds"
                                        + LEAVE_OUT),
                        time.hasNanoseconds(),
                        exact(columns.get(column), time.nanoseconds())));
    }

    /** Spelled as {@link DuckRows} spells the column's type. */
    private static @Nullable String exact(DuckDb.Column column, String nanoseconds) {
        boolean isInstant = column.type().equals(DuckRows.INSTANT);
        if (!isInstant && !column.type().equals("TIMESTAMP")) {
            return null;
        }
        String value = "file." + DuckDb.identifier(column.name());
        return """
                if(%2$s = 0, %1$s::VARCHAR,
                  strftime(%1$s - to_microseconds((%2$s < 0)::INT), '%%Y-%%m-%%d %%H:%%M:%%S.%%f')
                    || rtrim(lpad(((%2$s + 1000) %% 1000)::VARCHAR, 3, '0'), '0'))
                  || if(isfinite(%1$s), '%3$s', '')""".formatted(isInstant ? "timezone('UTC', " + value + ")" : value, nanoseconds, isInstant ? "Z" : "");
    }

    String select() {
        return DuckDb.parquet(List.of(footer.path));
    }

    private String besideRawTimes() {
        return " FROM (" + select() + ") file POSITIONAL JOIN " + times.raw();
    }

    /** Rows are numbered from 1. */
    private Lost find(Loss loss) throws SQLException {
        BitSet rows = !loss.failure().isOfOneRow()
                ? null
                : duck.numbers("SELECT line FROM (SELECT row_number() OVER () AS line, " + loss.condition()
                        + " AS lost FROM " + times.raw() + ") WHERE lost");
        return new Lost(loss.column(), rows, loss.failure());
    }

    /** Delivers every row. Asking for a value that is lost throws, so that a column which the load ignores does no harm. */
    void deliver(Settings settings, Supplier<Feed.Sink> sinks) throws SQLException, IOException {
        List<DuckDb.Column> read = new ArrayList<>(columns);
        StringJoiner mended =
                new StringJoiner(", ", "SELECT file.* REPLACE (", ")" + besideRawTimes()).setEmptyValue(select());
        List<Lost> lost = new ArrayList<>();
        for (Loss loss : losses) {
            String name = columns.get(loss.column()).name();
            if (loss.exact() != null) {
                mended.add(loss.exact() + " AS " + DuckDb.identifier(name));
                read.set(loss.column(), new DuckDb.Column(name, "VARCHAR"));
            } else {
                lost.add(find(loss));
            }
        }
        DuckRows.deliver(duck, footer.name, mended.toString(), read, lost, settings, sinks);
    }

    private List<Loss> lossesIn(Set<String> used) {
        List<Loss> found = losses.stream()
                .filter(loss -> used.contains(columns.get(loss.column()).name()))
                .toList();
        for (Loss loss : found) {
            if (!loss.failure().isOfOneRow()) {
                throw loss.failure().at(footer.name);
            }
        }
        return found;
    }

    /** For a query that uses these columns: the rows that lose nothing in them. Null if that is all rows. */
    @Nullable
    String selectWhole(Set<String> used) {
        List<Loss> found = lossesIn(used);
        return found.isEmpty()
                ? null
                : found.stream()
                        .map(loss -> "(" + loss.condition() + ") IS NOT TRUE")
                        .collect(Collectors.joining(" AND ", "SELECT file.*" + besideRawTimes() + " WHERE ", ""));
    }

    /** The rows that {@link #selectWhole} leaves out, each once. */
    Stream<DecodedItem> badRows(Set<String> used) throws SQLException {
        List<Lost> lost = new ArrayList<>();
        BitSet all = new BitSet();
        for (Loss loss : lossesIn(used)) {
            Lost values = find(loss);
            lost.add(values);
            all.or(requireNonNull(values.rows()));
        }
        return all.stream().mapToObj(line -> {
            Lost first = lost.stream().filter(one -> one.has(line)).findFirst().orElseThrow();
            return new DecodedItem(line, first.failure(), new String[0], "");
        });
    }
}
