package zipper.input;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.history.Event;
import zipper.history.InputRow;
import zipper.history.Kept;
import zipper.history.Positions;
import zipper.history.Row;
import zipper.history.Version;
import zipper.rows.DuplicateResolver;
import zipper.rows.EventTimes;
import zipper.rows.FileLines;
import zipper.rows.InputRules;
import zipper.rows.Inspector;
import zipper.rows.KeyMemory;
import zipper.rows.Layout;
import zipper.rows.Ranking;
import zipper.settings.Settings;
import zipper.spill.Entry;

/** Puts the rows that an input has for one key in order as events, as {@link KeyEvents#incoming} has them. */
final class InputEvents {
    private final InputRules rules;
    private final Settings settings;
    private final Layout layout;
    private final Function<Entry, InputRow> rows;
    private final FileLines places;
    private final EventTimes times;
    private final Ranking ranking;
    private final Comparator<Event> byPosition;

    InputEvents(InputRules rules, Layout layout, Function<Entry, InputRow> rows, FileLines places) {
        this.rules = rules;
        this.settings = rules.settings();
        this.layout = layout;
        this.rows = rows;
        this.places = places;
        this.times = new EventTimes(settings, layout);
        this.ranking = new Ranking(settings, layout);
        this.byPosition = (first, second) -> {
            String a = times.positionOf(first);
            String b = times.positionOf(second);
            return a == null || b == null ? Boolean.compare(a != null, b != null) : Positions.compare(a, b);
        };
    }

    /** The rows of one time and position. */
    private final class Rivals {
        final DuplicateResolver resolver;

        @Nullable
        Event delete;

        @Nullable
        Event row;

        Rivals(InputRow first) {
            resolver = new DuplicateResolver(settings.rules(), ranking, first);
        }
    }

    /** {@code naming} words an event for a message. */
    List<Event> read(Entry entry, Function<Event, String> naming) {
        return !entry.hasPrevious()
                ? List.of(times.eventOf(rows.apply(entry)))
                : rules.readsChangeLog() ? byLine(entry, naming) : byRank(entry, null);
    }

    /** Notes each time whose winner is unsure. */
    void check(Entry entry, DuplicateResolver.Unresolved unresolved) {
        byRank(entry, unresolved);
    }

    /** Of two messages with one position or none, the later line drops the earlier unless its time is later too. */
    private List<Event> byLine(Entry entry, Function<Event, String> naming) {
        List<Event> lines = new ArrayList<>();
        KeyMemory memory = new KeyMemory();
        do {
            lines.add(times.eventOf(held(entry, memory)));
            checkCount(lines.size(), entry);
        } while (entry.moveToPrevious());
        Collections.reverse(lines);
        lines.sort(byPosition);
        List<Event> events = new ArrayList<>(lines.size());
        Set<Event> muchLater = new TreeSet<>(Event.BY_TIME);
        for (Event line : lines) {
            Event event = line;
            while (!events.isEmpty() && drops(event, events.get(events.size() - 1))) {
                Event dropped = events.remove(events.size() - 1);
                Row values = event.values();
                event = values == null ? event : event.with(Event.Kind.ROW, Kept.following(values, dropped.values()));
                if (event.isLongBefore(dropped)) {
                    muchLater.add(dropped);
                }
            }
            events.add(event);
            // A tool that starts again from an older place sends the dropped message once more.
            muchLater.remove(event);
        }
        muchLater.stream()
                .findFirst()
                .ifPresent(
                        dropped -> rules.doubts()
                                .add(
                                        Guard.LOG_POSITION,
                                        naming.apply(dropped)
                                                + " would be dropped by a later line of its key that is more than an hour older.",
                                        "Put the messages in the order of the log. If they have positions, keep them in a table that sets log-position."));
        return events;
    }

    private boolean drops(Event later, Event earlier) {
        return byPosition.compare(later, earlier) == 0 && Event.BY_TIME.compare(later, earlier) <= 0;
    }

    /** {@code latest-by} and {@code duplicates} decide between rows with one time and position. */
    private List<Event> byRank(Entry entry, DuplicateResolver.@Nullable Unresolved unresolved) {
        NavigableMap<Event, Rivals> groups = group(entry);
        // Where only times order them, and no value is kept, all but the last of a unit are lost anyway.
        boolean allCount = settings.table().logPosition() != null || rules.keepsValues();
        List<Event> events = new ArrayList<>(groups.size());
        for (var group = groups.pollFirstEntry(); group != null; group = groups.pollFirstEntry()) {
            Rivals rivals = group.getValue();
            InputRow winner = rivals.resolver.winner();
            if (unresolved != null
                    && (allCount
                            || groups.isEmpty()
                            || groups.firstKey().start() != group.getKey().start())) {
                rivals.resolver.check(layout, places, unresolved);
            }
            Event loser = winner.deletes() ? rivals.row : rivals.delete;
            if (loser != null) {
                events.add(loser);
            }
            boolean isFirst = winner.order() == group.getKey().place() && !rules.keepsValues();
            events.add(isFirst ? group.getKey() : times.eventOf(winner));
        }
        return events;
    }

    private NavigableMap<Event, Rivals> group(Entry entry) {
        TreeMap<Event, Rivals> groups = new TreeMap<>(byPosition.thenComparing(Event.BY_TIME));
        KeyMemory memory = new KeyMemory();
        do {
            InputRow row = held(entry, memory);
            Event event = times.eventOf(row);
            Rivals rivals = groups.get(event);
            if (rivals == null) {
                rivals = new Rivals(row);
                groups.put(event, rivals);
            } else {
                rivals.resolver.enter(row);
            }
            rivals.delete = event.deletes() ? event : rivals.delete;
            rivals.row = event.deletes() ? rivals.row : event;
            checkCount(groups.size(), entry);
        } while (entry.moveToPrevious());
        return groups;
    }

    private InputRow held(Entry entry, KeyMemory memory) {
        InputRow row = rows.apply(entry);
        return row.with(memory.hold(row.values(), layout));
    }

    private void checkCount(int events, Entry key) {
        if (events > Inspector.MOST_ROWS_PER_KEY) {
            throw tooMany(layout, key);
        }
    }

    /** One of the key's events that the hour which the clock repeats may put out of order; null if there is none. */
    @Nullable
    Event misplaced(Entry entry, List<Version> versions, List<Event> remembered) {
        List<Event> stored = Stream.concat(
                        versions.stream().map(times::eventOf),
                        remembered.stream().filter(Event::deletes))
                .toList();
        NavigableSet<Event> known = new TreeSet<>(Event.BY_TIME);
        known.addAll(stored);
        RepeatedHourOrder hour = new RepeatedHourOrder(settings.zone());
        do {
            Boolean second = InputPacker.isInSecondShowing(entry);
            if (second != null) {
                Event event = times.eventOf(rows.apply(entry));
                // An event that is sent again has its place already.
                if (!known.contains(event)
                        || !Objects.equals(requireNonNull(known.floor(event)).values(), event.values())) {
                    hour.add(event, second);
                }
            }
        } while (entry.moveToPrevious());
        return hour.misplaced(stored);
    }

    static Failure tooMany(Layout layout, Entry key) {
        return Failure.refused(
                "key " + layout.describe(key.key(layout.key().length))
                        + " would have more than 200,000 events, which is the limit.",
                "Check that key names every column that identifies a row.");
    }
}
