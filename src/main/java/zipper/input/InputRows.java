package zipper.input;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.history.Event;
import zipper.history.InputRow;
import zipper.history.Kept;
import zipper.history.KeyEvents;
import zipper.history.Listings;
import zipper.history.Row;
import zipper.history.Version;
import zipper.input.feed.Feed;
import zipper.ledger.ErasedKeys;
import zipper.machine.Workspace;
import zipper.rows.DuplicateResolver;
import zipper.rows.FileLines;
import zipper.rows.InputColumns;
import zipper.rows.InputRules;
import zipper.rows.KeptFields;
import zipper.rows.Layout;
import zipper.rows.Ranking;
import zipper.rows.StoredColumn;
import zipper.rows.Witness;
import zipper.schema.Names;
import zipper.schema.Schema;
import zipper.settings.Settings;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;

/** An input's rows by key, in the table's terms. */
public final class InputRows implements Closeable {
    public final Settings settings;
    public final KeyGroups rows;
    private final InputRules rules;
    private final boolean keepsValues;
    private final Workspace workspace;
    public final Rejects rejects;

    private final FileLines places = new FileLines();
    public final Findings findings;
    private final Map<String, Schema.Column> given = new LinkedHashMap<>();
    private final AtomicLong erased = new AtomicLong();
    public final ErasedKeys erasedKeys;
    private @Nullable Layout layout;
    private @Nullable InputEvents events;
    private @Nullable InputColumns lastMapping;
    private @Nullable Ranking ranking;
    private final StoredColumn.Finder storage;

    /** For each value of a row, the column that stores it, if the table has types. */
    private final List<@Nullable StoredColumn> stored = new ArrayList<>();

    /** For each value of a row, its position among the table's columns. */
    private int[] positions = {};

    /** No rows yet, and none of the erased keys later. {@code layout} is null where the input is to shape a new table. */
    public InputRows(
            InputRules rules,
            @Nullable Layout layout,
            StoredColumn.Finder storage,
            ErasedKeys erasedKeys,
            Workspace workspace) {
        this.storage = storage;
        this.rules = rules;
        this.keepsValues = rules.keepsValues();
        this.settings = rules.settings();
        this.workspace = workspace;
        this.erasedKeys = erasedKeys;
        this.layout = layout;
        this.findings = new Findings(rules.doubts());
        this.rejects = new Rejects(rules, erasedKeys, workspace.scratch());
        this.rows = new KeyGroups(workspace.scratch());
    }

    /** Reads rows of business columns. Unless they are events, it keeps one for each key. */
    public void readByKey(IOFunction<Feeds, Feed> opening, boolean areEvents) throws IOException {
        if (layout != null) {
            rules.checkUnstored(layout);
        }
        read(opening, layout == null ? List.of() : layout.businessColumns(), header -> {
            layout = layout == null ? rules.newLayout(header) : rules.widen(layout, header);
            return layout.business();
        });
        rows.index();
        if (areEvents) {
            events = new InputEvents(rules, layout(), this::row, places);
        }
        if (rows.hasRepeatedKeys() && !rules.readsChangeLog()) {
            resolveDuplicates();
        }
    }

    /** Reads every row of a zipper table, with all its columns but the generated ones that it lacks. */
    public void readWhole(IOFunction<Feeds, Feed> opening) throws IOException {
        read(opening, settings.table().columns(), header -> {
            layout = layout == null ? rules.importedLayout(header) : layout;
            Names present = new Names(rules.renamed(header));
            Names generated = new Names(settings.table().generatedColumns());
            return IntStream.of(layout.all())
                    .filter(column -> present.has(layout().columns().get(column))
                            || !generated.has(layout().columns().get(column)))
                    .toArray();
        });

        rows.seal();
    }

