package zipper.settings;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;

/** The columns that a change log yields beside those of its rows. */
public final class LogColumns {
    public static final String OPERATION = "_op";
    public static final String TIME = "_time";
    public static final String POSITION = "_position";
    public static final List<String> ALL = List.of(OPERATION, TIME, POSITION);

    /** What Debezium sends for a large value that an update did not touch. */
    public static final String DEBEZIUM_PLACEHOLDER = "__debezium_unavailable_value";

    private LogColumns() {}

    /** Throws if a query has made it something that no log says. */
    public static boolean deletes(@Nullable String operation) {
        return switch (Objects.toString(operation, "")) {
            case "delete" -> true;
            case "insert", "update" -> false;
            default ->
                throw Failure.refused(
                        OPERATION + " is " + Wording.quoted(operation) + ".",
                        "Have input-query give every row insert, update or delete there.");
        };
    }
}
