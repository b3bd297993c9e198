/** What every table shares whose rules run in this process: it takes any input, and keeps its keys in the same way. */
@NullMarked
package zipper.local;

import org.jspecify.annotations.NullMarked;
