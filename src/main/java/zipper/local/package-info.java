/** The engine for a table in one file. */
@NullMarked
package zipper.local;

import org.jspecify.annotations.NullMarked;
