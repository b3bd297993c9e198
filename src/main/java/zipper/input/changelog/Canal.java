package zipper.input.changelog;

import com.google.gson.JsonElement;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Canal's flat messages. */
final class Canal implements Tool {
    /** The text of a statement whose rows follow, a heartbeat, and the marks of transactions. */
    private static final Set<String> NO_CHANGES =
            Set.of("QUERY", "MHEARTBEAT", "GTID", "XACOMMIT", "TRANSACTIONBEGIN", "TRANSACTIONEND");

    private final Map<String, Decoder> decoders = new HashMap<>();

    @Override
    public boolean wrote(Message message) {
        return message.has("type") && (message.has("isDdl") || (message.has("es") && message.has("data")));
    }

    @Override
    public List<Change> open(Message message) {
        String type = message.textOrEmpty("type");
        TableName table = new TableName(message.textOrEmpty("database"), "", message.textOrEmpty("table"));
        if (message.textOrEmpty("isDdl").equals("true")
                || type.equals("TRUNCATE")
                || type.equals("ERASE")
                || NO_CHANGES.contains(type)) {
            List<Change> found = Statements.unlisted(message.textOrEmpty("sql"), table.database());
            boolean saysSo = type.equals("TRUNCATE")
                    || (type.equals("ERASE") && message.textOrEmpty("sql").isEmpty());
            return found.isEmpty() && saysSo
                    ? List.of(new Change.Unlisted(table, type.equals("ERASE") ? "DROP TABLE" : type))
                    : found;
        }
        Change.Operation operation =
                switch (type) {
                    case "INSERT", "INIT" -> Change.Operation.INSERT;
                    case "UPDATE" -> Change.Operation.UPDATE;
                    case "DELETE" -> Change.Operation.DELETE;
                    default -> throw Tool.unknownOperation(type);
                };
        List<JsonElement> rows = message.list("data");
        List<JsonElement> old = message.list("old");
        Message types = message.object("mysqlType");
        // A server that logs statements in place of rows.
        if (rows.isEmpty() || !rows.stream().allMatch(JsonElement::isJsonObject)) {
            return List.of(new Change.Unlisted(table, type));
        }
        return IntStream.range(0, rows.size())
                .<Change>mapToObj(i -> new Change.OfRow(
                        table,
                        operation,
                        message.time("es", ChronoUnit.MILLIS),
                        null,
                        new Message(rows.get(i).getAsJsonObject()),
                        operation == Change.Operation.UPDATE && i < old.size() ? Message.of(old.get(i)) : null,
                        column -> decoder(types == null ? null : types.text(column))))
                .toList();
    }

    private @Nullable Decoder decoder(@Nullable String type) {
        return type == null ? null : decoders.computeIfAbsent(type, CanalTypes::of);
    }
}
