package zipper.time;

import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Grain;
import zipper.history.Ticks;

/** The zone of a table's wall clock. It loads no rules until they are needed, since that takes a night some time. */
public final class Zone implements Serializable {
    private static final long serialVersionUID = 1;

    /** Java turns the sign of the first, ignores the seasons of the second, and gives the third an offset. */
    private static final String MISREAD =
            "GMT[-+][\\d:]*[1-9].*|([A-Za-z]{3,}|<[^>]*>)[-+]?[\\d:]+[A-Za-z<].*|(?!UTC|GMT)[A-Z]{2}T";

    /** Empty for the system's. */
    private final String name;

    private final boolean isSet;

    /** The variable TZ, where the system's zone counts. */
    private final String variable;

    private transient volatile @Nullable ZoneId known;
    private transient volatile boolean checked;

    /** How a change depends on the zone, from the least to the most. The first change that does fixes it in the ledger. */
    public enum Use {
        NONE,
        /** A query ran in it, and may have converted a time. */
        SESSION,
        CONVERSION
    }

    private Zone(String name, boolean isSet, String variable) {
        this.name = name;
        this.isSet = isSet;
        this.variable = variable;
    }

    /** An empty name is the system's zone. Throws {@link DateTimeException} if there is no such zone. */
    public static Zone of(String name, String variable) {
        return name.isEmpty()
                ? new Zone("", false, variable)
                : new Zone(ZoneId.of(name).getId(), true, "");
    }

    public boolean isSet() {
        return isSet;
    }

    /** Throws if it is the system's, and Java reads that otherwise than {@code date} does. */
    public ZoneId id() {
        if (!checked && isMisread(variable.replaceFirst("^:", ""))) {
            throw Failure.usage(
                    "TZ is " + Wording.quoted(variable) + ", which Java reads differently from the system.",
                    "Set time-zone to a name such as Asia/Shanghai or UTC.");
        }
        checked = true;
        return roughId();
    }

    /** For a query's session: the zone that the ledger has fixed, if it has, so that no machine gets other rows. */
    public ZoneId orFixed(String fixed) {
        return isSet || fixed.isEmpty() ? id() : ZoneId.of(fixed, ZoneId.SHORT_IDS);
    }

    private static boolean isMisread(String rule) {
        return rule.matches(MISREAD)
                && !rule.matches("EST|MST|HST")
                && !ZoneId.getAvailableZoneIds().contains(rule);
    }

    /** For work that stores nothing by it. It never throws. */
    public ZoneId roughId() {
        ZoneId id = known;
        if (id == null) {
            id = name.isEmpty() ? ZoneId.systemDefault() : ZoneId.of(name);
            known = id;
        }
        return id;
    }

    /** By its rules, since a zone has many names. */
    public boolean is(String other) {
        return ZoneId.of(other, ZoneId.SHORT_IDS)
                .normalized()
                .getRules()
                .equals(id().normalized().getRules());
    }

    /** Converts it if it has an offset. */
    public LocalDateTime wallClock(Moment moment) {
        return moment.offset() == null
                ? moment.local()
                : LocalDateTime.ofInstant(moment.local().toInstant(moment.offset()), id());
    }

    /** The turning back of the clocks that shows this time twice; null for any other time. */
    public @Nullable ZoneOffsetTransition repetitionOf(LocalDateTime time) {
        ZoneOffsetTransition change = id().getRules().getTransition(time);
        return change != null && change.isOverlap() ? change : null;
    }

    public boolean repeatsHours() {
        return id().getRules().nextTransition(Instant.now()) != null;
    }

    public LocalDateTime now() {
        return LocalDateTime.now(id());
    }

    public long today() {
        return Ticks.of(now().toLocalDate());
    }

    /** For a limit that a day more or less does no harm to. */
    public long roughToday() {
        return Ticks.of(LocalDate.now(roughId()));
    }

    public boolean isAfterTomorrow(long time) {
        // No zone is more than a day from UTC, so most answers need not wait for the rules to load.
        long days = Grain.DAY.between(Ticks.of(LocalDate.now(ZoneOffset.UTC)), time);
        return days > 2 || (days > 0 && Grain.DAY.between(roughToday(), time) > 1);
    }

    /** An executor's system may have another. */
    private Object writeReplace() {
        return new Zone(roughId().getId(), isSet, variable);
    }
}
