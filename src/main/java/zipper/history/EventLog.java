package zipper.history;

import static java.util.Objects.requireNonNull;
import static zipper.history.Period.FOREVER;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One key's events while a load is spliced in. Each unit of the grain has at most one, and their positions never fall. */
final class EventLog {
    private final EventRule.Columns columns;
    private final Tally tally;

    /** By the start of their units. */
    final NavigableMap<Long, Event> events;

    /** Of those that have one. */
    private final NavigableMap<Long, String> positions = new TreeMap<>();

    private final NavigableSet<Event> overtaken = new TreeSet<>(Event.BY_TIME);
    private final List<Event> newlyOvertaken = new ArrayList<>(0);

    /** What each unit held before the load first touched it. */
    private final Map<Long, @Nullable Event> originals = new TreeMap<>();

    /** For each kind of doubt, the first event of the input that raised it. */
    final Map<Remark, Event> doubtful = new EnumMap<>(Remark.class);

    EventLog(Timeline stored, List<Event> remembered, EventRule.Columns columns, Tally tally) {
        this.columns = columns;
        this.tally = tally;
        List<Event> deletes = new ArrayList<>(remembered.size());
        for (Event event : remembered) {
            (event.deletes() ? deletes : overtaken).add(event);
        }
        this.events = stored.events(columns.reading(), deletes);
    }

    void takeBack(KeyEvents.Step step) {
        Event displaced = step.displaced();
        if (displaced != null && displaced.kind() == Event.Kind.OVERTAKEN) {
            overtaken.remove(displaced);
        } else {
            events.compute(step.start(), (start, added) -> displaced);
        }
    }

    /** Splices in a load's events, which are in the order of {@link KeyEvents#incoming}. */
    void add(List<Event> incoming) {
        readPositions();
        for (Event event : incoming) {
            String position = columns.reading().positionOf(event);
            if (position == null) {
                addByTime(event);
            } else {
                addByPosition(event, position);
            }
        }
    }

    /** A stored position that is less than an earlier one says nothing, as that of a row which a snapshot opened anew. */
    private void readPositions() {
        String greatest = null;
        for (Event event : events.values()) {
            String position = columns.reading().positionOf(event);
            if (position != null && (greatest == null || Positions.compare(position, greatest) >= 0)) {
                positions.put(event.start(), position);
                greatest = position;
            }
        }
    }

    private void addByTime(Event event) {
        if (positions.containsKey(event.start())) {
            overtake(event);
        } else if (!overtaken.contains(event)) {
            contend(event);
        }
    }

    /** Against an event of its unit that the log does not order. */
    private void contend(Event event) {
        Event held = events.get(event.start());
        if (held != null && held.nanos() > event.nanos()) {
            return;
        }
        Event whole = settled(event, held);
        if (held == null || held.nanos() < event.nanos() || differs(whole, held)) {
            set(event.start(), whole);
        }
    }

    /** At equal times the later load wins, unless it says the same. The time itself may be spelled otherwise. */
    private boolean differs(Event event, Event held) {
        Row now = event.values();
        Row old = held.values();
        return (now == null || old == null)
                ? event.deletes() != held.deletes()
                : !columns.butTime().agree(old, now);
    }

    private void addByPosition(Event event, String position) {
        Map.Entry<Long, String> floor = positions.floorEntry(event.start());
        int order = floor == null ? 1 : Positions.compare(position, floor.getValue());
        if (order < 0) {
            checkDroppers(event, position);
            return;
        }
        if (order == 0 && positions.containsKey(event.start())) {
            contend(event);
            return;
        }
        Event last = null;
        for (Event dropped : droppedBy(event, position)) {
            boolean hasPosition = positions.remove(dropped.start()) != null;
            if (event.isLongBefore(dropped)) {
                doubtful.putIfAbsent(hasPosition ? Remark.STEP_BACK : Remark.OVERTAKING, event);
            }
            if (!hasPosition) {
                overtake(dropped);
            }
            set(dropped.start(), null);
            last = dropped;
        }
        set(event.start(), settled(event, last));
        positions.put(event.start(), position);
    }

    /** In the order of their times. The newest change of all also drops the events that have no position. */
    private List<Event> droppedBy(Event event, String position) {
        if (positions.isEmpty()
                || Positions.compare(position, positions.lastEntry().getValue()) > 0) {
            return List.copyOf(events.tailMap(event.start(), true).values());
        }
        List<Event> dropped = new ArrayList<>(1);
        Stream.ofNullable(events.get(event.start())).forEach(dropped::add);
        for (Map.Entry<Long, String> later :
                positions.tailMap(event.start(), false).entrySet()) {
            if (Positions.compare(later.getValue(), position) >= 0) {
                break;
            }
            dropped.add(requireNonNull(events.get(later.getKey())));
        }
        return dropped;
    }

    /** For an event that loses: whether one that drops it is much older. */
    private void checkDroppers(Event event, String position) {
        for (Map.Entry<Long, String> earlier : positions
                .headMap(Ticks.of(event.longAgo()), true)
                .descendingMap()
                .entrySet()) {
            if (requireNonNull(events.get(earlier.getKey())).isLongBefore(event)) {
                if (Positions.compare(earlier.getValue(), position) > 0) {
                    doubtful.putIfAbsent(Remark.STEP_BACK, event);
                }
                return;
            }
        }
    }

    private void overtake(Event event) {
        Event time = event.with(Event.Kind.OVERTAKEN, null);
        if (overtaken.add(time)) {
            newlyOvertaken.add(time);
        }
    }

    /** Its kept values come from the last event that it replaces, or else from the one that it follows. */
    private Event settled(Event event, @Nullable Event replaced) {
        Row values = event.values();
        if (values == null || !Kept.isIn(values)) {
            return event;
        }
        Event before = replaced != null ? replaced : before(event.start());
        return event.with(Event.Kind.ROW, Kept.settled(values, before == null ? null : before.values(), tally));
    }

    /** The last event of an earlier unit. */
    @Nullable
    Event before(long start) {
        Map.Entry<Long, Event> earlier = events.lowerEntry(start);
        return earlier == null ? null : earlier.getValue();
    }

    /** Null empties the unit. */
    void set(long start, @Nullable Event event) {
        Event held = event == null ? events.remove(start) : events.put(start, event);
        if (!originals.containsKey(start)) {
            originals.put(start, held);
        }
    }

    /** For each unit that the load has changed. */
    List<KeyEvents.Step> changes() {
        List<KeyEvents.Step> steps = new ArrayList<>(1);
        originals.forEach((start, held) -> {
            Event now = events.get(start);
            if (now == null ? held != null : !now.isSameAs(held)) {
                steps.add(new KeyEvents.Step(FOREVER, start, held));
            }
        });
        return steps;
    }

    /** For each event that the load has begun to remember as overtaken. */
    List<KeyEvents.Step> overtakings() {
        return newlyOvertaken.stream()
                .map(time -> new KeyEvents.Step(FOREVER, time.start(), time))
                .toList();
    }

    /** As {@link KeyEvents#remembered} has them. */
    List<Event> remembered() {
        List<Event> remembered = new ArrayList<>(overtaken);
        for (Event event : events.values()) {
            if (event.deletes()) {
                remembered.add(event);
            }
        }
        return remembered;
    }
}
