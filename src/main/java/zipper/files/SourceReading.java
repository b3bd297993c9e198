package zipper.files;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.ledger.State;
import zipper.rows.InputRules;
import zipper.schema.Names;
import zipper.settings.Format;
import zipper.settings.Setting;
import zipper.settings.TableSettings;
import zipper.settings.TextSettings;

/** Decides how a source with a ledger is read, where the settings may speak of it or of the nightly input. */
record SourceReading(Path source, InputRules rules, State state) {
    /** {@code matches} says whether it is still as its ledger recorded it. */
    InputRules decide(boolean matches) {
        requireSureRenames();
        TextSettings recorded = TextSettings.ofTable(state.meaning(), state.columns());
        Map<String, String> meaning = new HashMap<>(state.meaning());
        if (!matches) {
            if (namesSource()) {
                return rules;
            }
            if (input().contradict(recorded)) {
                rules.doubts()
                        .add(
                                Guard.CHANGED_SOURCE,
                                source
                                        + " was changed outside zipper, so it may be written as its ledger says, or as input-encoding and the other settings of the input do.",
                                "If the ledger is right, run `zipper repair` on that table first. Once this guard is passed, the settings count.");
                return rules;
            }
            if (recorded.format() == Format.CSV) {
                // A spreadsheet may have saved it with another, which the header shows.
                meaning.remove(Setting.TABLE_DELIMITER.label(), ",");
            }
        }
        List<String> columns = recorded.format() == Format.HIVE ? hiveColumns(matches) : state.columns();
        return rules.forStoredRows(TextSettings.ofTable(meaning, columns), columns);
    }

    private TextSettings input() {
        return rules.settings().input().text();
    }

    /** A nightly input has no start, so an {@code input-columns} that names one is about the source. */
    private boolean namesSource() {
        return new Names(rules.renamed(input().columns()))
                .has(rules.settings().table().startColumn());
    }

    /** Hive text has no header, so the settings may name its fields anew, by their position. */
    private List<String> hiveColumns(boolean matches) {
        TableSettings table = rules.settings().table();
        List<String> given =
                namesSource() ? input().columns() : table.format() == Format.HIVE ? table.columns() : List.of();
        List<String> stored = rules.renamed(state.columns());
        Names named = new Names(rules.renamed(given));
        if (!matches && startsWith(named, stored)) {
            return given;
        }
        Names unstored = new Names(rules.settings().rules().unstored());
        if (given.size() != stored.size()
                || startsWith(
                        named,
                        stored.stream().filter(name -> !unstored.has(name)).toList())) {
            return state.columns();
        }
        if (!namesSource()
                && IntStream.range(0, stored.size())
                        .anyMatch(i -> named.has(stored.get(i)) && named.positionOf(stored.get(i)) != i)) {
            throw Failure.usage(
                    "table-columns has another order than the ledger of " + source
                            + ", so the values may be meant to move or to stay.",
                    "Name the source's fields in input-columns. Its ledger has " + String.join(",", state.columns())
                            + ".");
        }
        return given;
    }

    private static boolean startsWith(Names names, List<String> first) {
        return IntStream.range(0, first.size()).allMatch(i -> names.positionOf(first.get(i)) == i);
    }

    /** Names that are swapped each night would be swapped back. */
    private void requireSureRenames() {
        Names stored = new Names(state.columns());
        if (rules.settings().input().renames().values().stream().allMatch(stored::has)
                && !startsWith(new Names(rules.renamed(state.columns())), state.columns())) {
            rules.doubts()
                    .add(
                            Guard.RENAMED_TWICE,
                            source + " has all the names that rename gives, so it may have been applied there already.",
                            "If so, pass --rename ''.");
        }
    }
}
