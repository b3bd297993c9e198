/** Dates and times as people write them, and the zone of the wall clock. */
@NullMarked
package zipper.time;

import org.jspecify.annotations.NullMarked;
