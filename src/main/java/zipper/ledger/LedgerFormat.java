package zipper.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.time.DateTimeException;
import java.time.LocalDate;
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

    public static byte[] write(Ledger ledger) {
        JsonObject json = new JsonObject();
        json.addProperty("format", VERSION);
        json.addProperty("serial", ledger.serial());
        json.add("current", write(ledger.current()));
        if (ledger.spare() != null) {
            json.add(ledger.undone() ? "redo" : "undo", write(ledger.spare()));
        }
        return (json + "\n").getBytes(UTF_8);
    }

    private static JsonObject write(Generation generation) {
        JsonObject json = new JsonObject();
        json.add("table", write(generation.table()));
        if (generation.state() != null) {
            json.add("state", write(generation.state()));
        }
        return json;
    }

    private static JsonObject write(Fingerprint table) {
        JsonObject json = new JsonObject();
        json.addProperty("size", table.size());
        json.addProperty("checksum", table.checksum());
        json.addProperty("location", table.location());
        return json;
    }

    private static JsonObject write(State state) {
        JsonObject meaning = new JsonObject();
        state.meaning().forEach(meaning::addProperty);
        JsonArray loads = new JsonArray();
        state.loads().values().forEach(load -> loads.add(write(load)));
        JsonObject json = new JsonObject();
        json.add("table", write(state.table()));
        json.add("settings", meaning);
        json.add("columns", write(state.columns()));
        json.addProperty("rows", state.rows());
        json.addProperty("open", state.open());
        json.add("loads", loads);
        return json;
    }

    private static JsonObject write(Load load) {
        JsonObject json = new JsonObject();
        json.addProperty("date", Days.text(load.day()));
        json.addProperty("mode", load.mode().label());
        json.addProperty("rule", load.unchanged().label());
        json.add("untracked", write(load.untracked()));
        json.addProperty("added", load.counts().added());
        json.addProperty("changed", load.counts().changed());
        json.addProperty("deleted", load.counts().deleted());
        json.addProperty("unchanged", load.counts().unchanged());
        json.addProperty("serial", load.serial());
        json.addProperty("repaired", load.repaired());
        return json;
    }

    private static JsonArray write(List<String> texts) {
        JsonArray json = new JsonArray();
        texts.forEach(json::add);
        return json;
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
        return new Load(
                Days.of(LocalDate.parse(field(json, "date").getAsString())),
                Mode.valueOf(field(json, "mode").getAsString().toUpperCase(Locale.ROOT)),
                Unchanged.valueOf(field(json, "rule").getAsString().toUpperCase(Locale.ROOT)),
                texts(field(json, "untracked")),
                new Counts(
                        field(json, "added").getAsLong(),
                        field(json, "changed").getAsLong(),
                        field(json, "deleted").getAsLong(),
                        field(json, "unchanged").getAsLong()),
                field(json, "serial").getAsLong(),
                field(json, "repaired").getAsBoolean());
    }

    private static List<String> texts(JsonElement json) {
        return json.getAsJsonArray().asList().stream()
                .map(JsonElement::getAsString)
                .toList();
    }

    private static JsonElement field(JsonElement json, String name) {
        JsonElement value = json.getAsJsonObject().get(name);
        if (value == null) {
            throw new JsonParseException("no " + name);
        }
        return value;
    }
}
