/** Columns and their types, and the one spelling of each value. */
@NullMarked
package zipper.schema;

import org.jspecify.annotations.NullMarked;
