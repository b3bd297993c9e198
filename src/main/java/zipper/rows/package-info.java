/** From rows to versions and back, and the input rules, for both engines. */
@NullMarked
package zipper.rows;

import org.jspecify.annotations.NullMarked;
