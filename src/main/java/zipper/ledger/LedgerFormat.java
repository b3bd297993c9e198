package zipper.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import zipper.diagnostics.Failure;
import zipper.history.Counts;
import zipper.history.Days;
import zipper.history.Load;
import zipper.history.Mode;
import zipper.history.Unchanged;

/** The ledger as JSON. Any change to what is written here needs a new {@link #VERSION} and a golden ledger. */
public final class LedgerFormat {
    public static final int VERSION = 1;

    private LedgerFormat() {}

    public static void write(Ledger ledger, OutputStream out) throws IOException {
        StringWriter text = new StringWriter();
        JsonWriter json = new JsonWriter(text);
        json.beginObject().name("format").value(VERSION).name("serial").value(ledger.serial());
        write(ledger.current(), json.name("current"));
        if (ledger.spare() != null) {
            write(ledger.spare(), json.name(ledger.undone() ? "redo" : "undo"));
        }
        json.endObject().close();
        out.write((text + "\n").getBytes(UTF_8));
    }

    private static void write(Generation generation, JsonWriter json) throws IOException {
        write(generation.table(), json.beginObject().name("table"));
        if (generation.state() != null) {
            write(generation.state(), json.name("state"));
        }
        json.endObject();
    }

    private static void write(Fingerprint table, JsonWriter json) throws IOException {
        json.beginObject().name("size").value(table.size());
        json.name("checksum").value(table.checksum());
        json.name("location").value(table.location()).endObject();
    }

    private static void write(State state, JsonWriter json) throws IOException {
        write(state.table(), json.beginObject().name("table"));
        json.name("settings").beginObject();
        for (Map.Entry<String, String> setting : state.meaning().entrySet()) {
            json.name(setting.getKey()).value(setting.getValue());
        }
        write(state.columns(), json.endObject().name("columns"));
        json.name("rows").value(state.rows()).name("open").value(state.open());
        json.name("loads").beginArray();
        for (Load load : state.loads().values()) {
            write(load, json);
        }
        json.endArray().endObject();
    }

    /** An array, not an object: ten years of loads are read and written every night. */
    private static void write(Load load, JsonWriter json) throws IOException {
        Counts counts = load.counts();
        json.beginArray().value(Days.text(load.day())).value(load.mode().label());
        json.value(counts.added())
                .value(counts.changed())
                .value(counts.deleted())
                .value(counts.unchanged());
        write(load.untracked(), json.value(load.unchanged().label()));
        json.value(load.serial()).value(load.repaired()).endArray();
    }

    private static void write(List<String> texts, JsonWriter json) throws IOException {
        json.beginArray();
        for (String text : texts) {
            json.value(text);
        }
        json.endArray();
    }

    /** {@code name} is the file's, for errors. */
    public static Ledger read(String text, String name) {
        try {
            JsonObject json = JsonParser.parseString(text).getAsJsonObject();
            int version = field(json, "format").getAsInt();
            if (version > VERSION) {
                throw Failure.unsound(
                        name + " has format version " + version + ", from a newer zipper; this one reads up to "
                                + VERSION + ".",
                        "Upgrade zipper.");
            }
            JsonElement spare = json.get(json.has("redo") ? "redo" : "undo");
            return new Ledger(
                    field(json, "serial").getAsLong(),
                    generation(field(json, "current")),
                    spare == null ? null : generation(spare),
                    json.has("redo"));
        } catch (JsonParseException
                | IllegalStateException
                | IllegalArgumentException
                | UnsupportedOperationException
                | IndexOutOfBoundsException
                | DateTimeException damage) {
            throw Failure.unsound(
                    name + " is damaged: it is not a ledger that zipper wrote.",
                    "Restore it from a backup. Or delete its folder and run `zipper repair`, which infers the loads from the table.");
        }
    }

    private static Generation generation(JsonElement json) {
        JsonElement state = json.getAsJsonObject().get("state");
        return new Generation(fingerprint(field(json, "table")), state == null ? null : state(state));
    }

    private static Fingerprint fingerprint(JsonElement json) {
        return new Fingerprint(
                field(json, "size").getAsLong(),
                field(json, "checksum").getAsString(),
                field(json, "location").getAsString());
    }

    private static State state(JsonElement json) {
        Map<String, String> meaning = new LinkedHashMap<>();
        field(json, "settings")
                .getAsJsonObject()
                .asMap()
                .forEach((name, value) -> meaning.put(name, value.getAsString()));
        NavigableMap<Integer, Load> loads = new TreeMap<>();
        for (JsonElement element : field(json, "loads").getAsJsonArray()) {
            Load load = load(element);
            loads.put(load.day(), load);
        }
        return new State(
                fingerprint(field(json, "table")),
                meaning,
                texts(field(json, "columns")),
                field(json, "rows").getAsLong(),
                field(json, "open").getAsLong(),
                loads);
    }

    private static Load load(JsonElement json) {
        JsonArray fields = json.getAsJsonArray();
        String[] date = fields.get(0).getAsString().split("-", 3);
        return new Load(
                Days.of(LocalDate.of(Integer.parseInt(date[0]), Integer.parseInt(date[1]), Integer.parseInt(date[2]))),
                Mode.valueOf(fields.get(1).getAsString().toUpperCase(Locale.ROOT)),
                Unchanged.valueOf(fields.get(6).getAsString().toUpperCase(Locale.ROOT)),
                texts(fields.get(7)),
                new Counts(
                        fields.get(2).getAsLong(),
                        fields.get(3).getAsLong(),
                        fields.get(4).getAsLong(),
                        fields.get(5).getAsLong()),
                fields.get(8).getAsLong(),
                fields.get(9).getAsBoolean());
    }

    private static List<String> texts(JsonElement json) {
        List<String> texts = new ArrayList<>();
        json.getAsJsonArray().forEach(text -> texts.add(text.getAsString()));
        return texts;
    }

    private static JsonElement field(JsonElement json, String name) {
        JsonElement value = json.getAsJsonObject().get(name);
        if (value == null) {
            throw new JsonParseException("no " + name);
        }
        return value;
    }
}
