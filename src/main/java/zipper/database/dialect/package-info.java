/** A session with PostgreSQL, MySQL, MariaDB or DuckDB: quoting, types, the bulk path, the lock and exact comparison. */
@NullMarked
package zipper.database.dialect;

import org.jspecify.annotations.NullMarked;
