package zipper.history;

import java.util.Locale;

/** What a listed row does when it equals the version that holds. */
public enum Unchanged {
    SKIP,
    /** In an increment it opens a version all the same, as the classic Hive SQL does. */
    VERSION;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
