package zipper.history;

import java.util.Locale;

/** Which keys a load speaks for. */
public enum Mode {
    /** The keys that it lists. */
    INCREMENT,
    /** Every key; one that it lacks is deleted. */
    SNAPSHOT,
    /** The keys that change on its day. It was read off an adopted table. */
    INFERRED;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
