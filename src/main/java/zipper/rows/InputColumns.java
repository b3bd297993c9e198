package zipper.rows;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.history.Days;
import zipper.history.Row;
import zipper.settings.Dates;
import zipper.settings.Settings;

/** Where an input's fields go in the table, and how their values are cleaned on the way. */
public final class InputColumns implements Serializable {
    private static final long serialVersionUID = 1;

    private final Settings settings;
    private final ArrayList<String> header;
    private final int[] sources;
    private final int deleteSource;
    private final int rankSource;
    private final BitSet dateSources = new BitSet();

    InputColumns(Settings settings, List<String> header, List<String> targets) {
        Names names = new Names(header);
        this.settings = settings;
        this.header = new ArrayList<>(header);
        this.sources = targets.stream().mapToInt(names::positionOf).toArray();
        this.deleteSource = names.positionOf(settings.rules().deleteColumn());
        this.rankSource = names.positionOf(settings.rules().latestBy());
        settings.input().dateColumns().stream()
                .filter(names::has)
                .mapToInt(names::positionOf)
                .forEach(dateSources::set);
    }

    /** For each target column, its position in the input, or {@link Names#ABSENT}. */
    public int[] sources() {
        return sources.clone();
    }

    public int[] keySources() {
        return settings.table().key().stream()
                .mapToInt(new Names(header)::positionOf)
                .toArray();
    }

    public int rankSource() {
        return rankSource;
    }

    /** Whether {@link #read} looks at this field. */
    public boolean reads(int source) {
        return source == deleteSource
                || source == rankSource
                || IntStream.of(sources).anyMatch(used -> used == source);
    }

    /** Whether {@link #clean} can do more than turn the NULL marker into NULL. */
    public boolean respells(int source) {
        return source != Names.ABSENT && (settings.input().trim() || dateSources.get(source));
    }

    /** The value that the table stores for a field. */
    public @Nullable String clean(int source, @Nullable String field) {
        if (field == null) {
            return null;
        }
        String value = settings.input().trim() ? Names.trimmed(field) : field;
        boolean marksNull =
                settings.spark() == null && value.equals(settings.input().nullMarker());
        if (marksNull || (value.isEmpty() && settings.emptyIsNull())) {
            return null;
        }
        return dateSources.get(source) && !value.isEmpty() ? respelledDate(source, value) : value;
    }

    private String respelledDate(int source, String value) {
        try {
            Dates.Moment moment = Dates.parse(value, Failure.Kind.REFUSED);
            return Days.text(moment.day()) + moment.time();
        } catch (Failure notADate) {
            throw notADate.at(header.get(source) + " (in date-columns)");
        }
    }

    /** Whether the row with these fields deletes its key. */
    public boolean deletes(IntFunction<@Nullable String> fields) {
        if (deleteSource == Names.ABSENT) {
            return false;
        }
        String field = Objects.toString(fields.apply(deleteSource), "");
        return Names.trimmed(field).equals(settings.rules().deleteValue());
    }

    public InputRow read(IntFunction<@Nullable String> fields, long place) {
        @Nullable String[] values = new String[sources.length];
        for (int i = 0; i < sources.length; i++) {
            values[i] = cleaned(fields, sources[i]);
        }
        return new InputRow(new Row(values), deletes(fields), cleaned(fields, rankSource), place);
    }

    private @Nullable String cleaned(IntFunction<@Nullable String> fields, int source) {
        return source == Names.ABSENT ? null : clean(source, fields.apply(source));
    }
}
