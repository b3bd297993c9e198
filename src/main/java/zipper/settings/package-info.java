/** One immutable, validated value, built from {@code zipper.toml} and the flags. */
@NullMarked
package zipper.settings;

import org.jspecify.annotations.NullMarked;
