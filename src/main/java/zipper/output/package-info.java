/** Answers as CSV, JSON and Parquet. */
@NullMarked
package zipper.output;

import org.jspecify.annotations.NullMarked;
