package zipper.schema;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** JSON as it is stored, without its white space, and as it is compared. */
public final class JsonText {
    private JsonText() {}

    public static JsonReader reader(String text) {
        JsonReader json = new JsonReader(new StringReader(text));
        json.setStrictness(Strictness.STRICT);
        return json;
    }

    /** Numbers keep their digits. Text that is no JSON stays as it is. */
    public static String compact(String text) {
        return requireNonNullElse(whole(text, JsonText::next), text);
    }

    /** Null unless the text is one JSON value. */
    static @Nullable String whole(String text, IOFunction<JsonReader, String> writing) {
        try {
            JsonReader json = reader(text);
            String written = writing.apply(json);
            return json.peek() == JsonToken.END_DOCUMENT ? written : null;
        } catch (IOException | IllegalArgumentException noJson) {
            return null;
        }
    }

    /** Text that is equal for equal values, whatever the order of their fields and the spelling of their numbers. */
    static String comparable(JsonReader json) throws IOException {
        List<String> members = new ArrayList<>();
        switch (json.peek()) {
            case BEGIN_OBJECT -> {
                for (json.beginObject(); json.hasNext(); ) {
                    members.add(new JsonPrimitive(json.nextName()) + ":" + comparable(json));
                }
                json.endObject();
                Collections.sort(members);
                return "{" + String.join(",", members) + "}";
            }
            case BEGIN_ARRAY -> {
                for (json.beginArray(); json.hasNext(); ) {
                    members.add(comparable(json));
                }
                json.endArray();
                return "[" + String.join(",", members) + "]";
            }
            case NUMBER -> {
                return new BigDecimal(json.nextString()).stripTrailingZeros().toString();
            }
            default -> {
                return next(json);
            }
        }
    }

    public static String next(JsonReader json) throws IOException {
        StringWriter compact = new StringWriter();
        copy(json, new JsonWriter(compact));
        return compact.toString();
    }

    /** A tree would drop a repeated field. */
    private static void copy(JsonReader from, JsonWriter to) throws IOException {
        switch (from.peek()) {
            case BEGIN_OBJECT -> {
                for (from.beginObject(), to.beginObject(); from.hasNext(); ) {
                    copy(from, to.name(from.nextName()));
                }
                from.endObject();
                to.endObject();
            }
            case BEGIN_ARRAY -> {
                for (from.beginArray(), to.beginArray(); from.hasNext(); ) {
                    copy(from, to);
                }
                from.endArray();
                to.endArray();
            }
            case STRING -> to.value(from.nextString());
            case NUMBER -> to.jsonValue(from.nextString());
            case BOOLEAN -> to.value(from.nextBoolean());
            default -> {
                from.nextNull();
                to.nullValue();
            }
        }
    }
}
