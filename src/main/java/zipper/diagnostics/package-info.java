/** How any part of the program reaches the user: errors, logs and progress. */
@NullMarked
package zipper.diagnostics;

import org.jspecify.annotations.NullMarked;
