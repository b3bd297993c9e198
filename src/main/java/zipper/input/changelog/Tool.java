package zipper.input.changelog;

import java.util.List;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.settings.InputFormat;

/** A program that follows a database's log. It only opens messages: their order and their effect are the rules' affair. */
interface Tool {
    /** Whether the message has the fields by which this tool's are known. */
    boolean wrote(Message message);

    /** None for a message that changes no row. Throws for one that it does not understand. */
    List<Change> open(Message message);

    /** For one thread. */
    static Tool of(InputFormat format) {
        return switch (format) {
            case DEBEZIUM -> new Debezium();
            case CANAL -> new Canal();
            case MAXWELL -> new Maxwell();
            default -> throw new IllegalArgumentException(format.label());
        };
    }

    static Failure unknownOperation(@Nullable String operation) {
        return Failure.refused(
                "the message has the operation " + Wording.quoted(operation) + ", which zipper does not know.",
                "If it changes no row of the table, drop such lines with skip-lines.");
    }
}
