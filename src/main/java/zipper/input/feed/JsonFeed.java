package zipper.input.feed;

import static java.util.Objects.requireNonNull;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Kept;
import zipper.machine.Host;
import zipper.rows.InputRules;
import zipper.schema.JsonText;
import zipper.schema.Names;
import zipper.settings.RuleSettings;
import zipper.settings.Settings;
import zipper.spill.Scratch;
import zipper.text.Chunk;
import zipper.time.Zone;

/** Files of JSON objects. The columns are the fields that any has, so all are read before the first is handed on. */
public final class JsonFeed implements Feed {
    private final InputStreams streams;
    private final InputRules rules;
    private final Settings settings;
    private final Scratch scratch;

    public JsonFeed(InputFiles files, InputRules rules, Scratch scratch, Host host) {
        this.rules = rules;
        this.settings = rules.settings();
        this.streams = new InputStreams(files, settings.input().text(), rules.doubts(), host);
        this.scratch = scratch;
    }

    @Override
    public void read(Function<Section, Supplier<Sink>> parts) throws IOException {
        try (HeldRows held = new HeldRows(settings, scratch)) {
            streams.read((name, in) -> {
                HeldRows.Batch batch = held.new Batch(name);
                JsonObjects objects = new JsonObjects(
                        name,
                        streams.withoutSkippedLines(name, in),
                        settings.input().text());
                while (objects.next((json, text, line) -> add(json, text, line, batch))) {
                    if (batch.size() > Chunk.USUAL_SIZE) {
                        batch.deliver();
                    }
                }
                batch.deliver();
            });
            addOmittedMarker(held);
            String lacking = rules.keepsMissing() ? Kept.MISSING : null;
            held.replay(parts, Zone.Use.NONE, (column, tag, isYetToCome, place) -> lacking);
        }
    }

    /** A writer that leaves out NULLs has no such field on a night without deletes. */
    private void addOmittedMarker(HeldRows held) {
        RuleSettings given = settings.rules();
        if (given.missingColumns() != RuleSettings.MissingColumns.REFUSE
                && given.deleteValues().equals(List.of("*"))
                && settings.input().query() == null
                && !new Names(rules.renamed(held.names())).has(given.deleteColumn())) {
            held.addColumn(requireNonNull(given.deleteColumn()));
        }
    }

    private static void add(JsonReader json, String text, long line, HeldRows.Batch batch) throws IOException {
        Failure flaw = null;
        batch.begin(line, 0);
        for (json.beginObject(); json.hasNext(); ) {
            String name = json.nextName();
            JsonToken kind = json.peek();
            String value =
                    kind == JsonToken.STRING || kind == JsonToken.NUMBER ? json.nextString() : JsonText.next(json);
            if (!(kind == JsonToken.NULL
                    ? batch.put(name, null, null)
                    : batch.put(name, value, HeldRows.typeOf(kind)))) {
                flaw = Failure.refused(
                        "the object has the field " + Wording.quoted(name) + " twice.",
                        "Correct the program that wrote it.");
            }
        }
        json.endObject();
        batch.end(flaw, () -> text);
    }
}
