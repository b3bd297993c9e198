package zipper.diagnostics;

import java.io.Serializable;
import java.util.List;
import java.util.TreeMap;

/** The doubts of one change or question: how many each guard has, and the first few. Any thread may add to it. */
public final class Doubts implements Serializable {
    private static final long serialVersionUID = 1;

    private final TreeMap<Guard, Examples<Doubt>> byGuard = new TreeMap<>();

    public void add(Guard guard, String problem, String remedy) {
        add(guard.doubt(problem, remedy));
    }

    public synchronized void add(Doubt doubt) {
        of(doubt.guard()).add(() -> doubt);
    }

    public synchronized void addAll(Doubts later) {
        later.byGuard.forEach((guard, examples) -> of(guard).addAll(examples));
    }

    public synchronized void clear() {
        byGuard.clear();
    }

    public synchronized List<Guard> guards() {
        return List.copyOf(byGuard.keySet());
    }

    synchronized Examples<Doubt> of(Guard guard) {
        return byGuard.computeIfAbsent(guard, any -> new Examples<>());
    }
}
