/** Where an input's records come from. A feed yields named columns and records, and knows no rule about them. */
@NullMarked
package zipper.input.feed;

import org.jspecify.annotations.NullMarked;
