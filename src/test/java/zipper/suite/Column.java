package zipper.suite;

/** A column that the suite asks a fixture for. */
public record Column(String name, Type type) {
    /** Numbers must compare by value. A fixture may store a date or a timestamp as text. */
    public enum Type {
        TEXT,
        INT,
        /** With four digits, of which one follows the point. */
        DECIMAL,
        DATE,
        TIMESTAMP
    }

    static Column text(String name) {
        return new Column(name, Type.TEXT);
    }
}
