package zipper.input.feed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import zipper.diagnostics.Failure;

/** Names the files that people hand over in place of text, so that the refusal can say what to do. */
final class BinaryFormats {
    /** How many bytes tell them all. */
    static final int HEAD = 265;

    private static final String EXPORT = "Export it as CSV, or read it as a catalog table with engine = \"spark\".";
    private static final String SAVE_AS = "Save the sheet as CSV UTF-8.";
    private static final String UNPACK = "Unpack it first, or have it packed with gzip.";

    /**
     * @param start matches the file's first bytes, read as Latin-1
     * @param suffix tells it whatever its bytes are
     * @param unpackedAs the suffix under which zipper unpacks it, if there is one
     */
    private record Known(String start, String suffix, String unpackedAs, String name, String remedy) {
        Known(String start, String suffix, String name, String remedy) {
            this(start, suffix, "", name, remedy);
        }

        static Known packed(String start, String unpackedAs, String name) {
            return new Known(start, "", unpackedAs, name, "End its name in " + unpackedAs + ", or unpack it first.");
        }

        static Known foreign(String start, String name) {
            return new Known(start, "", name, UNPACK);
        }

        boolean starts(String head) {
            return Pattern.compile(start, Pattern.DOTALL).matcher(head).lookingAt();
        }
    }

    private static final List<Known> KNOWN = List.of(
            new Known(
                    "PK\\x03\\x04",
                    ".xlsx",
                    ".zip",
                    "an Excel workbook (.xlsx) or another zip archive",
                    SAVE_AS + " Only an archive named .zip is unpacked."),
            new Known("\\xD0\\xCF\\x11\\xE0", ".xls", "an Excel workbook (.xls)", SAVE_AS),
            new Known(
                    "PAR1[\\x00\\x15]",
                    ".parquet",
                    "a Parquet file",
                    "Set input-format = \"parquet\", and pass it unpacked."),
            new Known(
                    ".{8}DUCK[\\x00-\\x7F]\\x00",
                    ".duckdb",
                    "a DuckDB database",
                    "Write input as its URL, as in jdbc:duckdb:shop.duckdb, and set input-query."),
            new Known("ORC.{0,2}[\\x00\\x08]", ".orc", "an ORC file", EXPORT),
            new Known(
                    ".{257}ustar(\\x0000|  \\x00)",
                    "",
                    "a tar archive",
                    "Unpack it, and name its folder as the input."),
            Known.packed("\\x1F\\x8B", ".gz", "a gzip file"),
            Known.packed("BZh[1-9]1AY&SY", ".bz2", "a bzip2 file"),
            Known.packed("\\xFD7zXZ\\x00", ".xz", "an xz file"),
            Known.packed("\\x28\\xB5\\x2F\\xFD", ".zst", "a Zstandard file"),
            Known.packed("\\x04\\x22\\x4D\\x18", ".lz4", "an LZ4 file"),
            Known.packed("PK(00|\\x07\\x08)PK\\x03\\x04", ".zip", "a zip archive"),
            Known.foreign("\\xFF\\x06\\x00\\x00sNaPpY|\\x82SNAPPY\\x00", "a Snappy file that Hadoop did not write"),
            Known.foreign("\\x02\\x21\\x4C\\x18", "an LZ4 file in the legacy format"),
            Known.foreign("LZ4Block[\\x10-\\x2F].{3}\\x00", "an LZ4 file in the block format of lz4-java"),
            Known.foreign("\\x89LZO\\x00", "an LZO file"),
            Known.foreign("7z\\xBC\\xAF\\x27\\x1C", "a 7-Zip archive"),
            Known.foreign("Rar!\\x1A\\x07", "a RAR archive"),
            Known.foreign("\\x1F\\x9D", "a file of Unix compress (.Z)"),
            Known.foreign("LZIP\\x01.\\x00", "an lzip file"),
            Known.foreign("\\x5D\\x00\\x00.{2}(\\xFF{8}|.{5}\\x00{3})\\x00", "an LZMA file"));

    /** By suffix, the formats that their first bytes need not tell. */
    private static final Map<String, String> UNMARKED = Map.of(
            "br", "a Brotli file",
            "lzma", "an LZMA file",
            "lzo|lzo_deflate", "an LZO file",
            "zz|zlib", "a zlib file",
            "z\\d\\d+|zip\\.\\d{3}", "a piece of a split zip archive");

    private BinaryFormats() {}

    /** Throws if what should be text is something else. */
    static void refuse(String name, byte[] head) {
        String start = new String(head, ISO_8859_1);
        String lower = name.toLowerCase(Locale.ROOT);
        // Text may be named clients.br too, but it has no such control characters.
        if (start.chars().anyMatch(c -> c > 2 && c < ' ' && !Character.isWhitespace(c))) {
            UNMARKED.forEach((suffix, format) -> {
                if (lower.matches("(?s).*\\.(" + suffix + ")")) {
                    throw Failure.refused(name + " is " + format + ", not text.", UNPACK);
                }
            });
        }
        for (Known format : KNOWN) {
            if (format.starts(start) || (!format.suffix().isEmpty() && lower.endsWith(format.suffix()))) {
                throw Failure.refused(name + " is " + format.name() + ", not text.", format.remedy());
            }
        }
    }

    /** Throws if a file that is about to be unpacked is in another format, which would pass for damage. */
    static void refuseMisnamed(String name, byte[] head) {
        String start = new String(head, ISO_8859_1);
        String suffix = "." + name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        KNOWN.stream()
                .filter(format -> format.starts(start))
                .findFirst()
                .filter(format -> !format.unpackedAs().equals(suffix))
                .ifPresent(format -> {
                    throw Failure.refused(
                            name + " is " + format.name() + ", which zipper cannot read as " + suffix + ".",
                            format.remedy());
                });
    }
}
