package zipper.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.zip.CRC32;
import org.apache.commons.io.function.IOBiConsumer;
import org.jspecify.annotations.Nullable;
import zipper.history.InputStamp;
import zipper.history.Load;
import zipper.history.Mode;
import zipper.history.Ticks;
import zipper.history.Unchanged;

/**
 * Writes the ledger as JSON. A field that has its default is left out, so one can be added without touching old ledgers. What
 * an earlier release would misread needs a new {@link #VERSION} and a golden ledger.
 */
public final class LedgerFormat {
    public static final int VERSION = 3;

    /** How many loads are sealed together. Fewer than twice as many are read and written each night. */
    private static final int SEALED_TOGETHER = 64;

    /** Starts the last field, which sums the file as it would be without it. */
    static final String CHECKSUM = ",\"checksum\":\"";

    private LedgerFormat() {}

    /** Returns the ledger's bytes, and hands over any new sealed files that it names. */
    public static byte[] write(Ledger ledger, IOBiConsumer<String, byte[]> sealedFiles) throws IOException {
        Map<String, byte[]> sealed = new LinkedHashMap<>();
        JsonObject json = new JsonObject();
        json.addProperty("format", VERSION);
        json.addProperty("serial", ledger.serial());
        json.add("current", write(ledger.current(), Contents.NO_TABLE, sealed));
        if (ledger.spare() != null) {
            json.add(ledger.available().label(), write(ledger.spare(), ledger.contents(), sealed));
        }
        put(json, "sequence", ledger.permanent().sequence());
        put(json, "erased", ledger.permanent().erased(), "");
        write(ledger.permanent().journal(), json, sealed);
        for (Map.Entry<String, byte[]> file : sealed.entrySet()) {
            sealedFiles.accept(file.getKey(), file.getValue());
        }
        return summed(json);
    }

    private static byte[] summed(JsonObject json) {
        String text = json.toString();
        return (text.substring(0, text.length() - 1) + CHECKSUM + checksum(text + "\n") + "\"}\n").getBytes(UTF_8);
    }

    private static JsonObject write(Generation generation, Contents current, Map<String, byte[]> sealed) {
        List<Part> own = generation.contents().without(current);
        boolean shares = own.size() < generation.contents().parts().size()
                && current.parts().size() > 1;
        JsonObject json = write(shares ? Contents.of(own) : generation.contents());
        if (shares) {
            json.add(
                    "shares-all-but",
                    array(current.without(generation.contents()), part -> new JsonPrimitive(part.name())));
        }
        State state = generation.state();
        if (state != null) {
            if (!state.contents().matches(generation.contents())) {
                json.add("recorded", write(state.contents()));
            }
            json.add("settings", object(state.meaning()));
            json.add("columns", array(state.columns(), JsonPrimitive::new));
            if (!state.schema().types().isEmpty()) {
                json.add("types", object(state.schema().types()));
            }
            put(json, "rows", state.rows());
            put(json, "open", state.open());
            for (State.Note note : State.Note.values()) {
                put(json, note.label(), state.note(note), "");
            }
            write(state.loads(), json, sealed);
        }
        return json;
    }

    private static JsonObject write(Contents contents) {
        JsonObject json = new JsonObject();
        if (contents.exists()) {
            json.add("parts", array(contents.parts(), LedgerFormat::write));
        }
        return json;
    }

    private static JsonObject write(Part part) {
        JsonObject json = new JsonObject();
        put(json, "name", part.name(), "");
        put(json, "size", part.size());
        put(json, "checksum", part.checksum(), "");
        put(json, "location", part.location(), "");
        put(json, "modified", part.modified());
        put(json, "rows", part.rows());
        return json;
    }

    private static void write(LoadLog log, JsonObject into, Map<String, byte[]> sealed) {
        List<Load> loads = List.copyOf(log.recent().values());
        JsonObject older = log.older() == null
                ? null
                : link(log.older().file(), log.older().last());
        int next = 0;
        for (; loads.size() - next >= 2 * SEALED_TOGETHER; next += SEALED_TOGETHER) {
            String file = write(loads.subList(next, next + SEALED_TOGETHER), older, new JsonObject()) + "\n";
            long last = loads.get(next + SEALED_TOGETHER - 1).time();
            older = link("loads-" + Ticks.name(last) + "-" + checksum(file) + ".json", last);
            sealed.put(older.get("file").getAsString(), file.getBytes(UTF_8));
        }
        write(loads.subList(next, loads.size()), older, into);
    }

