package zipper.rows;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Wording;
import zipper.history.Mode;
import zipper.schema.Names;
import zipper.schema.Schema;
import zipper.settings.Format;
import zipper.settings.LogColumns;
import zipper.settings.Query;
import zipper.settings.RuleSettings;
import zipper.settings.Setting;
import zipper.settings.Settings;
import zipper.text.Utf8;

/**
 * Matches an input's column names to the table's, by the settings on renamed, excluded, new and missing columns.
 *
 * @param doubts takes what the readers see
 * @param confirmedExclusions the names in {@code exclude} that some input has had, and so are not misspelt. Reading adds to them.
 * @param renames by the input's names
 * @param areStored whether the values come from a table that zipper keeps, and need no reading as text
 */
public record InputRules(
        Settings settings,
        Purpose purpose,
        Mode mode,
        Doubts doubts,
        Set<String> confirmedExclusions,
        Map<String, String> renames,
        @Nullable Query query,
        boolean areStored) {
    /** Earlier releases held every load to all of {@code exclude}, but recorded no names. */
    public static final String ANY_EXCLUSION = "*";

    /** What an input is read for. */
    public enum Purpose {
        LOAD,
        /** It may lack columns that the table has gained since, as nothing is written unless it proves the same. */
        RETRY,
        /** It starts a table, and need not have the columns that only the nightly feed has. */
        SOURCE,
        /** A query reads it first, and the settings speak of that result. */
        QUERY
    }

    public InputRules(Settings settings) {
        this(settings, Purpose.LOAD, Mode.INCREMENT, new Doubts());
    }

    public InputRules(Settings settings, Purpose purpose, Mode mode, Doubts doubts) {
        this(
                settings,
                purpose,
                mode,
                doubts,
                new TreeSet<>(String.CASE_INSENSITIVE_ORDER),
                settings.input().renames(),
                settings.input().query(),
                false);
    }

    public InputRules forSource(Map<String, String> moreRenames, @Nullable Query reshaping, boolean stored) {
        Map<String, String> all = new LinkedHashMap<>(renames);
        all.putAll(moreRenames);
        return new InputRules(settings, purpose, mode, doubts, confirmedExclusions, all, reshaping, stored);
    }

    /** For the rows that a query reads. */
    public InputRules beforeQuery() {
        return new InputRules(settings, Purpose.QUERY, mode, doubts, confirmedExclusions, Map.of(), query, areStored);
    }

    private RuleSettings rules() {
        return settings.rules();
    }

    private boolean isStored(String name) {
        return !new Names(settings.unstored()).has(name);
    }

    /** Whether the rows come from a change log. An import never reads one. */
    public boolean readsChangeLog() {
        return purpose != Purpose.SOURCE && settings.input().isChangeLog();
    }

    /** Whether a row may keep values of the row before it. */
    public boolean keepsValues() {
        return purpose != Purpose.SOURCE
                && (rules().keepsValues() || !settings.placeholders().isEmpty());
    }

    /** Whether a field that one record lacks keeps its value. */
    public boolean keepsMissing() {
        return keepsValues() && rules().missingColumns() == RuleSettings.MissingColumns.KEEP;
    }

    /** Whether the load looks at this column of the input. One that is not stored may still order or delete rows. */
    public boolean reads(String column) {
        String name = renamed(column);
        return !name.isEmpty()
                && (isStored(name)
                        || new Names(rules().latestBy()).has(name)
                        || name.equalsIgnoreCase(rules().deleteColumn())
                        || (readsChangeLog() && column.equalsIgnoreCase(LogColumns.OPERATION)));
    }

    /** Empty for a column that has no name. */
    public String renamed(String name) {
        return String.join("", renamed(List.of(name)));
    }

    /** Whether a column of this name, as {@link #renamed} gives it, must never be stored or shown. */
    public boolean excludes(String name) {
        return new Names(rules().exclude()).has(name);
    }

    /** Whether the header names the key and these columns. */
    public boolean shows(List<String> header, List<String> columns) {
        Names names = new Names(renamed(header));
        return purpose == Purpose.QUERY
                || (settings.key().stream().allMatch(names::has)
                        && columns.stream().allMatch(names::has));
    }

    /** Trimmed, renamed, and without the unnamed columns that spreadsheets leave at the end. */
    public List<String> renamed(List<String> header) {
        Names oldNames = new Names(List.copyOf(renames.keySet()));
        List<String> newNames = List.copyOf(renames.values());
        List<String> names = new ArrayList<>();
        for (String name : header) {
            String bare = Names.trimmed(name);
            // Files that were joined side by side leave their byte-order marks here.
            while (bare.startsWith(Utf8.MARK)) {
                bare = Names.trimmed(bare.substring(1));
            }
            names.add(oldNames.has(bare) ? newNames.get(oldNames.positionOf(bare)) : bare);
        }
        while (!names.isEmpty() && names.get(names.size() - 1).isEmpty()) {
            names.remove(names.size() - 1);
        }
        return names;
    }

    /** The layout of a table whose first input has this header. */
    public Layout newLayout(List<String> header) {
        List<String> names = checked(header, Failure.Kind.USAGE);
        checkNamedColumns(names, List.of());
        List<String> columns = new ArrayList<>(storable(names));
        columns.addAll(settings.table().bookkeepingColumns());
        return new Layout(settings.table(), columns);
    }

    /** The layout of a zipper table that is imported with this header. */
    public Layout importedLayout(List<String> header) {
        List<String> names = checked(header, Failure.Kind.USAGE);
        if (settings.table().bookkeepingColumns().stream().noneMatch(new Names(names)::has)) {
            throw Failure.usage(
                    "the source has no " + Wording.list(settings.table().bookkeepingColumns()) + ".",
                    "If it is a zipper table, set start-column and end-column. If it has plain rows, pass --opened-on COLUMN.");
        }
        Stream<String> gained =
                settings.table().generatedColumns().stream().filter(Predicate.not(new Names(names)::has));
        return new Layout(
                settings.table(),
                Stream.concat(names.stream().filter(this::isStored), gained).toList());
    }

    /** The table's layout with the columns that this header adds to it, if the settings let it. */
    public Layout widen(Layout layout, List<String> header) {
        List<String> added = unknown(checked(header, Failure.Kind.REFUSED), layout.businessColumns());
        if (added.isEmpty()
                || rules().newColumns() != RuleSettings.NewColumns.ADD
                || settings.table().format() == Format.HIVE) {
            return layout;
        }
        rules().exclude().forEach(name -> checkNotMistyped(name, renamed(header), added));
        return new Layout(
                settings.table(),
                Stream.concat(layout.columns().stream(), storable(added).stream())
                        .toList());
    }

    /** Maps the header onto {@code targets}, the table's columns that the input is to fill. */
    public InputColumns bind(Schema input, List<String> targets) {
        List<String> names = checked(input.names(), Failure.Kind.REFUSED);
        checkNamedColumns(names, targets);
        List<String> unknown = unknown(names, targets);
        Names present = new Names(names);
        List<String> missing =
                targets.stream().filter(name -> !present.has(name)).toList();
        if (!unknown.isEmpty() && rules().newColumns() != RuleSettings.NewColumns.SKIP) {
            throw Failure.refused(
                    "the table has no column " + Wording.list(storable(unknown)) + ".", remedyForNew(unknown, missing));
        }
        if (!missing.isEmpty()
                && rules().missingColumns() == RuleSettings.MissingColumns.REFUSE
                && purpose != Purpose.RETRY) {
            throw Failure.refused(
                    "the input lacks the column " + Wording.list(missing) + ".",
                    "Correct the input, or set missing-columns = \"null\". If an absent column has not changed, set it to \"keep\".");
        }
        int operation = readsChangeLog() ? present.positionOf(renamed(LogColumns.OPERATION)) : Names.ABSENT;
        if (readsChangeLog() && operation == Names.ABSENT) {
            throw Failure.usage(
                    "the result has no column " + LogColumns.OPERATION
                            + ", so zipper cannot tell which rows are deletes.",
                    "Select " + LogColumns.OPERATION + " too. It is not stored.");
        }
        return new InputColumns(settings, names, targets, input, areStored, operation);
    }

    private String remedyForNew(List<String> unknown, List<String> missing) {
        String add = !settings.engine().readsInputs
                ? "Add it with ALTER TABLE"
                : settings.table().format() == Format.HIVE
                        ? "Add it at the end of table-columns"
                        : rules().newColumns() == RuleSettings.NewColumns.ADD
                                ? "Only a folder's first part can add one, so add the column to every part"
                                : "Set new-columns = \"add\"";
        String rename = missing.isEmpty()
                ? ""
                : " The input lacks " + Wording.list(missing)
                        + " (see missing-columns); if that was renamed, set rename = [\""
                        + Wording.shortened(unknown.get(0)) + "=" + missing.get(0) + "\"].";
        return add + ", or leave it out with exclude or new-columns = \"skip\"." + rename;
    }

    private List<String> checked(List<String> header, Failure.Kind missingKey) {
        List<String> names = renamed(header);
        Names bookkeeping = new Names(settings.table().reservedColumns());
        if (names.stream()
                        .filter(name -> isStored(name) && !bookkeeping.has(name))
                        .count()
                > Layout.MOST_COLUMNS) {
            throw Layout.tooManyColumns();
        }

        for (int i = 0; i < names.size() && query != null; i++) {
            if (query.sql().isShownBy(names.get(i))) {
                throw Failure.usage(
                        "column " + (i + 1)
                                + " is named after its expression, which has the value of a variable in it.",
                        "Give it a name of its own with AS.");
            }
        }
        Names present = new Names(names);
        for (String key : settings.key()) {
            if (!present.has(key)) {
                List<String> qualified = names.stream()
                        .filter(name -> name.matches("\\w+\\.\\w+"))
                        .map(name -> name + "=" + name.substring(name.indexOf('.') + 1))
                        .toList();
                if (qualified.stream()
                        .anyMatch(pair -> StringUtils.substringAfter(pair, '=').equalsIgnoreCase(key))) {
                    throw new Failure(
                            missingKey,
                            "the input does not show the key column " + key
                                    + ", since its column names start with a table name.",
                            "Set rename = " + Wording.array(qualified) + ".");
                }
                String syntax = !settings.engine().readsInputs
                        ? ""
                        : " If they look wrong, set input-delimiter, input-encoding or input-columns.";
                // What passes for the header may be a row, with a value that is excluded as a secret.
                throw new Failure(
                        missingKey,
                        "the input does not show the key column " + key + ".",
                        (rules().exclude().isEmpty() ? present.suggest(key) : Wording.didYouMean(key, names)) + syntax);
            }
        }
        if (present.has("")) {
            throw Failure.refused(
                    "column " + (present.positionOf("") + 1) + " has no name.", "Name it in the header, or remove it.");
        }
        if (present.repeated() != null) {
            throw Failure.refused(
                    "two columns are named " + Wording.quoted(present.repeated()) + ".",
                    "Rename or remove one of them.");
        }
        return names;
    }

    private List<String> unknown(List<String> names, List<String> targets) {
        Names known = new Names(targets);
        return names.stream().filter(name -> !known.has(name) && isStored(name)).toList();
    }

    private List<String> storable(List<String> names) {
        List<String> stored = names.stream().filter(this::isStored).toList();
        Names bookkeeping = new Names(settings.table().reservedColumns());
        for (String name : stored) {
            if (bookkeeping.has(name)) {
                throw Failure.refused(
                        "the input has the column " + name + ", which zipper fills itself.",
                        "Leave it out with exclude, or rename it. To import a zipper table, use `zipper init --source`.");
            }
        }
        return stored;
    }

    private void checkNamedColumns(List<String> header, List<String> known) {
        Names input = new Names(header);
        Names either = new Names(
                Stream.concat(header.stream(), known.stream()).distinct().toList());
        settings.input().dateColumns().forEach(name -> Setting.DATE_COLUMNS.requireIn(either, name, "the input"));
        settings.input().types().keySet().forEach(name -> Setting.TYPES.requireIn(either, name, "the input"));
        settings.input().renames().values().forEach(name -> Setting.RENAME.requireIn(either, name, "the table"));
        Stream.ofNullable(settings.table().startsAt())
                .forEach(name -> Setting.STARTS_AT.requireIn(input, name, "the input"));
        Stream.ofNullable(settings.table().logPosition())
                .forEach(name -> Setting.LOG_POSITION.requireIn(input, name, "the input"));
        if (purpose == Purpose.SOURCE) {
            rules().exclude().stream().filter(input::has).forEach(confirmedExclusions::add);
            rules().exclude().stream()
                    .filter(name -> !confirmedExclusions.contains(name))
                    .forEach(name -> checkNotMistyped(name, header, header));
            return;
        }
        if (confirmedExclusions.remove(ANY_EXCLUSION)) {
            rules().exclude().forEach(name -> checkNotMistyped(name, header, header));
            confirmedExclusions.addAll(rules().exclude());
        }
        for (String name : rules().exclude()) {
            if (!confirmedExclusions.contains(name)) {
                Setting.EXCLUDE.requireIn(input, name, "the input");
                confirmedExclusions.add(name);
            }
        }
        rules().latestBy().forEach(name -> Setting.LATEST_BY.requireIn(input, name, "the input"));
        String marker = rules().deleteColumn();
        // A snapshot of a table that a change feed also fills has no column for deletes.
        if (marker != null
                && (mode != Mode.SNAPSHOT
                        || unknown(header, known).stream().anyMatch(name -> Wording.isTypo(marker, name)))) {
            Setting.DELETE_WHEN.requireIn(input, marker, "the input");
        }
    }

    /** Where an excluded column may be absent, one with nearly its name may be what must never be stored. */
    private void checkNotMistyped(String excluded, List<String> header, List<String> added) {
        for (String column : new Names(header).has(excluded) ? List.<String>of() : added) {
            if (isStored(column) && Wording.edits(excluded, column) <= 2) {
                doubts.add(
                        Guard.MISTYPED_EXCLUDE,
                        "exclude names " + Wording.quoted(excluded) + ", which the source lacks, and " + column
                                + " would be stored.",
                        "Correct the name, unless these really are two columns.");
            }
        }
    }

    /** Throws if the table has a column that the settings say is never stored. */
    public void checkUnstored(Layout layout) {
        for (String column : layout.businessColumns()) {
            if (!isStored(column)) {
                throw Failure.usage(
                        (new Names(rules().unstored()).has(column)
                                        ? "exclude or delete-when names " + column + ", which is then not stored, but "
                                        : "a change feed's " + column + " is not stored unless it is renamed, but ")
                                + settings.table().name() + " has it.",
                        "Change the setting, or take the column out of the table.");
            }
        }
    }

    /** The names of a headerless input's columns: those set, or for Hive text, the table's own. None if it has a header. */
    public List<String> headerless(List<String> tableColumns, int fieldsInFirstRow) {
        if (!settings.input().text().columns().isEmpty()
                || settings.input().text().format() == Format.CSV) {
            return settings.input().text().columns();
        }
        if (tableColumns.isEmpty()) {
            throw Failure.usage(
                    "Hive text has no header, and there is no table yet to take the names from.", "Set input-columns.");
        }
        return purpose == Purpose.RETRY
                ? tableColumns.subList(0, Math.min(fieldsInFirstRow, tableColumns.size()))
                : tableColumns;
    }

    /** A source that has fewer fields than names lacks the last of the generated columns, and is to gain them. */
    public List<String> lessGenerated(List<String> names, int fields) {
        List<String> present = new ArrayList<>(names);
        Names generated = new Names(purpose == Purpose.SOURCE ? settings.table().generatedColumns() : List.of());
        for (int i = names.size() - 1; i >= 0 && present.size() > fields; i--) {
            if (generated.has(names.get(i))) {
                present.remove(i);
            }
        }
        return present;
    }
}
