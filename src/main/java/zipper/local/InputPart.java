package zipper.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.settings.Format;
import zipper.settings.InputSettings;
import zipper.text.Dialect;
import zipper.text.Heading;
import zipper.text.Utf8;

/**
 * One file of an input, unpacked, as UTF-8, and positioned after its header.
 *
 * @param names as the file or the settings spell them; none if the file holds nothing
 * @param place the file and, if it has a header, that line
 * @param widest how many fields a row may have, counting unnamed empty ones at its end
 * @param narrowest how few
 */
record InputPart(
        String name,
        String place,
        Dialect dialect,
        List<String> names,
        int narrowest,
        int widest,
        InputStream rows,
        int firstLine) {
    private static final String USUAL_DELIMITERS = ",;\t|";

    static String nameOf(Path file) {
        return file.equals(InputFiles.STDIN) ? "stdin" : file.toString();
    }

    static InputStream open(Path file, Host host) throws IOException {
        // Unbuffered, the stream asks for its position, which a named pipe has not.
        return file.equals(InputFiles.STDIN)
                ? host.stdin()
                : host.progress()
                        .watch(
                                file.toString(),
                                Files.size(file),
                                new BufferedInputStream(new FileInputStream(file.toFile())));
    }

    /** {@code expected} are the table's columns that the input is to fill; none if there is no table yet. */
    static InputPart read(String name, InputStream raw, InputSettings settings, InputRules rules, List<String> expected)
            throws IOException {
        InputStream bytes = unpacked(name.toLowerCase(Locale.ROOT), raw);
        byte[] magic = bytes.readNBytes(16);
        BinaryFormats.refuse(name, magic);
        InputStream text = Utf8.transcode(resume(magic, 0, bytes), Charset.forName(settings.encoding()));
        byte[] head = text.readNBytes(Heading.SEARCHED_BYTES);
        String delimiters = Objects.toString(settings.delimiter(), USUAL_DELIMITERS);
        List<String> headerless = rules.headerless(expected, () -> fieldsInFirstRow(head, delimiters.charAt(0)));
        if (!headerless.isEmpty()) {
            Dialect dialect = new Dialect(settings.format(), delimiterFor(head, delimiters, headerless.size()));
            return new InputPart(
                    name,
                    name,
                    dialect,
                    headerless,
                    headerless.size(),
                    headerless.size(),
                    resume(head, Utf8.markLength(head), text),
                    1);
        }
        // A title can name the key too, so a line with all the columns is looked for first.
        Heading heading = Heading.find(head, delimiters, names -> rules.shows(names, expected));
        if (heading != null && !rules.shows(heading.names(), expected)) {
            heading = Heading.find(head, delimiters, names -> rules.shows(names, List.of()));
        }
        if (heading == null) {
            // Either there are only empty lines, or reading them as rows names what is wrong.
            return new InputPart(
                    name,
                    name,
                    new Dialect(Format.CSV, delimiters.charAt(0)),
                    List.of(),
                    0,
                    0,
                    resume(head, Utf8.markLength(head), text),
                    1);
        }
        if (heading.firstInvalidLine(head) > 0) {
            throw undecodable(name, heading.firstInvalidLine(head), settings);
        }
        if (heading.end() == Heading.SEARCHED_BYTES && heading.names().size() <= Layout.MOST_COLUMNS) {
            throw Failure.refused(
                    name + ":" + heading.line() + ": the header is longer than 1 MiB, which is the limit.",
                    "Check the file's line endings.");
        }
        int named = rules.renamed(heading.names()).size();
        List<String> first = heading.firstRow();
        if (!settings.trim() && isSpacedOut(heading.names()) && isSpacedOut(first)) {
            Log.warn(name + " has a space after each delimiter, and its values keep it. To strip it, set trim.");
        }
        // Some writers end every row with a delimiter, but not the header. Then every row must have it.
        boolean padded = first.size() > heading.names().size()
                && first.size() <= Layout.MOST_COLUMNS
                && String.join("", first.subList(named, first.size())).isEmpty();
        return new InputPart(
                name,
                name + ":" + heading.line(),
                heading.dialect(),
                heading.names(),
                padded ? first.size() : named,
                padded ? first.size() : heading.names().size(),
                resume(head, heading.end(), text),
                heading.nextLine());
    }

    private static boolean isSpacedOut(List<String> fields) {
        return fields.size() > 1 && fields.stream().skip(1).allMatch(field -> field.startsWith(" "));
    }

    private static InputStream unpacked(String name, InputStream raw) throws IOException {
        if (name.endsWith(".gz")) {
            return new GZIPInputStream(raw, 64 << 10);
        }
        return name.endsWith(".deflate") ? new InflaterInputStream(raw) : raw;
    }

    private static InputStream resume(byte[] head, int from, InputStream rest) {
        return new SequenceInputStream(new ByteArrayInputStream(head, from, head.length - from), rest);
    }

    /** Of Hive text. */
    private static int fieldsInFirstRow(byte[] head, char delimiter) {
        return new String(head, ISO_8859_1)
                .lines()
                .filter(line -> !line.isEmpty())
                .findFirst()
                .map(line -> (int) line.chars().filter(c -> c == delimiter).count() + 1)
                .orElse(Integer.MAX_VALUE);
    }

    private static char delimiterFor(byte[] head, String delimiters, int columns) {
        for (int i = 0; delimiters.length() > 1 && i < delimiters.length(); i++) {
            Heading first = Heading.first(head, new Dialect(Format.CSV, delimiters.charAt(i)));
            if (first != null && first.names().size() == columns) {
                return delimiters.charAt(i);
            }
        }
        return delimiters.charAt(0);
    }

    static Failure undecodable(String name, long line, InputSettings settings) {
        return Failure.refused(
                name + ":" + line + ": these bytes are not " + settings.encoding() + ".",
                "Set input-encoding to the file's encoding, such as GBK, UTF-16 or windows-1252.");
    }
}
