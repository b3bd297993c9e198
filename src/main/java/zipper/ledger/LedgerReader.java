package zipper.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.history.Counts;
import zipper.history.InputStamp;
import zipper.history.Load;
import zipper.history.Matching;
import zipper.history.Mode;
import zipper.history.Ticks;
import zipper.history.Unchanged;
import zipper.schema.Schema;

/** Reads a ledger of any format version, and the sealed loads that it names. */
public final class LedgerReader {
    private final String folder;
    private final IOFunction<String, byte @Nullable []> files;
    private final Map<String, LoadLog> sealed = new HashMap<>();

    /** {@code files} gives the bytes of a file in the ledger's folder, or null if there is none. */
    public LedgerReader(String folder, IOFunction<String, byte @Nullable []> files) {
        this.folder = folder;
        this.files = files;
    }

    /** {@code name} is the file's, for errors. */
    public Ledger read(byte[] bytes, String name) {
        Ledger ledger = asStored(bytes, name);
        return ledger.format() <= 2
                ? FormatTwo.upgrade(
                        ledger, Uncheck.get(() -> lines(ledger.permanent().journal(), lost -> {})))
                : ledger;
    }

    private Ledger asStored(byte[] bytes, String name) {
        return parse(
                bytes, name, "Or delete it and run `zipper repair`, which infers the loads from the table.", json -> {
                    int format = field(json, "format").getAsInt();
                    if (format > LedgerFormat.VERSION) {
                        throw Failure.unsound(
                                name + " has format version " + format + ", from a newer zipper; this one reads up to "
                                        + LedgerFormat.VERSION + ".",
                                "Upgrade zipper.");
                    }
                    if (format == 1) {
                        FormatOne.upgrade(json);
                    } else {
                        requireChecksum(bytes, json);
                    }
                    Generation current = generation(field(json, "current"), Contents.NO_TABLE);
                    Ledger.Available use = json.has("redo")
                            ? Ledger.Available.REDO
                            : json.has("spent") ? Ledger.Available.NEITHER : Ledger.Available.UNDO;
                    JsonElement spare = json.get(use.label());
                    return new Ledger(
                            format,
                            number(json, "serial"),
                            current,
                            spare == null ? null : generation(spare, current.contents()),
                            use,
                            new Ledger.Permanent(
                                    number(json, "sequence"),
                                    text(json, "erased", ""),
                                    new Journal(lines(json), number(json, "sealed-changes"))));
                });
    }

    private static void requireChecksum(byte[] bytes, JsonObject json) {
        String text = new String(bytes, UTF_8);
        require(text(json, "checksum", "")
                .equals(LedgerFormat.checksum(text.substring(0, text.lastIndexOf(LedgerFormat.CHECKSUM)) + "}\n")));
    }

    /** Oldest first. Nothing depends on them, so a file that is lost is only a warning. */
    public List<Journal.Line> lines(Journal journal) throws IOException {
        return lines(journal, damage -> Log.warn(damage + " Its changes are left out."));
    }

    private List<Journal.Line> lines(Journal journal, Consumer<String> losses) throws IOException {
        List<Journal.Line> lines = new ArrayList<>();
        for (String file : journal.files()) {
            byte[] bytes = requireNonNullElse(files.apply(file), new byte[0]);
            try {
                lines.addAll(parse(bytes, folder + "/" + file, "", json -> {
                    requireChecksum(bytes, json);
                    return lines(json);
                }));
            } catch (Failure damaged) {
                losses.accept(damaged.problem());
            }
        }
        lines.addAll(journal.recent());
        return lines;
    }

    private static List<Journal.Line> lines(JsonObject json) {
        return list(json, "changes", JsonElement::getAsJsonObject).stream()
                .map(line -> new Journal.Line(
                        number(line, "time"),
                        text(line, "user", ""),
                        text(line, "action", ""),
                        text(line, "date", ""),
                        text(line, "input", ""),
                        text(line, "rejects", ""),
                        number(line, "millis"),
                        text(line, "subject", "")))
                .toList();
    }

    private static <T> T parse(byte[] bytes, String name, String remedy, Function<JsonObject, T> reader) {
        try {
            return reader.apply(JsonParser.parseString(new String(bytes, UTF_8)).getAsJsonObject());
        } catch (JsonParseException
                | IllegalStateException
                | IllegalArgumentException
                | UnsupportedOperationException
                | IndexOutOfBoundsException
                | DateTimeException damage) {
            throw Failure.unsound(
                    name + (bytes.length == 0 ? " is damaged or missing" : " is damaged")
                            + ": it is not what zipper wrote.",
                    "Restore it from a backup. " + remedy);
        }
    }

