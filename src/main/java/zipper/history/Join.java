package zipper.history;

/** Decides whether two versions that meet on a day are one. */
interface Join {
    Join NEVER = (earlier, later) -> false;
    Join ALWAYS = (earlier, later) -> true;

    boolean joins(Row earlier, Row later);
}
