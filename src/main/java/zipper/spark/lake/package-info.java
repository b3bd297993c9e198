/** Iceberg and Delta tables, which are changed in place: their history of commits, one MERGE, and its reversal. */
@NullMarked
package zipper.spark.lake;

import org.jspecify.annotations.NullMarked;
