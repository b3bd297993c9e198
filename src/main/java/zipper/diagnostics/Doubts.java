package zipper.diagnostics;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** The doubts of one change or question: how many each guard has, and the first few. Any thread may add to it. */
public final class Doubts implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int SHOWN = 5;

    private final TreeMap<Guard, List<Doubt>> first = new TreeMap<>();
    private final TreeMap<Guard, Long> counts = new TreeMap<>();

    public void add(Guard guard, String problem, String remedy) {
        add(guard.doubt(problem, remedy));
    }

    public synchronized void add(Doubt doubt) {
        add(doubt.guard(), 1, List.of(doubt));
    }

    public synchronized void addAll(Doubts later) {
        later.first.forEach((guard, examples) -> add(guard, later.count(guard), examples));
    }

    private void add(Guard guard, long count, List<Doubt> examples) {
        List<Doubt> shown = first.computeIfAbsent(guard, any -> new ArrayList<>());
        shown.addAll(examples.subList(0, Math.min(examples.size(), SHOWN - shown.size())));
        counts.merge(guard, count, Long::sum);
    }

    public synchronized void clear() {
        first.clear();
        counts.clear();
    }

    public synchronized List<Guard> guards() {
        return List.copyOf(first.keySet());
    }

    synchronized List<Doubt> examples(Guard guard) {
        return List.copyOf(first.getOrDefault(guard, List.of()));
    }

    synchronized long count(Guard guard) {
        return counts.getOrDefault(guard, 0L);
    }
}
