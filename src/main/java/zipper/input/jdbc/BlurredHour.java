package zipper.input.jdbc;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Guard;
import zipper.history.Ticks;
import zipper.rows.InputRules;
import zipper.schema.Names;
import zipper.schema.Schema;
import zipper.settings.Settings;

/** For a server that gives instants with no offset: doubts rows of one key that only the offset could order or tell apart. */
final class BlurredHour {
    private final String source;
    private final List<String> header;
    private final ZoneId zone;
    private final Doubts doubts;
    private final int[] keys;

    /** The instants that identify or order rows. */
    private final int[] watched;

    private final Map<Sighting, Long> firstRows = new HashMap<>();

    private record Sighting(List<@Nullable String> key, int column, ZoneOffsetTransition hour) {}

    BlurredHour(InputRules rules, String source, Schema schema, ZoneId zone) {
        List<String> header = schema.names();
        Settings settings = rules.settings();
        Names names = new Names(rules.renamed(header));
        this.source = source;
        this.header = header;
        this.zone = zone;
        this.doubts = rules.doubts();
        this.keys = settings.key().stream()
                .mapToInt(names::positionOf)
                .filter(column -> column != Names.ABSENT)
                .toArray();
        this.watched = Stream.of(
                        settings.key().stream(),
                        settings.rules().latestBy().stream(),
                        Stream.ofNullable(settings.table().startsAt()))
                .flatMapToInt(columns -> columns.mapToInt(names::positionOf))
                .filter(column -> column != Names.ABSENT && schema.get(column).form() == Schema.Form.INSTANT)
                .distinct()
                .toArray();
    }

    void check(long row, @Nullable String[] values) {
        for (int column : watched) {
            ZoneOffsetTransition hour = hourOf(values[column]);
            if (hour == null) {
                continue;
            }
            List<@Nullable String> key =
                    Arrays.asList(IntStream.of(keys).mapToObj(i -> values[i]).toArray(String[]::new));
            Long first = firstRows.putIfAbsent(new Sighting(key, column, hour), row);
            if (first != null) {
                doubts.add(
                        Guard.REPEATED_HOUR,
                        "rows " + first + " and " + row + " from " + source + " have the same key, and their "
                                + header.get(column) + " lies in the hour that " + zone
                                + " shows twice. The server does not say which is later.",
                        "Select UNIX_TIMESTAMP(" + header.get(column)
                                + ") too and name that in latest-by, or keep the table with time-zone = \"UTC\".");
            }
        }
    }

    /** Null unless the wall clock shows this instant's time twice. */
    private @Nullable ZoneOffsetTransition hourOf(@Nullable String instant) {
        if (instant == null || !instant.endsWith("Z")) {
            return null;
        }
        LocalDateTime utc = Ticks.dateTime(Ticks.parse(instant.substring(0, instant.length() - 1)));
        return zone.getRules().getTransition(LocalDateTime.ofInstant(utc.toInstant(ZoneOffset.UTC), zone));
    }
}
