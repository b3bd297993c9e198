package zipper.input.feed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.settings.Format;
import zipper.settings.TextSettings;
import zipper.text.Dialect;
import zipper.text.Heading;
import zipper.text.SkippedLines;
import zipper.text.Utf8;

/** Finds a text file's delimiter, header and first row in its first bytes, and refuses what could be read two ways. */
final class ShapeFinder {
    private static final List<String> USUAL_DELIMITERS = List.of(",", ";", "\t", "|");
    private static final int SEARCHED_LINES = 100;

    private final String name;
    private final byte[] head;
    private final InputRules rules;
    private final TextSettings settings;
    private final SkippedLines skipped;
    private final List<Dialect> dialects;
    private final List<String> supplied;

    /** {@code supplied} are the columns that the file's folders are named after, and that it need not have. */
    ShapeFinder(String name, byte[] head, InputRules rules, List<String> supplied) {
        this.supplied = supplied;
        this.name = name;
        this.head = head;
        this.rules = rules;
        this.settings = rules.settings().input().text();
        this.skipped = new SkippedLines(settings.skipLines());
        Dialect.Escapes escapes = !settings.escapes()
                ? Dialect.Escapes.NONE
                : new String(head, ISO_8859_1).contains("\n")
                        ? Dialect.Escapes.BACKSLASH_AND_BARE_RETURNS
                        : Dialect.Escapes.BACKSLASH;
        this.dialects = (settings.delimiter() == null ? USUAL_DELIMITERS : List.of(settings.delimiter()))
                .stream()
                        .filter(delimiter -> !delimiter.equals(settings.quoteInUse()))
                        .map(delimiter -> new Dialect(settings.format(), delimiter, settings.quoteInUse(), escapes))
                        .toList();
    }

    /** {@code expected} are the table's columns that the input is to fill; none if there is no table yet. */
    TextShape find(List<String> expected) throws IOException {
        List<Sample> first = settings.format() == Format.HIVE ? sample(dialects.get(0), 0) : List.of();
        int fields = first.isEmpty() ? 0 : first.get(0).fields().size();
        List<String> names = lessSupplied(
                rules.headerless(lessSupplied(expected, fields), first.isEmpty() ? Integer.MAX_VALUE : fields), fields);

        if (!names.isEmpty()) {
            return headerless(first.isEmpty() ? names : rules.lessGenerated(names, fields));
        }
        List<Integer> lines = lineStarts(skipped);
        Heading heading = header(lines, expected);
        // A header that repeats on every page is dropped there, and still names the columns.
        if ((heading == null || !shows(heading, List.of()))
                && !skipped.patterns().isEmpty()) {
            Heading dropped = header(lineStarts(new SkippedLines(List.of())), expected);
            heading = dropped != null && rules.purpose() != InputRules.Purpose.QUERY && shows(dropped, List.of())
                    ? dropped
                    : heading;
        }
        return heading == null ? new TextShape(name, dialects.get(0), List.of(), 0, 0, 0, 0) : headed(heading, lines);
    }

    private List<String> lessSupplied(List<String> names, int fields) {
        Names inFolders = new Names(rules.renamed(supplied));
        return fields < names.size()
                ? names.stream().filter(column -> !inFolders.has(column)).toList()
                : names;
    }

    private boolean shows(Heading heading, List<String> columns) {
        return rules.shows(
                Stream.concat(supplied.stream(), heading.names().stream()).toList(), columns);
    }

    private TextShape headerless(List<String> names) throws IOException {
        int count = names.size();
        Dialect dialect = dialects.get(0);
        Dialect rival = null;
        List<Sample> rows = List.of();
        int best = Sample.NO_FIT;
        for (Dialect candidate : dialects) {
            List<Sample> sample = sample(candidate, 0);
            int misfit = Sample.misfit(
                    leads(sample, count) ? Sample.lessFirstField(sample) : sample, count, settings.quoteInUse());
            if (misfit < best) {
                dialect = candidate;
                rival = null;
                rows = sample;
                best = misfit;
            } else if (misfit == best
                    && best != Sample.NO_FIT
                    && count > 1
                    && sample.stream().allMatch(row -> row.fields().size() >= count)) {
                rival = candidate;
            }
        }
        if (rival != null) {
            throw Failure.refused(
                    name + ":1: a row has " + count + " fields whether it is cut at "
                            + Wording.quoted(dialect.delimiter()) + " or at " + Wording.quoted(rival.delimiter()) + ".",
                    "Set input-delimiter.");
        }
        LongerDelimiter.refuse(
                settings, dialect, rows.stream().map(Sample::fields).toList(), name);
        int lead = leads(rows, count) ? 1 : 0;
        rows = lead == 0 ? rows : Sample.lessFirstField(rows);
        List<Sample> data = rows.stream()
                .filter(row -> !Sample.isUnderline(row.fields(), names))
                .toList();
        if (!data.isEmpty() && data.stream().allMatch(Sample::isSpacedOut)) {
            checkSpaces(data, dialect);
        }
        checkQuotes(data);
        int width = Sample.paddedWidth(rows, count, count, count + 1);
        return new TextShape(name, dialect, names, width, width, lead, 0);
    }

