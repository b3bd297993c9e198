package zipper.rows;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import zipper.diagnostics.Failure;
import zipper.history.Matching;
import zipper.history.Unchanged;
import zipper.schema.Names;
import zipper.schema.Spelling;
import zipper.schema.ValueType;
import zipper.settings.Setting;
import zipper.settings.Settings;

/** How the settings, as they are now, match an input's rows with the stored ones. Columns are named as the table spells them. */
public record MatchingRules(Settings settings) {
    /** Either fractions or thousands. */
    private static final List<String> FRACTIONS_OR_THOUSANDS = List.of("1.001", "1.500");

    /** Throws if they name a column that cannot be left out of the comparison. */
    public Matching ofLoad(Layout layout, Unchanged unchanged) {
        require(Setting.UNTRACKED, settings.rules().untracked(), layout);
        require(Setting.OVERWRITE, settings.rules().overwrite(), layout);
        return of(layout, unchanged);
    }

    /** With the types that a source gives, where {@code types} gives none. Keys compare as text. */
    public Matching ofLoad(Layout layout, Unchanged unchanged, Map<String, String> sourceTypes) {
        Matching set = ofLoad(layout, unchanged);
        Map<String, String> types = new LinkedHashMap<>(set.types());
        Names key = new Names(settings.key());
        sourceTypes.keySet().stream()
                .filter(column -> !key.has(column))
                .forEach(column -> types.putIfAbsent(column, sourceTypes.get(column)));
        return new Matching(unchanged, set.untracked(), set.overwrite(), types);
    }

    /** For the columns that the table has. */
    public Matching of(Layout layout, Unchanged unchanged) {
        return new Matching(
                unchanged,
                spelled(settings.rules().untracked(), layout),
                spelled(settings.rules().overwrite(), layout),
                types(layout.businessColumns()));
    }

    /** Of those of these columns that have one. */
    public Map<String, String> types(List<String> columns) {
        Map<String, String> types = new LinkedHashMap<>();
        for (String column : columns) {
            Stream.ofNullable(settings.input().types().get(Names.trimmed(column)))
                    .forEach(type -> types.put(column, type.label()));
        }
        return types;
    }

    /** Throws if a type has changed since an earlier load so that its 1.500 would be taken for 1500. */
    public void requireSameReading(Matching earlier) {
        Spelling spelling = settings.spelling();
        types(List.copyOf(earlier.types().keySet())).forEach((column, type) -> {
            String before = requireNonNull(earlier.types().get(column));
            if (FRACTIONS_OR_THOUSANDS.stream()
                    .anyMatch(stored -> stored.equals(spelling.canonical(before, stored))
                            && !stored.equals(spelling.canonical(type, stored)))) {
                throw Failure.usage(
                        "types makes " + column + " " + type + ", but it was loaded as " + before
                                + ", so with input-decimal a stored 1.500 would be read as 1500.",
                        "Keep the type. To change to a type that holds three decimals, import the table with `zipper init --source --input-decimal .` and the new types.");
            }
        });
    }

    /** That of an earlier load, once the table is respelled in today's types. A narrow one may leave a 1.234 as it is. */
    public Matching retyped(Matching earlier) {
        Map<String, String> types = new LinkedHashMap<>(earlier.types());
        types.replaceAll((column, before) -> {
            ValueType type = settings.input().types().get(Names.trimmed(column));
            return type != null && (type.kind() == ValueType.Kind.DOUBLE || type.scale() >= 3) ? type.label() : before;
        });
        return new Matching(earlier.unchanged(), earlier.untracked(), earlier.overwrite(), types);
    }

    private static List<String> spelled(List<String> given, Layout layout) {
        List<String> columns = layout.businessColumns();
        return given.stream()
                .map(new Names(columns)::positionOf)
                .filter(position -> position != Names.ABSENT)
                .map(columns::get)
                .toList();
    }

    private void require(Setting setting, List<String> given, Layout layout) {
        if (given.stream().anyMatch(new Names(settings.key())::has)) {
            throw Failure.usage(setting.label() + " names a key column.", "Take it out.");
        }
        Names unstored = new Names(settings.unstored());
        Names columns = new Names(layout.businessColumns());
        given.stream()
                .filter(name -> !unstored.has(name))
                .forEach(name ->
                        setting.requireIn(columns, name, settings.table().name()));
    }
}
