package zipper.input.duckdb;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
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
            return requireNonNull(chunks(group).get(number).getMeta_data());
        }
    }

    /** For a file that DuckDB has opened, so that it ends in a footer. */
    ParquetFooter(String name, Path path) throws IOException {
        this.name = name;
        this.path = path;
        FileMetaData footer = read();
        this.groups = requireNonNull(footer.getRow_groups()).stream()
                .filter(group -> group.getNum_rows() > 0)
                .toList();
        Iterator<SchemaElement> schema = requireNonNull(footer.getSchema()).iterator();
        int columns = schema.next().getNum_children();
        for (int column = 0; column < columns; column++) {
            addLeaves(schema, column, List.of());
        }
        if (groups.stream()
                .anyMatch(group -> group.getColumnsSize() != leaves.size()
                        || chunks(group).stream().anyMatch(chunk -> !chunk.isSetMeta_data()))) {
            throw damaged(name, "a row group does not have the columns of the schema");
        }
    }

    private static List<ColumnChunk> chunks(RowGroup group) {
        return requireNonNull(group.getColumns());
    }

    /** A footer that is not encrypted itself lets the other columns be read. */
    boolean isEncrypted(Leaf leaf) {
        return groups.stream()
                .anyMatch(group -> chunks(group).get(leaf.number()).isSetCrypto_metadata());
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

    /** Holds the file's pages to their checksums, which DuckDB ignores. */
    void verifyPages() throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            for (Leaf leaf : leaves) {
                for (RowGroup group : isEncrypted(leaf) ? List.<RowGroup>of() : groups) {
                    ColumnMetaData chunk = leaf.chunkIn(group);
                    file.position(Math.max(0, start(chunk)));
                    verify(chunk, new BufferedInputStream(Channels.newInputStream(file)));
                }
            }
        }
    }

    /** Stops at a page of data that has no checksum, since a writer gives one to all of them or to none. */
    private void verify(ColumnMetaData chunk, InputStream in) throws IOException {
        String column = String.join(".", chunk.getPath_in_schema());
        for (long left = chunk.getNum_values(); left > 0; ) {
            PageHeader page;
            try {
                page = Util.readPageHeader(in);
            } catch (IOException | RuntimeException garbled) {
                throw damaged(name, "a page of the column " + column + " has a garbled header");
            }
            DataPageHeader first = page.getData_page_header();
            DataPageHeaderV2 second = page.getData_page_header_v2();
            int values = first != null ? first.getNum_values() : second != null ? second.getNum_values() : 0;
            if (values > 0 && !page.isSetCrc()) {
                return;
            }
            CRC32 checksum = new CRC32();
            IOUtils.skip(new CheckedInputStream(in, checksum), Math.max(0, page.getCompressed_page_size()));
            if (page.isSetCrc() && page.getCrc() != (int) checksum.getValue()) {
                throw Failure.refused(
                        name + " is damaged: a page of the column " + column + " fails its checksum.",
                        "Fetch it again.");
            }
            left -= values;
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