    /** {@code filled} settles the layout by the first part's header, and says which of its columns the input fills. */
    private void read(IOFunction<Feeds, Feed> opening, List<String> expected, Function<List<String>, int[]> filled)
            throws IOException {
        opening.apply(new Feeds(rules, expected, rejects, workspace)).read(part -> {
            try {
                positions = positions.length == 0 ? filled.apply(part.columns()) : positions;
                List<String> targets = layout().names(positions);
                InputColumns mapping = rules.bind(part.schema(), targets);
                mapping.schemaAs(targets)
                        .columns()
                        .forEach(column -> given.merge(
                                column.name(), column, (first, later) -> first.type() == null ? later : first));
                if (stored.isEmpty()) {
                    targets.forEach(
                            name -> stored.add(storage.of(given.getOrDefault(name, new Schema.Column(name, null)))));
                }
                mapping.storeIn(stored);
                findings.use(part.zoneUse());
                lastMapping = mapping;
                long start = places.add(part.name());
                KeptFields kept = rules.keepsValues() ? mapping.keptFields() : null;
                return () -> new InputPacker(this, mapping, kept, part.name(), start);
            } catch (Failure failure) {
                throw failure.at(part.place());
            }
        });
        rejects.refuseExcess(rows.size() + erased());
    }

    public Layout layout() {
        if (layout == null) {
            throw Failure.refused(
                    "the input is empty, without even a header, so it cannot start a table.", "Check the extract.");
        }
        return layout;
    }

    /** What the source says of the table's columns, unless they have types of their own. */
    public Schema schema() {
        Map<String, Schema.Column> columns = new LinkedHashMap<>(given);
        for (int i = 0; i < stored.size(); i++) {
            StoredColumn column = stored.get(i);
            String name = layout().columns().get(positions[i]);
            if (column != null && column.comparedAs() != null) {
                columns.put(name, new Schema.Column(name, column.comparedAs()));
            }
        }
        return new Schema(List.copyOf(columns.values()));
    }

    /** How many rows were left out for their keys. */
    public long erased() {
        return erased.get();
    }

    boolean isErased(Row key) {
        return erasedKeys.has(key) && erased.incrementAndGet() > 0;
    }

    /** Whether the input has the column at this position of the table. */
    public boolean fills(int column) {
        return Arrays.binarySearch(positions, column) >= 0;
    }

    /** Whether a setting such as {@code trim} may spell a key anew. */
    public boolean respellsKey() {
        return lastMapping != null && IntStream.of(lastMapping.keySources()).anyMatch(lastMapping::respells);
    }

    /** Reads one more record of the last section, which is not added. */
    public InputRow reread(@Nullable String[] record) {
        return requireNonNull(lastMapping).read(column -> record[column], Witness.NONE);
    }

    /** With NULL in the columns that the input does not fill. */
    public @Nullable String[] asWholeRow(InputRow row) {
        @Nullable String[] fields = new String[layout().columns().size()];
        for (int i = 0; i < positions.length; i++) {
            fields[positions[i]] = row.values().get(i);
        }
        return fields;
    }

    /** The entry's row, which the table's format must be able to hold. */
    public InputRow row(Entry entry) {
        return checked(decode(entry));
    }

    /** The row that speaks for the key whose last entry this is. In a change log, that is the last message. */
    public InputRow winner(Entry last) {
        if (last.hasPrevious() && !rules.readsChangeLog()) {
            return checked(resolver(last).winner());
        }
        InputRow row = decode(last);
        while (Kept.isIn(row.values()) && last.moveToPrevious()) {
            row = row.with(Kept.following(row.values(), decode(last).unlessDeleted()));
        }
        return checked(row);
    }

    /** Whether the entry's packed values are all that the input says of its key, and nothing about them is in doubt. */
    public boolean isPlain(Entry last) {
        return InputPacker.isOnlyRow(last)
                && !keepsValues
                && (findings.unended.isEmpty() || !findings.unended.containsKey(last.key(layout().key().length)));
    }

    private DuplicateResolver resolver(Entry last) {
        DuplicateResolver resolver = new DuplicateResolver(settings.rules(), requireNonNull(ranking), decode(last));
        while (last.moveToPrevious()) {
            resolver.enter(decode(last));
        }
        return resolver;
    }

    private InputRow checked(InputRow row) {
        Failure objection = objectionTo(row);
        if (objection != null) {
            throw objection.at(place(row.place()));
        }
        return row;
    }

    public @Nullable Failure objectionTo(InputRow row) {
        for (int i = 0; i < positions.length && !row.deletes(); i++) {
            String value = row.values().get(i);
            StoredColumn column = stored.get(i);
            if (value == null && column != null && !column.takesNull()) {
                return Failure.refused(
                        layout().columns().get(positions[i]) + " is NULL, which its column does not allow.",
                        "Give the row a value there, or drop the column's NOT NULL.");
            }
            String objection = Kept.is(value) ? null : layout().objectionTo(positions[i], value);
            if (objection != null) {
                return Failure.refused(
                        objection + ".",
                        "Correct the value" + (settings.table().hasOwnNull() ? "" : ", or keep the table as csv")
                                + ". If it stands for NULL, set input-null.");
            }
        }
        return null;
    }

