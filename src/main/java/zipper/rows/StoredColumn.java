package zipper.rows;

import org.jspecify.annotations.Nullable;
import zipper.schema.Schema;
import zipper.schema.ValueType;

/** A column of a table that has types of its own, as an input meets it. */
public interface StoredColumn {
    /** Gives a table's columns. */
    interface Finder {
        /** For a table of text. */
        Finder NONE = source -> null;

        /** For one that the table is to gain, the source decides the type. Null if any value will do. */
        @Nullable
        StoredColumn of(Schema.Column source);

        /** Whether the start column holds instants. A start is a time on the clock, so it is stored as the first that shows it. */
        default boolean startsAreInstants() {
            return false;
        }
    }

    /** The value as it would read back. Throws if the column cannot hold it exactly. */
    @Nullable
    String fit(String value, char decimalMark);

    /** Null for text. */
    @Nullable
    ValueType comparedAs();

    /** Whether it holds instants, so that a time's offset must reach it. */
    boolean keepsOffsets();

    boolean takesNull();
}
