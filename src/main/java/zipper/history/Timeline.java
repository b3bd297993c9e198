package zipper.history;

import static zipper.history.Period.FOREVER;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The versions of one key, in date order, never overlapping. */
public final class Timeline {
    // Tuned: an array, because the JIT spends seconds of a night on the iterators of several kinds of list.
    private final Version[] versions;

    private Timeline(List<Version> inOrder) {
        versions = new Version[inOrder.size()];
        for (int i = 0; i < versions.length; i++) {
            versions[i] = inOrder.get(i);
        }
    }

    public static Timeline of(List<Version> inAnyOrder) {
        Timeline timeline = new Timeline(inAnyOrder);
        if (timeline.versions.length > 1) {
            Arrays.sort(timeline.versions, Comparator.comparingLong(Version::from));
        }
        return timeline;
    }

    /** The versions that these events, one a unit and in order, give. */
    static Timeline ofEvents(Collection<Event> events) {
        List<Version> versions = new ArrayList<>(events.size());
        Event last = null;
        for (Event event : events) {
            addUntil(event.start(), last, versions);
            last = event;
        }
        addUntil(FOREVER, last, versions);
        return new Timeline(versions);
    }

    private static void addUntil(long until, @Nullable Event event, List<Version> versions) {
        if (event != null && event.values() != null) {
            versions.add(new Version(
                    event.values(), new Period(event.start(), until), event.place(), false, Version.UNMARKED));
        }
    }

    /** The way back, by start. An end with no successor is a delete, and a version overrules one that is remembered. */
    NavigableMap<Long, Event> events(EventRule.Reading reading, List<Event> deletes) {
        TreeMap<Long, Event> events = new TreeMap<>();
        deletes.forEach(delete -> events.put(delete.start(), delete));
        for (int i = 0; i < versions.length; i++) {
            Version version = versions[i];
            if (!deletes.isEmpty()) {
                events.subMap(version.from(), version.until()).clear();
            }
            events.put(version.from(), reading.eventOf(version));
            if (!version.period().isOpen() && (i + 1 == versions.length || versions[i + 1].from() > version.until())) {
                events.putIfAbsent(version.until(), Event.opening(version.until(), null));
            }
        }
        return events;
    }

    @Nullable
    Version last() {
        return versions.length == 0 ? null : versions[versions.length - 1];
    }

    @Nullable
    Version at(long time) {
        for (Version version : versions) {
            if (version.period().holds(time)) {
                return version;
            }
        }
        return null;
    }

    public @Nullable Row valuesAt(long time) {
        Version version = at(time);
        return version == null ? null : version.values();
    }

    /** The first time from this one on, itself included, at which a version starts or ends. */
    long nextChange(long time) {
        for (Version version : versions) {
            if (version.until() >= time) {
                return version.from() >= time ? version.from() : version.until();
            }
        }
        return FOREVER;
    }

    /**
     * Covers a period with {@code values}, or with nothing, and joins the result to its neighbour at each edge by that
     * edge's rule. A joined version keeps its earlier part's values.
     */
    Timeline paint(Period period, @Nullable Row values, Join atFrom, Join atUntil) {
        List<Version> painted = new ArrayList<>(versions.length + 2);
        for (Version old : versions) {
            if (old.from() < period.from()) {
                painted.add(old.endingAt(Math.min(old.until(), period.from())));
            }
        }
        if (values != null) {
            append(painted, new Version(values, period.from(), period.until()), atFrom);
        }
        for (Version old : versions) {
            if (old.until() > period.until()) {
                long start = Math.max(old.from(), period.until());
                append(
                        painted,
                        new Version(old.values(), start, old.until()),
                        start == period.until() ? atUntil : Join.NEVER);
            }
        }
        return new Timeline(painted);
    }

    private static void append(List<Version> versions, Version next, Join rule) {
        Version last = versions.isEmpty() ? null : versions.get(versions.size() - 1);
        if (last != null && last.until() == next.from() && rule.joins(last.values(), next.values())) {
            versions.set(versions.size() - 1, last.endingAt(next.until()));
        } else {
            versions.add(next);
        }
    }

    /** With other values in the version that holds at a time, for all of its period. */
    Timeline updating(long time, UnaryOperator<Row> change) {
        return new Timeline(Stream.of(versions)
                .map(version -> version.period().holds(time) ? version.with(change.apply(version.values())) : version)
                .toList());
    }

    /** What turns these stored versions into those. A version is known by its start. */
    List<Edit> editsTo(Timeline after) {
        List<Edit> edits = new ArrayList<>(2);
        int next = 0;
        for (Version now : after.versions) {
            while (next < versions.length && versions[next].from() < now.from()) {
                edits.add(Edit.drop(versions[next++]));
            }
            Version old = next < versions.length && versions[next].from() == now.from() ? versions[next++] : null;
            if (old == null) {
                edits.add(Edit.append(now));
            } else if (!old.values().equals(now.values())) {
                edits.add(Edit.replace(old, now));
            } else if (old.until() != now.until()) {
                edits.add(Edit.setEnd(old, now.until()));
            }
        }
        while (next < versions.length) {
            edits.add(Edit.drop(versions[next++]));
        }
        return edits;
    }
}
