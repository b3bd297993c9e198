package zipper.suite;

import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The naive history of one key's events. It keeps every one, and works the versions out anew each time. */
final class EventModel {
    /** A null value deletes. {@code stamp} is the time that the row itself has, and {@code position} is null in a full load. */
    record Event(String key, LocalDateTime time, LocalDateTime stamp, Integer position, String value) {}

    private final ChronoUnit grain;
    private final List<Event> changes = new ArrayList<>();
    private final List<Event> others = new ArrayList<>();
    private final Set<LocalDateTime> overtaken = new HashSet<>();

    EventModel(ChronoUnit grain) {
        this.grain = grain;
    }

    /** {@code snapshotTime} is null for an increment. */
    void load(String key, List<Event> events, LocalDateTime snapshotTime) {
        events.stream()
                .sorted(Comparator.comparing(Event::position, Comparator.nullsFirst(Comparator.naturalOrder())))
                .forEach(this::add);
        Event open = winners().isEmpty() ? null : winners().lastEntry().getValue();
        Event listed = events.isEmpty() ? new Event(key, null, null, null, null) : events.get(0);
        String held = open == null ? null : open.value();
        if (snapshotTime != null
                && (!Objects.equals(held, listed.value())
                        || (held != null && !open.stamp().equals(listed.stamp())))) {
            others.add(new Event(key, snapshotTime, listed.stamp(), null, listed.value()));
        }
    }

    private void add(Event event) {
        boolean isNewest =
                event.position() != null && changes.stream().allMatch(change -> change.position() < event.position());
        if (event.position() != null) {
            changes.add(event);
        } else if (!overtaken.contains(event.time())) {
            others.add(event);
        }
        Map<LocalDateTime, Event> winners = winners();
        others.removeIf(other -> {
            boolean loses = winners.get(other.time().truncatedTo(grain)).position() != null
                    || (isNewest && !other.time().isBefore(event.time()));
            if (loses) {
                overtaken.add(other.time());
            }
            return loses;
        });
    }

    /** By the start of their units. */
    NavigableMap<LocalDateTime, Event> winners() {
        NavigableMap<LocalDateTime, Event> winners = new TreeMap<>();
        Stream<Event> lasting = changes.stream()
                .filter(event -> changes.stream()
                        .noneMatch(other -> other.position() > event.position()
                                && !other.time().isAfter(event.time())));
        Stream.concat(
                        others.stream().sorted(Comparator.comparing(Event::time)),
                        lasting.sorted(Comparator.comparing(Event::time)))
                .forEach(event -> winners.put(event.time().truncatedTo(grain), event));
        return winners;
    }
}
