package zipper.input.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.machine.Host;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.schema.JsonText;
import zipper.schema.Names;
import zipper.schema.Schema;
import zipper.schema.ValueType;
import zipper.settings.RuleSettings;
import zipper.settings.Settings;
import zipper.spill.Scratch;
import zipper.spill.Spool;
import zipper.text.Bytes;
import zipper.text.Chunk;

/** Files of JSON objects. The columns are the fields that any has, so all are read before the first is handed on. */
public final class JsonFeed implements Feed {
    private static final String REMEDY = "Correct the program that wrote it.";

    private final InputStreams streams;
    private final Settings settings;
    private final Scratch scratch;
    private final Map<String, Integer> columns = new LinkedHashMap<>();
    private final Map<Integer, Set<JsonToken>> kinds = new HashMap<>();
    private final Bytes record = new Bytes();
    private long replayed;

    /** {@code end} is where its records end in the spool. */
    private record Spooled(String name, long end) {}

    public JsonFeed(InputFiles files, InputRules rules, Scratch scratch, Host host) {
        this.settings = rules.settings();
        this.streams = new InputStreams(files, settings.input().text(), rules.doubts(), host);
        this.scratch = scratch;
    }

    @Override
    public void read(Function<Section, Supplier<Sink>> parts) throws IOException {
        try (Spool spool = new Spool(scratch)) {
            List<Spooled> files = new ArrayList<>();
            streams.read((name, in) -> {
                long start = spool.size();
                new JsonCutter(name, in).cut((text, line) -> {
                    pack(parse(name, text, line));
                    if (record.size() > Chunk.USUAL_SIZE) {
                        flush(spool);
                    }
                });
                flush(spool);
                if (spool.size() > start) {
                    files.add(new Spooled(name, spool.size()));
                }
            });
            spool.seal();
            addOmittedMarker();
            Schema schema =
                    new Schema(columns.keySet().stream().map(this::column).toList());
            for (Spooled file : files) {
                DecodedItem.deliver(
                        () -> replayed == file.end() ? null : unpack(spool),
                        parts.apply(new Section(file.name(), file.name(), schema)));
            }
        }
    }

    /** Strings are text. A column has a type if its values are all numbers or all booleans, or if any is nested. */
    private Schema.Column column(String name) {
        Set<JsonToken> seen = new HashSet<>(kinds.getOrDefault(columns.get(name), Set.of()));
        seen.remove(JsonToken.NULL);
        boolean isNested = seen.contains(JsonToken.BEGIN_OBJECT) || seen.contains(JsonToken.BEGIN_ARRAY);
        return new Schema.Column(
                name,
                ValueType.named(
                        isNested
                                ? "json"
                                : seen.size() == 1 ? seen.iterator().next().name() : ""));
    }

    /** A writer that leaves out NULLs has no such field on a night without deletes. */
    private void addOmittedMarker() {
        RuleSettings rules = settings.rules();
        if (rules.missingColumns() == RuleSettings.MissingColumns.NULL
                && rules.deleteValues().equals(List.of("*"))
                && settings.input().query() == null
                && !new Names(new InputRules(settings).renamed(List.copyOf(columns.keySet())))
                        .has(rules.deleteColumn())) {
            columns.put(rules.deleteColumn(), columns.size());
        }
    }

    private DecodedItem parse(String file, Bytes bytes, long line) {
        try {
            String text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes.array(), 0, bytes.size()))
                    .toString();
            JsonReader json = JsonText.reader(text);
            List<@Nullable String> values = new ArrayList<>();
            BitSet seen = new BitSet();
            String flaw = null;

            for (json.beginObject(); json.hasNext(); ) {
                String field = json.nextName();
                int column = columns.computeIfAbsent(field, any -> columns.size());
                if (column
                        >= Layout.MOST_COLUMNS
                                + settings.table().reservedColumns().size()) {
                    throw Layout.tooManyColumns().at(file + ":" + line);
                }
                kinds.computeIfAbsent(column, any -> EnumSet.noneOf(JsonToken.class))
                        .add(json.peek());
                String value = value(json);
                flaw = seen.get(column) ? "the object has the field " + Wording.quoted(field) + " twice." : flaw;
                seen.set(column);
                values.addAll(Collections.nCopies(Math.max(column + 1 - values.size(), 0), null));
                values.set(column, "".equals(value) && settings.emptyIsNull() ? null : value);
            }
            json.endObject();
            return new DecodedItem(
                    line,
                    flaw == null ? null : Failure.refused(flaw, REMEDY),
                    values.toArray(new String[0]),
                    settings.input().maxRejects().isZero() ? "" : text);
        } catch (CharacterCodingException undecodable) {
            throw TextShape.undecodable(file, line, settings.input().text());
        } catch (IOException | IllegalArgumentException syntax) {
            Matcher place = Pattern.compile(" at line (\\d+) column ").matcher(String.valueOf(syntax.getMessage()));
            long inside = place.find() ? Long.parseLong(place.group(1)) - 1 : 0;
            throw JsonCutter.broken(
                    file,
                    line,
                    "the object that starts here has "
                            + (String.valueOf(syntax.getMessage()).contains("urrogate")
                                    ? "half a surrogate pair"
                                    : "a syntax error")
                            + (inside == 0 ? "" : " on line " + (line + inside)));
        }
    }

    private static @Nullable String value(JsonReader json) throws IOException {
        if (json.peek() == JsonToken.STRING || json.peek() == JsonToken.NUMBER) {
            return json.nextString();
        }
        String compact = JsonText.next(json);
        return compact.equals("null") ? null : compact;
    }

    /** As its length, its line, its number of values, and then its flaw, its text and those values. */
    private void pack(DecodedItem item) {
        int start = record.extend(8);
        record.addLong(item.line());
        record.addLong(item.values().length);
        record.pack(item.flaw() == null ? null : item.flaw().problem());
        record.pack(item.text());
        Stream.of(item.values()).forEach(record::pack);
        record.setLong(start, record.size() - start);
    }

    private void flush(Spool spool) throws IOException {
        spool.append(record);
        record.clear();
    }

    private DecodedItem unpack(Spool spool) {
        spool.read(replayed, (int) spool.longAt(replayed), record);
        replayed += record.size();
        @Nullable
        String[] fields = record.unpack(24, 2 + (int) record.longAt(16)).toArray();
        String flaw = fields[0];
        return new DecodedItem(
                record.longAt(8),
                flaw == null ? null : Failure.refused(flaw, REMEDY),
                Arrays.copyOfRange(fields, 2, fields.length),
                requireNonNull(fields[1]));
    }
}
