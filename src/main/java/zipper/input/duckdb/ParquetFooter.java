package zipper.input.duckdb;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import zipper.diagnostics.Failure;

/** What a Parquet file says of itself, for the checks that DuckDB leaves out. */
final class ParquetFooter {
    /** The footer's length, and the magic bytes. */
    private static final int TAIL = 8;

    final String name;
    final Path path;
    final List<Leaf> leaves = new ArrayList<>();

    /** Those that have rows. Writers leave the offsets of the others unset. */
    final List<RowGroup> groups;

    /**
     * A field that holds values.
     *
     * @param number its place in each row group
     * @param column the place of the column that it is, or is nested in
     * @param fields from that column down to itself
     */
    record Leaf(int number, int column, List<SchemaElement> fields) {
        SchemaElement field() {
            return fields.get(fields.size() - 1);
        }

        ColumnMetaData chunkIn(RowGroup group) {
            return group.getColumns().get(number).getMeta_data();
        }
    }

    /** For a file that DuckDB has opened, so that it ends in a footer. */
    ParquetFooter(String name, Path path) throws IOException {
        this.name = name;
        this.path = path;
        FileMetaData footer = read();
        this.groups = footer.getRow_groups().stream()
                .filter(group -> group.getNum_rows() > 0)
                .toList();
        Iterator<SchemaElement> schema = footer.getSchema().iterator();
        int columns = schema.next().getNum_children();
        for (int column = 0; column < columns; column++) {
            addLeaves(schema, column, List.of());
        }
        if (groups.stream()
                .anyMatch(group -> group.getColumnsSize() != leaves.size()
                        || group.getColumns().stream().anyMatch(chunk -> !chunk.isSetMeta_data()))) {
            throw damaged(name, "a row group does not have the columns of the schema");
        }
    }

    /** A footer that is not encrypted itself lets the other columns be read. */
    boolean isEncrypted(Leaf leaf) {
        return groups.stream()
                .anyMatch(group -> group.getColumns().get(leaf.number()).isSetCrypto_metadata());
    }

    private FileMetaData read() throws IOException {
        byte[] bytes;
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            file.seek(file.length() - TAIL);
            bytes = new byte[Integer.reverseBytes(file.readInt())];
            file.seek(file.length() - TAIL - bytes.length);
            file.readFully(bytes);
        }
        try {
            return Util.readFileMetaData(new ByteArrayInputStream(bytes));
        } catch (IOException garbled) {
            throw damaged(name, "its footer is garbled");
        }
    }

    private void addLeaves(Iterator<SchemaElement> schema, int column, List<SchemaElement> parents) {
        SchemaElement field = schema.next();
        List<SchemaElement> fields = new ArrayList<>(parents);
        fields.add(field);
        if (field.getNum_children() == 0) {
            leaves.add(new Leaf(leaves.size(), column, fields));
        }
        for (int i = 0; i < field.getNum_children(); i++) {
            addLeaves(schema, column, fields);
        }
    }

    /** Where its first page lies. Some writers give a dictionary that is not there the offset 0. */
    static long start(ColumnMetaData chunk) {
        return chunk.getDictionary_page_offset() > 0 ? chunk.getDictionary_page_offset() : chunk.getData_page_offset();
    }

    static Failure damaged(String name, String cause) {
        return Failure.refused(
                name + " cannot be read as Parquet: it is cut short, damaged, or something else (" + cause + ").",
                "Fetch it again, or check input-format.");
    }
}
