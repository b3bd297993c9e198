package zipper.input.duckdb;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import zipper.diagnostics.Failure;

/** Holds a Parquet file's pages to their checksums, which DuckDB ignores. */
final class ParquetChecksums {
    private ParquetChecksums() {}

    static void verify(ParquetFooter footer) throws IOException {
        try (FileChannel file = FileChannel.open(footer.path)) {
            for (ParquetFooter.Leaf leaf : footer.leaves) {
                for (RowGroup group : footer.isEncrypted(leaf) ? List.<RowGroup>of() : footer.groups) {
                    ColumnMetaData chunk = leaf.chunkIn(group);
                    file.position(Math.max(0, ParquetFooter.start(chunk)));
                    verify(footer.name, chunk, new BufferedInputStream(Channels.newInputStream(file)));
                }
            }
        }
    }

    /** Stops at a page of data that has no checksum, since a writer gives one to all of them or to none. */
    private static void verify(String name, ColumnMetaData chunk, InputStream in) throws IOException {
        String column = String.join(".", chunk.getPath_in_schema());
        for (long left = chunk.getNum_values(); left > 0; ) {
            PageHeader page;
            try {
                page = Util.readPageHeader(in);
            } catch (IOException | RuntimeException garbled) {
                throw ParquetFooter.damaged(name, "a page of the column " + column + " has a garbled header");
            }
            int values = page.isSetData_page_header()
                    ? page.getData_page_header().getNum_values()
                    : page.isSetData_page_header_v2()
                            ? page.getData_page_header_v2().getNum_values()
                            : 0;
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
}