    private Generation generation(JsonElement element, Contents current) {
        JsonObject json = element.getAsJsonObject();
        Contents contents = contents(json);
        if (json.has("shares-all-but")) {
            Set<String> lacking = Set.copyOf(list(json, "shares-all-but", JsonElement::getAsString));
            contents = Contents.of(Stream.concat(
                            current.parts().stream().filter(part -> !lacking.contains(part.name())),
                            contents.parts().stream())
                    .sorted(Comparator.comparing(Part::name))
                    .toList());
        }
        if (!json.has("settings")) {
            return new Generation(contents, null);
        }
        Map<State.Note, String> notes = new HashMap<>();
        for (State.Note note : State.Note.values()) {
            notes.put(note, text(json, note.label(), ""));
        }

        return new Generation(
                contents,
                new State(
                        json.has("recorded") ? contents(field(json, "recorded").getAsJsonObject()) : contents,
                        texts(json, "settings"),
                        Schema.of(list(json, "columns", JsonElement::getAsString), texts(json, "types")),
                        number(json, "rows"),
                        number(json, "open"),
                        loads(json),
                        notes));
    }

    private static Contents contents(JsonObject json) {
        return new Contents(json.has("parts"), list(json, "parts", element -> {
            JsonObject part = element.getAsJsonObject();
            return new Part(
                    text(part, "name", ""),
                    number(part, "size"),
                    text(part, "checksum", ""),
                    text(part, "location", ""),
                    number(part, "modified"),
                    number(part, "rows"));
        }));
    }

    private LoadLog loads(JsonObject json) {
        NavigableMap<Long, Load> loads = new TreeMap<>();
        list(json, "loads", load -> load(load.getAsJsonObject())).forEach(load -> loads.put(load.time(), load));
        if (!json.has("older")) {
            return new LoadLog(loads, null);
        }
        JsonObject older = field(json, "older").getAsJsonObject();
        String file = text(older, "file", "");
        return new LoadLog(loads, new LoadLog.Sealed(file, Ticks.parse(text(older, "last", "")), () -> unseal(file)));
    }

    private LoadLog unseal(String file) throws IOException {
        LoadLog log = sealed.get(file);
        if (log == null) {
            byte[] bytes = requireNonNullElse(files.apply(file), new byte[0]);
            log = parse(
                    bytes,
                    folder + "/" + file,
                    "Or run `zipper repair`, which infers its loads and earlier ones.",
                    json -> {
                        require(file.endsWith(LedgerFormat.checksum(new String(bytes, UTF_8)) + ".json"));
                        return loads(json);
                    });
            sealed.put(file, log);
        }
        return log;
    }

    private static Load load(JsonObject json) {
        return new Load(
                Ticks.parse(text(json, "date", "")),
                Mode.valueOf(text(json, "mode", "increment").toUpperCase(Locale.ROOT)),
                new Matching(
                        Unchanged.valueOf(text(json, "equal-rows", "skip").toUpperCase(Locale.ROOT)),
                        list(json, "untracked", JsonElement::getAsString),
                        list(json, "overwrite", JsonElement::getAsString),
                        texts(json, "types")),
                new Counts(
                        number(json, "added"),
                        number(json, "changed"),
                        number(json, "deleted"),
                        number(json, "unchanged")),
                number(json, "serial"),
                Boolean.parseBoolean(text(json, "repaired", "")),
                number(json, "edition"),
                Boolean.parseBoolean(text(json, "demoted", "")),
                json.has("input") ? stamp(field(json, "input").getAsJsonObject()) : null);
    }

    private static InputStamp stamp(JsonObject json) {
        return new InputStamp(
                text(json, "path", ""),
                number(json, "size"),
                number(json, "modified"),
                text(json, "listing", ""),
                text(json, "checksum", ""));
    }

    private static <T> List<T> list(JsonObject json, String name, Function<JsonElement, T> reader) {
        return json.has(name)
                ? field(json, name).getAsJsonArray().asList().stream()
                        .map(reader)
                        .toList()
                : List.of();
    }

    private static Map<String, String> texts(JsonObject json, String name) {
        Map<String, String> texts = new LinkedHashMap<>();
        if (json.has(name)) {
            field(json, name).getAsJsonObject().asMap().forEach((key, value) -> texts.put(key, value.getAsString()));
        }
        return texts;
    }

    private static String text(JsonObject json, String name, String fallback) {
        return json.has(name) ? json.get(name).getAsString() : fallback;
    }

    private static long number(JsonObject json, String name) {
        return json.has(name) ? json.get(name).getAsLong() : 0;
    }

    static JsonElement field(JsonElement json, String name) {
        require(json.getAsJsonObject().has(name));
        return json.getAsJsonObject().get(name);
    }

    private static void require(boolean intact) {
        if (!intact) {
            throw new JsonParseException("damaged");
        }
    }
}