    /** Without a header, an empty first field may as well be a value, so only a row that would be too long shows it. */
    private static boolean leads(List<Sample> rows, int count) {
        return Sample.startWithDelimiter(rows)
                && rows.stream()
                        .anyMatch(row -> row.fields().size() > count
                                && !row.fields().get(count).isEmpty());
    }

    /** A quote opens a field only as its first character, so trim would leave it in the value. */
    private void checkSpaces(List<Sample> rows, Dialect dialect) {
        boolean hidesQuotes = dialect.quotes()
                && rows.stream()
                        .flatMap(row -> row.fields().stream())
                        .anyMatch(field -> field.startsWith(" " + dialect.quote()));
        if (hidesQuotes || !rules.settings().input().trim()) {
            rules.doubts()
                    .add(
                            Guard.SPACED_VALUES,
                            name + " has a space after every delimiter, and its values would keep "
                                    + (hidesQuotes ? "their quotes." : "it."),
                            hidesQuotes
                                    ? "Set input-delimiter = \"" + dialect.delimiter()
                                            + " \", since trim alone leaves the quotes."
                                    : "To strip it, set trim = true.");
        }
    }

    private void checkQuotes(List<Sample> rows) {
        if (settings.format() == Format.HIVE
                && settings.quote() == null
                && !rows.isEmpty()
                && rows.stream().allMatch(Sample::isAllInQuotes)) {
            rules.doubts()
                    .add(
                            Guard.QUOTED_FIELDS,
                            name + " has every field in quotes, which Hive text would store as a part of the values.",
                            "Set input-quote = '\"' to take them off, or input-quote = \"none\" to keep them.");
        }
    }

    private TextShape headed(Heading heading, List<Integer> lines) throws IOException {
        String place = name + ":" + Heading.lineAt(head, heading.start());
        if (heading.firstInvalidLine(head) > 0) {
            throw TextShape.undecodable(name, heading.firstInvalidLine(head), settings);
        }
        if (heading.end() == Heading.SEARCHED_BYTES && heading.names().size() <= Layout.MOST_COLUMNS) {
            throw Failure.refused(
                    place + ": the header is longer than 1 MiB, which is the limit.", "Check the file's line endings.");
        }
        List<Sample> all = sample(heading.dialect(), heading.end());
        int lead = heading.names().size() > 1
                        && heading.names().get(0).isBlank()
                        && (all.isEmpty() || Sample.startWithDelimiter(all.subList(0, 1)))
                ? 1
                : 0;
        List<String> names = heading.names().subList(lead, heading.names().size());
        int named = rules.renamed(names).size();
        List<Sample> rows = new ArrayList<>(lead == 0 ? all : Sample.lessFirstField(all));
        int firstRow = heading.end();
        if (!rows.isEmpty() && Sample.isUnderline(rows.get(0).fields(), names)) {
            firstRow = rows.remove(0).end();
        }
        if (rows.isEmpty() || rows.stream().anyMatch(row -> LongerDelimiter.suggestedBy(row.fields()) != null)) {
            LongerDelimiter.refuse(settings, heading.dialect(), List.of(names.subList(0, named)), place);
        }
        if (shows(heading, List.of())) {
            checkLinesAbove(heading, lines);
        }
        if (new Sample(names, 0).isSpacedOut() && rows.stream().anyMatch(Sample::isSpacedOut)) {
            checkSpaces(rows, heading.dialect());
        }
        int width = Sample.paddedWidth(rows, named, names.size(), 2 * Layout.MOST_COLUMNS);
        return new TextShape(
                place, heading.dialect(), names, width > names.size() ? width : named, width, lead, firstRow);
    }

