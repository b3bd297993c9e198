package zipper.history;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/** What a rule wants the user told of: for each kind, how many keys, and the first few. */
public final class Remarks implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int NAMED = 5;

    public enum Kind {
        /** A row replaces one that is greater by {@code latest-by}. */
        STALE,
        /** It may, since the stored time lies in the hour that the clock shows twice. */
        UNORDERED,

        /** Differing versions have one start, and no order. */
        TIE,
        /** An event is after tomorrow. */
        FUTURE,
        /** A delete has the very time of a row. */
        WIPE,
        /** A row has the very time of a delete that an earlier load sent. */
        REVIVAL,
        /** An event of what was taken for a retry would win. */
        NEWS,
        /** An input that is read again lacks an event with which its load won. */
        GONE
    }

    private final HashMap<Kind, Long> counts = new HashMap<>();
    private final HashMap<Kind, List<String>> first = new HashMap<>();

    public void add(Kind kind, String example) {
        add(kind, 1, List.of(example));
    }

    private void add(Kind kind, long count, List<String> examples) {
        List<String> named = first.computeIfAbsent(kind, any -> new ArrayList<>());
        named.addAll(examples.subList(0, Math.min(examples.size(), NAMED - named.size())));
        counts.merge(kind, count, Long::sum);
    }

    void addAll(Remarks other) {
        other.first.forEach((kind, examples) -> add(kind, other.count(kind), examples));
    }

    public long count(Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    public boolean has(Kind kind) {
        return count(kind) > 0;
    }

    /** The examples, and how many more there are. */
    public String list(Kind kind) {
        List<String> named = first.getOrDefault(kind, List.of());
        long more = count(kind) - named.size();
        return String.join("; ", named) + (more > 0 ? " and " + more + " more" : "");
    }
}
