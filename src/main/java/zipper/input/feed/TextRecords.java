package zipper.input.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Wording;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.settings.Format;
import zipper.settings.TextSettings;
import zipper.spill.Pipeline;
import zipper.text.Bytes;
import zipper.text.Chunk;
import zipper.text.Fields;
import zipper.text.SkippedLines;
import zipper.text.Utf8;

/** One thread's view of a text file's records, which it hands to a sink. Empty ones are passed over. */
final class TextRecords implements Pipeline.Worker<Chunk>, Feed.Item {
    private static final List<String> BEFORE_NAMES = List.of(" ", "\t", "\f", "\u00a0", "\u3000", Utf8.MARK);

    private static final byte[] NUL = {0};
    private static final byte[] LETTER_N = {'N'};

    private final String name;
    private final TextShape shape;
    private final InputRules rules;
    private final TextSettings settings;
    private final Feed.Sink sink;
    private final Fields fields;
    private final List<String> header;
    private final Names names;

    /** The bytes with which a name may start, so that most rows need no decoding to be told from the header. */
    private final BitSet initials = new BitSet();

    private final boolean doubtsQuotes;
    private final int lead;
    private Chunk chunk = new Chunk();
    private int record;

    TextRecords(String name, TextShape shape, InputRules rules, Feed.Sink sink) {
        this.name = name;
        this.shape = shape;
        this.rules = rules;
        this.settings = rules.settings().input().text();
        this.sink = sink;
        this.lead = shape.lead();
        this.fields = new Fields(
                        shape.dialect(),
                        lead + Math.max(shape.widest(), Layout.MOST_COLUMNS),
                        settings.nullMarker(),
                        rules.settings().emptyIsNull())
                .keepingQuotedEmpty(rules.settings().table().hasOwnNull()
                        && settings.nullMarker().isEmpty());
        this.header = rules.renamed(shape.names());
        this.names = new Names(header);
        Stream.of(shape.names(), header, rules.settings().input().renames().keySet(), BEFORE_NAMES)
                .flatMap(Collection::stream)
                .flatMap(start -> Stream.of(start.toLowerCase(Locale.ROOT), start.toUpperCase(Locale.ROOT)))
                .forEach(start -> initials.set(start.isEmpty() ? 0 : start.getBytes(UTF_8)[0] & 0xFF));
        // Writers that use other delimiters often quote nothing.
        this.doubtsQuotes = settings.quote() == null
                && shape.dialect().quotes()
                && !shape.dialect().delimiter().matches("[,;]");
    }

    @Override
    public IORunnable work(Chunk next) {
        chunk = next;
        long invalid = chunk.firstInvalidLine();
        if (invalid > 0) {
            throw TextShape.undecodable(name, invalid, settings);
        }
        boolean mayHideNulls = (settings.escapes() && settings.nullMarker().isEmpty() && settings.nullSetting() == null)
                || chunk.hasNul();
        for (record = 0; record < chunk.count(); record++) {
            fields.split(chunk, record);
            if (!fields.areBlankFrom(0) && !isUnderline()) {
                check();
                if (mayHideNulls) {
                    checkNulls();
                }
                sink.take(this);
            }
        }
        return sink::deliver;
    }

    /** A tool that prints pages puts one under the header of each. A row such as -,- is data. */
    private boolean isUnderline() {
        return fields.initial(0) == '-'
                && text().chars().noneMatch(Character::isLetterOrDigit)
                && text().contains("--")
                && text().startsWith("-")
                && Sample.isUnderline(texts(0, Math.min(fields.count(), shape.widest())), header);
    }

    private List<String> texts(int from, int to) {
        return IntStream.range(from, to).mapToObj(fields::text).toList();
    }

    private void checkNulls() {
        for (int column = 0; column < header.size() && lead + column < fields.count(); column++) {
            int field = lead + column;
            // Here a field counts as quoted if it has an escape.
            boolean escaped = settings.escapes() && fields.isQuoted(field);
            boolean unnamed = escaped
                    ? settings.nullSetting() == null && settings.format() == Format.CSV && fields.is(field, LETTER_N)
                    : fields.is(field, NUL) && !fields.isNull(field);
            if (unnamed && !rules.excludes(header.get(column))) {
                rules.doubts()
                        .add(
                                Guard.NULL_MARKER,
                                name + ":" + line() + ": " + header.get(column)
                                        + (escaped
                                                ? " is \\N, which would be stored as the letter N."
                                                : " is one NUL character, as bcp writes an empty value, and that would be stored."),
                                "If it stands for no value, set input-null = " + (escaped ? "'\\N'." : "'\\000'."));
            }
        }
    }