    /** Of the first lines that are neither empty nor dropped. */
    private List<Integer> lineStarts(SkippedLines dropped) {
        List<Integer> starts = new ArrayList<>();
        for (int at = 0; at < head.length && starts.size() < SEARCHED_LINES; at++) {
            int start = Utf8.afterMarks(head, at, head.length);
            at = SkippedLines.endOfLine(head, start, head.length);
            if (at > start && !dropped.has(head, start, at)) {
                starts.add(start);
            }
        }
        return starts;
    }

    /** A title can name the key too, so a line with all the expected columns is looked for first. */
    private @Nullable Heading header(List<Integer> lines, List<String> expected) {
        Heading heading = firstShowing(lines, expected);
        return heading == null || shows(heading, expected) ? heading : firstShowing(lines, List.of());
    }

    /** The first record that shows the key and these columns; or else the likeliest, for the rules to complain about. */
    private @Nullable Heading firstShowing(List<Integer> lines, List<String> columns) {
        Heading likeliest = null;
        for (int start : lines) {
            Heading found = null;
            for (int i = 0;
                    i < dialects.size()
                            && (found == null
                                    || found.names().size() == 1
                                    || rules.purpose() == InputRules.Purpose.QUERY);
                    i++) {
                Heading heading = Heading.at(head, start, dialects.get(i));
                if (heading != null && !String.join("", heading.names()).isBlank()) {
                    likeliest = wider(likeliest, heading);
                    found = shows(heading, columns) ? wider(found, heading) : found;
                }
            }
            if (found != null) {
                return found;
            }
        }
        return likeliest;
    }

    private static Heading wider(@Nullable Heading first, Heading second) {
        return first != null && first.names().size() >= second.names().size() ? first : second;
    }

    private List<Sample> sample(Dialect dialect, int from) throws IOException {
        return Sample.read(name, head, from, dialect, skipped);
    }

    /** A line as wide as the header may be a title, or data that would be lost. */
    private void checkLinesAbove(Heading header, List<Integer> lines) {
        List<String> names = rules.renamed(header.names());
        List<Heading> rowLike = new ArrayList<>();
        for (int start : lines.stream().filter(start -> start < header.start()).toList()) {
            Heading line = Heading.at(head, start, header.dialect());
            List<String> cells = line == null ? List.of() : rules.renamed(line.names());
            if (line != null
                    && ((cells.size() == names.size() && !cells.contains("")) || hasNumberAsKey(line, header))) {
                rowLike.add(line);
            }
        }
        if (rowLike.isEmpty()) {
            return;
        }
        Heading first = rowLike.get(0);
        String place = name + ":" + Heading.lineAt(head, first.start());
        if (rowLike.size() > 1 || hasNumberAsKey(first, header)) {
            String sign = rowLike.size() > 1
                    ? rowLike.size() + " lines above the header have as many fields as the header, so they may be data."
                    : "a line above the header has as many fields as the header, and a number as its key, so it may be data.";
            String remedy = "Move the header up if that is data. Drop titles with skip-lines.";
            rules.doubts().add(Guard.ROW_ABOVE_HEADER, place + ": " + sign, remedy);
        } else {
            String shown = IntStream.range(0, names.size())
                    .mapToObj(i ->
                            rules.excludes(names.get(i)) ? "..." : first.names().get(i))
                    .collect(Collectors.joining(header.dialect().delimiter()));
            Log.warn(place + ": \"" + Wording.shortened(shown)
                    + "\" stands above the header and is left out. skip-lines drops it without this warning.");
        }
    }

    /** A spreadsheet pads a title such as 2024 with empty fields, so a row must fill another. */
    private boolean hasNumberAsKey(Heading line, Heading header) {
        List<String> cells = line.names();
        List<String> names = rules.renamed(header.names());
        return cells.size() >= names.size()
                && rules.renamed(cells).size() <= names.size()
                && cells.stream().filter(cell -> !cell.isBlank()).count() >= Math.min(2, names.size())
                && rules.settings().key().stream()
                        .mapToInt(new Names(names)::positionOf)
                        .anyMatch(key ->
                                key != Names.ABSENT && cells.get(key).strip().matches("[-+]?\\d+([.,]\\d+)?"));
    }
}
