package zipper.history;

import java.io.Serializable;

/**
 * Something wrong with a row of a table.
 *
 * @param part its file, in a table that has several; else empty
 * @param line 0 where rows have no lines
 * @param doubled the time in which the fault gives the key two versions; most faults have none
 */
public record Fault(Kind kind, String key, String part, long line, String detail, Period doubled)
        implements Serializable {
    public Fault(Kind kind, String key, String detail) {
        this(kind, key, "", 0, detail, Period.NEVER);
    }

    public Fault at(String file, long number) {
        return new Fault(kind, key, file, number, detail, doubled);
    }

    /** The faults that a table can have. */
    public enum Kind {
        OVERLAP("overlap"),
        SEVERAL_OPEN("several open versions"),
        COVERS_NO_DAY("covers no day"),
        WRONG_STATUS("wrong status"),
        WRONG_PARTITION("wrong partition"),
        BAD_DATE("bad date"),
        EMPTY_KEY("empty key"),
        WRONG_FIELD_COUNT("wrong field count");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }

        /** Whether the row is no version at all, so that no rule can mend it. */
        public boolean isUnreadable() {
            return this == BAD_DATE || this == EMPTY_KEY || this == WRONG_FIELD_COUNT;
        }
    }

    public String describe(String table) {
        return (part.isEmpty() ? table : part) + (line > 0 ? ":" + line : "") + ": " + kind.label()
                + (key.isEmpty() ? "" : ", key " + key) + ": " + detail + ".";
    }
}
