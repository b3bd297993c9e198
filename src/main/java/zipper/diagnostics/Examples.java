package zipper.diagnostics;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The total and the first few of one kind of problem, so that one run shows its size. */
public final class Examples<T extends Serializable> implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int SHOWN = 5;

    private final ArrayList<T> first = new ArrayList<>();
    private long total;

    public void add(Supplier<T> example) {
        if (first.size() < SHOWN) {
            first.add(example.get());
        }
        total++;
    }

    public void addAll(Examples<T> later) {
        first.addAll(later.first.subList(0, Math.min(later.first.size(), SHOWN - first.size())));
        total += later.total;
    }

    /** Throws if there is any. {@code plural} names what is counted, as in "rows have an empty key". */
    public void refuseAny(Failure.Kind kind, String plural, String remedy) {
        if (total > 0) {
            Stream<String> ending =
                    total > 1 ? Stream.of("In all, " + total + " " + plural + ".", remedy) : Stream.of(remedy);
            throw new Failure(
                    kind,
                    Stream.concat(first.stream().map(String::valueOf), ending).toList());
        }
    }

    public long total() {
        return total;
    }

    List<T> first() {
        return first;
    }

    /** For a sentence: the first few, and how many more there are. */
    public String list() {
        return StringUtils.join(first, "; ") + (total > first.size() ? " and " + (total - first.size()) + " more" : "");
    }
}
