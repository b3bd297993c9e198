package zipper.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.CRC32;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;
import zipper.history.Counts;
import zipper.history.InputStamp;
import zipper.history.Load;
import zipper.history.Matching;
import zipper.history.Mode;
import zipper.history.Period;
import zipper.history.Ticks;
import zipper.history.Unchanged;
import zipper.schema.Schema;

/**
 * The ledger as JSON. One method spells each record's fields for both directions: it writes a record into an empty
 * {@link StoredObject}, and reads a stored one when it is given a blank record.
 *
 * <p>A field that has its default is left out, so one can be added without touching old ledgers. What an earlier
 * release would misread needs a new {@link #VERSION} and a golden ledger.
 */
public final class LedgerFormat {
    public static final int VERSION = 3;

    /** How many loads are sealed together. Fewer than twice as many are read and written each night. */
    private static final int SEALED_TOGETHER = 64;

    private static final Map<Load.Trait, String> TRAIT_LABELS = new EnumMap<>(Map.of(
            Load.Trait.REPAIRED, "repaired",
            Load.Trait.DEMOTED, "demoted",
            Load.Trait.KEPT, "kept-values",
            Load.Trait.STEPS, "steps"));

    private static final Part BLANK_PART = Part.ofFile("", 0, "", 0);
    private static final InputStamp BLANK_STAMP = new InputStamp("", 0, 0, "", "");
    private static final LoadLog.Sealed BLANK_LINK = new LoadLog.Sealed("", Period.DAWN, () -> LoadLog.EMPTY);
    private static final Load BLANK_LOAD = new Load(
            Period.DAWN, Mode.INCREMENT, new Matching(Unchanged.SKIP, List.of(), List.of(), Map.of()), Counts.NONE, 0);

    private final IOFunction<String, LoadLog> olderLoads;
    private final Map<String, byte[]> newFiles = new LinkedHashMap<>();

    /** {@code olderLoads} reads a sealed file, once a command looks that far back. */
    LedgerFormat(IOFunction<String, LoadLog> olderLoads) {
        this.olderLoads = olderLoads;
    }

    /** Returns the ledger's bytes, and hands over any new sealed files that it names. */
    public static byte[] write(Ledger ledger, IOBiConsumer<String, byte[]> sealedFiles) throws IOException {
        LedgerFormat format = new LedgerFormat(neverRead -> LoadLog.EMPTY);
        StoredObject json = new StoredObject();
        format.ledger(json, ledger);
        for (Map.Entry<String, byte[]> file : format.newFiles.entrySet()) {
            sealedFiles.accept(file.getKey(), file.getValue());
        }
        return summed(json);
    }

    Ledger ledger(StoredObject json, Ledger ledger) {
        int format = (int) json.number("format", VERSION);
        long serial = json.number("serial", ledger.serial());
        Generation current = generation(json.object("current"), ledger.current(), Contents.NO_TABLE);
        Ledger.Available use = ledger.available();
        for (Ledger.Available stored : Ledger.Available.values()) {
            use = json.has(stored.label()) ? stored : use;
        }
        return new Ledger(
                format,
                serial,
                current,
                json.record(
                        use.label(),
                        ledger.spare(),
                        Generation.NONE,
                        (object, spare) -> generation(object, spare, current.contents())),
                use,
                new Ledger.Permanent(
                        json.number("sequence", ledger.permanent().sequence()),
                        json.text("erased", ledger.permanent().erased()),
                        journal(json, sealOldest(ledger.permanent().journal()))));
    }

    private Generation generation(StoredObject json, Generation generation, Contents current) {
        Contents contents = sharing(json, generation.contents(), current);
        if (generation.state() == null && !json.has("settings")) {
            return new Generation(contents, null);
        }
        State blank = new State(contents, Map.of(), Schema.EMPTY, 0, 0, LoadLog.EMPTY, Map.of());
        return new Generation(contents, state(json, requireNonNullElse(generation.state(), blank), contents));
    }

    private State state(StoredObject json, State state, Contents contents) {
        Contents other = state.contents().matches(contents) ? null : state.contents();
        Contents recorded = json.record("recorded", other, Contents.NO_TABLE, LedgerFormat::contents);
        Map<String, String> meaning = json.texts("settings", state.meaning());
        Schema schema = Schema.of(
                json.texts("columns", state.columns()),
                json.texts("types", state.schema().types()));
        long rows = json.number("rows", state.rows());
        long open = json.number("open", state.open());
        Map<State.Note, String> notes = new HashMap<>();
        for (State.Note note : State.Note.values()) {
            notes.put(note, json.text(note.label(), state.note(note)));
        }
        return new State(
                requireNonNullElse(recorded, contents), meaning, schema, rows, open, loads(json, state.loads()), notes);
    }

    /** A spare does not repeat the parts that the current generation has too. */
    private static Contents sharing(StoredObject json, Contents contents, Contents current) {
        List<Part> own = contents.without(current);
        if (!json.has("shares-all-but")
                && (own.size() == contents.parts().size() || current.parts().size() <= 1)) {
            return contents(json, contents);
        }
        List<Part> parts = new ArrayList<>(contents(json, Contents.of(own)).parts());
        List<String> names = current.without(contents).stream().map(Part::name).toList();
        Set<String> lacking = Set.copyOf(json.list("shares-all-but", names, String.class));
        current.parts().stream().filter(part -> !lacking.contains(part.name())).forEach(parts::add);
        parts.sort(Comparator.comparing(Part::name));
        return Contents.of(List.copyOf(parts));
    }

