package zipper.input.changelog;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import zipper.diagnostics.Failure;

/** Maxwell's messages. They give no types. */
final class Maxwell implements Tool {
    /** The last row of a transaction has no offset of its own, and comes after all that have. */
    private static final String LAST_OFFSET = "9999999999";

    private static final Set<String> OWN_TABLES =
            Set.of("bootstrap", "heartbeats", "positions", "schemas", "databases", "tables", "columns");

    @Override
    public boolean wrote(Message message) {
        return message.has("type") && message.has("database") && !message.has("isDdl") && !message.has("es");
    }

    @Override
    public List<Change> open(Message message) {
        String type = message.textOrEmpty("type");
        TableName table = new TableName(message.textOrEmpty("database"), "", message.textOrEmpty("table"));
        if (table.database().startsWith("maxwell") && OWN_TABLES.contains(table.table())) {
            return List.of();
        }
        return switch (type) {
            case "insert", "bootstrap-insert" -> row(message, table, Change.Operation.INSERT);
            case "update" -> row(message, table, Change.Operation.UPDATE);
            case "delete" -> row(message, table, Change.Operation.DELETE);
            case "bootstrap-start", "bootstrap-complete", "heartbeat" -> List.of();
            case "table-drop" -> List.of(new Change.Unlisted(table, "DROP TABLE"));
            case "database-drop" -> List.of(new Change.Unlisted(table, "DROP DATABASE"));
            case "table-create", "table-alter", "database-create", "database-alter" ->
                Statements.unlisted(message.textOrEmpty("sql"), table.database());
            default -> throw Tool.unknownOperation(type);
        };
    }

    private static List<Change> row(Message message, TableName table, Change.Operation operation) {
        Message values = message.object("data");
        if (values == null) {
            throw Failure.refused(
                    "the message's type is " + operation.label + ", but it has no row in data.",
                    "Give zipper the messages as the tool wrote them.");
        }
        boolean hasPosition =
                message.text("position") != null && !message.textOrEmpty("type").startsWith("bootstrap");
        return List.of(new Change.OfRow(
                table,
                operation,
                message.time("ts", ChronoUnit.SECONDS),
                hasPosition
                        ? message.text("position") + ":" + Objects.toString(message.text("xoffset"), LAST_OFFSET)
                        : null,
                values,
                operation == Change.Operation.UPDATE ? message.object("old") : null,
                column -> null));
    }
}
