package zipper.input;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.history.Event;
import zipper.history.InputRow;
import zipper.history.Version;
import zipper.rows.DuplicateResolver;
import zipper.rows.EventTimes;
import zipper.rows.FileLines;
import zipper.rows.Inspector;
import zipper.rows.KeyMemory;
import zipper.rows.Layout;
import zipper.rows.Ranking;
import zipper.settings.Settings;
import zipper.spill.Entry;

/** Puts the rows that an input has for one key in order as events. {@code latest-by} and {@code duplicates} decide at equal times. */
final class InputEvents {

    private final Settings settings;
    private final Layout layout;
    private final Function<Entry, InputRow> rows;
    private final FileLines places;
    private final EventTimes times;
    private final Ranking ranking;

    InputEvents(Settings settings, Layout layout, Function<Entry, InputRow> rows, FileLines places) {
        this.settings = settings;
        this.layout = layout;
        this.rows = rows;
        this.places = places;
        this.times = new EventTimes(settings, layout);
        this.ranking = new Ranking(settings, layout);
    }

    /** The rows of one time. */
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

    /** As {@link KeyEvents#incoming} has them. A unit whose winner is unsure is noted, if there is a place for that. */
    List<Event> read(Entry entry, DuplicateResolver.@Nullable Unresolved unresolved) {
        if (!entry.hasPrevious()) {
            return List.of(times.eventOf(rows.apply(entry)));
        }
        NavigableMap<Event, Rivals> byTime = group(entry);
        List<Event> events = new ArrayList<>(byTime.size());
        for (var time = byTime.pollFirstEntry(); time != null; time = byTime.pollFirstEntry()) {
            Rivals rivals = time.getValue();
            InputRow winner = rivals.resolver.winner();
            if (unresolved != null
                    && (byTime.isEmpty()
                            || byTime.firstKey().start() != time.getKey().start())) {
                rivals.resolver.check(layout, places, unresolved);
            }
            Event loser = winner.deletes() ? rivals.row : rivals.delete;
            if (loser != null) {
                events.add(loser);
            }
            events.add(winner.order() == time.getKey().place() ? time.getKey() : times.eventOf(winner));
        }
        return events;
    }

    private NavigableMap<Event, Rivals> group(Entry entry) {
        TreeMap<Event, Rivals> byTime = new TreeMap<>(Event.BY_TIME);
        KeyMemory memory = new KeyMemory();
        do {
            InputRow read = rows.apply(entry);
            InputRow row = new InputRow(
                    memory.hold(read.values(), layout), read.deletes(), read.rank(), read.place(), read.order());
            Event event = times.eventOf(row);
            Rivals rivals = byTime.get(event);
            if (rivals == null) {
                rivals = new Rivals(row);
                byTime.put(event, rivals);
            } else {
                rivals.resolver.enter(row);
            }
            rivals.delete = event.deletes() ? event : rivals.delete;
            rivals.row = event.deletes() ? rivals.row : event;
            if (byTime.size() > Inspector.MOST_ROWS_PER_KEY) {
                throw tooMany(layout, entry);
            }
        } while (entry.moveToPrevious());
        return byTime;
    }

    /** One of the key's events that the hour which the clock repeats may put out of order; null if there is none. */
    @Nullable
    Event misplaced(Entry entry, List<Version> versions, List<Event> deletes) {
        List<Event> stored = Stream.concat(versions.stream().map(times::eventOf), deletes.stream())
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
