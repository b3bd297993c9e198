/** The feeds that go through DuckDB: Parquet files, and a query over any files. */
@NullMarked
package zipper.input.duckdb;

import org.jspecify.annotations.NullMarked;
