package zipper.input.changelog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.settings.LogColumns;

/** Debezium's change events, with or without the wrapper that has their schema. */
final class Debezium implements Tool {
    private static final String PLACEHOLDER = LogColumns.DEBEZIUM_PLACEHOLDER;
    private static final byte[] PLACEHOLDER_BYTES = PLACEHOLDER.getBytes(UTF_8);

    /** The placeholder as it stands in text, binary values, arrays and hstores. */
    private static final List<String> FORMS_OF_PLACEHOLDER = List.of(
            PLACEHOLDER,
            Base64.getEncoder().encodeToString(PLACEHOLDER_BYTES),
            HexFormat.of().formatHex(PLACEHOLDER_BYTES),
            "[\"" + PLACEHOLDER + "\"]",
            Arrays.toString(PLACEHOLDER_BYTES).replace(" ", ""),
            "[\"" + UUID.nameUUIDFromBytes(PLACEHOLDER_BYTES) + "\"]",
            "{\"" + PLACEHOLDER + "\":\"" + PLACEHOLDER + "\"}");

    /** Messages of one table share their schema, which {@link MessageParser} reads only once. */
    private @Nullable JsonElement lastSchema;

    private Map<String, Decoder> decoders = Map.of();

    static boolean isPlaceholder(String value) {
        return FORMS_OF_PLACEHOLDER.contains(value);
    }

    private static boolean isWrapped(Message message) {
        return message.has("payload")
                && (message.has("schema") || message.json().size() == 1);
    }

    @Override
    public boolean wrote(Message message) {
        Message event = isWrapped(message) ? message.object("payload") : message;
        return event == null
                ? message.json().get("payload").isJsonNull()
                : (event.object("source") != null && (event.has("op") || event.has("ddl") || event.has("tableChanges")))
                        || isHeartbeat(event)
                        || isTransactionMark(event);
    }

    private static boolean isTransactionMark(Message event) {
        return event.has("id") && event.textOrEmpty("status").matches("BEGIN|END");
    }

    private static boolean isHeartbeat(Message event) {
        return event.has("ts_ms")
                && Set.of("ts_ms", "ts_us", "ts_ns").containsAll(event.json().keySet());
    }

    @Override
    public List<Change> open(Message message) {
        Message event = isWrapped(message) ? message.object("payload") : message;
        Message source = event == null ? null : event.object("source");
        if (event == null || source == null) {
            return List.of();
        }
        TableName table =
                new TableName(source.textOrEmpty("db"), source.textOrEmpty("schema"), source.textOrEmpty("table"));
        boolean isSnapshot = !Objects.toString(source.text("snapshot"), "false").equals("false");
        if (!event.has("op")) {
            // A snapshot begins by dropping and creating every table, though only in Debezium's own model of them.
            return isSnapshot
                    ? List.of()
                    : Statements.unlisted(event.textOrEmpty("ddl"), event.textOrEmpty("databaseName"));
        }
        String op = event.textOrEmpty("op");
        if (op.equals("m") || op.equals("t")) {
            return op.equals("m") ? List.of() : List.of(new Change.Unlisted(table, "TRUNCATE"));
        }
        Change.Operation operation =
                switch (op) {
                    case "c", "r" -> Change.Operation.INSERT;
                    case "u" -> Change.Operation.UPDATE;
                    case "d" -> Change.Operation.DELETE;
                    default -> throw Tool.unknownOperation(event.text("op"));
                };
        String image = operation == Change.Operation.DELETE ? "before" : "after";
        Message values = event.object(image);
        if (values == null) {
            throw Failure.refused(
                    "the message's operation is " + operation.label + ", but it has no row in " + image + ".",
                    "In PostgreSQL, give the table a primary key or REPLICA IDENTITY FULL. zipper does not read the events of MongoDB.");
        }
        return List.of(new Change.OfRow(
                table,
                operation,
                time(event, source),
                isSnapshot || op.equals("r") ? null : position(source),
                values,
                operation == Change.Operation.UPDATE ? event.object("before") : null,
                decoders(isWrapped(message) ? message.json().get("schema") : null)::get));
    }

    /** Some versions stamp a snapshot's rows with zero, so there the time of reading counts. */
    private static @Nullable Instant time(Message event, Message source) {
        Instant exact = source.time("ts_us", ChronoUnit.MICROS);
        Instant time = exact != null ? exact : source.time("ts_ms", ChronoUnit.MILLIS);
        return Instant.EPOCH.equals(time) ? event.time("ts_ms", ChronoUnit.MILLIS) : time;
    }

    private static @Nullable String position(Message source) {
        return source.textOrEmpty("file").isEmpty()
                ? source.text("lsn")
                : source.text("file") + ":" + source.textOrEmpty("pos") + ":" + source.textOrEmpty("row");
    }

    @SuppressWarnings("ReferenceEquality") // comparing a schema would take as long as reading it
    private Map<String, Decoder> decoders(@Nullable JsonElement schema) {
        if (schema != lastSchema) {
            lastSchema = schema;
            decoders = DebeziumTypes.of(Message.of(schema));
        }
        return decoders;
    }
}
