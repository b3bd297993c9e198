package zipper.diagnostics;

import java.util.Locale;

/** Every guard. A guard refuses a run that is possible, but more likely a mistake. */
public enum Guard {
    MAX_DELETE("A load or a revert would delete more keys than max-delete allows."),
    MAX_CHANGE("A load or a revert would change more keys than max-change allows."),
    MAX_GAP("More days than max-gap have passed since the last load."),
    FUTURE("A load or an event is later than tomorrow."),
    EMPTY_SNAPSHOT("A snapshot has no rows."),
    EMPTY_SELECTION(
            "On Spark, a condition selects no rows, and no partition shows that the night is there.",
            Failure.Kind.NO_INPUT),
    MISSED_INPUT("An earlier night has an input that was never loaded."),
    CHANGED_INPUT("The input of a loaded night would now give another table."),
    BACKUP_PART("A part of the input is named like a backup."),
    CUT_FILE("A file seems to be cut in its last value."),
    TOTALS_ROW("The last row of a file looks like a row of totals."),
    ROW_ABOVE_HEADER("A line above the header looks like data."),
    SPACED_VALUES("A file has a space after every delimiter."),
    NULL_MARKER("A file seems to write NULL in a way that input-null does not name."),
    QUOTED_FIELDS("Hive text has every field in quotes."),
    SHORT_YEAR("A year of two digits would lie more than ten years ahead."),
    RESPELLED_KEYS("A new key is another spelling of an open key, or of an erased one."),
    RESPELLED_VALUES("Most changes in a column only spell its values anew."),
    STALE_ROWS("A row would replace one that is greater by latest-by."),
    SAME_TIME("A delete and a row of one key have the very same time."),
    REPEATED_HOUR("Times cannot be told apart in the hour that the clock shows twice."),
    DROPPED_OFFSET("On Spark, a TIMESTAMP_NTZ would lose a value's offset, since time-zone is not set."),
    SERVER_ZONE("A MySQL server does not know the table's zone, on a night when its clocks change."),
    UNDATED_QUERY("A query with no {date} would put today's rows into an earlier night."),
    BEFORE_INFERRED("An amend or a revert is dated before the last inferred load."),
    EMPTY_TABLE("A rollback or a revert would leave no rows."),
    MISSING_ROWS("A repair finds fewer rows than the ledger recorded."),
    STRAY_PARTITIONS("On Spark, a repair finds old partitions back, or dropped ones beside other changes."),
    LOST_DELETES("The remembered deletes would be forgotten."),
    LOST_ERASURES("Erased keys could come back."),
    ORPHANED_LEDGER("A table would be adopted anew, though a ledger beside it matches it."),
    MISTYPED_EXCLUDE("A column would be stored whose name is close to one in exclude.", Failure.Kind.USAGE),
    RENAMED_TWICE("An import may apply rename a second time.", Failure.Kind.USAGE),
    UNAPPLIED_QUERY("An import would store rows that input-query has not seen, and may be there to mask."),
    DROPPED_END("A repair finds a version that is stored both as open and as deleted."),
    FAULTY_TABLE("A table with no ledger is imported or asked, and has faulty versions.", Failure.Kind.UNSOUND),
    CHANGED_TABLE("A question finds that the table was changed outside zipper.", Failure.Kind.UNSOUND),
    FORMULA("A CSV file would hold a value that a spreadsheet runs as a formula.");

    private final String help;
    private final Failure.Kind kind;

    Guard(String help) {
        this(help, Failure.Kind.REFUSED);
    }

    Guard(String help, Failure.Kind kind) {
        this.help = help;
        this.kind = kind;
    }

    /** The name in messages and in {@code allow}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String help() {
        return help;
    }

    Failure.Kind kind() {
        return kind;
    }

    public Doubt doubt(String problem, String remedy) {
        return new Doubt(this, problem, remedy);
    }
}
