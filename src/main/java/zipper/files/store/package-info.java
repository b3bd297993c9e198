/** Tables and ledgers as files: their lock, their commit, and who may read them. */
@NullMarked
package zipper.files.store;

import org.jspecify.annotations.NullMarked;
