package zipper.output;

import java.io.OutputStream;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.lang3.StringUtils;
import zipper.diagnostics.Failure;

/**
 * What the name of an {@code --output} file promises.
 *
 * @param kind its last extension before any {@code .gz}, in lower case; empty if it has none
 */
public record OutputName(String kind, boolean isGzip) {
    private static final String UNWRITTEN =
            "xls[xmb]?|ods|numbers|orc|avro|arrow|feather|ipc|parq|pq|duckdb|ddb|db|sqlite3?|dbf|mdb|accdb|pdf|docx?|html?|xml|ya?ml"
                    + "|zip|7z|rar|tar|tgz|gz|gzip|bz2|xz|zst|zstd|lz4|lzo|snappy|deflate|br";

    /** Throws if it promises a format that zipper does not write. */
    public static OutputName of(String file) {
        String name = FilenameUtils.getName(file).toLowerCase(Locale.ROOT);
        boolean isGzip = name.endsWith(".gz");
        String kind = StringUtils.substringAfterLast(isGzip ? FilenameUtils.removeExtension(name) : name, '.');
        if (kind.matches(UNWRITTEN)) {
            throw Failure.usage(
                    "--output names a ." + kind + " file, and zipper does not write that format.",
                    "End the name in .csv, .tsv, .parquet, .jsonl or .json, and add .gz for gzip. For a spreadsheet, use .csv with --excel.");
        }
        return new OutputName(kind, isGzip);
    }

    /** Whether it promises Parquet or JSON, and not plain text. */
    public boolean isStructured() {
        return kind.matches("parquet|jsonl?|ndjson");
    }

    /** The content, packed as the name says. */
    public IOConsumer<OutputStream> packing(IOConsumer<OutputStream> content) {
        return !isGzip
                ? content
                : file -> {
                    try (OutputStream out = new GZIPOutputStream(file, 32 << 10)) {
                        content.accept(out);
                    }
                };
    }
}
