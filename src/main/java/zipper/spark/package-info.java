/** The engine for catalog tables. It uses Spark's public Java API alone, so that one jar runs on 3.5 and 4. */
@NullMarked
package zipper.spark;

import org.jspecify.annotations.NullMarked;
