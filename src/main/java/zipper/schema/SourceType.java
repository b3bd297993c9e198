package zipper.schema;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What an input says of one of its columns.
 *
 * @param type that of a typed source; null for text
 */
public record SourceType(Form form, @Nullable ValueType type) implements Serializable {
    public static final SourceType TEXT = new SourceType(Form.TEXT, null);

    /** How the values come. */
    public enum Form {
        /** As people wrote them, so that {@code input-null} and {@code input-decimal} apply. */
        TEXT,
        /** The same, from a file with semicolons, which is how countries with a decimal comma write CSV. */
        TEXT_WITH_SEMICOLONS,
        /** In the one spelling of their type, or as JSON has them. */
        VALUE,
        /** As times with an offset, which are stored on the table's wall clock. */
        INSTANT
    }

    public static SourceType of(@Nullable ValueType type) {
        return new SourceType(Form.VALUE, type);
    }

    public static SourceType instants() {
        return new SourceType(Form.INSTANT, new ValueType(ValueType.Kind.TIMESTAMP));
    }

    public boolean isText() {
        return form == Form.TEXT || form == Form.TEXT_WITH_SEMICOLONS;
    }
}
