/** The rules of history, free of I/O. Time is half-open spans of epoch days. */
@NullMarked
package zipper.history;

import org.jspecify.annotations.NullMarked;
