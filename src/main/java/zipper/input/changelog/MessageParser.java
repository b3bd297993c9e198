package zipper.input.changelog;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.schema.JsonText;

/** Parses one thread's lines. */
final class MessageParser {
    private static final TypeAdapter<JsonElement> TREES = new Gson().getAdapter(JsonElement.class);
    private static final String PAYLOAD = "\"payload\":";
    private static final int MOST_SCHEMAS = 64;

    /** By the text up to the payload. Tuned: a schema is most of Debezium's message, and seldom changes. */
    private final Map<String, JsonElement> schemas = new HashMap<>();

    /** Null for an empty line and for a tombstone. */
    @Nullable
    Message parse(String line) {
        JsonElement tree = line.isBlank() ? JsonNull.INSTANCE : withKnownSchema(line);
        tree = tree != null ? tree : whole(line);
        if (tree == null || !(tree.isJsonNull() || tree.isJsonObject())) {
            // It quotes nothing, since a value may be a secret.
            throw Failure.refused(
                    "this line is not one JSON object.",
                    "Give one message on each line, with no key or time in front of it, and check that the file is complete. skip-lines drops lines that are no messages.");
        }
        return Message.of(tree);
    }

    /** Null unless the line is a schema and then a payload. */
    private @Nullable JsonElement withKnownSchema(String line) {
        int payload = line.startsWith("{\"schema\":") && line.endsWith("}") ? line.indexOf(PAYLOAD) : -1;
        if (payload < 0) {
            return null;
        }
        if (schemas.size() > MOST_SCHEMAS) {
            schemas.clear();
        }
        JsonElement schema = schemas.computeIfAbsent(
                line.substring(0, payload),
                start -> whole(start + PAYLOAD + "null}") instanceof JsonObject wrapper ? wrapper.get("schema") : null);
        JsonElement event = whole(line.substring(payload + PAYLOAD.length(), line.length() - 1));
        if (schema == null || event == null) {
            return null;
        }
        JsonObject message = new JsonObject();
        message.add("schema", schema);
        message.add("payload", event);
        return message;
    }

    /** Null unless the text is one JSON value. */
    private static @Nullable JsonElement whole(String text) {
        try {
            JsonReader json = JsonText.reader(text);
            JsonElement tree = TREES.read(json);
            return json.peek() == JsonToken.END_DOCUMENT ? tree : null;
        } catch (IOException | IllegalArgumentException noJson) {
            return null;
        }
    }
}
