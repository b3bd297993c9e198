package zipper.ledger;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import zipper.history.Days;
import zipper.history.Load;
import zipper.history.Mode;

/**
 * A sound table and the loads that made it.
 *
 * @param meaning the settings that fix what its rows mean
 */
public record State(
        Fingerprint table,
        Map<String, String> meaning,
        List<String> columns,
        long rows,
        long open,
        NavigableMap<Integer, Load> loads) {

    /** {@link Days#DAWN} if there is no load. */
    public int lastDay() {
        return loads.isEmpty() ? Days.DAWN : loads.lastKey();
    }

    public int lastInferredDay() {
        return loads.values().stream()
                .filter(load -> load.mode() == Mode.INFERRED)
                .mapToInt(Load::day)
                .max()
                .orElse(Days.DAWN);
    }
}
