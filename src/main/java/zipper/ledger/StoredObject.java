package zipper.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import zipper.history.Period;
import zipper.history.Ticks;

/**
 * One JSON object of the ledger. A method that takes a name and a value returns that field if the object has it. Else
 * it returns the value, and adds it as that field unless it is the default. A field of another type throws.
 */
final class StoredObject {
    private final Map<String, Object> fields = new LinkedHashMap<>();

    /** Tuned: Gson's own tree takes twice as long to build, and a backfill reads every load that there ever was. */
    static StoredObject parse(byte[] bytes) throws IOException {
        JsonReader json = new JsonReader(new StringReader(new String(bytes, UTF_8)));
        StoredObject object = (StoredObject) read(json);
        require(json.peek() == JsonToken.END_DOCUMENT);
        return object;
    }

    private static Object read(JsonReader json) throws IOException {
        return switch (json.peek()) {
            case BEGIN_OBJECT -> {
                StoredObject object = new StoredObject();
                for (json.beginObject(); json.hasNext(); ) {
                    object.fields.put(json.nextName(), read(json));
                }
                json.endObject();
                yield object;
            }
            case BEGIN_ARRAY -> {
                List<Object> items = new ArrayList<>();
                for (json.beginArray(); json.hasNext(); ) {
                    items.add(read(json));
                }
                json.endArray();
                yield items;
            }
            case STRING -> json.nextString();
            case NUMBER -> {
                try {
                    yield json.nextLong();
                } catch (NumberFormatException ofANewerRelease) {
                    yield json.nextDouble();
                }
            }
            case BOOLEAN -> json.nextBoolean();
            default -> JsonParser.parseReader(json);
        };
    }

    static void require(boolean intact) {
        if (!intact) {
            throw new IllegalStateException("damaged");
        }
    }

    /** One line. */
    byte[] toBytes() {
        StringWriter text = new StringWriter();
        Uncheck.run(() -> write(this, new JsonWriter(text)));
        return (text + "\n").getBytes(UTF_8);
    }

    private static void write(Object value, JsonWriter json) throws IOException {
        if (value instanceof StoredObject object) {
            json.beginObject();
            for (Map.Entry<String, Object> field : object.fields.entrySet()) {
                write(field.getValue(), json.name(field.getKey()));
            }
            json.endObject();
        } else if (value instanceof List<?> items) {
            json.beginArray();
            for (Object item : items) {
                write(item, json);
            }
            json.endArray();
        } else if (value instanceof String text) {
            json.value(text);
        } else {
            json.jsonValue(value.toString());
        }
    }

    boolean has(String name) {
        return fields.containsKey(name);
    }

    void put(String name, Object value) {
        fields.put(name, value);
    }

    /** For a field that must be there. */
    <T> T get(String name, Class<T> type) {
        require(has(name));
        return type.cast(requireNonNull(fields.get(name)));
    }

    private Object field(String name, Object value, boolean isDefault) {
        Object stored = isDefault ? fields.get(name) : fields.putIfAbsent(name, value);
        return stored == null ? value : stored;
    }

    String text(String name, String value) {
        return (String) field(name, value, value.isEmpty());
    }

    long number(String name, long value) {
        return (Long) field(name, value, value == 0);
    }

    boolean flag(String name, boolean value) {
        return (Boolean) field(name, value, !value);
    }

    /** It has no default: {@link Period#DAWN} throws unless the field is there. */
    long time(String name, long value) {
        return Ticks.parse(text(name, value == Period.DAWN ? "" : Ticks.text(value)));
    }

    <E extends Enum<E>> E choice(String name, E value, E usual) {
        String label = text(name, value == usual ? "" : value.name().toLowerCase(Locale.ROOT));
        return label.isEmpty() ? usual : Enum.valueOf(usual.getDeclaringClass(), label.toUpperCase(Locale.ROOT));
    }

    List<String> texts(String name, List<String> values) {
        return values.isEmpty() && !has(name) ? values : list(name, values, String.class);
    }

    /** An entry that is empty is left out too. */
    Map<String, String> texts(String name, Map<String, String> values) {
        if (values.isEmpty() && !has(name)) {
            return values;
        }
        StoredObject entries = object(name);
        values.forEach(entries::text);
        Map<String, String> texts = new LinkedHashMap<>();
        entries.fields.forEach((key, value) -> texts.put(key, (String) value));
        return texts;
    }

    /** It is added even if it is empty, as are {@link #list} and {@link #records}. */
    StoredObject object(String name) {
        return (StoredObject) field(name, new StoredObject(), false);
    }

    <T> List<T> list(String name, List<T> values, Class<T> type) {
        List<T> items = new ArrayList<>();
        for (Object item : (List<?>) field(name, values, false)) {
            items.add(type.cast(item));
        }
        return List.copyOf(items);
    }

    /** {@code spelling} spells a record's fields, and {@code blank} has the default in each. */
    <T> @Nullable T record(String name, @Nullable T value, T blank, BiFunction<StoredObject, T, T> spelling) {
        return value == null && !has(name) ? null : spelling.apply(object(name), value == null ? blank : value);
    }

    <T> List<T> records(String name, List<T> values, T blank, BiFunction<StoredObject, T, T> spelling) {
        List<StoredObject> added =
                values.stream().map(value -> new StoredObject()).toList();
        List<T> records = new ArrayList<>();
        for (StoredObject object : list(name, added, StoredObject.class)) {
            records.add(spelling.apply(object, values.isEmpty() ? blank : values.get(records.size())));
        }
        return List.copyOf(records);
    }
}
