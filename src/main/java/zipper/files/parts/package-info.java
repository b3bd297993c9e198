/** A table's files as rows: reading them as versions, and writing them anew with edits. */
@NullMarked
package zipper.files.parts;

import org.jspecify.annotations.NullMarked;