    private static JsonObject write(List<Load> loads, @Nullable JsonObject older, JsonObject into) {
        if (older != null) {
            into.add("older", older);
        }
        into.add("loads", array(loads, LedgerFormat::write));
        return into;
    }

    private static JsonObject link(String file, long last) {
        JsonObject json = new JsonObject();
        json.addProperty("file", file);
        json.addProperty("last", Ticks.text(last));
        return json;
    }

    private static JsonObject write(Load load) {
        JsonObject json = new JsonObject();
        json.addProperty("date", Ticks.text(load.time()));
        put(json, "mode", load.mode().label(), Mode.INCREMENT.label());
        put(json, "equal-rows", load.matching().unchanged().label(), Unchanged.SKIP.label());
        put(json, "untracked", load.matching().untracked());
        put(json, "overwrite", load.matching().overwrite());
        if (!load.matching().types().isEmpty()) {
            json.add("types", object(load.matching().types()));
        }
        put(json, "added", load.counts().added());
        put(json, "changed", load.counts().changed());
        put(json, "deleted", load.counts().deleted());
        put(json, "unchanged", load.counts().unchanged());
        put(json, "serial", load.serial());
        put(json, "edition", load.edition());
        if (load.repaired()) {
            json.addProperty("repaired", true);
        }
        if (load.demoted()) {
            json.addProperty("demoted", true);
        }
        if (load.input() != null) {
            json.add("input", write(load.input()));
        }
        return json;
    }

    private static JsonObject write(InputStamp files) {
        JsonObject json = new JsonObject();
        put(json, "path", files.path(), "");
        put(json, "size", files.size());
        put(json, "modified", files.modified());
        put(json, "listing", files.listing(), "");
        put(json, "checksum", files.checksum(), "");
        return json;
    }

    private static void write(Journal journal, JsonObject into, Map<String, byte[]> sealed) {
        List<Journal.Line> lines = journal.recent();
        long files = journal.sealed();
        if (lines.size() > SEALED_TOGETHER) {
            JsonObject file = new JsonObject();
            file.add("changes", array(lines.subList(0, SEALED_TOGETHER), LedgerFormat::write));
            sealed.put(Journal.file(++files), summed(file));
            lines = lines.subList(SEALED_TOGETHER, lines.size());
        }
        put(into, "sealed-changes", files);
        into.add("changes", array(lines, LedgerFormat::write));
    }

    private static JsonObject write(Journal.Line line) {
        JsonObject json = new JsonObject();
        put(json, "time", line.time());
        put(json, "user", line.user(), "");
        put(json, "action", line.action(), "");
        put(json, "subject", line.subject(), "");
        put(json, "date", line.date(), "");
        put(json, "input", line.input(), "");
        put(json, "rejects", line.rejects(), "");
        put(json, "millis", line.millis());
        return json;
    }

    private static void put(JsonObject json, String name, String value, String fallback) {
        if (!value.equals(fallback)) {
            json.addProperty(name, value);
        }
    }

    private static void put(JsonObject json, String name, long value) {
        if (value != 0) {
            json.addProperty(name, value);
        }
    }

    private static void put(JsonObject json, String name, List<String> values) {
        if (!values.isEmpty()) {
            json.add(name, array(values, JsonPrimitive::new));
        }
    }

    private static JsonObject object(Map<String, String> fields) {
        JsonObject json = new JsonObject();
        fields.forEach((name, value) -> put(json, name, value, ""));
        return json;
    }

    private static <T> JsonArray array(List<T> items, Function<T, JsonElement> writer) {
        JsonArray array = new JsonArray();
        items.forEach(item -> array.add(writer.apply(item)));
        return array;
    }

    static String checksum(String text) {
        return checksum(text.getBytes(UTF_8));
    }

    static String checksum(byte[] bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }
}
