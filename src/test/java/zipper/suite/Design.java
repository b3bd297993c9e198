package zipper.suite;

import java.util.List;
import java.util.stream.Stream;

/**
 * A table that the suite asks a fixture for.
 *
 * @param columns all of them, start and end too
 * @param rules the lines of {@code zipper.toml} that are the same for every kind of table
 * @param variant a small number by which the fixture picks among its own forms, such as its file formats
 */
public record Design(List<Column> columns, Bounds bounds, List<String> rules, int variant) {
    /** By day, with the text columns {@code id} and {@code v}. */
    public static Design plain(int variant, String... rules) {
        return of(Bounds.USUAL, List.of("id", "v"), List.of(rules), variant);
    }

    static Design of(Bounds bounds, List<String> texts, List<String> rules, int variant) {
        return new Design(
                Stream.concat(texts.stream().map(Column::text), bounds.columns().stream())
                        .toList(),
                bounds,
                rules,
                variant);
    }

    /** The whole of {@code zipper.toml}, with the fixture's own lines. */
    public String[] settings(String... own) {
        return Stream.of(rules, bounds.settings(), List.of(own))
                .flatMap(List::stream)
                .toArray(String[]::new);
    }
}
