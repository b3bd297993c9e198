package zipper.input.feed;

import static java.util.Objects.requireNonNull;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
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
import zipper.text.Cursor;

/** Files of JSON objects. The columns are the fields that any has, so all are read before the first is handed on. */
public final class JsonFeed implements Feed {
    private final InputStreams streams;
    private final Settings settings;
    private final Scratch scratch;
    private final int mostColumns;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private final Bytes record = new Bytes();
    private long replayed;

    /** {@code kinds} are those of its values, but for NULL. */
    private record Field(String name, int column, Set<JsonToken> kinds) {
        /** Strings are text. A column has a type if its values are all numbers or all booleans, or if any is nested. */
        Schema.Column typed() {
            boolean isNested = kinds.contains(JsonToken.BEGIN_OBJECT) || kinds.contains(JsonToken.BEGIN_ARRAY);
            String only = kinds.size() == 1 ? kinds.iterator().next().name() : "";
            return new Schema.Column(name, ValueType.named(isNested ? "json" : only));
        }
    }

    /** {@code end} is where its records end in the spool. */
    private record Spooled(String name, long end) {}

    public JsonFeed(InputFiles files, InputRules rules, Scratch scratch, Host host) {
        this.settings = rules.settings();
        this.streams = new InputStreams(files, settings.input().text(), rules.doubts(), host);
        this.scratch = scratch;
        this.mostColumns =
                Layout.MOST_COLUMNS + settings.table().reservedColumns().size();
    }

    @Override
    public void read(Function<Section, Supplier<Sink>> parts) throws IOException {
        try (Spool spool = new Spool(scratch)) {
            List<Spooled> files = new ArrayList<>();
            streams.read((name, in) -> {
                long start = spool.size();
                JsonObjects objects = new JsonObjects(name, in, settings.input().text());
                while (objects.next((json, text, line) -> pack(name, json, text, line))) {
                    if (record.size() > Chunk.USUAL_SIZE) {
                        flush(spool);
                    }
                }
                flush(spool);
                if (spool.size() > start) {
                    files.add(new Spooled(name, spool.size()));
                }
            });
            spool.seal();
            addOmittedMarker();
            Schema schema =
                    new Schema(fields.values().stream().map(Field::typed).toList());
            for (Spooled file : files) {
                DecodedItem.deliver(
                        () -> replayed == file.end() ? null : unpack(spool),
                        parts.apply(new Section(file.name(), file.name(), schema)));
            }
        }
    }

    private Field field(String name) {
        return fields.computeIfAbsent(name, absent -> new Field(name, fields.size(), EnumSet.noneOf(JsonToken.class)));
    }

    /** A writer that leaves out NULLs has no such field on a night without deletes. */
    private void addOmittedMarker() {
        RuleSettings rules = settings.rules();
        if (rules.missingColumns() == RuleSettings.MissingColumns.NULL
                && rules.deleteValues().equals(List.of("*"))
                && settings.input().query() == null
                && !new Names(new InputRules(settings).renamed(List.copyOf(fields.keySet())))
                        .has(rules.deleteColumn())) {
            field(requireNonNull(rules.deleteColumn()));
        }
    }

    /** Adds the object to the records as its length, its line, its flaw, its text and its values. */
    private void pack(String file, JsonReader json, String text, long line) throws IOException {
        List<@Nullable String> values = new ArrayList<>();
        BitSet seen = new BitSet();
        String flaw = null;
        for (json.beginObject(); json.hasNext(); ) {
            Field field = field(json.nextName());
            int column = field.column();
            if (column >= mostColumns) {
                throw Layout.tooManyColumns().at(file + ":" + line);
            }
            flaw = seen.get(column) ? "the object has the field " + Wording.quoted(field.name()) + " twice." : flaw;
            seen.set(column);
            values.addAll(Collections.nCopies(Math.max(column + 1 - values.size(), 0), null));
            values.set(column, value(json, field));
        }
        json.endObject();

        int start = record.extend(Long.BYTES);
        record.addLong(line);
        record.pack(flaw);
        record.pack(settings.input().maxRejects().isZero() ? "" : text);
        values.forEach(record::pack);
        record.setLong(start, record.size() - start);
    }

    private @Nullable String value(JsonReader json, Field field) throws IOException {
        JsonToken kind = json.peek();
        if (kind == JsonToken.NULL) {
            json.nextNull();
            return null;
        }
        field.kinds().add(kind);
        String value = kind == JsonToken.STRING || kind == JsonToken.NUMBER ? json.nextString() : JsonText.next(json);
        return value.isEmpty() && settings.emptyIsNull() ? null : value;
    }

    private void flush(Spool spool) throws IOException {
        spool.append(record);
        record.clear();
    }

    private DecodedItem unpack(Spool spool) {
        spool.read(replayed, (int) spool.longAt(replayed), record);
        replayed += record.size();
        Cursor cursor = new Cursor(record, Long.BYTES);
        long line = cursor.nextLong();
        String flaw = cursor.nextValue();
        String text = requireNonNull(cursor.nextValue());
        return new DecodedItem(
                line,
                flaw == null ? null : Failure.refused(flaw, "Correct the program that wrote it."),
                cursor.nextRow(fields.size()).toArray(),
                text);
    }
}
