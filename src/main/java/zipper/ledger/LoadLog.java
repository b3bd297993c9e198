package zipper.ledger;

import static zipper.history.Period.DAWN;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import zipper.history.Load;
import zipper.history.Period;

/**
 * A table's loads by time. The older ones lie in a chain of sealed files, each a log of its own, and are read only as
 * far back as a command looks.
 */
public record LoadLog(
        NavigableMap<Long, Load> recent, @Nullable Sealed older) {
    public static final LoadLog EMPTY = new LoadLog(Collections.emptyNavigableMap(), null);

    /** A file of older loads, named after its content, with the time of the last. */
    public record Sealed(String file, long last, IOSupplier<LoadLog> reader) {}

    /** {@link Period#DAWN} if there is no load. */
    public long last() {
        return !recent.isEmpty() ? recent.lastKey() : older == null ? DAWN : older.last;
    }

    public boolean isEmpty() {
        return last() == DAWN;
    }

    /** The loads from this time on, itself included. */
    public NavigableMap<Long, Load> from(long time) throws IOException {
        NavigableMap<Long, Load> loads = unsealedFrom(time).recent;
        loads.headMap(time).clear();
        return loads;
    }

    public boolean hasAnyIn(Period period) throws IOException {
        LoadLog log = unsealedFrom(period.until());
        return !log.recent.subMap(period.from(), period.until()).isEmpty()
                || (log.older != null && log.older.last >= period.from());
    }

    /** With these in place of the loads from this time on. */
    public LoadLog replacingFrom(long time, Map<Long, Load> loads) throws IOException {
        LoadLog log = unsealedFrom(time);
        log.recent.tailMap(time, true).clear();
        log.recent.putAll(loads);
        return log;
    }

    private LoadLog unsealedFrom(long time) throws IOException {
        NavigableMap<Long, Load> loads = new TreeMap<>(recent);
        Sealed next = older;
        while (next != null && next.last >= time) {
            LoadLog read = next.reader.get();
            loads.putAll(read.recent);
            next = read.older;
        }
        return new LoadLog(loads, next);
    }

    /** The files of loads and keys that only the first logs need. It reads no further back than they differ. */
    public static Set<String> filesOnlyOf(List<LoadLog> these, List<LoadLog> others) throws IOException {
        List<LoadLog> logs = new ArrayList<>(these);
        logs.addAll(others);
        List<Set<String>> files = List.of(new HashSet<>(), new HashSet<>());
        while (!these.isEmpty()) {
            long newest = logs.stream()
                    .mapToLong(log -> log.older == null ? DAWN : log.older.last)
                    .max()
                    .orElseThrow();
            boolean shared = logs.stream()
                            .map(log -> log.older == null ? "" : log.older.file)
                            .distinct()
                            .count()
                    == 1;
            for (int i = 0; i < logs.size(); i++) {
                Set<String> side = files.get(i < these.size() ? 0 : 1);
                Sealed older = logs.get(i).older;
                logs.get(i).recent.values().stream()
                        .filter(Load::hasKeys)
                        .forEach(load -> side.add(LedgerFile.keysOf(load)));
                if (!shared && older != null && older.last == newest) {
                    side.add(older.file);
                    logs.set(i, older.reader.get());
                } else {
                    logs.set(i, new LoadLog(EMPTY.recent, older));
                }
            }
            if (shared) {
                break;
            }
        }
        files.get(0).removeAll(files.get(1));
        return files.get(0);
    }

    /** Every file of loads and keys that it needs. */
    public Set<String> files() throws IOException {
        return filesOnlyOf(List.of(this), List.of(EMPTY));
    }
}
