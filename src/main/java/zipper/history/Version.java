package zipper.history;

/**
 * A key's values in a period.
 *
 * @param place tells a stored version from the key's others, and grows with its position in the table. A new one has that of its event, if any.
 * @param misfiled whether something that follows from its end, such as its status, is stored otherwise
 * @param marks its id and number as they are stored, which stay while its key and start do
 */
public record Version(Row values, Period period, long place, boolean misfiled, Row marks) {
    public static final Row UNMARKED = new Row(null, null);

    /** One that is not stored yet. */
    public Version(Row values, long from, long until) {
        this(values, new Period(from, until), -1, false, UNMARKED);
    }

    public long from() {
        return period.from();
    }

    public long until() {
        return period.until();
    }

    Version endingAt(long until) {
        return new Version(values, new Period(from(), until), place, misfiled, marks);
    }

    Version with(Row others) {
        return new Version(others, period, place, misfiled, marks);
    }
}
