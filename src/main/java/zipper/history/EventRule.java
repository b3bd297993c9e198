package zipper.history;

import static java.util.Objects.requireNonNull;
import static zipper.history.Period.FOREVER;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.history.Tally.Count;

/**
 * Splices events in by their own times, and takes loads of them out. Each unit of the grain has at most one event of
 * a key, and each row holds until the next; so the table and the remembered deletes are the record of all that won.
 *
 * @param incoming the new load; null if there is none to record
 * @param unwound the loads whose steps are first taken back
 * @param tried for a retry, the load whose input is read again; the rule then only finds out whether an event would
 *     win. If that load is among the unwound, it stays, and its steps show which events the input has lost.
 *
 */
public record EventRule(
        @Nullable Load incoming,
        List<Load> unwound,
        @Nullable Load tried,
        Columns columns,
        EventChecks checks,
        Grain grain)
        implements Rule.ForEachKey {

    /** Reads the columns that give events their order. */
    public interface Reading extends Serializable {
        /** A stored version as the event that it is. */
        Event eventOf(Version version);

        /** Null if it has none. */
        @Nullable
        String positionOf(Event event);

        /** Whether two rows have one time in {@code starts-at}, however it is spelled. */
        boolean haveOneTime(Row first, Row second);

        /** The row with the other's position, unless it has one. */
        Row withPositionOf(Row row, Row other);
    }

    /** The business columns, compared in all and in all but {@code starts-at}. */
    public record Columns(Comparison all, Comparison butTime, Reading reading) implements Serializable {}

    /** The load whose input is read, if that lists every key. */
    private @Nullable Load snapshot() {
        Load read = incoming != null ? incoming : tried;
        return read != null && read.mode() == Mode.SNAPSHOT ? read : null;
    }

    @Override
    public boolean reachesUnlistedKeys() {
        return snapshot() != null;
    }

    @Override
    public long openFrom() {
        Load snapshot = snapshot();
        return snapshot == null ? FOREVER : snapshot.time();
    }

    @Override
    public List<Load> incrementsToConsult() {
        return unwound;
    }

    @Override
    public boolean takesOut(Load increment) {
        return tried == null || tried.time() == increment.time();
    }

    @Override
    public Outcome apply(List<Version> stored, Listings listings, Tally tally) {
        KeyEvents known = listings.events();
        Timeline before = Timeline.of(stored);
        EventLog log = new EventLog(before, known.remembered(), columns, tally);
        List<Event> rememberedBefore = log.remembered();
        unwind(known, log, tally);
        checks.review(known.incoming(), snapshot() != null, log, tally);
        log.add(known.incoming());
        Stream.ofNullable(snapshot()).forEach(load -> matchSnapshot(load.time(), known.incoming(), log, tally));
        log.doubtful.forEach((kind, event) -> tally.remarks(kind).add(() -> known.name(event)));
        tally.countIf(!known.incoming().isEmpty(), Count.LISTED);
        if (tried != null) {
            log.changes().stream()
                    .map(step -> requireNonNull(log.events.getOrDefault(step.start(), step.displaced())))
                    .findFirst()
                    .ifPresent(event -> tally.remarks(Remark.NEWS).add(() -> known.name(event)));
            tally.countIf(snapshot() == null || !known.incoming().isEmpty(), Count.UNCHANGED);
            return Outcome.NONE;
        }
        List<KeyEvents.Step> steps = log.changes();
        countRespellings(steps, log, tally);
        steps.addAll(log.overtakings());
        List<Event> remembered = log.remembered();
        tally.countIf(!isSame(rememberedBefore, remembered), Count.CHANGED_DELETES);
        Timeline after = Timeline.ofEvents(log.events.values());
        List<Edit> edits = before.editsTo(after);
        if (!edits.isEmpty()) {
            countChange(before.last(), after.last(), tally);
        } else if (snapshot() == null || !known.incoming().isEmpty()) {
            tally.count(Count.UNCHANGED);
        }
        return new Outcome(edits, steps, remembered);
    }

    private void unwind(KeyEvents known, EventLog log, Tally tally) {
        if (known.steps().isEmpty()) {
            return;
        }
        List<KeyEvents.Step> lastFirst = new ArrayList<>(known.steps());
        lastFirst.sort(Comparator.comparingLong(step -> -step.load()));
        Set<Event> listed = new TreeSet<>(Event.BY_TIME);
        listed.addAll(tried == null ? List.of() : known.incoming());
        for (KeyEvents.Step step : lastFirst) {
            if (tried == null || tried.time() != step.load()) {
                log.takeBack(step);
            } else if (isGone(step, log.events.get(step.start()), listed)) {
                tally.remarks(Remark.GONE).add(() -> Ticks.text(step.start()));
            }
        }
    }

    /** What a snapshot made up at its own time was never in its input. */
    private boolean isGone(KeyEvents.Step step, @Nullable Event won, Set<Event> listed) {
        Event displaced = step.displaced();
        return won != null
                && (displaced == null || displaced.kind() != Event.Kind.OVERTAKEN)
                && (snapshot() == null || won.start() < step.load())
                && !listed.contains(won);
    }

    /** Makes the key's open row the one that the snapshot lists, or closes it if there is none. */
    private void matchSnapshot(long time, List<Event> listed, EventLog log, Tally tally) {
        Event last = log.before(FOREVER);
        Row open = last == null ? null : last.values();
        Event row = listed.isEmpty() ? null : listed.get(listed.size() - 1);
        Row wanted = row == null ? null : row.values();
        if (row != null && wanted != null) {
            Event twin = log.events.get(row.start());
            wanted = Kept.settled(wanted, open != null || twin == null ? open : twin.values(), tally);
        }
        if ((wanted == null || open == null) ? (wanted == null) != (open == null) : !isListedAs(open, wanted)) {
            long start = last == null ? time : Math.max(time, grain.plus(last.start(), 1));
            log.set(start, Event.opening(start, wanted));
        }
    }

    private boolean isListedAs(Row open, Row listed) {
        return columns.reading().haveOneTime(open, listed)
                && columns.butTime().agree(open, columns.reading().withPositionOf(listed, open));
    }

    private void countRespellings(List<KeyEvents.Step> steps, EventLog log, Tally tally) {
        for (KeyEvents.Step step : steps) {
            Event event = log.events.get(step.start());
            Event before = step.displaced() != null ? step.displaced() : log.before(step.start());
            Row now = event == null ? null : event.values();
            Row old = before == null ? null : before.values();
            if (old != null && now != null) {
                tally.respellings().count(old, now, columns.butTime());
            }
        }
    }

    private static boolean isSame(List<Event> these, List<Event> others) {
        return these.size() == others.size()
                && IntStream.range(0, these.size()).allMatch(i -> these.get(i).isSameAs(others.get(i)));
    }

    /** By the key's last versions. */
    private void countChange(@Nullable Version before, @Nullable Version after, Tally tally) {
        if (before == null) {
            tally.count(Count.ADDED);
        } else if (before.period().isOpen() && (after == null || !after.period().isOpen())) {
            tally.count(Count.DELETED);
        } else {
            tally.countChanged(before.values(), (after == null ? before : after).values(), columns.all());
        }
    }
}
