package zipper.ledger;

import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import zipper.history.Period;
import zipper.history.Ticks;
import zipper.schema.Schema;

/**
 * A sound table and the loads that made it.
 *
 * @param meaning the settings that fix what its rows mean; an absent one is empty
 * @param schema its columns, each with the type that the last typed source gave it
 */
public record State(
        Contents contents,
        Map<String, String> meaning,
        Schema schema,
        long rows,
        long open,
        LoadLog loads,
        Map<Note, String> notes) {
    public static final String NOTHING_DROPPED = "none";

    /** What else a change may record. An absent one is empty. */
    public enum Note {
        TIME_ZONE,
        /** The types in whose one spelling all keys are known to be. */
        KEY_TYPES,
        /** The time before which history has expired. */
        EXPIRED,
        /** The last time before which an expiry dropped rows, or {@link #NOTHING_DROPPED}. Format 2 did not say. */
        DROPPED,
        /** The times that have no load on purpose: they were reverted, or passed over with {@code --force}. */
        SKIPPED,
        /** The names in {@code exclude} that an input has had, a line each. */
        EXCLUDED,
        /** A digest of {@code input-query}, as long as every load has gone through that one. */
        QUERY,
        /** The file of the remembered deletes. */
        DELETES;

        String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public List<String> columns() {
        return schema.names();
    }

    public State with(Schema other) {
        return new State(contents, meaning, other, rows, open, loads, notes);
    }

    public State with(LoadLog others) {
        return new State(contents, meaning, schema, rows, open, others, notes);
    }

    public State with(Map<Note, String> others) {
        return new State(contents, meaning, schema, rows, open, loads, others);
    }

    /** For a table that was taken as it is: with an earlier state's notes, and no load from before their expiry. Its keys' types stay. */
    public State inheriting(Map<Note, String> earlier) throws IOException {
        State noted = with(earlier).with(Note.KEY_TYPES, note(Note.KEY_TYPES));
        return noted.with(new LoadLog(loads.from(noted.expiredBefore()), null));
    }

    public State with(Note note, String value) {
        Map<Note, String> others = new HashMap<>(notes);
        others.put(note, value);
        return with(others);
    }

    /** {@link Period#DAWN} if nothing has. */
    public long expiredBefore() {
        return note(Note.EXPIRED).isEmpty() ? Period.DAWN : Ticks.parse(note(Note.EXPIRED));
    }

    public NavigableSet<Long> skipped() {
        NavigableSet<Long> times = new TreeSet<>();
        for (String time : StringUtils.split(note(Note.SKIPPED), ',')) {
            times.add(Ticks.parse(time));
        }
        return times;
    }

    public State withSkipped(Collection<Long> times) {
        return with(
                Note.SKIPPED,
                String.join(",", new TreeSet<>(times).stream().map(Ticks::text).toList()));
    }

    public State alsoSkipping(Collection<Long> more) {
        Set<Long> times = skipped();
        return times.addAll(more) ? withSkipped(times) : this;
    }

    public String note(Note note) {
        return notes.getOrDefault(note, "");
    }
}
