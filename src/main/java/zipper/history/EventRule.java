package zipper.history;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import zipper.history.Tally.Count;

/**
 * Splices events in by their own times, and takes loads of them out. Each unit of the grain has at most one event of
 * a key, and each row holds until the next; so the table and the remembered deletes are the record of all that won.
 *
 * @param incoming the new load; null if there is none to record
 * @param unwound the loads whose steps are first taken back
 * @param tried for a retry, the time of the load whose input is read again; the rule then only finds out whether an
 *     event would win. If that load is among the unwound, it stays, and its steps show which events the input has lost.
 * @param horizon the first time that is after tomorrow
 */
public record EventRule(
        @Nullable Load incoming,
        List<Load> unwound,
        @Nullable Long tried,
        Columns columns,
        long horizon) implements Rule.ForEachKey {
    /** Reads a stored version as the event that it is. */
    public interface Reading extends Serializable {
        Event eventOf(Version version);
    }

    /** The business columns, compared in all and in all but {@code starts-at}. */
    public record Columns(Comparison all, Comparison butTime, Reading reading) implements Serializable {
        public int count() {
            return all.columns.length;
        }
    }

    @Override
    public boolean reachesUnlistedKeys() {
        return false;
    }

    @Override
    public List<Load> incrementsToConsult() {
        return unwound;
    }

    @Override
    public boolean takesOut(Load increment) {
        return tried == null || tried == increment.time();
    }

    @Override
    public Outcome apply(List<Version> stored, Listings listings, Tally tally) {
        KeyEvents known = listings.events();
        Timeline before = Timeline.of(stored);
        NavigableMap<Long, Event> events = before.events(columns.reading(), known.deletes());
        List<Event> deletesBefore = deletes(events);
        List<KeyEvents.Step> lastFirst = new ArrayList<>(known.steps());
        lastFirst.sort(Comparator.comparingLong(step -> -step.load()));
        for (KeyEvents.Step step : lastFirst) {
            if (tried == null || tried != step.load()) {
                events.compute(step.start(), (start, added) -> step.displaced());
            } else if (isGone(events.get(step.start()), known.incoming())) {
                tally.remarks(Remark.GONE).add(() -> Ticks.text(step.start()));
            }
        }
        List<KeyEvents.Step> steps = splice(known, events, tally);
        if (tried != null) {
            tally.count(Count.UNCHANGED);
            return Outcome.NONE;
        }
        List<Event> deletes = deletes(events);
        tally.countIf(!isSame(deletesBefore, deletes), Count.CHANGED_DELETES);
        Timeline after = Timeline.ofEvents(events.values());
        List<Edit> edits = before.editsTo(after);
        count(before.last(), after.last(), !edits.isEmpty(), tally);
        return new Outcome(edits, steps, deletes);
    }

    private static boolean isGone(@Nullable Event won, List<Event> incoming) {
        return won != null && Collections.binarySearch(incoming, won, Event.BY_TIME) < 0;
    }

    private List<KeyEvents.Step> splice(KeyEvents known, NavigableMap<Long, Event> events, Tally tally) {
        List<KeyEvents.Step> steps = new ArrayList<>(1);
        List<Event> incoming = known.incoming();
        Map<Remark, Event> odd = new EnumMap<>(Remark.class);
        for (int i = 0; i < incoming.size(); i++) {
            Event event = incoming.get(i);
            Event held = events.get(event.start());
            Event next = i + 1 < incoming.size() ? incoming.get(i + 1) : null;
            if (event.start() >= horizon) {
                odd.putIfAbsent(Remark.FUTURE, event);
            }
            if (next != null && next.isAt(event)) {
                odd.putIfAbsent(Remark.WIPE, event.deletes() ? event : next);
            } else if (held != null && held.deletes() != event.deletes() && held.isAt(event)) {
                odd.putIfAbsent(event.deletes() ? Remark.WIPE : Remark.REVIVAL, event);
            }
            if ((next == null || next.start() != event.start()) && (held == null || displaces(event, held))) {
                countRespellings(events.floorEntry(event.start()), event, tally);
                steps.add(new KeyEvents.Step(Period.FOREVER, event.start(), events.put(event.start(), event)));
                if (tried != null) {
                    odd.putIfAbsent(Remark.NEWS, event);
                }
            }
        }
        odd.forEach(
                (kind, event) -> tally.remarks(kind).add(() -> known.naming().apply(event)));
        return steps;
    }

    private void countRespellings(Map.@Nullable Entry<Long, Event> before, Event event, Tally tally) {
        Row old = before == null ? null : before.getValue().values();
        if (old != null && event.values() != null) {
            tally.respellings().count(old, event.values(), columns.butTime());
        }
    }

    /** At equal times the later load wins, unless it says the same. The time itself may be spelled otherwise. */
    private boolean displaces(Event event, Event held) {
        Row now = event.values();
        Row old = held.values();
        if (event.nanos() != held.nanos()) {
            return event.nanos() > held.nanos();
        }
        return (now == null || old == null)
                ? event.deletes() != held.deletes()
                : !columns.butTime().agree(old, now);
    }

    private static List<Event> deletes(Map<Long, Event> events) {
        List<Event> deletes = new ArrayList<>(0);
        for (Event event : events.values()) {
            if (event.deletes()) {
                deletes.add(event);
            }
        }
        return deletes;
    }

    private static boolean isSame(List<Event> these, List<Event> others) {
        return these.size() == others.size()
                && IntStream.range(0, these.size()).allMatch(i -> these.get(i).isAt(others.get(i)));
    }

    /** By the key's last versions. */
    private void count(@Nullable Version before, @Nullable Version after, boolean edited, Tally tally) {
        if (!edited) {
            tally.count(Count.UNCHANGED);
        } else if (before == null) {
            tally.count(Count.ADDED);
        } else if (before.period().isOpen() && (after == null || !after.period().isOpen())) {
            tally.count(Count.DELETED);
        } else {
            tally.countChanged(before.values(), (after == null ? before : after).values(), columns.all());
        }
    }
}
