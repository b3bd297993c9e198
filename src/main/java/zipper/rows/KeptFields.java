package zipper.rows;

import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import zipper.history.Kept;
import zipper.schema.Names;
import zipper.settings.RuleSettings;
import zipper.settings.Settings;

/** Which of an input's fields mean "as before", by {@code missing-columns}, {@code keep-value} and the format. */
public final class KeptFields {
    private final Settings settings;
    private final List<String> header;
    private final List<String> placeholders;
    private final boolean keepsNull;
    private final boolean keepsMissing;

    private final BitSet keys = new BitSet();

    /** The columns that say which row it is, and when. They cannot be as before. */
    private final BitSet ownFields = new BitSet();

    KeptFields(Settings settings, List<String> header) {
        this.settings = settings;
        this.header = header;
        this.placeholders = settings.placeholders();
        this.keepsNull = "".equals(settings.rules().keepValue());
        this.keepsMissing = settings.rules().missingColumns() == RuleSettings.MissingColumns.KEEP;
        Names key = new Names(settings.key());
        Names own = new Names(settings.table().orderingColumns());
        for (int i = 0; i < header.size(); i++) {
            keys.set(i, key.has(header.get(i)));
            ownFields.set(i, keys.get(i) || own.has(header.get(i)));
        }
    }

    /** The field as all but the stored values see it: NULL if it has no value of its own. */
    public @Nullable String known(int source, @Nullable String field) {
        return Kept.is(field) || (!keys.get(source) && isPlaceholder(field)) ? null : field;
    }

    private boolean isPlaceholder(@Nullable String field) {
        return field != null && placeholders.contains(settings.input().trim() ? Names.trimmed(field) : field);
    }

    /** For a column that the input lacks; null if that is NULL. */
    public @Nullable String markerOfAbsent() {
        return keepsMissing ? Kept.MISSING : null;
    }

    /** Null if the field has a value of its own. {@code place} gives its file and line. */
    public @Nullable String markerOf(int source, @Nullable String field, Supplier<String> place) {
        if (ownFields.get(source)) {
            return null;
        }
        if (isPlaceholder(field)) {
            return Kept.placeholder(place.get() + ": " + header.get(source));
        }
        boolean isNull = field == null || (settings.input().trim() && settings.emptyIsNull() && field.isBlank());
        return keepsNull && isNull ? Kept.MISSING : Kept.is(field) ? field : null;
    }
}
