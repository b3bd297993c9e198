/** Connections that inputs and outputs share: the JDBC drivers, and the DuckDB inside zipper. */
@NullMarked
package zipper.sql;

import org.jspecify.annotations.NullMarked;
