package zipper.database;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.lang3.StringUtils;
import zipper.history.Row;
import zipper.spill.Scratch;

/** Gathers rows for the statements that take many at once. Rows of one batch have NULL in the same of their first values. */
final class Batches {
    private static final int BYTES_OF_A_STRING = 56;

    private final int joined;
    private final long mostBytes;
    private final IOConsumer<List<Row>> work;
    private final Map<BitSet, List<Row>> waiting = new LinkedHashMap<>();
    private long bytes;

    /** The first {@code joined} values of a row find stored rows. NULL equals nothing in SQL, so it needs another condition. */
    Batches(int joined, Scratch scratch, IOConsumer<List<Row>> work) {
        this.joined = joined;
        this.mostBytes = 2L * scratch.memory();
        this.work = work;
    }

    /** About what it takes of the heap. */
    static long weight(Row row) {
        long weight = 0;
        for (int i = 0; i < row.size(); i++) {
            weight += BYTES_OF_A_STRING + StringUtils.length(row.get(i));
        }
        return weight;
    }

    void add(Row row) throws IOException {
        add(row, 0);
    }

    /** With the weight of whatever else waits for its batch. */
    void add(Row row, long more) throws IOException {
        BitSet nulls = new BitSet();
        for (int i = 0; i < joined; i++) {
            nulls.set(i, row.get(i) == null);
        }
        bytes += weight(row) + more;
        waiting.computeIfAbsent(nulls, any -> new ArrayList<>()).add(row);
        if (bytes > mostBytes) {
            finish();
        }
    }

    void finish() throws IOException {
        for (List<Row> batch : waiting.values()) {
            work.accept(batch);
        }
        waiting.clear();
        bytes = 0;
    }
}
