/** The engine for tables in files: the passes over their parts. */
@NullMarked
package zipper.files;

import org.jspecify.annotations.NullMarked;
