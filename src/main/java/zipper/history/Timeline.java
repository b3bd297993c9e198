package zipper.history;

import static zipper.history.Days.FOREVER;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The versions of one key, in date order, never overlapping. */
public record Timeline(List<Version> versions) {
    public static final Timeline EMPTY = new Timeline(List.of());

    public static Timeline sorting(List<Version> versions) {
        List<Version> sorted = new ArrayList<>(versions);
        sorted.sort(Comparator.comparingInt(Version::from));
        return new Timeline(sorted);
    }

    public @Nullable Version on(int day) {
        for (Version version : versions) {
            if (version.holdsOn(day)) {
                return version;
            }
        }
        return null;
    }

    public @Nullable Row valuesOn(int day) {
        Version version = on(day);
        return version == null ? null : version.values();
    }

    /** The first day from {@code day} on, itself included, on which a version starts or ends. */
    int nextChange(int day) {
        for (Version version : versions) {
            if (version.until() >= day) {
                return version.from() >= day ? version.from() : version.until();
            }
        }
        return FOREVER;
    }

    int openVersions() {
        return !versions.isEmpty() && versions.get(versions.size() - 1).isOpen() ? 1 : 0;
    }

    /**
     * Covers the days {@code [from, until)} with {@code values}, or with nothing, and joins the result to its
     * neighbour at each edge by that edge's rule. A joined version keeps its earlier part's values.
     */
    Timeline paint(int from, int until, @Nullable Row values, Join atFrom, Join atUntil) {
        List<Version> painted = new ArrayList<>(versions.size() + 2);
        for (Version old : versions) {
            if (old.from() < from) {
                painted.add(new Version(old.values(), old.from(), Math.min(old.until(), from)));
            }
        }
        if (values != null) {
            append(painted, new Version(values, from, until), atFrom);
        }
        for (Version old : versions) {
            if (old.until() > until) {
                int start = Math.max(old.from(), until);
                append(painted, new Version(old.values(), start, old.until()), start == until ? atUntil : Join.NEVER);
            }
        }
        return new Timeline(painted);
    }

    private static void append(List<Version> versions, Version next, Join rule) {
        Version last = versions.isEmpty() ? null : versions.get(versions.size() - 1);
        if (last != null && last.until() == next.from() && rule.joins(last.values(), next.values())) {
            versions.set(versions.size() - 1, new Version(last.values(), last.from(), next.until()));
        } else {
            versions.add(next);
        }
    }

    boolean sameAs(Timeline other) {
        if (versions.size() != other.versions.size()) {
            return false;
        }
        for (int i = 0; i < versions.size(); i++) {
            Version mine = versions.get(i);
            Version theirs = other.versions.get(i);
            if (mine.from() != theirs.from()
                    || mine.until() != theirs.until()
                    || !mine.values().equals(theirs.values())) {
                return false;
            }
        }
        return true;
    }
}
