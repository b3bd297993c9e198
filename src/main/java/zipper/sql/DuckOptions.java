package zipper.sql;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.Map;
import zipper.spill.Pipeline;

/** How every DuckDB in this process is set up. */
public final class DuckOptions {
    static final int MEGABYTES = 1000;

    /** It installs and fetches nothing, and its memory is capped. */
    public static final Map<String, String> LIMITS = Map.of(
            "autoinstall_known_extensions",
            "false",
            "autoload_known_extensions",
            "false",
            "memory_limit",
            MEGABYTES + "MB",
            "threads",
            Integer.toString(Pipeline.THREADS));

    private DuckOptions() {}

    /** DuckDB takes no bare offset, so a zone that keeps it all year stands in. */
    public static String nameOf(ZoneId zone) {
        if (!(zone.normalized() instanceof ZoneOffset offset)) {
            return zone.getId();
        }
        Instant now = Instant.now();
        return ZoneId.getAvailableZoneIds().stream()
                .filter(id -> id.contains("/")
                        && ZoneId.of(id).getRules().getOffset(now).equals(offset)
                        && ZoneId.of(id).getRules().nextTransition(now) == null)
                .min(Comparator.comparing((String id) -> !id.startsWith("Etc/GMT"))
                        .thenComparing(Comparator.naturalOrder()))
                .orElse(offset.getId());
    }
}
