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
            "On Spark, a condition selects no rows, and no partition shows that the night's data has arrived.",
            Failure.Kind.NO_INPUT),
    MISSED_INPUT("An earlier night has an input that was never loaded."),
    CHANGED_INPUT("A night's input has changed since it was loaded, and would now give a different table."),
    BACKUP_PART("A part of the input is named like a backup."),
    CUT_FILE("A file seems to be cut off in the middle of its last value."),
    TOTALS_ROW("The last row of a file looks like a row of totals."),
    ROW_ABOVE_HEADER("A line above the header looks like data."),
    SPACED_VALUES("A file has a space after every delimiter."),
    NULL_MARKER("A field is one NUL character, or is \\N under input-escape, and input-null does not name it."),
    QUOTED_FIELDS("Hive text has every field in quotes."),
    SHORT_YEAR("A two-digit year would be read as more than ten years ahead."),
    RESPELLED_KEYS("A new key is another spelling of an open key, or of an erased one."),
    RESPELLED_VALUES("Most changes in a column only spell the same value differently."),
    STALE_ROWS("An input row would replace a stored row that has a greater latest-by value."),
    SAME_TIME("A delete and a row for the same key have exactly the same time."),
    LOG_POSITION("An event would be dropped by one that is more than an hour older, as after a failover."),
    UNSEEN_VALUE("A placeholder stands for an unchanged value that zipper has never seen."),
    KEPT_VALUES("An amend or a revert would not reach the values that a later load kept."),
    DROPPED_DELETES("input-query filters out all of a change feed's deletes, since it sees only their keys."),
    REPEATED_HOUR("zipper cannot tell times apart in the hour that repeats when the clocks go back."),
    DROPPED_OFFSET("On Spark, a TIMESTAMP_NTZ would lose a value's offset, since time-zone is not set."),
    SERVER_ZONE("A MySQL server does not know the table's zone, on a night when its clocks change."),
    UNDATED_QUERY("A query with no {date} would put today's rows into an earlier night."),
    BEFORE_INFERRED("An amend or a revert is dated before the last load that zipper inferred from the table's rows."),
    EMPTY_TABLE("A rollback or a revert would leave no rows."),
    MISSING_ROWS("A repair finds fewer rows than the ledger recorded."),
    STRAY_PARTITIONS(
            "On Spark, a repair finds that replaced partitions have come back. Or it finds dropped partitions together with other changes."),
    LOST_DELETES(
            "A repair or an import would lose the remembered deletes, so a late event could reopen a deleted key."),
    LOST_ERASURES("Erased keys could come back."),
    CASCADE("In a database, a foreign key would delete or change the facts that point at a row."),
    ORPHANED_LEDGER("A table has no ledger, but another ledger in its folder seems to belong to it."),
    MISTYPED_EXCLUDE("A name in exclude looks like a typo for a column that would be stored.", Failure.Kind.USAGE),
    RENAMED_TWICE("An import may apply rename a second time.", Failure.Kind.USAGE),
    UNAPPLIED_QUERY("An import would store rows without running input-query, which may be meant to mask a column."),
    DROPPED_END("A repair finds a version that is stored both as open and as deleted."),
    FAULTY_TABLE("You import or read a table that has no ledger, and it has faulty versions.", Failure.Kind.UNSOUND),
    CHANGED_TABLE("asof, history or diff finds that the table was changed outside zipper.", Failure.Kind.UNSOUND),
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
