package zipper.history;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** Runs a rule over one key after another, on one thread. Every engine gets its edits from here, and they are counted here. */
public record KeyRunner(Rule rule, Tally tally) {

    /** What an engine does to its rows. By default a row that changes is dropped and stored anew. */
    public interface Editor {
        void drop(Version old);

        /** {@code origin} is the {@link InputRow#order} of the row that opens it, or else {@link Event#STORED}. */
        void append(Version added, long origin);

        /** The two have one start. */
        default void replace(Version old, Version now) {
            drop(old);
            append(now, Event.STORED);
        }

        /** The two differ only in their ends, and in what follows from those. */
        default void setEnd(Version old, Version now) {
            replace(old, now);
        }
    }

    public Outcome run(List<Version> stored, Listings listings, Editor editor) {
        Outcome outcome = rule.apply(stored, listings, tally);
        for (int i = 0; i < outcome.edits().size(); i++) {
            Edit edit = outcome.edits().get(i);
            Version old = edit.removed();
            Version now = edit.stored();
            tally.countEdit(edit);
            if (now == null) {
                editor.drop(requireNonNull(old));
            } else if (old == null) {
                editor.append(now, origin(now, listings));
            } else if (old.values().equals(now.values())) {
                editor.setEnd(old, now);
            } else {
                editor.replace(old, now);
            }
        }
        return outcome;
    }

    /** A version that a mend splits off or brings back has none. */
    private long origin(Version version, Listings listings) {
        return listings.row() == null
                ? version.place()
                : rule.time() == version.from() ? listings.row().order() : Event.STORED;
    }

    /** Whether the key counts as open for this load, once its versions have had these edits. */
    public boolean leavesOpen(List<Version> stored, Outcome outcome) {
        long time = rule.openFrom();
        long left = stored.stream().filter(version -> version.until() >= time).count();
        for (Edit edit : outcome.edits()) {
            left -= edit.removed() != null && edit.removed().until() >= time ? 1 : 0;
            left += edit.stored() != null && edit.stored().until() >= time ? 1 : 0;
        }
        return left > 0;
    }
}
