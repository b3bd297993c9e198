package zipper.rows;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import zipper.diagnostics.Wording;
import zipper.history.Respellings;
import zipper.history.Row;
import zipper.history.Tally;
import zipper.settings.Dates;
import zipper.settings.Moment;
import zipper.settings.Settings;

/** Words the setting that makes zipper read two spellings as one. */
public record SpellingAdvice(Settings settings) {
    /** For the columns whose values are respelled, each with an example. */
    public String forValues(Map<String, Tally.ColumnChange> columns) {
        Map<String, String> types = new LinkedHashMap<>();
        Set<String> advice = new LinkedHashSet<>();
        columns.forEach((column, change) -> {
            String old = Names.trimmed(Objects.toString(change.oldValue(), ""));
            String now = Names.trimmed(Objects.toString(change.newValue(), ""));
            if (Respelling.between(old, now, settings.input().dates()) == Respellings.Kind.SPACING) {
                advice.add(forSpacing(change, old.equals(now)));
            } else if (Respelling.losesDigits(old, now)) {
                advice.add("A spreadsheet seems to have dropped the last digits of " + column
                        + ", and no entry in types can bring them back. Export it again, as text.");
            } else {
                types.put(column, typeOf(old, now, change.decimals()));
                if (Dates.isInOtherOrder(old) || Dates.isInOtherOrder(now)) {
                    advice.add("For dates that are not year-first, also set input-date-format, as in M/d/yyyy.");
                }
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
                : "The stored values have other white space, which trim does not reach. Keep it with input-query.";
    }

    private String typeOf(String old, String now, int decimals) {
        List<Moment> times = Stream.of(old, now)
                .flatMap(text -> Respelling.readings(text, settings.input().dates()).stream())
                .toList();
        if (Stream.of(old, now)
                .anyMatch(text -> Numbers.parse(text, '.') == null && Numbers.parse(text, ',') == null)) {
            return times.isEmpty()
                    ? "boolean"
                    : times.stream().allMatch(time -> time.time() == null) ? "date" : "timestamp";
        }
        return (old + now).matches("(?i).*e.*") || decimals > 18
                ? "double"
                : decimals == 0 ? "bigint" : "decimal(38," + decimals + ")";
    }

    /** For a new key that is a stored one in another spelling. */
    String forKeys(Row stored, Row given) {
        Spelling spelling = new Spelling(settings);
        Map<String, String> types = new LinkedHashMap<>();
        boolean trims = true;
        for (int i = 0; i < given.size(); i++) {
            String part = given.get(i);
            if (part != null && given.differsIn(i, stored)) {
                trims &= Names.trimmed(part).equals(stored.get(i));
                for (String type : List.of("uuid", "bigint")) {
                    if (Objects.equals(spelling.canonical(type, part), stored.get(i))) {
                        types.put(settings.table().key().get(i), type);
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
        if (settings.spark() != null) {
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
