package zipper.history;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says whether two rows of business columns are the same in some of them. A column with a type compares by value. */
public final class Comparison implements Serializable {
    private static final long serialVersionUID = 1;

    /** Knows the ways of writing a value. */
    public interface Values extends Serializable {
        /** The one spelling of a stored value of that type; the text itself if it does not fit. */
        @Nullable
        String canonical(String type, @Nullable String text);

        /** How much two texts that differ have in common. */
        Respellings.Kind likeness(@Nullable String old, @Nullable String now);
    }

    /**
     * A table's business columns.
     *
     * @param established how many of them it had already; those that this load adds come last
     */
    public record Columns(List<String> names, int established, Values spelling) implements Serializable {
        public Comparison comparing(Collection<String> ignored, Map<String, String> types) {
            return new Comparison(
                            this,
                            IntStream.range(0, names.size()).toArray(),
                            names.stream().map(types::get).toArray(String[]::new))
                    .without(ignored);
        }
    }

    final Columns table;
    final int[] columns;
    private final @Nullable String[] types;

    private Comparison(Columns table, int[] columns, @Nullable String[] types) {
        this.table = table;
        this.columns = columns;
        this.types = types;
    }

    Comparison without(Collection<String> more) {
        return new Comparison(
                table,
                IntStream.of(columns)
                        .filter(column -> !more.contains(table.names.get(column)))
                        .toArray(),
                types);
    }

    public boolean differsIn(int column, Row first, Row second) {
        String type = types[column];
        return first.differsIn(column, second)
                && (type == null
                        || !Objects.equals(
                                table.spelling.canonical(type, first.get(column)),
                                table.spelling.canonical(type, second.get(column))));
    }

    public boolean agree(Row first, Row second) {
        for (int column : columns) {
            if (differsIn(column, first, second)) {
                return false;
            }
        }
        return true;
    }

    /** The first row, with the second's values where they differ. */
    Row updated(Row stored, Row listed) {
        @Nullable String[] values = stored.toArray();
        for (int column : columns) {
            values[column] = differsIn(column, stored, listed) ? listed.get(column) : values[column];
        }
        return new Row(values);
    }
}
