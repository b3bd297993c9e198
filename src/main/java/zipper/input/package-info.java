/** An input's rows by key: the rules that follow every feed, and the rows that they set aside. */
@NullMarked
package zipper.input;

import org.jspecify.annotations.NullMarked;