    private void check() {
        if (header.size() > 1 && initials.get(fields.initial(lead)) && flaw() == null && repeatsHeader()) {
            throw Failure.refused(name + ":" + line() + ": this row repeats the columns' names.", remedyForHeader());
        }
        if (doubtsQuotes && chunk.maySpanLines(record) && hasRowsInQuotes()) {
            throw Failure.refused(
                    name + ":" + line() + ": a quoted field runs over lines that would each be a row without quotes.",
                    "Set input-quote = \"none\" if quotes are plain text here, or input-quote = '\"' if they are not.");
        }
    }

    /** In another order, the rows below it would be garbled. */
    private String remedyForHeader() {
        List<String> row = rules.renamed(texts(lead, lead + header.size()));
        if (IntStream.range(0, row.size()).anyMatch(i -> names.positionOf(row.get(i)) != i)) {
            return "Its columns stand in another order. Pass the files as a folder, so that each is read by its own header.";
        }
        String patterns = Stream.concat(
                        settings.skipLines().stream().map(Pattern::pattern),
                        Stream.of("\\s*" + SkippedLines.literally(text().strip()) + "\\s*"))
                .map(pattern -> "'" + pattern.replace("'", "\\x27") + "'")
                .collect(Collectors.joining(", "));
        return "To leave such lines out, set skip-lines = [" + patterns + "]"
                + (rules.purpose() == InputRules.Purpose.QUERY
                                && settings.columns().isEmpty()
                        ? " and input-columns = " + Wording.array(header) + "."
                        : ". Set input-columns only where there is no header.");
    }

    /** In any case and order. */
    private boolean repeatsHeader() {
        for (int i = 1; i < header.size(); i++) {
            if (lead + i >= fields.count() || !initials.get(fields.initial(lead + i))) {
                return false;
            }
        }
        List<String> row = rules.renamed(texts(lead, lead + header.size()));
        return row.size() == header.size() && row.stream().allMatch(names::has) && new Names(row).repeated() == null;
    }

    private boolean hasRowsInQuotes() {
        String text = settings.escapes() ? text().replaceAll("(?s)\\\\.", "x") : text();
        String delimiter = shape.dialect().delimiter();
        return text.lines().skip(1).findAny().isPresent()
                && text.lines()
                        .filter(line -> !line.isEmpty())
                        .mapToInt(line -> StringUtils.countMatches(line, delimiter) + 1 - lead)
                        .allMatch(count -> count >= shape.narrowest() && count <= shape.widest());
    }

    @Override
    public long line() {
        return chunk.line(record);
    }

    @Override
    public @Nullable Failure flaw() {
        if (lead > 0 && fields.initial(0) != 0) {
            return Failure.refused(
                    "the row does not start with a delimiter, as the others do.",
                    "Correct it, or drop such lines with skip-lines.");
        }
        int count = fields.count() - lead;
        if (count >= shape.narrowest() && count <= shape.widest() && fields.areBlankFrom(lead + header.size())) {
            return null;
        }
        return Failure.refused(
                "the row has " + Wording.count(count, "field") + ", not "
                        + (count > shape.widest()
                                ? shape.widest()
                                : count < shape.narrowest() ? shape.narrowest() : header.size())
                        + ".",
                (settings.format() == Format.CSV
                                ? "A value with the delimiter or a line break in it needs quotes."
                                : "Hive text cannot hold its delimiter or a line break in a value.")
                        + " Check input-delimiter, input-columns and input-escape; drop a footer with skip-lines.");
    }

    @Override
    public @Nullable String value(int column) {
        return fields.value(column < 0 ? column : lead + column);
    }

    @Override
    public void pack(int column, Bytes into) {
        fields.pack(column < 0 ? column : lead + column, into);
    }

    @Override
    public int unendedColumn() {
        return chunk.hasLineEnding(record)
                        || (shape.dialect().quotes()
                                && text().endsWith(shape.dialect().quote()))
                ? -1
                : fields.count() - lead - 1;
    }

    @Override
    public String text() {
        return chunk.text(record);
    }
}
