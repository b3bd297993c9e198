/** A table in a database. It fetches versions for the rules, and applies their edits in one transaction. */
@NullMarked
package zipper.database;

import org.jspecify.annotations.NullMarked;
