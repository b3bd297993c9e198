package zipper.rows;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Wording;
import zipper.history.Respellings;
import zipper.history.Row;
import zipper.history.Tally;
import zipper.schema.Names;
import zipper.schema.Numbers;
import zipper.schema.Respelling;
import zipper.schema.Spelling;
import zipper.settings.Settings;
import zipper.time.Dates;
import zipper.time.LooseDates;
import zipper.time.Moment;

/** Words the setting that makes zipper read two spellings as one. */
public record SpellingAdvice(Settings settings) {
    /** Hands over every value that the input has in a column, so that the type that is offered holds them all. */
    public interface Survey {
        void visit(String column, Consumer<String> values);
    }

    /** For the columns whose values are respelled, each with an example. */
    public String forValues(Map<String, Tally.ColumnChange> columns, Survey survey) {
        Map<String, String> types = new LinkedHashMap<>();
        Set<String> advice = new LinkedHashSet<>();
        columns.forEach((column, change) -> {
            String old = Names.trimmed(Objects.toString(change.oldValue(), ""));
            String now = Names.trimmed(Objects.toString(change.newValue(), ""));
            if (Respelling.between(old, now, settings.dates()) == Respellings.Kind.SPACING) {
                advice.add(forSpacing(change, old.equals(now)));
            } else if (Respelling.losesDigits(old, now)) {
                advice.add("A spreadsheet seems to have dropped the last digits of " + column
                        + ", and no entry in types can bring them back. Export it again, as text.");
            } else {
                Fit fit = new Fit();
                fit.add(old);
                fit.add(now);
                survey.visit(column, fit::add);
                Stream.ofNullable(fit.type()).forEach(type -> types.put(column, type));
                Stream.ofNullable(fit.advice(column)).forEach(advice::add);
            }
        });
        return Stream.concat(types.isEmpty() ? Stream.empty() : Stream.of(byValue(types)), advice.stream())
                .collect(Collectors.joining(" "));
    }

    private String forSpacing(Tally.ColumnChange change, boolean isOuter) {
        if (change.oldValue() == null || change.newValue() == null) {
            return "Have the source write NULL and empty as it did before, or map them with input-null or input-query.";
        }
        return isOuter && !settings.input().trim() && !change.newValue().equals(Names.trimmed(change.newValue()))
                ? "To strip the white space, set trim = true."
                : "The stored values have different white space, and trim does not change stored values. Use input-query to give the input the same white space.";
    }

    /** The narrowest type that holds some values. */
    private final class Fit {
        private static final int MOST_DECIMALS = 18;

        private boolean pointed = true;
        private boolean withComma = true;
        private boolean booleans = true;
        private boolean dates = true;
        private boolean needsPattern;
        private boolean hasTime;
        private int pointedScale;
        private int commaScale;

        void add(String written) {
            String value = Names.trimmed(written);
            if (value.isEmpty()) {
                return;
            }
            BigDecimal point = pointed ? Numbers.parse(value, '.') : null;
            BigDecimal comma = withComma ? Numbers.parse(value, ',') : null;
            pointed = point != null;
            withComma = comma != null;
            pointedScale = Math.max(
                    pointedScale, point == null ? 0 : Math.max(point.scale(), value.matches(".*[eE].*") ? 1 : 0));
            commaScale = Math.max(commaScale, comma == null ? 0 : comma.scale());
            booleans &= Spelling.truth(value) != null;
            Dates known = settings.dates();
            Moment time =
                    dates ? LooseDates.of(value, known).readings().findFirst().orElse(null) : null;
            dates = time != null && !time.rest().equals(value);
            needsPattern |= dates && known.find(value) == null;
            hasTime |= time != null && time.time() != null;
        }

        /** Null if there is none. */
        @Nullable
        String type() {
            int scale = pointed ? pointedScale : commaScale;
            if (pointed || withComma) {
                return scale == 0 ? "bigint" : scale > MOST_DECIMALS ? "double" : "decimal(38," + scale + ")";
            }
            return booleans ? "boolean" : !dates ? null : hasTime ? "timestamp" : "date";
        }

        /** What else it takes. */
        @Nullable
        String advice(String column) {
            if (type() == null) {
                return "No entry in types holds all values of " + column
                        + ". Name any text that stands for NULL in input-null, or give them their stored spelling with input-query.";
            }
            if (!pointed && withComma) {
                return "For the decimal comma, also set input-decimal = \",\".";
            }
            return !pointed && dates && needsPattern
                    ? "For dates that are not year-first, also set input-date-format, as in M/d/yyyy."
                    : null;
        }
    }

    /** For a new key that is a stored one in another spelling. */
    String forKeys(Row stored, Row given) {
        Spelling spelling = settings.spelling();
        Map<String, String> types = new LinkedHashMap<>();
        boolean trims = true;
        for (int i = 0; i < given.size(); i++) {
            String part = given.get(i);
            if (part != null && given.differsIn(i, stored)) {
                trims &= Names.trimmed(part).equals(stored.get(i));
                for (String type : List.of("uuid", "bigint")) {
                    if (Objects.equals(spelling.canonical(type, part), stored.get(i))) {
                        types.put(settings.key().get(i), type);
                    }
                }
            }
        }
        return (trims
                        ? "To strip the white space, set trim = true."
                        : types.isEmpty() ? "Give the keys their stored spelling with input-query." : byValue(types))
                + " If such keys are distinct, allow this guard.";
    }

    private String byValue(Map<String, String> types) {
        if (!settings.engine().readsInputs) {
            return "On Spark the catalog has the types. Change the column's type, or give the values their stored spelling with input-query.";
        }
        Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        settings.input().types().forEach((column, type) -> all.put(column, type.label()));
        all.putAll(types);
        return "To compare by value, set types = "
                + Wording.array(all.entrySet().stream()
                        .map(type -> type.getKey() + "=" + type.getValue())
                        .toList()) + ".";
    }
}
