package zipper.input.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import zipper.sql.DuckDb;

/**
 * Shows the times that DuckDB cuts to the microsecond as the file has them. Their pages are copied as they are under a
 * footer that calls them plain numbers, which DuckDB reads whole. The copy has the file's rows in the file's order.
 */
final class ParquetTimes {
    private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
    private static final int INT96_BYTES = 12;
    private static final int JULIAN_DAY_OF_9999_12_31 = 5_373_484;
    private static final String STRUCT = "STRUCT(x ";

    final List<Time> times = new ArrayList<>();
    private final Path copy;

    /** A field of times, with its name and type in the copy. The conditions are SQL over the copy as {@code raw}. */
    record Time(ParquetFooter.Leaf leaf, DuckDb.Column raw) {
        /** What DuckDB drops of a time that is not nested. It is negative where DuckDB rounded up. */
        String nanoseconds() {
            return nanoseconds("raw." + raw.name());
        }

        String hasNanoseconds() {
            return any("raw." + raw.name(), raw.type(), value -> nanoseconds(value) + " <> 0");
        }

        /** Spark's own sum overflows for the latest years, and then it writes a negative day. */
        String isPast9999() {
            return !isInt96(leaf)
                    ? "false"
                    : any(
                            "raw." + raw.name(),
                            raw.type(),
                            value -> "hour(%1$s) * 3600000 + minute(%1$s) * 60000 + millisecond(%1$s)".formatted(value)
                                    + " NOT BETWEEN 0 AND " + JULIAN_DAY_OF_9999_12_31);
        }

        /** The greatest number stands for infinity, in DuckDB as in pandas. */
        private String nanoseconds(String value) {
            return (isInt96(leaf)
                            ? "((day(%1$s) * 4294967296 + ((year(%1$s) * 12 + month(%1$s)) & 4294967295)) %% 1000)"
                            : "if(%1$s IN (9223372036854775807, -9223372036854775807), 0, %1$s %% 1000)")
                    .formatted(value);
        }

        /** Each group of the copy has one field, so its type is a chain of lists and structs. */
        private static String any(String value, String type, UnaryOperator<String> condition) {
            if (type.endsWith("[]")) {
                String element = "e" + type.length();
                return "list_bool_or(list_transform(" + value + ", lambda " + element + ": "
                        + any(element, type.substring(0, type.length() - 2), condition) + "))";
            }
            return type.startsWith(STRUCT)
                    ? any("(" + value + ").x", type.substring(STRUCT.length(), type.length() - 1), condition)
                    : condition.apply(value);
        }
    }

    /** Writes {@code copy} only if the file has such times. */
    ParquetTimes(DuckDb duck, ParquetFooter footer, Path copy) throws IOException, SQLException {
        this.copy = copy;
        List<ParquetFooter.Leaf> leaves = footer.leaves.stream()
                .filter(leaf -> isCut(leaf) && !footer.isEncrypted(leaf))
                .toList();
        if (!leaves.isEmpty() && !footer.groups.isEmpty()) {
            write(footer, leaves);
            for (DuckDb.Column raw : duck.describe(DuckDb.parquet(List.of(copy)))) {
                times.add(new Time(leaves.get(times.size()), raw));
            }
        }
    }

    /** What follows FROM. */
    String raw() {
        return "(" + DuckDb.parquet(List.of(copy)) + ") raw";
    }

    private static boolean isInt96(ParquetFooter.Leaf leaf) {
        return leaf.field().getType() == Type.INT96;
    }

    private static boolean isCut(ParquetFooter.Leaf leaf) {
        LogicalType type = requireNonNullElse(leaf.field().getLogicalType(), new LogicalType());
        return isInt96(leaf)
                || (type.isSetTIMESTAMP()
                        && type.getTIMESTAMP().isIsAdjustedToUTC()
                        && requireNonNull(type.getTIMESTAMP().getUnit()).isSetNANOS())
                || (type.isSetTIME()
                        && type.getTIME().isIsAdjustedToUTC()
                        && requireNonNull(type.getTIME().getUnit()).isSetNANOS());
    }

    private void write(ParquetFooter footer, List<ParquetFooter.Leaf> leaves) throws IOException {
        try (FileChannel from = FileChannel.open(footer.path);
                FileChannel to = FileChannel.open(copy, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            OutputStream out = Channels.newOutputStream(to);
            out.write(MAGIC);
            List<RowGroup> groups = new ArrayList<>();
            for (RowGroup group : footer.groups) {
                List<ColumnChunk> chunks = new ArrayList<>();
                for (ParquetFooter.Leaf leaf : leaves) {
                    chunks.add(copy(leaf, leaf.chunkIn(group), from, to));
                }
                groups.add(new RowGroup(chunks, group.getTotal_byte_size(), group.getNum_rows()));
            }
            long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
            ByteArrayOutputStream end = new ByteArrayOutputStream();
            Util.writeFileMetaData(new FileMetaData(1, schema(leaves), rows, groups), end);
            new DataOutputStream(end).writeInt(Integer.reverseBytes(end.size()));
            end.write(MAGIC);
            end.writeTo(out);
        }
    }

    private static ColumnChunk copy(ParquetFooter.Leaf leaf, ColumnMetaData chunk, FileChannel from, FileChannel to)
            throws IOException {
        long start = to.position();
        long size = 0;
        for (long moved = 1; moved > 0 && size < chunk.getTotal_compressed_size(); size += moved) {
            moved = from.transferTo(ParquetFooter.start(chunk) + size, chunk.getTotal_compressed_size() - size, to);
        }
        return new ColumnChunk(start)
                .setMeta_data(new ColumnMetaData(
                        isInt96(leaf) ? Type.FIXED_LEN_BYTE_ARRAY : Type.INT64,
                        requireNonNull(chunk.getEncodings()).stream()
                                .filter(Objects::nonNull)
                                .toList(),
                        chunk.getPath_in_schema(),
                        chunk.getCodec(),
                        chunk.getNum_values(),
                        chunk.getTotal_uncompressed_size(),
                        size,
                        start));
    }

    /** A column for each leaf. It keeps its groups, since the pages count their levels by them. */
    private static List<SchemaElement> schema(List<ParquetFooter.Leaf> leaves) {
        List<SchemaElement> schema = new ArrayList<>();
        schema.add(new SchemaElement("times").setNum_children(leaves.size()));
        for (ParquetFooter.Leaf leaf : leaves) {
            for (int depth = 0; depth < leaf.fields().size(); depth++) {
                SchemaElement field = new SchemaElement(depth == 0 ? "t" + leaf.number() : "x")
                        .setRepetition_type(leaf.fields().get(depth).getRepetition_type());
                if (depth < leaf.fields().size() - 1) {
                    field.setNum_children(1);
                } else if (isInt96(leaf)) {
                    // An interval is three numbers too. The months and days get the nanoseconds, and the milliseconds
                    // the day.
                    field.setType(Type.FIXED_LEN_BYTE_ARRAY)
                            .setType_length(INT96_BYTES)
                            .setConverted_type(ConvertedType.INTERVAL);
                } else {
                    field.setType(Type.INT64);
                }
                schema.add(field);
            }
        }
        return schema;
    }
}