    private static Contents contents(StoredObject json, Contents contents) {
        return contents.exists() || json.has("parts")
                ? Contents.of(json.records("parts", contents.parts(), BLANK_PART, LedgerFormat::part))
                : Contents.NO_TABLE;
    }

    private static Part part(StoredObject json, Part part) {
        return new Part(
                json.text("name", part.name()),
                json.number("size", part.size()),
                json.text("checksum", part.checksum()),
                json.text("location", part.location()),
                json.number("modified", part.modified()),
                json.number("rows", part.rows()));
    }

    /** Where there are too many, the oldest are sealed first. */
    LoadLog loads(StoredObject json, LoadLog log) {
        List<Load> loads = List.copyOf(log.recent().values());
        LoadLog.Sealed older = log.older();
        for (; loads.size() >= 2 * SEALED_TOGETHER; loads = loads.subList(SEALED_TOGETHER, loads.size())) {
            StoredObject file = new StoredObject();
            long last = loads(file, loads.subList(0, SEALED_TOGETHER), older).last();
            byte[] bytes = file.toBytes();
            older = link(LedgerFile.LOADS.name(Ticks.name(last) + "-" + checksum(bytes) + ".json"), last);
            newFiles.put(older.file(), bytes);
        }
        return loads(json, loads, older);
    }

    private LoadLog loads(StoredObject json, List<Load> loads, LoadLog.@Nullable Sealed older) {
        LoadLog.Sealed linked = json.record(
                "older",
                older,
                BLANK_LINK,
                (object, link) -> link(object.text("file", link.file()), object.time("last", link.last())));
        NavigableMap<Long, Load> recent = new TreeMap<>();
        json.records("loads", loads, BLANK_LOAD, LedgerFormat::load).forEach(load -> recent.put(load.time(), load));
        return new LoadLog(recent, linked);
    }

    private LoadLog.Sealed link(String file, long last) {
        return new LoadLog.Sealed(file, last, () -> olderLoads.apply(file));
    }

    private static Load load(StoredObject json, Load load) {
        return new Load(
                json.time("date", load.time()),
                json.choice("mode", load.mode(), Mode.INCREMENT),
                new Matching(
                        json.choice("equal-rows", load.matching().unchanged(), Unchanged.SKIP),
                        json.texts("untracked", load.matching().untracked()),
                        json.texts("overwrite", load.matching().overwrite()),
                        json.texts("types", load.matching().types())),
                new Counts(
                        json.number("added", load.counts().added()),
                        json.number("changed", load.counts().changed()),
                        json.number("deleted", load.counts().deleted()),
                        json.number("unchanged", load.counts().unchanged())),
                json.number("serial", load.serial()),
                traits(json, load),
                json.number("edition", load.edition()),
                json.record("input", load.input(), BLANK_STAMP, LedgerFormat::stamp));
    }

    private static Set<Load.Trait> traits(StoredObject json, Load load) {
        Set<Load.Trait> traits = EnumSet.noneOf(Load.Trait.class);
        TRAIT_LABELS.forEach((trait, label) -> {
            if (json.flag(label, load.is(trait))) {
                traits.add(trait);
            }
        });
        return traits;
    }

    private static InputStamp stamp(StoredObject json, InputStamp files) {
        return new InputStamp(
                json.text("path", files.path()),
                json.number("size", files.size()),
                json.number("modified", files.modified()),
                json.text("listing", files.listing()),
                json.text("checksum", files.checksum()));
    }

    private Journal sealOldest(Journal journal) {
        List<Journal.Line> lines = journal.recent();
        if (lines.size() <= SEALED_TOGETHER) {
            return journal;
        }
        StoredObject file = new StoredObject();
        journal(file, new Journal(lines.subList(0, SEALED_TOGETHER), 0));
        newFiles.put(Journal.file(journal.sealed() + 1), summed(file));
        return new Journal(lines.subList(SEALED_TOGETHER, lines.size()), journal.sealed() + 1);
    }

    static Journal journal(StoredObject json, Journal journal) {
        long sealed = json.number("sealed-changes", journal.sealed());
        return new Journal(
                json.records("changes", journal.recent(), Journal.Line.of("", "", ""), LedgerFormat::line), sealed);
    }

    private static Journal.Line line(StoredObject json, Journal.Line line) {
        return new Journal.Line(
                json.number("time", line.time()),
                json.text("user", line.user()),
                json.text("action", line.action()),
                json.text("date", line.date()),
                json.text("input", line.input()),
                json.text("rejects", line.rejects()),
                json.number("millis", line.millis()),
                json.text("subject", line.subject()));
    }

    /** The last field sums the file as it would be without it. */
    private static byte[] summed(StoredObject json) {
        json.put("checksum", checksum(json.toBytes()));
        return json.toBytes();
    }

    static void requireSummed(byte[] bytes, StoredObject json) {
        String text = new String(bytes, UTF_8);
        String summed = text.substring(0, text.lastIndexOf(",\"checksum\":\"")) + "}\n";
        StoredObject.require(json.text("checksum", "").equals(checksum(summed.getBytes(UTF_8))));
    }

    static String checksum(byte[] bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }
}
