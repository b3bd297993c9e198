package zipper.rows;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.schema.Names;
import zipper.schema.Numbers;
import zipper.schema.Respelling;
import zipper.schema.Schema;
import zipper.schema.Spelling;
import zipper.schema.ValueType;
import zipper.settings.Settings;
import zipper.time.Dates;
import zipper.time.LooseDates;

/** Decides by the column that {@code delete-when} names whether a row deletes its key. */
final class DeleteMarker implements Serializable {
    private static final long serialVersionUID = 1;

    /** Besides the words for NULL. */
    private static final Set<String> PLACEHOLDERS = Set.of("na", "<na>", "#n/a", "-", "--", "infinity", "-infinity");

    private final Settings settings;
    private final String column;
    private final Schema.Column source;
    private final @Nullable ValueType type;
    private final Spelling spelling;

    DeleteMarker(Settings settings, String column, Schema.Column source) {
        this.settings = settings;
        this.column = column;
        this.source = source;
        this.type = settings.input().types().get(column);
        this.spelling = settings.spelling();
    }

    /** Throws if the marker may as well mean that the row is live. */
    boolean deletes(@Nullable String field) {
        String nullMarker = settings.input().text().nullMarker();
        String marker = Names.trimmed(Objects.toString(field, nullMarker));
        boolean isNull = field == null || marker.isEmpty() || (source.isText() && marker.equals(nullMarker));
        for (String value : settings.rules().deleteValues()) {
            if (value.equals("*")
                    ? !isNull && hasAnyValue(marker)
                    : value.equalsIgnoreCase(marker) || (!isNull && isSpelledAnew(marker, value))) {
                return true;
            }
        }
        return false;
    }

    private boolean hasAnyValue(String marker) {
        if (Spelling.mayStandForNull(marker)
                || PLACEHOLDERS.contains(marker.toLowerCase(Locale.ROOT))
                || Dates.isZero(marker)
                || LooseDates.of(marker, settings.dates()).readings().anyMatch(time -> isAnEndOfTime(time.date()))) {
            throw Failure.ambiguous(
                    column + " (delete-when) is " + Wording.quoted(marker)
                            + ", which may be how the source marks a live row.",
                    (source.isText() ? "If it is, set input-null to that text, or" : "If it is,")
                            + " turn it into NULL with nullif in input-query. If such a row deletes its key, list the values in delete-when.");
        }
        return !"false".equals(truth(marker));
    }

    /** Programs write the first or the last day of their calendar into a column that cannot be NULL. */
    private static boolean isAnEndOfTime(LocalDate day) {
        return !day.isAfter(LocalDate.EPOCH) || day.getYear() == 9999;
    }

    /** A type, from the settings or from the source, says that Y is true. In plain text a letter is only itself. */
    private boolean isSpelledAnew(String marker, String value) {
        if (type != null) {
            try {
                return Objects.equals(
                        spelling.read(
                                type, marker, source.isText() ? settings.input().decimalMark() : '.'),
                        spelling.canonical(type.label(), value));
            } catch (Failure unfit) {
                throw unfit.at(column + " (in types)");
            }
        }
        if (Respelling.isLetter(marker) || (Respelling.isLetter(value) && source.isText())) {
            return false;
        }
        BigDecimal wanted = number(value);
        BigDecimal found = wanted == null ? null : number(marker);
        if (wanted != null && found != null) {
            return wanted.compareTo(found) == 0;
        }
        return truth(value) != null && Objects.equals(truth(value), truth(marker));
    }

    private static @Nullable String truth(String text) {
        BigDecimal number = number(text);
        return Spelling.truth(
                number == null ? text : number.stripTrailingZeros().toString());
    }

    private static @Nullable BigDecimal number(String text) {
        if (text.length() == 1) {
            return Character.isDigit(text.charAt(0)) ? new BigDecimal(text) : null;
        }
        BigDecimal pointed = Numbers.parse(text, '.');
        return pointed != null ? pointed : Numbers.parse(text, ',');
    }
}
