package zipper.input.changelog;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Ticks;
import zipper.input.feed.HeldRows;
import zipper.settings.InputFormat;
import zipper.settings.LogColumns;
import zipper.settings.Settings;

/** Turns one thread's changes into rows, with their values decoded and the three columns of the log. */
final class ChangeRows {
    /** How a row is tagged for the columns that it lacks. */
    static final long WHOLE = 0;

    static final long DELETED = 1;

    /** Its key is new, so the values that it lacks are under the old key. */
    static final long MOVED = 2;

    private final SourceColumns columns;
    private final HeldRows.Batch batch;
    private final ZoneId zone;
    private final boolean hasPlaceholders;
    private final boolean isShown;

    // Of the row at hand.
    private final JsonObject shown = new JsonObject();
    private @Nullable Failure flaw;

    ChangeRows(SourceColumns columns, HeldRows.Batch batch, Settings settings) {
        this.columns = columns;
        this.batch = batch;
        this.zone = columns.usesTime() ? settings.zone().id() : settings.zone().roughId();
        this.hasPlaceholders = settings.input().format() == InputFormat.DEBEZIUM;
        this.isShown = !settings.input().maxRejects().isZero();
    }

    void add(Change.OfRow change, long line) {
        JsonObject values = change.values().json();
        Message old = change.old();
        if (old != null && mayChangeKey(values, old.json())) {
            JsonObject former = values.deepCopy();
            old.json().asMap().forEach(former::add);
            put(change, Change.Operation.DELETE, former, line, DELETED);
            boolean isSure = columns.hasKeyIn(values.keySet());
            put(change, isSure ? Change.Operation.INSERT : change.operation(), values, line, MOVED);
        } else {
            put(
                    change,
                    change.operation(),
                    values,
                    line,
                    change.operation() == Change.Operation.DELETE ? DELETED : WHOLE);
        }
    }

    /** If a query computes the key, any column may be part of it. An old image without the key says nothing of it. */
    private boolean mayChangeKey(JsonObject now, JsonObject old) {
        boolean showsKey = columns.hasKeyIn(now.keySet());
        boolean differs = false;
        boolean hasOldKey = false;
        for (Map.Entry<String, JsonElement> field : now.entrySet()) {
            if (!showsKey || columns.isKey(field.getKey())) {
                JsonElement former = requireNonNullElse(old.get(field.getKey()), field.getValue());
                differs |= !areEqual(former, field.getValue());
                hasOldKey |= !former.isJsonNull();
            }
        }
        return differs && hasOldKey;
    }

    /** Gson itself would compare long numbers as doubles. */
    private static boolean areEqual(JsonElement a, JsonElement b) {
        return a.isJsonNull() == b.isJsonNull() && Decoder.asItCame(a).equals(Decoder.asItCame(b));
    }

    private void put(Change.OfRow change, Change.Operation operation, JsonObject values, long line, long tag) {
        batch.begin(line, tag);
        shown.asMap().clear();
        flaw = null;
        boolean keyAlone = tag == DELETED && columns.hasKeyIn(values.keySet());
        for (Map.Entry<String, JsonElement> field : values.entrySet()) {
            String name = field.getKey();
            boolean isHidden = keyAlone && !columns.isKey(name);
            putValue(
                    name,
                    isHidden ? JsonNull.INSTANCE : field.getValue(),
                    change.decoders().apply(name));
        }
        Instant time = change.time();
        boolean areOwn = batch.put(LogColumns.OPERATION, operation.label, HeldRows.TEXT)
                && batch.put(LogColumns.TIME, time == null ? null : text(time), "TIMESTAMP WITH TIME ZONE")
                && batch.put(LogColumns.POSITION, change.position(), HeldRows.TEXT);
        if (!areOwn) {
            throw Failure.refused(
                    "the row has a column named " + String.join(" or ", LogColumns.ALL)
                            + ", and zipper needs those names itself.",
                    "Have the tool rename that column, or leave it out.");
        }
        batch.end(flaw, shown::toString);
    }

    /** On the table's clock. Only a time that the clock shows twice needs its offset. */
    private String text(Instant instant) {
        ZonedDateTime time = instant.atZone(zone);
        boolean isRepeated = zone.getRules().getTransition(time.toLocalDateTime()) != null;
        return Ticks.text(time.toLocalDateTime()) + (isRepeated ? time.getOffset() : "");
    }

    private void putValue(String name, JsonElement value, @Nullable Decoder decoder) {
        Function<JsonElement, String> spelling = decoder == null ? null : decoder.spelling();
        if (decoder != null && spelling == null) {
            columns.requireUnread(name, decoder.type());
        }
        String text = value.isJsonNull() ? null : Decoder.asItCame(value);
        String type =
                decoder != null && spelling != null ? decoder.type() : text == null ? null : Decoder.typeOf(value);
        if (text != null && hasPlaceholders && Debezium.isPlaceholder(text)) {
            text = LogColumns.DEBEZIUM_PLACEHOLDER;
            type = spelling == null ? null : type;
        } else if (text != null && spelling != null && columns.isRead(name)) {
            try {
                text = spelling.apply(value);
            } catch (RuntimeException unfit) {
                flaw = Failure.refused(
                        name + " is " + Wording.quoted(text) + ", which zipper cannot read as " + type + ".",
                        "Correct the value in the source, or leave the column out with exclude.");
            }
        }
        batch.put(name, text, type);
        if (isShown) {
            shown.addProperty(name, text);
        }
    }
}