    private InputRow decode(Entry entry) {
        return InputPacker.unpack(
                entry, positions.length, settings.rules().latestBy().size());
    }

    /** Hands over a column's values, one at a time, but for those of deletes. */
    public void survey(String column, Consumer<String> values) throws IOException {
        int position = layout().businessColumns().indexOf(column);
        rows.visit(entries -> {
            List<String> found = new ArrayList<>();
            for (Entry entry : entries) {
                do {
                    InputRow row = decode(entry);
                    Stream.ofNullable(row.deletes() ? null : row.values().get(position))
                            .filter(value -> !Kept.is(value))
                            .forEach(found::add);
                } while (entry.moveToPrevious());
            }
            return () -> found.forEach(values);
        });
    }

    /** Adds what the input says of the key whose last entry this is to what is known of it: its row, or its events. */
    public Listings listing(Entry last, Listings known, List<Version> stored) {
        if (events == null) {
            return known.with(winner(last));
        }
        KeyEvents earlier = known.events();
        if (findings.hasRepeatedHour) {
            checkOrder(last.address(), stored, earlier.remembered());
        }
        return known.with(new KeyEvents(
                events.read(last, this::describe), earlier.remembered(), earlier.steps(), this::describe));
    }

    /** Reports if the hour that the clock repeats may put those events out of order. */
    private void checkOrder(long last, List<Version> stored, List<Event> remembered) {
        Entry entry = rows.newEntry();
        entry.moveTo(last);
        if (storage.startsAreInstants() && !settings.grain().isDay()) {
            checkShowing(entry);
            entry.moveTo(last);
        }
        Event misplaced = requireNonNull(events).misplaced(entry, stored, remembered);
        if (misplaced != null) {
            findings.doubts.add(
                    Guard.REPEATED_HOUR,
                    describe(misplaced) + " lies in the hour that the clocks of "
                            + settings.zone().id()
                            + " show twice. So does another event of its key, and the stored times cannot say which came later.",
                    "Move the later event's time to the end of that hour, for instance with input-query. A table with time-zone = \"UTC\" has no such hour.");
        }
    }

    /** Reports an event whose start would be stored as an instant one hour before its own. */
    private void checkShowing(Entry entry) {
        do {
            if (Boolean.TRUE.equals(InputPacker.isInSecondShowing(entry))) {
                findings.doubts.add(
                        Guard.REPEATED_HOUR,
                        places.of(entry.number())
                                + ": this event lies in the second showing of the hour that the clocks of "
                                + settings.zone().id() + " repeat, and its version would start in the first.",
                        "Move its time to the end of that hour, for instance with input-query. A table with time-zone = \"UTC\" has no such hour.");
            }
        } while (entry.moveToPrevious());
    }

    private String describe(Event event) {
        Entry entry = rows.newEntry();
        entry.moveTo(event.place());
        return places.of(entry.number()) + ": key " + layout().describe(entry.key(layout().key().length)) + " at "
                + event.time();
    }

    public Failure tooManyEvents(Entry key) {
        return InputEvents.tooMany(layout(), key);
    }

    /** File and line. */
    public String place(long place) {
        return places.of(place);
    }

    /** Checks that each repeated key has a sure winner. It cuts the key down to that row, unless the others still count. */
    private void resolveDuplicates() throws IOException {
        DuplicateResolver.Unresolved all = new DuplicateResolver.Unresolved();
        ranking = new Ranking(settings, layout());
        rows.visit(entries -> {
            DuplicateResolver.Unresolved unresolved = new DuplicateResolver.Unresolved();
            List<Long> winners = new ArrayList<>();
            for (Entry entry : entries) {
                if (entry.hasPrevious() && events != null) {
                    events.check(entry, unresolved);
                } else if (entry.hasPrevious()) {
                    DuplicateResolver resolver = resolver(entry);
                    if (!rules.keepsValues()) {
                        winners.add(resolver.winner().order());
                    }
                    resolver.check(layout(), places, unresolved);
                }
            }
            return () -> {
                winners.forEach(rows::keepOnly);
                all.addAll(unresolved);
            };
        });
        all.refuseAny(settings);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(rows, rejects);
    }
}
