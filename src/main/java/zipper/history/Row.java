package zipper.history;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values as text, in column order. A null is SQL's NULL. */
public final class Row implements Serializable {
    private static final long serialVersionUID = 1;

    private final @Nullable String[] values;

    /** Takes the array over; the caller must not change it afterwards. */
    public Row(@Nullable String... values) {
        this.values = values;
    }

    public @Nullable String get(int column) {
        return values[column];
    }

    public int size() {
        return values.length;
    }

    public Row select(int[] columns) {
        @Nullable String[] selected = new String[columns.length];
        for (int i = 0; i < columns.length; i++) {
            selected[i] = values[columns[i]];
        }
        return new Row(selected);
    }

    public Row with(int column, @Nullable String value) {
        @Nullable String[] changed = values.clone();
        changed[column] = value;
        return new Row(changed);
    }

    /** With each value that is not NULL changed. */
    public Row map(Function<String, @Nullable String> change) {
        @Nullable String[] changed = values.clone();
        for (int i = 0; i < changed.length; i++) {
            String value = changed[i];
            changed[i] = value == null ? null : change.apply(value);
        }
        return new Row(changed);
    }

    /** An equal row that holds the other's strings where they are equal, so that a long history takes less heap. */
    public Row sharing(Row other) {
        @Nullable String[] shared = values.clone();
        for (int i = 0; i < shared.length; i++) {
            shared[i] = differsIn(i, other) ? values[i] : other.values[i];
        }
        return new Row(shared);
    }

    public Row emptyAsNull() {
        return map(value -> value.isEmpty() ? null : value);
    }

    public boolean isBlank() {
        for (String value : values) {
            if (value != null && !value.isEmpty()) {
                return false;
            }
        }
        return true;
    }

    public boolean differsIn(int column, Row other) {
        return !Objects.equals(values[column], other.values[column]);
    }

    public @Nullable String[] toArray() {
        return values.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row row && Arrays.equals(values, row.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }

    @Override
    public String toString() {
        return Arrays.toString(values);
    }
}
