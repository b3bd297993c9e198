/** The messages of Debezium, Canal and Maxwell, as a feed of one table's rows. */
@NullMarked
package zipper.input.changelog;

import org.jspecify.annotations.NullMarked;
