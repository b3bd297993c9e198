package zipper.spark.lake;

/**
 * One entry of a table's history.
 *
 * @param version what Spark takes to read the table as this left it; empty if it cannot be read
 * @param mark tells it from every other commit, also those of another table that had the same name
 * @param keepsRows whether it is maintenance, such as a compaction
 */
record Commit(String version, String mark, String operation, boolean keepsRows) {}
