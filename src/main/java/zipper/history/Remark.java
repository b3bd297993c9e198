package zipper.history;

/** What a rule wants the user told of. The tally keeps, for each, the number of keys and the first few. */
public enum Remark {
    /** A row replaces one that is greater by {@code latest-by}. */
    STALE,
    /** It may, since the stored time lies in the hour that the clock shows twice. */
    UNORDERED,
    /** Differing versions have one start, and no order. */
    TIE,
    /** A version is stored both as open and as deleted, and a repair keeps only one of the two. */
    OPEN_AND_DELETED,
    /** An event is after tomorrow. */
    FUTURE,
    /** A delete has the very time of a row. */
    WIPE,
    /** A row has the very time of a delete that an earlier load sent. */
    REVIVAL,
    /** An event drops one that is much later, or is dropped by one that is much older. */
    STEP_BACK,

    /** It drops a much later one that has no position. */
    OVERTAKING,

    /** A placeholder stands for a value that no earlier row has. */
    UNSEEN,

    /** An event of what was taken for a retry would win. */
    NEWS,
    /** An input that is read again lacks an event with which its load won. */
    GONE
}
