package zipper.rows;

import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.history.EraseRule;
import zipper.history.Row;
import zipper.schema.Names;
import zipper.schema.Respelling;
import zipper.schema.Spelling;
import zipper.schema.ValueType;
import zipper.settings.Settings;
import zipper.time.Moment;

/** Spells a key that someone wrote as a load would store it. A part that does not fit stays as it is. */
public final class KeySpelling implements Serializable {
    private static final long serialVersionUID = 1;

    private final Settings settings;
    private final Spelling spelling;
    private final @Nullable ValueType[] types;
    private final boolean[] areDates;

    public KeySpelling(Settings settings) {
        List<String> key = settings.key();
        this.settings = settings;
        this.spelling = settings.spelling();
        this.types = key.stream().map(settings.input().types()::get).toArray(ValueType[]::new);
        this.areDates = new boolean[key.size()];
        Names dates = new Names(settings.input().dateColumns());
        IntStream.range(0, areDates.length).forEach(part -> areDates[part] = dates.has(key.get(part)));
    }

    /** By {@code types} alone. */
    public Row typed(Row key) {
        return spelled(key, false);
    }

    /** By {@code date-columns} too. */
    public Row cleaned(Row key) {
        return spelled(key, true);
    }

    private Row spelled(Row key, boolean withDates) {
        @Nullable String[] parts = key.toArray();
        for (int i = 0; i < parts.length; i++) {
            ValueType type = types[i];
            String part = parts[i];
            Moment date =
                    withDates && areDates[i] && part != null ? settings.dates().find(part) : null;
            parts[i] = type != null ? spelling.canonical(type.label(), part) : date != null ? date.respelled() : part;
        }
        return new Row(parts);
    }

    /** The keys that are easily mistaken for these on a command line, as NULL and empty are too. */
    public EraseRule.Keys resembling(List<Row> keys) {
        HashSet<Row> likenesses =
                new HashSet<>(keys.stream().map(this::likeness).toList());
        return key -> likenesses.contains(likeness(key));
    }

    private Row likeness(Row key) {
        return new Row(Stream.of(Respelling.folded(cleaned(key)).toArray())
                .map(part -> Objects.toString(part, ""))
                .toArray(String[]::new));
    }
}
