/** The result of a query on a database, as a feed. */
@NullMarked
package zipper.input.jdbc;

import org.jspecify.annotations.NullMarked;
